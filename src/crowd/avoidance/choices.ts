import { limitByRange } from '../arrival/arrival.js';
import { movesUpFor } from '../arrival/destinations.js';
import type { Neighbours } from '../neighbours/neighbours.js';
import { type AgentTable, ARRIVED, NONE } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import type { Groups } from '../state/groups.js';
import { limitByBorders } from './borders.js';
import { HalfPlanes } from './half-planes.js';

/** The values of `turn`. */
export const UNDECIDED = 0;
export const WAITING = 1;
export const DECIDED = 2;

/** What each body wants and chooses in one step, by slot, since avoidance visits neighbours many times over. */
export class Choices {
  readonly desiredX: Float64Array;
  readonly desiredY: Float64Array;
  /** The last step's velocity, which the neighbours expect, until a body with the right of way has chosen. */
  readonly expectedX: Float64Array;
  readonly expectedY: Float64Array;
  readonly chosenX: Float64Array;
  readonly chosenY: Float64Array;
  /** How far it will go before it stops. */
  readonly left: Float64Array;
  readonly hasArrived: Uint8Array;
  readonly precedence: Float64Array;
  readonly rank: Float64Array;
  readonly group: Int32Array;
  readonly turn: Uint8Array;
  readonly contacts: Uint8Array;
  /** The limits that the map and their goals set on all bodies, and the range of them that is each body's. */
  readonly mapLimits = new HalfPlanes();
  readonly limitsFrom: Int32Array;
  readonly limitsTo: Int32Array;
  /** Whether anybody has a priority or a group. */
  hasRules = false;
  private readonly agents: AgentTable;
  private readonly near: Neighbours;
  private readonly groups: Groups;

  constructor(capacity: number, { agents, near, groups }: CrowdState) {
    this.agents = agents;
    this.near = near;
    this.groups = groups;
    this.desiredX = new Float64Array(capacity);
    this.desiredY = new Float64Array(capacity);
    this.expectedX = new Float64Array(capacity);
    this.expectedY = new Float64Array(capacity);
    this.chosenX = new Float64Array(capacity);
    this.chosenY = new Float64Array(capacity);
    this.left = new Float64Array(capacity);
    this.hasArrived = new Uint8Array(capacity);
    this.precedence = new Float64Array(capacity);
    this.rank = new Float64Array(capacity);
    this.group = new Int32Array(capacity);
    this.turn = new Uint8Array(capacity);
    this.contacts = new Uint8Array(capacity);
    this.limitsFrom = new Int32Array(capacity);
    this.limitsTo = new Int32Array(capacity);
  }

  load(dt: number): void {
    const { agents, mapLimits } = this;
    const { slots } = this.near;
    mapLimits.clear();
    this.hasRules = false;
    for (let row = 0; row < agents.count; row++)
      this.hasRules ||= agents.precedence[row] !== 0 || agents.groupNumber[row] !== 0;
    if (!this.hasRules) this.precedence.fill(0);
    this.contacts.fill(0);
    for (let row = 0; row < agents.count; row++) {
      const slot = slots[row];
      const mobility = agents.mobility[row];
      const isFixed = mobility === 0;
      this.desiredX[slot] = agents.desiredX[row];
      this.desiredY[slot] = agents.desiredY[row];
      this.expectedX[slot] = isFixed ? 0 : agents.velocityX[row];
      this.expectedY[slot] = isFixed ? 0 : agents.velocityY[row];
      this.rank[slot] = isFixed ? Infinity : agents.rank[row];
      this.turn[slot] = isFixed ? DECIDED : UNDECIDED;
      if (this.hasRules) {
        this.precedence[slot] = agents.precedence[row];
        this.group[slot] = agents.groupNumber[row];
      }
      if (isFixed) continue;
      const stops = agents.beyond[row] === 0 && agents.corridor[row] && agents.comer[row] === NONE;
      this.left[slot] = stops ? agents.distanceToAim(row) : Infinity;
      this.hasArrived[slot] = +(agents.state[row] === ARRIVED);
      this.limitsFrom[slot] = mapLimits.end;
      agents.boundary(row)?.limit(mapLimits, agents.x[row], agents.y[row], mobility, dt);
      limitByBorders(agents, row, mapLimits, dt);
      limitByRange(agents, row, mapLimits, dt);
      this.limitsTo[slot] = mapLimits.end;
    }
  }

  /** Whether one body makes way when another asks it to. */
  givesWay(slot: number, comer: number): boolean {
    const { precedence, group } = this;
    if (!this.hasRules) return true;
    if (this.groups.areHostile(group[slot], group[comer])) return false;
    return (
      precedence[slot] <= precedence[comer] || movesUpFor(this.agents, this.near.rows[slot], this.near.rows[comer])
    );
  }

  /** Whether a body keeps its course whatever another does: it outranks that one, or stands its ground against it. */
  ignores(slot: number, other: number): boolean {
    if (this.givesWay(slot, other)) return false;
    return this.givesWay(other, slot) || this.agreement(slot, slot) === 0;
  }

  /** Above 0 when two bodies want to go much the same way, and below when they want to go against each other. */
  agreement(slot: number, other: number): number {
    return this.desiredX[slot] * this.desiredX[other] + this.desiredY[slot] * this.desiredY[other];
  }
}
