import type { EditReader } from '../../map/journal.js';
import { type Lattice, MAX_CELLS } from '../lattice.js';
import { CHUNK, Chunks } from '../surface/chunks.js';
import type { Surface } from '../surface/surface.js';
import type { Unit } from '../unit.js';
import { shapeOf } from './cell-shape.js';
import { CLOSED, Narrows } from './narrows.js';

/** What one query's discs shut, by cell. */
export type Patch = ReadonlyMap<number, number>;

export const NO_PATCH: Patch = /* @__PURE__ */ new Map();

/** The surfaces that are kept for one kind of unit, as far as they have no more cells together than a grid may. */
const KEPT = { least: 4, most: 48 };
const recentSurfaces = /* @__PURE__ */ new WeakMap<Surface, Map<number, BodySurface>>();

/** The surface for a class of bodies: one that was used lately, or a new one. */
export function bodySurface(unit: Unit, radius: number): BodySurface {
  const ground = unit.surface();
  const recent = recentSurfaces.get(ground) ?? new Map<number, BodySurface>();
  const surface = recent.get(radius) ?? new BodySurface(unit, radius);
  recent.delete(radius);
  recentSurfaces.set(ground, recent.set(radius, surface));
  const kept = Math.min(KEPT.most, Math.max(KEPT.least, MAX_CELLS / ground.lattice.size));
  if (recent.size > kept) recent.delete(recent.keys().next().value as number);
  return surface;
}

/** Has the surfaces that were used lately on some ground take in its edits. */
export function catchUpBodies(ground: Surface): void {
  for (const body of recentSurfaces.get(ground)?.values() ?? []) body.catchUp().keepUp();
}

/** Counts a frame for those surfaces. If no chunk has come or gone in it, one that is behind takes one in. */
export function passFrame(ground: Surface): void {
  let hasRoom = true;
  for (const body of recentSurfaces.get(ground)?.values() ?? []) if (body.passFrame(hasRoom)) hasRoom = false;
}

/**
 * A body that fits a cell needs its surface only to go round discs. Unread for so many frames, that may fall so many
 * chunks behind. Those of wider bodies keep up, since a new chunk is just what sets off their searches.
 */
const IDLE = { frames: 60, chunks: 6 };

/** In units of work: setting aside the memory for a cell; a run of cells with its labelling; and each cell by a wall. */
const WORK = { memory: 1 / 8192, run: 16, narrow: 1 };

/**
 * A grid as bodies of one class see it. Where they do not fit, a cell is blocked or a side has a thin wall. The surface
 * starts closed, and is opened chunk by chunk and row by row, as if by edits, so that a queue can spread the work.
 */
export class BodySurface {
  readonly surface: Surface;
  readonly lattice: Lattice;
  readonly narrows: Narrows;
  readonly unit: Unit;
  private readonly edits: EditReader;
  private readonly chunks: Chunks;
  private seenRevision: number;
  /** `Infinity` once all are done, since chunks that come later are edits. */
  private partsDone = 0;
  private patch = NO_PATCH;
  private idleFrames = 0;
  private hasNewChunks = false;

  constructor(unit: Unit, radius: number) {
    this.surface = unit.narrowedSurface((cell) => this.narrowSides(cell));
    this.lattice = unit.grid.lattice;
    this.unit = unit;
    this.edits = unit.watchWalls();
    this.seenRevision = unit.revision;
    this.chunks = new Chunks(this.lattice);
    this.narrows = new Narrows(unit.surface(), shapeOf(unit.grid), radius);
  }

  get isComplete(): boolean {
    return this.partsDone === Infinity;
  }

  /** The first makes the closed surface, and each other opens one row of a chunk. */
  private get parts(): number {
    return 1 + CHUNK * this.chunks.count;
  }

  /** Brings the narrows up to date. The surface can be read only after `complete`. */
  catchUp(): this {
    const { narrows, unit } = this;
    if (this.seenRevision === unit.revision) return this;
    this.seenRevision = unit.revision;
    narrows.ground.catchUp();
    const edits = this.edits.read();
    const changed = narrows.update(edits);
    if (this.partsDone === 0) return this;
    this.surface.catchUp(this.isComplete);
    this.refreshWithNeighbours(changed);
    if (edits.every(({ slot }) => slot === undefined)) return this;
    this.hasNewChunks = true;
    // The last query's discs would cost a look-up for each cell of every chunk to come.
    return this.wear(NO_PATCH);
  }

  /** Does what the next search would begin with, or as much of it as cannot wait. */
  keepUp(): void {
    if (!this.isComplete) return;
    const { dueChunks } = this.surface;
    const mayLag = this.idleFrames > IDLE.frames && this.narrows.radius <= this.narrows.shape.fitRadius;
    this.takeInChunks(dueChunks.length - (mayLag ? IDLE.chunks : 0));
    if (dueChunks.length === 0) this.surface.labelRegions(Infinity);
  }

  /** Returns whether it has used the room in the frame. */
  passFrame(hasRoom: boolean): boolean {
    const { surface } = this;
    const takesChunk = hasRoom && surface.dueChunks.length > 0 && !this.catchUp().hasNewChunks;
    this.idleFrames++;
    this.hasNewChunks = false;
    if (takesChunk) this.takeInChunks(1);
    return takesChunk;
  }

  /** Does all that is left at once. If that is everything, the surface is filled in one pass, which is quicker. */
  complete(): this {
    if (this.partsDone === 0) {
      for (let part = 1; part < this.parts; part++) this.narrows.surveyRun(...this.runOf(part));
      this.partsDone = Infinity;
      this.surface.catchUp();
      this.buildTables();
    } else if (this.partsDone < Infinity) this.advance(this.parts, 0);
    this.idleFrames = 0;
    this.takeInChunks(this.surface.dueChunks.length);
    return this;
  }

  /** See `Groundwork.advance`. */
  advance(from: number, work: number): { to: number; spent: number } {
    if (from + work === Infinity) {
      this.complete();
      return { to: Infinity, spent: 0 };
    }
    this.takeInChunks(this.surface.dueChunks.length);
    const opened: number[] = [];
    let [to, spent] = [Math.min(from, this.partsDone), 0];
    for (; to < this.parts && (to < from || spent < work); to++) {
      const isNew = to === this.partsDone;
      if (isNew) this.partsDone++;
      let cost = Math.ceil(WORK.memory * this.lattice.usedSize);
      if (to > 0) {
        const [first, count] = this.runOf(to);
        cost = count && WORK.run + WORK.narrow * this.narrows.surveyRun(first, count);
        for (let cell = first; isNew && cell < first + count; cell++) if (this.narrows.fitsIn(cell)) opened.push(cell);
      } else if (isNew) this.surface.startClosed();
      if (to % CHUNK === 0) {
        this.surface.refreshNarrows(opened.splice(0));
        this.buildTables();
      }
      if (to >= from) spent += cost;
    }
    if (this.partsDone >= this.parts) this.partsDone = Infinity;
    this.surface.refreshNarrows(opened);
    return { to: to < this.parts ? to : Infinity, spent };
  }

  /** Puts one query's discs in the place of the last one's. They stay until another query needs the surface. */
  wear(patch: Patch, amended: readonly number[] = []): this {
    const before = this.patch;
    const isChanged = (cell: number) => before.get(cell) !== patch.get(cell);
    const cells = patch === before ? amended : [...before.keys(), ...patch.keys()].filter(isChanged);
    this.patch = patch;
    if (cells.length > 0) this.refreshWithNeighbours(cells);
    return this;
  }

  /** The sides of a cell that the body cannot cross, or `CLOSED`. */
  shutAt(cell: number): number {
    return this.narrows.shutAt(cell) | (this.patch === NO_PATCH ? 0 : (this.patch.get(cell) ?? 0));
  }

  private takeInChunks(count: number): void {
    if (count <= 0) return;
    for (const chunk of this.surface.dueChunks.slice(0, count)) this.narrows.surveyOpenGround(chunk);
    this.surface.takeInChunks(count);
  }

  private buildTables(): void {
    this.surface.labelRegions(Infinity);
    if (!this.lattice.isStaggered) void this.surface.pruning;
  }

  /** The first cell that a part opens, and how many. A chunk at the foot of the grid has empty parts. */
  private runOf(part: number): [first: number, count: number] {
    const { corner, width } = this.chunks.boundsOf(Math.floor((part - 1) / CHUNK));
    const row = (part - 1) % CHUNK;
    const first = corner + row * this.lattice.stride;
    return [first, first < this.lattice.usedSize ? width : 0];
  }

  private isOpened(cell: number): boolean {
    const { partsDone, chunks, lattice } = this;
    if (partsDone === Infinity || partsDone <= 1) return partsDone === Infinity;
    return 1 + CHUNK * chunks.of(cell) + (Math.floor(cell / lattice.stride) % CHUNK) < partsDone;
  }

  private narrowSides(cell: number): number | undefined {
    if (!this.isOpened(cell)) return undefined;
    const own = this.shutAt(cell);
    if (own === CLOSED) return undefined;
    if (own === 0 && this.patch === NO_PATCH) return 0; // what shuts a side is within the radius of both its cells
    const { lattice } = this;
    const { directions } = this.narrows.shape;
    const first = lattice.stepsAt(cell);
    let sides = 0;
    for (let i = 0; i < directions.length; i++) {
      const direction = directions[i];
      const beyond = this.shutAt(cell + lattice.offsets[first + direction]);
      if (beyond !== CLOSED) sides |= (((own >> direction) | (beyond >> (direction ^ 2))) & 1) << direction;
    }
    return sides;
  }

  private refreshWithNeighbours(cells: readonly number[]): void {
    const { lattice, narrows } = this;
    const near = new Set(cells);
    for (const cell of cells) for (const side of narrows.shape.directions) near.add(lattice.neighbour(cell, side));
    this.surface.refreshNarrows([...near].filter((cell) => narrows.ground.isOpen(cell)));
  }
}
