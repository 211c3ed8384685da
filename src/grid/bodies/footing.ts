// How a body gets between a point and the lattice. The point may be nearer to a wall than the body can really come.

import { distance, type Point } from '../../core/point.js';
import { between, nearestOnSegment } from '../../core/segment.js';
import type { Query } from '../../path/query.js';
import { WEDGED_REACH } from '../../path/query.js';
import { type Frame, scanAround, TIE } from '../frame.js';
import type { Place } from '../lattice.js';
import { type Capsule, distanceTo, stretchInside } from './capsule.js';
import type { FreeSpace } from './free-space.js';
import { crossesNarrowGap } from './gaps.js';

/** A disc, and the two walls that meet at a corner. */
const MOST_TOUCHED = 3;

/** A cell of a body's surface, and the way into it. */
export interface Footing {
  readonly cell: number;
  /** Free places, in order from the given point. The last one lies in the cell, and leads to all its doors. */
  readonly way: readonly Point[];
}

/** One end of a path: free places as in a `Footing`, and the point in world units that they lead from, if any. */
export interface Tip {
  readonly way: readonly Point[];
  readonly point?: Point;
}

/** One-way rules make it matter which way the body goes. */
export type End = 'start' | 'goal';

/** The footing of a point on open ground, unless the body has no room there. */
export function footingAt(space: FreeSpace, frame: Frame, place: Place, end: End): Footing | undefined {
  const surface = space.surface();
  const { layer } = place;
  const own = surface.lattice.cellUnder(place);
  const point = space.pointAt(place);
  if (!space.narrows.ground.isOpen(own)) return undefined;
  if (space.obstaclesAt(own).length === 0) return { cell: own, way: [point] };
  const { tolerance, outerRadius } = space.shape;
  if (space.discs?.near.get(own)?.some(({ from, reach }) => distance(from, point) < reach - tolerance))
    return undefined;

  // The body may never be squeezed harder than it already is.
  const { depth } = space.deepest({ from: point, to: point }, layer);
  const leads = (from: Point, to: Point, allowance: number) =>
    end === 'start' ? space.isClear(from, to, layer, allowance) : space.isClear(to, from, layer, allowance);
  const pushed = space.pushOut(point, layer);
  // Discs may push it further than walls alone would, and so through a gap.
  const isThroughGap = (to: Point) => {
    const line = [place, space.shape.locate(to, layer)];
    return (
      space.discs !== undefined && crossesNarrowGap(space.withoutDiscs(), end === 'start' ? line : line.reverse(), true)
    );
  };
  const free = pushed && leads(point, pushed, depth) && !isThroughGap(pushed) ? pushed : undefined;

  const from = free ?? point;
  const home = space.cellUnder(from, layer);
  if (free && surface.isOpen(home) && leadsOut(space, home, free, layer)) return { cell: home, way: [free] };
  const reach = WEDGED_REACH * space.narrows.radius + (free ? 2 * outerRadius : 0);
  const cells: [cell: number, distance: number][] = [];
  scanAround(frame, space.shape.locate(from, layer), reach + outerRadius, (cell, gap) => {
    if (surface.isOpen(cell)) cells.push([cell, cell === home ? -1 : gap]);
    return undefined;
  });
  cells.sort((a, b) => a[1] - b[1]);
  const enterFrom = (spot: Point, allowance: number) => {
    for (const [cell] of cells) {
      const entry = entriesOf(space, cell, spot).find(
        (at) => distance(spot, at) <= reach && leads(spot, at, allowance),
      );
      if (entry) return { cell, entry };
    }
    return undefined;
  };
  const squeeze = free ? 0 : depth;
  const direct = enterFrom(from, squeeze);
  if (direct)
    return { cell: direct.cell, way: !free ? [direct.entry] : direct.cell === home ? [free] : [free, direct.entry] };
  for (const slid of space.discs ? slidesFrom(space, home, from) : []) {
    const step = space.pushOut(slid, layer);
    const found = step && leads(from, step, squeeze) && !isThroughGap(step) && enterFrom(step, 0);
    if (found) return { cell: found.cell, way: [...(free ? [free] : []), step, found.entry] };
  }
  return undefined;
}

/** A body that touches two things on opposite sides sees no door. It can only slide along one of them. */
function slidesFrom(space: FreeSpace, cell: number, point: Point): Point[] {
  const gapTo = (obstacle: Capsule) => distanceTo(obstacle, point) - obstacle.reach;
  const nearest = space.obstaclesAt(cell).toSorted((a, b) => gapTo(a) - gapTo(b));
  return nearest.slice(0, MOST_TOUCHED).flatMap(({ from, to }) => {
    const touch = nearestOnSegment(from, to, point);
    const [x, y] = [point.x - touch.x, point.y - touch.y];
    return [1, -1, 0.5, -0.5].map((share) => ({ x: point.x - share * y, y: point.y + share * x }));
  });
}

/** Where a route ends in a cell whose centre is within a goal's range. The body may have no room at the centre itself. */
export function tipInRange(space: FreeSpace, frame: Frame, cell: number, { targets, range }: Query): Tip {
  const place = frame.locate(targets[0]);
  const target = space.pointAt(place);
  const spot = spotIn(space, cell, place.layer);
  const free = [spot, ...entriesOf(space, cell, target)].find((at) => distance(at, target) <= range * TIE);
  if (free) return { way: [free] };
  // As for any goal close to a wall, the path then ends where the body only nearly gets.
  const line = { from: spot, to: space.centreOf(cell) };
  const share = stretchInside(line, { from: target, to: target, reach: range - space.shape.tolerance })?.start ?? 1;
  return { way: [spot], point: frame.pointAt(space.shape.locate(between(line.from, line.to, share), place.layer)) };
}

/** The place in an open cell at which a route turns: its centre, or as near to that as the body gets. */
export function spotIn(space: FreeSpace, cell: number, layer: number): Point {
  const centre = space.centreOf(cell);
  if (space.obstaclesAt(cell).length === 0) return centre;
  const pushed = space.pushOut(centre, layer);
  const inside = pushed && space.cellUnder(pushed, layer) === cell ? pushed : undefined;
  if (inside && leadsOut(space, cell, inside, layer)) return inside;
  return entriesOf(space, cell, centre)[0] ?? inside ?? centre;
}

/** Whether a free place lies in the part of a cell that has the doors. A cell that only links lead to has none. */
function leadsOut(space: FreeSpace, cell: number, point: Point, layer: number): boolean {
  let hasDoors = false;
  for (const direction of space.shape.directions) {
    const door = space.doorOf(cell, direction);
    if (!door) continue;
    if (space.isClear(point, space.justInside(cell, nearestOnSegment(door.from, door.to, point)), layer)) return true;
    hasDoors = true;
  }
  return !hasDoors;
}

/** Some places in the doors of a cell, those nearest to a point first. */
function entriesOf(space: FreeSpace, cell: number, point: Point): Point[] {
  const doors = space.shape.directions.flatMap((direction) => space.doorOf(cell, direction) ?? []);
  return doors
    .flatMap(({ from, to }) => [nearestOnSegment(from, to, point), between(from, to, 0.5), from, to])
    .map((at) => space.justInside(cell, at))
    .sort((a, b) => distance(point, a) - distance(point, b));
}
