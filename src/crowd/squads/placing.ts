// Finds ground for a formation's last slots, a few in each step. A slot is kept if it is free and can be walked to from
// the route's end without going far round. The others move beside those that were kept, and so stay on the squad's side.
import { cos, sin } from '../../core/maths.js';
import { distance, distanceInSpace, type Point } from '../../core/point.js';
import type { Disc, Pathfinder } from '../../path/contract.js';
import { Boundary, pack } from '../avoidance/boundary.js';
import { ARRIVED, NONE } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { moved } from './trail.js';

/** How much longer than the straight line the walk to a slot may be. Half a circle is 1.57 times as long. */
const ROUNDABOUT = 1.7;
const DIRECTIONS = Array.from({ length: 8 }, (_, i) => ({ x: cos((i * Math.PI) / 4), y: sin((i * Math.PI) / 4) }));

interface Wish {
  readonly slot: number;
  readonly point: Point;
  readonly radius: number;
}

/** One whose slot is NONE is somebody else's, and serves only to look for room beyond it. */
interface Place extends Wish {
  /** The length of a walk to it from the route's end. */
  readonly walk: number;
}

/** The work so far, as plain data. */
export interface Placing {
  readonly end: Point;
  /** Both with the next one last. */
  readonly untried: readonly Wish[];
  readonly displaced: readonly Wish[];
  readonly taken: readonly Place[];
  /** How many spots beside the end, and then beside each place taken, have been tried for the next who is displaced. */
  readonly tried: number;
}

/** Takes a wish for each slot, in order. */
export function startPlacing(end: Point, wishes: readonly Wish[]): Placing {
  const apart = wishes.map(({ point }) => distance(end, point));
  const untried = wishes.toSorted((a, b) => apart[b.slot] - apart[a.slot]);
  return { end, untried, displaced: [], taken: [], tried: 0 };
}

/** The place of each slot, once all have one. */
export function placesOf({ untried, displaced, taken }: Placing): Point[] | undefined {
  if (untried.length + displaced.length > 0) return undefined;
  return taken
    .filter(({ slot }) => slot !== NONE)
    .sort((a, b) => a.slot - b.slot)
    .map(({ point }) => point);
}

interface Terms {
  readonly gap: number;
  /** How many spots may be tried now. */
  readonly spots: number;
  /** The places that other squads have found. */
  readonly claims: readonly Disc[];
}

/** Tries some more spots, on the map of the member in `row`. */
export function placeMore(crowd: CrowdState, row: number, placing: Placing, terms: Terms): Placing {
  const finder = crowd.agents.finder[row];
  const { end } = placing;
  const [untried, displaced, taken] = [[...placing.untried], [...placing.displaced], [...placing.taken]];
  let { tried } = placing;
  const { gap, claims } = terms;
  let left = terms.spots;
  const isSpokenFor = (point: Point, radius: number) =>
    hasStranger(crowd, row, point, radius) ||
    claims.some(
      ({ center, radius: theirs }) =>
        center.layer === point.layer && distanceInSpace(center, point) < radius + theirs + gap / 2,
    );

  const walkTo = (point: Point) => {
    if (finder.canWalkStraight(end, point)) return distance(end, point);
    const near = nearestOf(taken, point);
    return near && finder.canWalkStraight(near.point, point) ? near.walk + distance(near.point, point) : Infinity;
  };
  for (; left > 0 && untried.length > 0; left--) {
    const wish = untried.pop() as Wish;
    const point = groundAt(finder, wish.point, wish.radius);
    const walk = point ? walkTo(point) : Infinity;
    const isNear = point && walk <= ROUNDABOUT * distance(end, point) + 4 * wish.radius;
    const isFree = isNear && !isSpokenFor(point, wish.radius);
    if (isNear) taken.push({ ...wish, slot: isFree ? wish.slot : NONE, point, walk });
    if (!isFree) displaced.push(wish);
    if (untried.length === 0) displaced.sort((a, b) => a.radius - b.radius);
  }

  while (left > 0 && displaced.length > 0) {
    const wish = displaced[displaced.length - 1];
    const { radius } = wish;
    const index = Math.floor(tried / DIRECTIONS.length);
    const seed = index === 0 ? { point: end, radius, walk: 0 } : taken[index - 1];
    let place: Place | undefined = seed ? undefined : { ...wish, point: end, walk: 0 }; // no room is left
    if (seed) {
      const [{ x, y }, apart] = [DIRECTIONS[tried++ % DIRECTIONS.length], seed.radius + radius + gap];
      const spot = moved(seed.point, seed.point.x + x * apart, seed.point.y + y * apart);
      const isClear = taken.every((other) => distance(other.point, spot) >= other.radius + radius + 0.9 * gap);
      left -= isClear ? 1 : taken.length / 1000;
      const point = isClear && finder.canWalkStraight(seed.point, spot) && groundAt(finder, spot, radius);
      if (point && isSpokenFor(point, radius)) taken.push({ slot: NONE, radius, point, walk: seed.walk + apart });
      else if (point) place = { ...wish, point, walk: seed.walk + apart };
    } else tried += DIRECTIONS.length;
    if (!place) continue;
    taken.push(place);
    displaced.pop();
    if (displaced.at(-1)?.radius !== radius) tried = 0; // a smaller body may fit where this one did not
  }
  return { end, untried, displaced, taken, tried };
}

function nearestOf(places: readonly Place[], point: Point): Place | undefined {
  let nearest: Place | undefined;
  for (const place of places)
    if (!nearest || distance(place.point, point) < distance(nearest.point, point)) nearest = place;
  return nearest;
}

/** The point with the height of its ground, if a body fits there. */
function groundAt(finder: Pathfinder, point: Point, radius: number): Point | undefined {
  const ground = finder.nearestOpen(point, point.height === undefined ? 0 : Infinity);
  if (!ground || distance(ground, point) > 1e-6 * radius) return undefined;
  const margin = radius - finder.clearance;
  const walls = margin > 0 && pack(finder.wallsNear(ground, margin));
  if (walls && new Boundary().of(walls, margin).depth(ground.x, ground.y) > 1e-6 * radius) return undefined;
  return ground;
}

/** Whether somebody who is not of the squad means to stay where a body would stand. */
function hasStranger({ agents, near }: CrowdState, row: number, point: Point, radius: number): boolean {
  const stays = (other: number) =>
    agents.party[other] !== agents.party[row] && (agents.isFixed(other) || agents.orderedState(other) === ARRIVED);
  return near.around(row, point, radius - agents.radius[row]).some(stays);
}
