// Draws the line that keeps a body clear along one leg of a route of cells. It stays by those, and bends only where it must.
import { distance, type Point } from '../../core/point.js';
import { between, nearestOnSegment } from '../../core/segment.js';
import type { Steps } from '../../path/preparable.js';
import type { Lattice, Place } from '../lattice.js';
import { canFollow } from '../surface/line-walk.js';
import { type Capsule, gapBetween } from './capsule.js';
import { spotIn } from './footing.js';
import type { FreeSpace } from './free-space.js';

/** How often a bend is halved in a gap that leaves no room for a wider turn. */
const BEND_DEPTH = 5;
/** The cosine of half of the sharpest turn that one point of a bend makes. */
const SHARPEST_TURN = 0.7;
/** So many looks at a cell or an obstacle make a unit of work, and it pauses after about so many units. */
const LOOKS_PER_WORK = 3;
const WORK_AT_ONCE = 8;

/** Its methods return the points after their first, up to their last. */
export class LegDrawer {
  private readonly layer: number;
  private readonly space: FreeSpace;
  private readonly lattice: Lattice;
  /** The space's count of looks at the last pause. */
  private counted = 0;

  constructor(space: FreeSpace, lattice: Lattice, layer: number) {
    this.space = space;
    this.lattice = lattice;
    this.layer = layer;
  }

  /**
   * All points of a leg, the first too, from those that lead up to it to those that lead on. There are none if it has been
   * blocked since it was found.
   */
  *draw(from: Place, to: Place, before?: readonly Point[], after: readonly Point[] = []): Steps<Point[]> {
    const { space, layer } = this;
    const cells = [this.lattice.cellUnder(from)];
    if (!canFollow(space.surface(), from, to, (cell) => cells.push(cell))) return [];
    this.counted = space.looks;
    const head = before ?? [spotIn(space, cells[0], layer)];
    const line = yield* this.join(
      cells,
      head[head.length - 1],
      after[0] ?? spotIn(space, cells[cells.length - 1], layer),
    );
    const points = yield* this.straighten([...head, ...line, ...after]);
    yield this.work;
    return points;
  }

  /** The units done since the last pause. */
  private get work(): number {
    return Math.ceil((this.space.looks - this.counted) / LOOKS_PER_WORK);
  }

  private *pause(): Steps<void> {
    yield this.work;
    this.space.surface();
    this.counted = this.space.looks;
  }

  private *isClear(from: Point, to: Point): Steps<boolean> {
    const { space } = this;
    const line = { from, to };
    const cells = space.cellsAlong(line, this.layer);
    for (let i = 0; cells && i < cells.length; i++) {
      if (this.work >= WORK_AT_ONCE) yield* this.pause();
      if (space.deepestIn(cells[i], line)) return false;
    }
    return cells !== undefined;
  }

  /** From a point in the first of some cells to one in the last. */
  private *join(cells: readonly number[], from: Point, to: Point): Steps<Point[]> {
    const { space, lattice, layer } = this;
    if (yield* this.isClear(from, to)) return [to];
    if (cells.length === 1) return yield* this.bend(from, to, BEND_DEPTH);
    if (cells.length > 2) return yield* this.joinByMiddle(cells, from, to);
    const [first, second] = cells;
    const { directions } = space.shape;
    const sideTo = (cell: number, next: number) => directions.find((side) => lattice.neighbour(cell, side) === next);
    const side = sideTo(first, second);
    if (side === undefined) return yield* this.turnCorner(first, second, from, to);
    const door = space.doorOf(first, side);
    if (!door) return [to];
    const sill = nearestOnSegment(door.from, door.to, between(from, to, 0.5));
    const before = space.justInside(first, sill);
    // From the end of a door, the line on may graze a third cell, whose one-way rule bars it.
    const after = space.isOnGround({ from: before, to }, layer) ? [] : [space.justInside(second, sill)];
    return [
      ...(yield* this.bend(from, before, BEND_DEPTH)),
      ...after,
      ...(yield* this.bend(after[0] ?? before, to, BEND_DEPTH)),
    ];
  }

  private *joinByMiddle(cells: readonly number[], from: Point, to: Point): Steps<Point[]> {
    const half = cells.length >> 1;
    const middle = spotIn(this.space, cells[half], this.layer);
    const firstHalf = yield* this.join(cells.slice(0, half + 1), from, middle);
    return [...firstHalf, ...(yield* this.join(cells.slice(half), middle, to))];
  }

  /** A diagonal step goes through the corner if that is free, and else through one of the cells beside it. */
  private *turnCorner(first: number, second: number, from: Point, to: Point): Steps<Point[]> {
    const { space, lattice, layer } = this;
    const { moves } = space.surface();
    const corner = between(space.centreOf(first), space.centreOf(second), 0.5);
    const ways: Point[][] = [];
    for (let side = 0; side < 4; side++) {
      const beside = lattice.neighbour(first, side);
      const leadsOn = (onward: number) => (moves[beside] >> onward) & 1 && lattice.neighbour(beside, onward) === second;
      if ((moves[first] >> side) & 1 && [0, 1, 2, 3].some(leadsOn))
        ways.push(yield* this.joinByMiddle([first, beside, second], from, to));
    }
    if (ways.length === 0 || space.isClear(corner, corner, layer)) {
      const [before, after] = [space.justInside(first, corner), space.justInside(second, corner)];
      ways.push([...(yield* this.bend(from, before, BEND_DEPTH)), after, ...(yield* this.bend(after, to, BEND_DEPTH))]);
    }
    return this.best(from, ways);
  }

  /** Round whatever bulges into the line between two points of one cell. */
  private *bend(from: Point, to: Point, depth: number): Steps<Point[]> {
    const { space, layer } = this;
    if (this.work >= WORK_AT_ONCE) yield* this.pause();
    const { obstacle } = space.deepest({ from, to }, layer);
    if (!obstacle || depth === 0) return [to];
    const gap = gapBetween(obstacle, { from, to });
    const isHeadOn = distance(gap.from, gap.to) <= space.shape.tolerance;
    const towards = isHeadOn ? { x: gap.from.x + to.y - from.y, y: gap.from.y + from.x - to.x } : gap.to;
    const serves = (at: Point) =>
      space.isClear(at, at, layer) &&
      space.isOnGround({ from, to: at }, layer) &&
      space.isOnGround({ from: at, to }, layer);
    const ways: Point[][] = [];
    // A wall lies outside the cell, but a disc may have to be passed on its other side.
    for (const sign of obstacle.from === obstacle.to ? [1, -1] : [1]) {
      const outward = between(gap.from, towards, sign / distance(gap.from, towards));
      const cosine = Math.min(...[from, to].map((end) => tangentCosine(obstacle, gap.from, outward, end)));
      const reach = obstacle.reach + 3 * space.shape.tolerance;
      const turn = [reach / cosine, reach].map((far) => between(gap.from, outward, far)).find(serves);
      if (!turn) continue;
      const way = [...(yield* this.bend(from, turn, depth - 1)), ...(yield* this.bend(turn, to, depth - 1))];
      if (this.overlapAlong(from, way) === 0) return way;
      ways.push(way);
    }
    return this.best(from, [...ways, [to]]);
  }

  /** Of some ways from a point, the one that overlaps least, and then the shortest. */
  private best(from: Point, ways: readonly Point[][]): Point[] {
    const rated = ways.map((way) => ({
      way,
      overlap: this.overlapAlong(from, way),
      length: way.reduce((sum, to, i) => sum + distance(way[i - 1] ?? from, to), 0),
    }));
    return rated.sort((a, b) => a.overlap - b.overlap || a.length - b.length)[0].way;
  }

  private overlapAlong(from: Point, way: readonly Point[]): number {
    return Math.max(...way.map((to, i) => this.space.deepest({ from: way[i - 1] ?? from, to }, this.layer).depth));
  }

  /** A line with its first point, and without those that it does not need. */
  private *straighten(line: readonly Point[]): Steps<Point[]> {
    const points = line.filter((point, i) => i === 0 || distance(line[i - 1], point) > 0);
    const kept = [points[0]];
    for (let i = 1; i < points.length; i++) {
      if (i === points.length - 1 || !(yield* this.isClear(kept[kept.length - 1], points[i + 1]))) kept.push(points[i]);
    }
    return kept;
  }
}

/** The tangent from `end` to an obstacle's rim round `centre` meets the ray through `outward` at reach / this. */
function tangentCosine({ reach }: Capsule, centre: Point, outward: Point, end: Point): number {
  const far = distance(centre, end);
  const toRay = ((end.x - centre.x) * (outward.x - centre.x) + (end.y - centre.y) * (outward.y - centre.y)) / far;
  const toTangent = Math.min(1, reach / far);
  if (toRay >= toTangent) return 1;
  const sines = Math.sqrt(Math.max(0, (1 - toRay * toRay) * (1 - toTangent * toTangent)));
  return Math.max(SHARPEST_TURN, toRay * toTangent + sines);
}
