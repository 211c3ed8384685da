// What squads and hordes share. A member always has a true order of its own, and is in one of two conditions. While it
// is *led*, it has no corridor: at each look its party gives it an aim in plain sight, and a speed. Whenever that will not
// do, it is given a corridor, and the crowd takes it through jams, over links and to its place like any other agent.
import { requireArray, requireInteger, requireNonNegative } from '../../core/checks.js';
import { type Point, readPoint } from '../../core/point.js';
import type { Codec, StateVisitor } from '../../core/state.js';
import type { Path } from '../../path/contract.js';
import { makePath } from '../../path/path.js';
import { type Query, readQuery } from '../../path/query.js';
import { restartProgress } from '../avoidance/progress.js';
import { Corridor } from '../corridor/corridor.js';
import { aimAt } from '../corridor/following.js';
import { adopt } from '../corridor/routing.js';
import { stop } from '../orders.js';
import { type AgentState, type AgentTable, IDLE, MOVING, NONE, STATES } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';

/** The column `stage`: a member has yet to take up its party's route, is on its way, or has been sent to its last place. */
export const NEW = 0;
export const ON_WAY = 1;
export const HOMING = 2;

/** A party is in the first of these states that any member is in. */
const TELLING: readonly AgentState[] = ['moving', 'stuck', 'no-route', 'arrived'];
/** Below this pace a member that is led has met something that only a corridor gets it past, and above that one it is free. */
const BLOCKED_PACE = 0.35;
const FREE_PACE = 0.8;
/** At this pace nobody is in its way at all. */
export const EASY_PACE = 0.97;
/** One who has gained ground within these seconds is not waiting for anybody. */
const GAINING_SECONDS = 0.5;
/** The work that handing out a corridor counts as. */
const WORK_PER_CORRIDOR = 100;

export const POINT: Codec<Point, Point> = { isPlain: true, save: (point) => ({ ...point }), load: readPoint };

export interface PartyRecipe {
  readonly kind: 'squad' | 'horde';
  readonly id: number;
}

/** Agents that are ordered as one. */
export abstract class Party {
  abstract readonly kind: PartyRecipe['kind'];
  readonly id: number;
  readonly crowd: CrowdState;
  /** The object that the game holds, once it has asked for one. */
  handle: object | undefined;
  /** Its members' ids, and those of any who have left since it last looked. */
  ids: readonly number[] = [];
  /** The number of its latest order. */
  order = 0;
  /** The id of the agent that it is after, and where that or the point that it was sent to is. */
  target = NONE;
  goal: Point | undefined;
  /** When it next looks over all its members. */
  checkAt = 0;

  constructor(crowd: CrowdState, id: number) {
    this.crowd = crowd;
    this.id = id;
  }

  recipe(): PartyRecipe {
    return { kind: this.kind, id: this.id };
  }

  /** The rows of its members. */
  rows(): number[] {
    const { agents } = this.crowd;
    const rows: number[] = [];
    for (const id of this.ids) {
      const row = agents.rowOf(id);
      if (row !== undefined && agents.party[row] === this.id) rows.push(row);
    }
    return rows;
  }

  get state(): AgentState {
    const states = new Set(this.rows().map((row) => STATES[this.crowd.agents.orderedState(row)]));
    return TELLING.find((state) => states.has(state)) ?? 'idle';
  }

  /** Takes note of where the agent that it is after has got to. One that has been removed leaves its last place. */
  watchTarget(): number | undefined {
    const row = this.crowd.agents.rowOf(this.target);
    if (row !== undefined) this.goal = this.crowd.agents.place(row);
    return row;
  }

  /** Forgets its members and its order, which a rollback may have left out of date while it had been dropped. */
  reset(): void {
    this.ids = [];
    this.checkAt = 0;
    this.halt();
  }

  /** Ends its order. */
  halt(): void {
    const { agents } = this.crowd;
    for (const row of this.rows()) {
      if (agents.state[row] !== IDLE) stop(this.crowd, row);
      agents.speedLimit[row] = Infinity;
    }
    this.target = NONE;
    this.goal = undefined;
  }

  describeState(state: StateVisitor): void {
    this.ids = state.value('ids', this.ids, (ids, name) =>
      requireArray(ids, name).map((id) => requireInteger(id, name)),
    );
    this.order = state.number('order', this.order, requireInteger);
    this.target = state.number('target', this.target, (id, name) => requireInteger(id, name, NONE));
    this.goal = state.value<Point | undefined, Point>('goal', this.goal, POINT);
    this.checkAt = state.number('checkAt', this.checkAt, requireNonNegative);
  }
}

/** What a member searches for if it has to find its own way to a point. */
export function queryFor(agents: AgentTable, row: number, goal: Point, range = 0): Query {
  const snap = agents.radius[row] + 1.5 * agents.finder[row].clearance;
  return readQuery(goal, range > 0 ? { near: goal, range } : goal, { snap });
}

/** Puts a member on its way to a goal, with no corridor and no search. One that is being led walks on. */
export function setOff(crowd: CrowdState, row: number, query: Query | undefined): void {
  const { agents } = crowd;
  if (!agents.isLed(row)) {
    stop(crowd, row);
    restartProgress(crowd, row);
    agents.state[row] = MOVING;
    agents.speedLimit[row] = 0;
    aimAt(agents, row, agents.place(row), agents.place(row));
  }
  agents.query[row] = query;
}

/** Leads a member towards a point that it can see. */
export function lead(crowd: CrowdState, row: number, aim: Point, speed: number, beyond: number): void {
  const { agents } = crowd;
  setOff(crowd, row, agents.query[row]);
  aimAt(agents, row, aim, agents.place(row));
  agents.speedLimit[row] = speed;
  // Close ranks would otherwise pass for a queue for ever.
  if (agents.pace[row] > EASY_PACE) agents.heldSince[row] = Infinity;
  agents.beyond[row] = Math.max(0, beyond);
}

/** Leaves a member to follow a path that starts where it stands. */
export function sendAlong(crowd: CrowdState, row: number, path: Path): void {
  crowd.spareWork -= WORK_PER_CORRIDOR;
  // One who has a corridor already keeps its record of progress, which tells when it is stuck.
  if (!crowd.agents.isUnderway(row) || !crowd.agents.corridor[row]) setOff(crowd, row, crowd.agents.query[row]);
  crowd.agents.speedLimit[row] = Infinity;
  adopt(crowd, row, new Corridor(path));
}

/** A path through some points, on ground of an even cost. */
export function pathThrough(points: readonly Point[], rate = 1): Path {
  return makePath(points, rate * makePath(points, 0).length);
}

/** Whether a member that is led gets nowhere, although it is meant to. */
export function isBlocked(agents: AgentTable, row: number): boolean {
  return agents.pace[row] < BLOCKED_PACE && agents.speedLimit[row] > BLOCKED_PACE * agents.mobility[row];
}

/** Whether a member that follows a corridor is past whatever it needed that for. */
export function walksFreely({ agents, time }: CrowdState, row: number): boolean {
  if (agents.state[row] !== MOVING || agents.request[row] || agents.comer[row] !== NONE) return false;
  return !agents.awaitsTurn[row] && agents.pace[row] > FREE_PACE && time - agents.gainedAt[row] < GAINING_SECONDS;
}

/** Without ground to tell it its height, as on a graph, an agent needs a corridor to do so. */
export function canBeLed(agents: AgentTable, row: number): boolean {
  return !agents.hasHeight[row] || agents.isOnSurface[row] === 1;
}
