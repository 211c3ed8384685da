// Turns a route of cells into a path in world units that keeps a body clear. Each leg is drawn by itself.
import { distance, type Point } from '../../core/point.js';
import type { Path, PathLink } from '../../path/contract.js';
import type { Line, Stretch } from '../../path/finishing.js';
import { makePath, walksOf } from '../../path/path.js';
import type { Steps } from '../../path/preparable.js';
import type { Frame } from '../frame.js';
import type { GridPath } from '../grid-path.js';
import { distanceTo } from './capsule.js';
import type { Tip } from './footing.js';
import type { FreeSpace } from './free-space.js';
import { LegDrawer } from './leg-drawer.js';

/** Without a tip, an end lies where the route would turn in its cell. */
export interface Tips {
  readonly start?: Tip;
  readonly end?: Tip;
}

/** Two turns of a route, with the free places that lead up to the first and on from the second, at its very ends. */
export interface Leg extends Stretch {
  readonly before?: readonly Point[];
  readonly after?: readonly Point[];
}

/** Points this many cells apart differ only by rounding. */
const ROUNDED = 1e-7;

export class BodyLine {
  private readonly space: FreeSpace;
  private readonly frame: Frame;

  constructor(space: FreeSpace, frame: Frame) {
    this.space = space;
    this.frame = frame;
  }

  /** A walk that stays in one cell has one leg too. */
  legsOf(route: GridPath, { start, end }: Tips): Leg[] {
    const legs: Leg[] = walksOf(route).flatMap((turns) =>
      turns.slice(0, legCount(turns)).map((from, i) => ({ route: [from, turns[i + 1] ?? from] })),
    );
    if (start) legs[0] = { ...legs[0], before: start.way };
    if (end) legs[legs.length - 1] = { ...legs[legs.length - 1], after: end.way.toReversed() };
    return legs;
  }

  *draw({ route, before, after }: Leg): Steps<Line> {
    const { lattice } = this.frame;
    const [from, to] = route.map((point) => lattice.locate(point, 'a point'));
    return { points: yield* new LegDrawer(this.space, lattice, from.layer).draw(from, to, before, after) };
  }

  /** The path that the lines of a route's legs make. */
  join(route: GridPath, { start, end }: Tips, lines: readonly Line[]): Path {
    const { space, frame } = this;
    const points: Point[] = [];
    const links: PathLink[] = [];
    let firstLeg = 0;
    for (const [walk, turns] of walksOf(route).entries()) {
      const link = route.links[walk];
      const layer = turns[0].layer ?? 0;
      const [head, tail] = [walk === 0 ? start?.point : undefined, link ? undefined : end?.point];
      const exact = ({ x, y }: Point) => (frame.lattice.layers > 1 ? { x, y, layer } : { x, y });
      // A body that is at its goal need not step away from a wall and back.
      if (head && tail && distance(head, tail) === 0) return makePath([exact(head)], route.cost);
      const drawn = lines.slice(firstLeg, firstLeg + legCount(turns)).flatMap((line, i) => line.points.slice(+(i > 0)));
      const inWorld = this.withoutIdlePoints(drawn, layer).map((at) => frame.pointAt(space.shape.locate(at, layer)));
      // The caller's own point takes the place of one that differs from it only by rounding.
      const isAt = (point: Point, index: number) =>
        distance(inWorld.at(index) as Point, point) < ROUNDED * space.shape.span;
      if (head) inWorld.splice(0, +isAt(head, 0), exact(head));
      if (tail) inWorld.splice(inWorld.length - +isAt(tail, -1), 1, exact(tail));
      for (const point of inWorld) points.push(point);
      if (link) links.push({ ...link, index: points.length - 1 });
      firstLeg += legCount(turns);
    }
    return makePath(points, route.cost, links);
  }

  /** Where two legs of the route meet on one bend, the line may not turn at all. */
  private withoutIdlePoints(points: readonly Point[], layer: number): Point[] {
    const { space } = this;
    const kept = [points[0]];
    for (let next = 1; next < points.length; next++) {
      const from = kept[kept.length - 1];
      const isIdle = (i: number) => distanceTo({ from, to: points[i + 1] }, points[i]) < space.shape.tolerance;
      let far = next;
      while (far < points.length - 1 && isIdle(far)) far++;
      while (far > next && !space.isClear(from, points[far], layer)) far = (next + far) >> 1;
      kept.push(points[far]);
      next = far;
    }
    return kept;
  }
}

function legCount(turns: readonly Point[]): number {
  return Math.max(1, turns.length - 1);
}
