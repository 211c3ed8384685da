// One-way cells and the edges of dear ground are walls to an agent, except where its own way leads over them.
import { distance, type Point } from '../../core/point.js';
import { pointAlong } from '../corridor/following.js';
import { SKIN, touchesWall } from '../ground.js';
import { type AgentTable, NONE, STEERED } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { BORDER_KINDS, BORDER_STRIDE, Boundary } from './boundary.js';
import type { HalfPlanes } from './half-planes.js';

/** In radii: how far to the side of the place where its line crosses a border an agent may cross it. */
const BORDER_SLACK = 6;
/** Seconds of being asked to make way in a jam, after which there is no choice but to step on dear ground. */
const CORNERED_SECONDS = 2;
/** In radii: how much of a line is priced, and by how much a corner of dear ground is missed. */
const PRICED = 32;
const CORNER_ROOM = 0.1;
/** The share of the surcharge for dear ground that a way round its corner may still pay. */
const STILL_PAID = 0.5;
/** In radii: from how far one who was pushed off a kerb goes back to it, and where along it, if others stand there. */
const FURTHEST_OFF = 12;
const BESIDE_KERB = [0, 2.5, -2.5, 5, -5];

function kindAt(numbers: readonly number[], at: number) {
  return BORDER_KINDS[numbers[at + BORDER_STRIDE - 1]];
}

function bordersOf(agents: AgentTable, row: number, numbers: readonly number[]): Boundary {
  const radius = agents.radius[row];
  return new Boundary().of(numbers, (SKIN / 4) * radius, agents.height[row], 2 * radius);
}

function followsLeg(agents: AgentTable, row: number): boolean {
  return (agents.corridor[row] !== undefined || agents.isLed(row)) && agents.comer[row] === NONE;
}

/** Whether the line that was approved for an agent crosses a border, or would if that were longer by some radii. */
function isOnLeg(agents: AgentTable, row: number, borders: Boundary, at: number, slack: number): boolean {
  const from = agents.isUnderway(row) ? { x: agents.legX[row], y: agents.legY[row] } : agents.place(row);
  return borders.crosses(at, from, agents.aim(row), slack * agents.radius[row]);
}

/** Whether the next stride straight at the aim would take an agent over a border. */
function isUnderfoot(agents: AgentTable, row: number, borders: Boundary, at: number, dt: number): boolean {
  return (
    borders.isWithinStride(at, agents.x[row], agents.y[row], agents.mobility[row] * dt) &&
    borders.crosses(at, agents.place(row), agents.aim(row), SKIN * agents.radius[row])
  );
}

/** Whether it has had to make way for so long that it may step on dear ground. */
export function isCornered(agents: AgentTable, row: number): boolean {
  return agents.pressedSeconds[row] > CORNERED_SECONDS;
}

/** Whether a straight walk would take an agent on to dearer ground. */
export function leadsOnDearGround(agents: AgentTable, row: number, to: Point): boolean {
  const numbers = agents.borders[row];
  if (!numbers) return false;
  const borders = bordersOf(agents, row, numbers);
  for (let at = 0; at < numbers.length; at += BORDER_STRIDE) {
    if (kindAt(numbers, at) === 'dearer' && borders.crosses(at, agents.place(row), to, 0)) return true;
  }
  return false;
}

/** Notes where one who is cornered steps off the ground that it would keep to. */
export function noteKerb(agents: AgentTable, row: number, dt: number): void {
  const [numbers, radius] = [agents.borders[row], agents.radius[row]];
  if (!numbers || (!agents.kerb[row] && !isCornered(agents, row))) return;
  const borders = bordersOf(agents, row, numbers);
  const [x, y] = [agents.x[row], agents.y[row]];
  for (let at = 0; at < numbers.length; at += BORDER_STRIDE) {
    if (kindAt(numbers, at) !== 'dearer' || !borders.isWithinStride(at, x, y, agents.mobility[row] * dt)) continue;
    agents.kerb[row] = isCornered(agents, row)
      ? agents.pointAt(row, x + borders.x * radius, y + borders.y * radius)
      : undefined;
  }
}

/** Where one who has been pushed on to dear ground gets off it again. From where it stands, going on across might be cheaper. */
export function wayBackToKerb({ agents, near }: CrowdState, row: number): Point | undefined {
  const [kerb, finder, radius] = [agents.kerb[row], agents.finder[row], agents.radius[row]];
  if (!kerb || agents.distanceTo(row, kerb) > FURTHEST_OFF * radius) return undefined;
  const place = agents.place(row);
  const firstCost = (from: Point, to: Point) => finder.straightCost?.(from, pointAlong(from, to, SKIN * radius)) ?? 0;
  const scale = radius / (distance(place, kerb) || 1);
  const [asideX, asideY] = [(kerb.y - place.y) * scale, (place.x - kerb.x) * scale];
  return BESIDE_KERB.map((radii) => ({ ...kerb, x: kerb.x + asideX * radii, y: kerb.y + asideY * radii })).find(
    (spot) =>
      finder.canWalkStraight(place, spot) &&
      firstCost(place, spot) > (1 + 1e-3) * firstCost(spot, place) &&
      !near.around(row, spot, 0).some((other) => agents.isStanding(other)),
  );
}

/** A route is priced for its centre line, from which a wall may keep a wide body. */
function isKeptOff(agents: AgentTable, row: number): boolean {
  return agents.standstillSeconds[row] > 0 && agents.contacts[row] === 0 && touchesWall(agents, row);
}

/**
 * For an agent about to step on dear ground: the corner of it by which the way is cheaper, if there is one. A route may
 * touch such a corner, as at the end of a pedestrian crossing, and then the least push puts the line across the road.
 */
export function cheaperCorner(agents: AgentTable, row: number, dt: number): Point | undefined {
  const [numbers, finder, radius] = [agents.borders[row], agents.finder[row], agents.radius[row]];
  if (!numbers || !finder.straightCost || !followsLeg(agents, row) || isKeptOff(agents, row)) return undefined;
  const borders = bordersOf(agents, row, numbers);
  let isAtEdge = false;
  for (let at = 0; at < numbers.length && !isAtEdge; at += BORDER_STRIDE) {
    isAtEdge = kindAt(numbers, at) === 'dearer' && isUnderfoot(agents, row, borders, at, dt);
  }
  if (!isAtEdge) return undefined;
  const [place, aim] = [agents.place(row), agents.aim(row)];
  const reach = PRICED * Math.max(radius, (finder.cellSize ?? 0) / 4);
  const to = distance(place, aim) > reach ? pointAlong(place, aim, reach) : aim;
  const costOf = (from: Point, point: Point) => finder.straightCost?.(from, point) ?? 0;
  const straight = costOf(place, to);
  let least = Infinity;
  let best: Point | undefined;
  for (let at = 0; at < numbers.length && straight < Infinity; at += BORDER_STRIDE) {
    if (kindAt(numbers, at) !== 'dearer') continue;
    for (const { x, y } of borders.besideEnds(at, CORNER_ROOM * radius)) {
      const corner = agents.pointAt(row, x, y);
      if (leadsOnDearGround(agents, row, corner)) continue;
      const [there, onward] = [distance(place, corner), distance(corner, to)];
      const rate = costOf(place, corner) / there;
      const cost = rate * there + costOf(corner, to);
      if (!(cost < least)) continue;
      // A way that only crosses at a better angle is not worth leaving the line for.
      const usual = rate * (there + onward);
      const saves = cost < straight && cost - usual <= STILL_PAID * (straight - usual);
      // Even the least clip would leave it on dear ground, where nothing keeps it from being pushed further.
      const past = Math.min(onward, 2 * radius);
      const isClipped =
        there < radius &&
        onward < distance(place, to) &&
        costOf(corner, pointAlong(corner, to, past)) <= rate * past * (1 + 1e-6);
      if (saves || isClipped) [least, best] = [cost, corner];
    }
  }
  return best;
}

/** Adds the limits that keep an agent's centre from crossing the borders that its own way does not cross. */
export function limitByBorders(agents: AgentTable, row: number, planes: HalfPlanes, dt: number): void {
  const numbers = agents.borders[row];
  if (!numbers) return;
  const borders = bordersOf(agents, row, numbers);
  const isSteered = agents.state[row] === STEERED;
  const hasNoChoice = isCornered(agents, row) || isKeptOff(agents, row);
  const mayCross = (at: number) => {
    const kind = kindAt(numbers, at);
    if (kind === 'barred')
      return followsLeg(agents, row) && agents.isUnderway(row) && isOnLeg(agents, row, borders, at, SKIN);
    if (isSteered || (hasNoChoice && kind === 'dearer')) return true;
    if (!followsLeg(agents, row) || !isOnLeg(agents, row, borders, at, BORDER_SLACK)) return false;
    return kind === 'no-return' || (!agents.isSkirting[row] && isUnderfoot(agents, row, borders, at, dt));
  };
  const [x, y, mobility] = [agents.x[row], agents.y[row], agents.mobility[row]];
  for (let at = 0; at < numbers.length; at += BORDER_STRIDE) {
    if (borders.isWithinStride(at, x, y, mobility * dt) && !mayCross(at))
      borders.limitBy(at, planes, x, y, mobility, dt);
  }
}
