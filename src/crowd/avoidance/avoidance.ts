// Three layers turn desired velocities into movement.
//
// 1. Bodies that move freely share the work of avoiding each other (ORCA: van den Berg, Guy, Lin and Manocha).
// 2. ORCA alone jams at a door. So bodies that are held up choose one at a time, by rank, each minding only those who
//    chose before it. Whoever is in a chooser's way goes next, makes way, and passes the demand on.
// 3. Choices can conflict, so each body then moves only as far as the walls and the others' present places allow.
//    Standing still always satisfies that, and so no overlap can arise.

import type { Neighbours } from '../neighbours/neighbours.js';
import { YIELDS } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { Choices, DECIDED, UNDECIDED } from './choices.js';
import { HalfPlanes } from './half-planes.js';
import { PILED, partPiles } from './piles.js';
import { RightOfWay } from './right-of-way.js';

/** Seconds: how far ahead collisions are avoided, between free bodies and towards one with the right of way. */
const HORIZON = 1;
const SHORT_HORIZON = 0.4;
/** Seconds over which a jostled body changes its velocity, so that it does not tremble. */
const INERTIA = 0.05;
/** Factors on two radii: what choices aim for, and what moves keep to, so that rounding never brings bodies nearer. */
const CLEAR = 1 + 1e-6;
const TOUCH = 1 + 1e-9;

/** Moves bodies as nearly as they desire as the map and other bodies allow. It keeps nothing between steps. */
export class Avoidance {
  private readonly crowd: CrowdState;
  private readonly near: Neighbours;
  private readonly salt: number;
  private readonly planes = new HalfPlanes();
  private choices: Choices;
  private rightOfWay: RightOfWay;
  private dt = 0;

  constructor(crowd: CrowdState) {
    const { near, salt } = crowd;
    this.crowd = crowd;
    this.near = near;
    this.salt = salt;
    this.choices = new Choices(0, crowd);
    this.rightOfWay = new RightOfWay(near, this.choices);
  }

  /** Sets the places, velocities and contacts of the agents, whom the neighbours must have indexed. */
  step(dt: number): void {
    const { agents, near } = this.crowd;
    const { count, slots, mobility } = near;
    this.dt = dt;
    if (count > this.choices.turn.length) {
      this.choices = new Choices(2 * count, this.crowd);
      this.rightOfWay = new RightOfWay(near, this.choices);
    }
    const { choices } = this;
    choices.load(dt);
    near.link(dt);
    partPiles(near, choices, agents.id, this.salt);
    this.rightOfWay.settle(this.chooseInTurn);
    for (let slot = 0; slot < count; slot++) if (choices.turn[slot] === UNDECIDED) this.choose(slot, false);
    for (let slot = 0; slot < count; slot++) if (mobility[slot] > 0) this.move(slot);
    for (let row = 0; row < count; row++) {
      const slot = slots[row];
      agents.contacts[row] = choices.contacts[slot];
      if (agents.mobility[row] === 0) continue;
      agents.x[row] = near.x[slot];
      agents.y[row] = near.y[slot];
      agents.velocityX[row] = choices.chosenX[slot] + 0; // never -0
      agents.velocityY[row] = choices.chosenY[slot] + 0;
    }
  }

  private readonly chooseInTurn = (slot: number): void => {
    const { expectedX, expectedY, chosenX, chosenY, turn } = this.choices;
    this.choose(slot, true);
    expectedX[slot] = chosenX[slot];
    expectedY[slot] = chosenY[slot];
    turn[slot] = DECIDED;
  };

  private choose(slot: number, inTurn: boolean): void {
    const { planes, choices } = this;
    const { first, list, mobility } = this.near;
    const { desiredX, desiredY, expectedX, expectedY, chosenX, chosenY, turn } = this.choices;
    this.limitByMap(slot);
    for (let at = first[slot]; at < first[slot + 1]; at++) {
      const other = list[at];
      if (choices.hasRules && mobility[other] > 0) {
        if (choices.ignores(slot, other)) continue;
        if (!choices.givesWay(other, slot)) {
          this.limitByNeighbour(slot, other, choices.ignores(other, slot) ? 1 : 0.5, SHORT_HORIZON);
          continue;
        }
      }
      if (turn[other] === DECIDED) this.limitByNeighbour(slot, other, 1, SHORT_HORIZON);
      else if (!inTurn) this.limitByNeighbour(slot, other, 0.5, HORIZON);
    }
    const kept = inTurn && !this.isLanding(slot) ? INERTIA / (INERTIA + this.dt) : 0;
    const targetX = desiredX[slot] + (expectedX[slot] - desiredX[slot]) * kept;
    const targetY = desiredY[slot] + (expectedY[slot] - desiredY[slot]) * kept;
    planes.solve(targetX, targetY, mobility[slot]);
    chosenX[slot] = planes.x;
    chosenY[slot] = planes.y;
  }

  /** Whether a body is slowing down of its own accord, when inertia would carry it past its goal. */
  private isLanding(slot: number): boolean {
    const topSpeed = this.near.mobility[slot];
    return this.choices.agreement(slot, slot) < 0.98 * topSpeed * topSpeed && !(this.choices.contacts[slot] & YIELDS);
  }

  private limitByMap(slot: number): void {
    const { mapLimits, limitsFrom, limitsTo } = this.choices;
    this.planes.reset(mapLimits, limitsFrom[slot], limitsTo[slot]);
  }

  /** The ORCA half-plane: a share of the least change that takes the relative velocity off a collision course. */
  private limitByNeighbour(slot: number, other: number, share: number, horizon: number): void {
    const { x, y, radius } = this.near;
    const { expectedX, expectedY } = this.choices;
    const dx = x[other] - x[slot];
    const dy = y[other] - y[slot];
    const relativeX = expectedX[slot] - expectedX[other];
    const relativeY = expectedY[slot] - expectedY[other];
    const radii = (radius[slot] + radius[other]) * CLEAR;
    const squared = dx * dx + dy * dy;
    let normalX: number;
    let normalY: number;
    let change: number;
    if (squared <= radii * radii) {
      const distance = Math.sqrt(squared);
      if (distance < PILED * radii) return;
      normalX = -dx / distance;
      normalY = -dy / distance;
      change = (radii - distance) / this.dt - relativeX * normalX - relativeY * normalY;
    } else {
      // The colliding velocities form a cone, whose tip is cut off by a circle at the horizon.
      const offX = relativeX - dx / horizon;
      const offY = relativeY - dy / horizon;
      const offSquared = offX * offX + offY * offY;
      const ahead = offX * dx + offY * dy;
      if (ahead < 0 && ahead * ahead > radii * radii * offSquared) {
        const off = Math.sqrt(offSquared);
        normalX = offX / off;
        normalY = offY / off;
        change = radii / horizon - off;
      } else {
        const leg = Math.sqrt(squared - radii * radii) * (dx * offY - dy * offX > 0 ? 1 : -1);
        normalX = (-dx * radii - dy * leg) / squared;
        normalY = (dx * leg - dy * radii) / squared;
        change = -relativeX * normalX - relativeY * normalY;
      }
    }
    this.planes.add(normalX, normalY, normalX * expectedX[slot] + normalY * expectedY[slot] + share * change);
  }

  private move(slot: number): void {
    const { near, planes, dt } = this;
    const { first, list, x, y, radius } = near;
    const { chosenX, chosenY } = this.choices;
    const maxSpeed = near.mobility[slot];
    let velocityX = chosenX[slot];
    let velocityY = chosenY[slot];
    let isHemmed = false;
    for (let at = first[slot]; at < first[slot + 1]; at++) {
      const other = list[at];
      const dx = x[slot] - x[other];
      const dy = y[slot] - y[other];
      const radii = (radius[slot] + radius[other]) * TOUCH;
      const reach = radii + maxSpeed * dt;
      if (dx * dx + dy * dy >= reach * reach) continue;
      if (!isHemmed) this.limitByMap(slot);
      isHemmed = true;
      const distance = Math.sqrt(dx * dx + dy * dy);
      if (distance >= PILED * radii) planes.add(dx / distance, dy / distance, Math.min(0, (radii - distance) / dt));
    }
    if (isHemmed) {
      const isSafe = planes.solve(velocityX, velocityY, maxSpeed);
      velocityX = isSafe ? planes.x : 0;
      velocityY = isSafe ? planes.y : 0;
    }
    chosenX[slot] = velocityX;
    chosenY[slot] = velocityY;
    x[slot] += velocityX * dt;
    y[slot] += velocityY * dt;
  }
}
