// The places that one query's body can have its middle in, on the plane of cell-shape.ts.

import { distance, type Point } from '../../core/point.js';
import { between, nearestOnSegment } from '../../core/segment.js';
import type { Segment } from '../../path/contract.js';
import type { Query } from '../../path/query.js';
import { type Frame, scanAround } from '../frame.js';
import type { Place } from '../lattice.js';
import { canFollow } from '../surface/line-walk.js';
import type { Surface } from '../surface/surface.js';
import { type BodySurface, NO_PATCH } from './body-surface.js';
import { type Capsule, distanceBetween, distanceTo, sideOf } from './capsule.js';
import type { CellShape } from './cell-shape.js';
import { Discs } from './discs.js';
import { doorIn } from './doors.js';
import { type Narrows, SIDES } from './narrows.js';

interface Overlap {
  readonly obstacle?: Capsule;
  readonly depth: number;
}

const NOTHING: readonly Capsule[] = [];

const PUSHES = 12;
/** After this many pushes the body is in a wedge, which it only leaves by overshooting. */
const EXACT_PUSHES = 4;
/** How far a push may go, in radii. From the very corner of a room it is √2, and more where cells are diamonds. */
const FURTHEST_PUSH = 2.5;

/** The walls and discs that one query's body keeps clear of. */
export class FreeSpace {
  readonly shape: CellShape;
  /** How far its middle stays from the borders of open ground. */
  readonly radius: number;
  readonly discs: Discs | undefined;
  /** How often it has looked at a cell or an obstacle. */
  looks = 0;
  private readonly frame: Frame;
  private readonly shared: BodySurface;
  private readonly known = new Map<number, readonly Capsule[]>();
  private seenWalls = -1;

  /** It takes the discs that a query avoids, if it is given one. */
  constructor(surface: BodySurface, frame: Frame, radius: number, query?: Query) {
    this.frame = frame;
    this.shared = surface;
    this.shape = surface.narrows.shape;
    this.radius = radius;
    this.discs = query?.avoid.length ? new Discs(surface, frame, query, (cell) => this.obstaclesAt(cell)) : undefined;
  }

  withoutDiscs(): FreeSpace {
    return new FreeSpace(this.shared, this.frame, this.radius);
  }

  /** Takes in edits, but leaves the discs to be laid. */
  catchUp(): this {
    const { narrows } = this.shared.catchUp().complete();
    if (this.seenWalls !== narrows.revision) this.known.clear();
    this.seenWalls = narrows.revision;
    this.discs?.catchUp();
    return this;
  }

  /** The surface as this query sees it now. After an edit or another query, call this before all else. */
  surface(): Surface {
    const { discs, shared } = this.catchUp();
    if (discs) discs.lay();
    else shared.wear(NO_PATCH);
    return shared.surface;
  }

  get narrows(): Narrows {
    return this.shared.narrows;
  }

  pointAt({ u, v }: Place): Point {
    return this.shape.at(u, v);
  }

  cellUnder(point: Point, layer: number): number {
    return this.shared.lattice.cellUnder(this.shape.locate(point, layer));
  }

  /** All that can reach into a cell. */
  obstaclesAt(cell: number): readonly Capsule[] {
    const { narrows } = this.shared;
    if (narrows.shutAt(cell) === 0) return this.discs?.near.get(cell) ?? NOTHING;
    let obstacles = this.known.get(cell);
    if (!obstacles) {
      // Even a body of no size cannot cross a wall.
      const reach = Math.max(this.radius - 3 * this.shape.tolerance, this.shape.tolerance / 4);
      obstacles = narrows.wallsAt(cell, reach).concat(this.discs?.near.get(cell) ?? []);
      this.known.set(cell, obstacles);
    }
    return obstacles;
  }

  /** The walls of the cells within some distance of one. */
  wallsAround(middle: number, within: number): Capsule[] {
    const { lattice, narrows } = this.shared;
    const walls: Capsule[] = [];
    scanAround(this.frame, lattice.placeOf(middle), within, (cell) => {
      if (!narrows.hasWalls(cell)) return;
      const { u, v } = lattice.placeOf(cell);
      narrows.addWalls(walls, cell, { u, v, sides: SIDES, reach: this.radius - 3 * this.shape.tolerance });
    });
    return walls;
  }

  /** Whether a point could follow a line, by the unit's own rules. */
  isOnGround({ from, to }: Segment, layer: number, enter?: (cell: number) => void): boolean {
    return canFollow(this.shared.narrows.ground, this.placeOf(from, layer), this.placeOf(to, layer), enter);
  }

  /** The cells that a line passes through, if it is on the ground. */
  cellsAlong(line: Segment, layer: number): number[] | undefined {
    const cells = [this.cellUnder(line.from, layer)];
    return this.isOnGround(line, layer, (cell) => cells.push(cell)) ? cells : undefined;
  }

  /** The obstacle that the body overlaps most along a line on the ground, and how deeply. */
  deepest(line: Segment, layer: number): Overlap {
    let most: Overlap | undefined;
    const look = (cell: number) => {
      most = this.deepestIn(cell, line, most);
    };
    look(this.cellUnder(line.from, layer));
    return this.isOnGround(line, layer, look) ? (most ?? { depth: 0 }) : { depth: Infinity };
  }

  /** The same among the obstacles of one of its cells, unless none is overlapped more than `known`. */
  deepestIn(cell: number, line: Segment, known?: Overlap): Overlap | undefined {
    const obstacles = this.obstaclesAt(cell);
    const length = obstacles.length > 0 ? distance(line.from, line.to) : 0;
    let most = known;
    this.looks += 1 + obstacles.length;
    for (let i = 0; i < obstacles.length; i++) {
      const obstacle = obstacles[i];
      // Most lie wholly to one side.
      const first = sideOf(line, obstacle.from);
      const second = sideOf(line, obstacle.to);
      if (Math.max(Math.min(first, second), -Math.max(first, second)) > obstacle.reach * length) continue;
      const depth = obstacle.reach - distanceBetween(obstacle, line);
      if (depth > (most?.depth ?? 0) + this.shape.tolerance) most = { obstacle, depth };
    }
    return most;
  }

  /** Whether the body can walk a line, overlapping nothing by more than `allowance`. */
  isClear(from: Point, to: Point, layer: number, allowance = 0): boolean {
    return this.deepest({ from, to }, layer).depth <= allowance + this.shape.tolerance;
  }

  /** Where a body comes to rest that is pushed out of what it overlaps, unless it is wedged. */
  pushOut(start: Point, layer: number): Point | undefined {
    const { tolerance } = this.shape;
    let point = start;
    for (let push = 0; push < PUSHES; push++) {
      const { obstacle, depth } = this.deepest({ from: point, to: point }, layer);
      if (depth === 0) return push === 0 ? point : this.keptIn(this.cellUnder(start, layer), point, layer);
      if (!obstacle) return undefined;
      const gap = distanceTo(obstacle, point);
      const wanted = obstacle.reach + 3 * tolerance + (push < EXACT_PUSHES ? 0 : depth);
      if (gap > tolerance) point = between(nearestOnSegment(obstacle.from, obstacle.to, point), point, wanted / gap);
      else point = between(point, this.centreOf(this.cellUnder(point, layer)), 1e-3); // on a wall, no way leads off it
      if (distance(start, point) > FURTHEST_PUSH * Math.max(this.radius, obstacle.reach)) return undefined;
    }
    return undefined;
  }

  centreOf(cell: number): Point {
    return this.pointAt(this.shared.lattice.placeOf(cell));
  }

  /** Where the body can leave a cell in a direction that crosses a side. */
  doorOf(cell: number, direction: number): Segment | undefined {
    const { shape, shared } = this;
    if ((shared.shutAt(cell) >> direction) & 1) return undefined;
    const { u, v } = shared.lattice.placeOf(cell);
    return doorIn(shape.side(u, v, shape.directions.indexOf(direction)), this.obstaclesAt(cell));
  }

  /** A point on a cell's outline, moved just far enough to count as inside. */
  justInside(cell: number, point: Point): Point {
    return between(point, this.centreOf(cell), this.shape.tolerance / this.shape.outerRadius / 2);
  }

  /** Rounding picks the cells of a line along the side of a hexagon, so it has to round as it will in the path. */
  private placeOf(point: Point, layer: number): Place {
    const place = this.shape.locate(point, layer);
    return this.shared.lattice.isHexagonal ? this.frame.locate(this.frame.pointAt(place)) : place;
  }

  /** A point that has come to rest on a cell's very outline is moved inside, so that rounding cannot move it out. */
  private keptIn(cell: number, point: Point, layer: number): Point {
    const home = this.cellUnder(this.justInside(cell, point), layer) === cell ? cell : this.cellUnder(point, layer);
    const inside = this.justInside(home, point);
    return this.cellUnder(between(inside, point, 2), layer) === home ? point : inside;
  }
}
