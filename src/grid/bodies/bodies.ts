import type { Point } from '../../core/point.js';
import type { Groundwork } from '../../path/contract.js';
import type { Query } from '../../path/query.js';
import type { Frame } from '../frame.js';
import type { Place } from '../lattice.js';
import type { GridQueries } from '../search/grid-queries.js';
import { canFollow } from '../surface/line-walk.js';
import type { Unit } from '../unit.js';
import { pointQueries } from '../world-path.js';
import { BodyLens } from './body-lens.js';
import { type BodySurface, bodySurface, catchUpBodies, passFrame } from './body-surface.js';
import { shapeOf } from './cell-shape.js';
import { FreeSpace } from './free-space.js';
import { crossesNarrowGap } from './gaps.js';

/** What a body's radius, and the discs that it avoids, make of one pathfinder's questions. */
export class Bodies {
  private readonly inCells: GridQueries;
  private readonly unit: Unit;
  private readonly frame: Frame;
  private readonly clearance: number;
  /** The same unit without its prepared tables: as it is, and cutting no corners. */
  private readonly twins: Unit[] = [];

  constructor(inCells: GridQueries, frame: Frame, clearance: number) {
    this.inCells = inCells;
    this.unit = inCells.unit;
    this.frame = frame;
    this.clearance = clearance;
  }

  /** The searches for a query, unless those for a point will do. */
  queriesFor(query: Query): GridQueries | undefined {
    const { frame } = this;
    const { radius, avoid } = query;
    if (avoid.length === 0 && this.fits(radius)) {
      return this.minds(radius) ? pointQueries(this.inCells, frame, this.twinFor(radius)) : undefined;
    }
    const space = this.spaceFor(radius, query);
    const twin = this.twinFor(radius);
    return this.inCells.through(new BodyLens(twin, frame, space, this.groundworkOf(radius)), frame, twin);
  }

  /** The groundwork that searches have to pay for, if there is any. */
  groundwork(radius: number, avoids: boolean): Groundwork | undefined {
    if (!avoids && this.fits(radius)) return undefined;
    const groundwork = this.groundworkOf(radius);
    return this.unit.preparedRadii.has(groundwork.radius) ? undefined : groundwork;
  }

  prepareFor(radius: number): void {
    const groundwork = this.groundworkOf(radius);
    groundwork.advance(0, Infinity);
    this.unit.preparedRadii.add(groundwork.radius);
  }

  catchUp(): void {
    for (const twin of this.twins) if (twin) catchUpBodies(twin.surface());
  }

  passFrame(): void {
    for (const twin of this.twins) if (twin) passFrame(twin.surface());
  }

  /** A test of lines that a point could follow, for whether the body can too. Undefined if it always can. */
  lineTest(radius: number): ((from: Place, to: Place, mayBeWedged: boolean) => boolean) | undefined {
    if (this.fits(radius) && !this.minds(radius)) return undefined;
    const ground = this.twinFor(radius).surface();
    if (this.fits(radius)) return (from, to) => canFollow(ground, from, to);
    const space = this.spaceFor(radius);
    return (from, to, mayBeWedged) => canFollow(ground, from, to) && !crossesNarrowGap(space, [from, to], mayBeWedged);
  }

  /** Whether the body has room in the cell at a point, as it needs at the end of a link. */
  hasRoom(point: Point, radius: number): boolean {
    const { frame } = this;
    return this.fits(radius) || this.spaceFor(radius).narrows.fitsIn(frame.lattice.cellUnder(frame.locate(point)));
  }

  private groundworkOf(radius: number): Groundwork {
    const isPoint = this.fits(radius) && !this.minds(radius);
    return {
      radius: isPoint ? 0 : this.clearance + this.classOf(radius),
      advance: (from, work) => this.surfaceFor(radius).advance(from, work),
    };
  }

  private fits(radius: number): boolean {
    if (radius <= this.clearance) return true;
    const { fitRadius, tolerance } = shapeOf(this.unit.grid);
    return radius - this.clearance - tolerance <= fitRadius;
  }

  /** Whether the unit's rules would take the body over the corner of a wall. */
  private minds(radius: number): boolean {
    return radius > this.clearance && this.unit.surface().cutsCorners;
  }

  private spaceFor(radius: number, query?: Query): FreeSpace {
    return new FreeSpace(this.surfaceFor(radius), this.frame, Math.max(0, radius - this.clearance), query);
  }

  private surfaceFor(radius: number): BodySurface {
    return bodySurface(this.twinFor(radius), this.classOf(radius)).catchUp();
  }

  private classOf(radius: number): number {
    return shapeOf(this.unit.grid).classOf(Math.max(0, radius - this.clearance));
  }

  private twinFor(radius: number): Unit {
    const minds = this.minds(radius);
    this.twins[+minds] ??= this.unit.twin(minds ? 'no-corner-cutting' : this.unit.rules.diagonal);
    return this.twins[+minds];
  }
}
