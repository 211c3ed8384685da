// The discs that one query avoids, and the patch that they lay over its body's surface.
import { append } from '../../core/multimap.js';
import { distance } from '../../core/point.js';
import type { EditReader } from '../../map/journal.js';
import type { Chore } from '../../path/contract.js';
import type { Query } from '../../path/query.js';
import { type Frame, scanAround } from '../frame.js';
import type { BodySurface } from './body-surface.js';
import type { Capsule } from './capsule.js';
import { CLOSED, SIDES, shutSides } from './narrows.js';

/** Working out what discs shut in a cell, and laying that over the surface, takes about this many units. */
const WORK_PER_CELL = 6;

export class Discs implements Chore {
  /** Those near each cell. */
  readonly near = new Map<number, Capsule[]>();
  private readonly shared: BodySurface;
  private readonly frame: Frame;
  private readonly query: Query;
  private readonly obstaclesAt: (cell: number) => readonly Capsule[];
  private readonly edits: EditReader;
  private readonly patch = new Map<number, number>();
  /** The cells for which the patch has yet to be worked out. */
  private readonly outdated: Set<number>;

  constructor(shared: BodySurface, frame: Frame, query: Query, obstaclesAt: Discs['obstaclesAt']) {
    this.shared = shared;
    // A copy keeps these scans out of the search's count of work.
    this.frame = { ...frame };
    this.query = query;
    this.obstaclesAt = obstaclesAt;
    this.edits = shared.unit.watchWalls();
    this.place();
    this.outdated = new Set(this.near.keys());
  }

  /** Notes the cells that edits have come near. The shared surface must have taken those in. */
  catchUp(): void {
    const { near, patch, outdated } = this;
    const { lattice, narrows } = this.shared;
    const edits = this.edits.read();
    if (lattice.seams && edits.some(({ bounds, slot }) => !bounds || slot !== undefined)) {
      this.place();
      for (const cell of patch.keys()) if (!near.has(cell)) outdated.add(cell);
    }
    const outdate = (first: number, count: number) => {
      for (let cell = first; cell < first + count; cell++) if (near.has(cell)) outdated.add(cell);
    };
    for (const { bounds } of edits) if (bounds) lattice.forEachRun(bounds, narrows.margin + 2, outdate);
    if (edits.some(({ bounds }) => !bounds)) for (const cell of near.keys()) outdated.add(cell);
  }

  /** Each cell is a part. */
  advance(from: number, work: number): { to: number; spent: number } {
    const cells = [...this.near.keys()];
    const to = Math.min(cells.length, from + Math.ceil(work / WORK_PER_CELL));
    this.lay(cells.slice(0, to).filter((cell) => this.outdated.has(cell)));
    this.shared.surface.labelRegions(Infinity);
    return { to: to < cells.length ? to : Infinity, spent: WORK_PER_CELL * Math.max(0, to - from) };
  }

  /** Has the shared surface wear the patch, with these cells up to date. */
  lay(cells: Iterable<number> = this.outdated): void {
    const { shared, patch, outdated } = this;
    const changed: number[] = [];
    for (const cell of cells) {
      const shut = this.shutAt(cell);
      outdated.delete(cell);
      if (shut === patch.get(cell)) continue;
      if (shut === undefined) patch.delete(cell);
      else patch.set(cell, shut);
      changed.push(cell);
    }
    shared.wear(patch, changed);
  }

  /** Those that the start overlaps shrink, so that the body can leave them. */
  private place(): void {
    const { frame, near } = this;
    const { shape } = this.shared.narrows;
    const { avoid, from, radius } = this.query;
    near.clear();
    for (const disc of avoid) {
      const place = frame.locate(disc.center);
      const room = place.layer === (from.layer ?? 0) ? distance(from, disc.center) : Infinity;
      const reach = Math.min(disc.radius + radius, room) - 3 * shape.tolerance;
      if (reach <= 0) continue;
      const center = shape.at(place.u, place.v);
      const capsule = { from: center, to: center, reach };
      scanAround(frame, place, reach + shape.outerRadius, (cell) => void append(near, cell, capsule));
    }
  }

  /** Undefined where the discs shut no more than the walls do. */
  private shutAt(cell: number): number | undefined {
    const { lattice, narrows } = this.shared;
    const { shape } = narrows;
    const discs = this.near.get(cell);
    if (!discs || narrows.shutAt(cell) === CLOSED) return undefined;
    const { u, v } = lattice.placeOf(cell);
    const center = shape.at(u, v);
    const isCovered = discs.some(({ from, reach }) => distance(from, center) + shape.outerRadius < reach);
    const shut = isCovered ? CLOSED : shutSides(shape, shape.outline(u, v), this.obstaclesAt(cell));
    return shut & SIDES & ~narrows.shutAt(cell) || shut === CLOSED ? shut : undefined;
  }
}
