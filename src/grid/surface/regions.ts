// Labels the parts of a map that are cut off from each other, so that an unreachable goal needs no flood.
//
// Cells are labelled within chunks of 32 × 32. A piece is a chunk's share of a region, and is known by its first cell.
// An edit relabels one chunk, and tells the components which pieces have come to touch or have ceased to. One-way
// steps count as two-way: equal regions allow a route, but do not promise one.
import { Components } from '../../map/components.js';
import type { Seams } from '../lattice.js';
import { thinSides, touchesThinWall } from '../thin-walls.js';
import type { Arc } from './arcs.js';
import { OPEN } from './cell-flags.js';
import { CHUNK, Chunks } from './chunks.js';
import { type Ground, hasPair, NO_PIECES, PieceFinder, type Pieces, pieceAt } from './pieces.js';

/** The regions of one surface. Call `catchUp` before reading them. */
export class Regions {
  private readonly ground: Ground;
  private readonly chunks: Chunks;
  private readonly finder: PieceFinder;
  /** How many chunks back lie those whose steps can lead into a chunk, itself included. */
  private readonly comers = new Set<number>();
  private readonly pieces: Pieces[] = [];
  /** For each chunk, the pairs of one of its pieces and a piece of another chunk that touch. */
  private readonly contacts: number[][] = [];
  /** On a chunked grid: for each slot, the pairs that touch across its seam with each other slot. Both list them. */
  private readonly seamContacts: Map<number, number[]>[] = [];
  private readonly directions: number;
  /** For each arc, the pair of pieces that it joins, or none if an end is blocked. */
  private readonly bridges = new Map<Arc, number[]>();
  private readonly arcsInChunk = new Map<number, Set<Arc>>();
  private readonly outdated = new Set<number>();
  /** The chunks whose contacts are outdated. */
  private readonly bordering = new Set<number>();
  /** The chunks that have been relabelled since the contacts across seams were found. */
  private readonly relabelled = new Set<number>();
  private readonly outdatedArcs = new Set<Arc>();
  /** Pairs that no longer touch. They are cut last, so that a region is not split only to be joined again. */
  private readonly parted: number[][] = [];
  private readonly components = new Components();

  constructor(ground: Ground, directions: number) {
    const chunks = new Chunks(ground.lattice);
    this.ground = ground;
    this.chunks = chunks;
    this.directions = directions;
    this.finder = new PieceFinder(ground, chunks, directions);
    for (const { across, down } of this.finder.steps) {
      const [beside, above] = [Math.sign(across), Math.sign(down) * chunks.across];
      for (const back of [0, beside, above, above + beside]) this.comers.add(back);
    }
    const { isEmpty } = ground.openBits;
    for (let chunk = 0; chunk < chunks.count; chunk++) {
      if (isEmpty) this.pieces.push(NO_PIECES);
      else this.outdated.add(chunk);
    }
  }

  /** The steps that catching up will take: one for a chunk's pieces, and one for its contacts. */
  get backlog(): number {
    return 2 * this.outdated.size + this.bordering.size;
  }

  /** The region of an open cell, which is known by its first cell. */
  of(cell: number): number {
    return this.components.lowestOf(this.pieceOf(cell));
  }

  /** Whether two open cells lie in one region. */
  areJoined(a: number, b: number): boolean {
    return this.components.areJoined(this.pieceOf(a), this.pieceOf(b));
  }

  /** Whether a cell's chunk has any open ground or, given a `home` cell other than 0, any of that one's region. */
  hasGroundIn(cell: number, home: number): boolean {
    return this.pieces[this.chunks.of(cell)]?.firstCells.some((piece) => home === 0 || this.areJoined(piece, home));
  }

  /** Whether any of an open cell's region lies in some whole rows of the arrays that end in borders, as a slot's do. */
  reachesInto(first: number, end: number, home: number): boolean {
    const isHome = (piece: number) => piece >= first && piece < end && this.areJoined(piece, home);
    return this.pieces
      .slice(this.chunks.of(first), this.chunks.of(end - 1) + 1)
      .some(({ firstCells }) => firstCells.some(isHome));
  }

  /** How many pieces an open cell's region has. */
  countPiecesWith(cell: number): number {
    return this.components.sizeOf(this.pieceOf(cell));
  }

  /** The pieces of an open cell's region. */
  piecesWith(cell: number): number[] {
    return this.components.membersOf(this.pieceOf(cell));
  }

  /** The cells of an open cell's region, in reading order. */
  cellsWith(cell: number): Int32Array {
    const { lattice, flags } = this.ground;
    const cells: number[] = [];
    const wanted = new Set(this.piecesWith(cell));
    for (const chunk of new Set(Array.from(wanted, (piece) => this.chunks.of(piece)))) {
      const { corner, width, height } = this.chunks.boundsOf(chunk);
      for (let y = 0; y < height; y++) {
        for (let x = 0, at = corner + y * lattice.stride; x < width; x++, at++) {
          if (flags[at] & OPEN && wanted.has(pieceAt(this.pieces[chunk], x, y))) cells.push(at);
        }
      }
    }
    return lattice.inReadingOrder(Int32Array.from(cells));
  }

  /** Notes that the steps at a cell have changed. */
  outdate(cell: number): void {
    this.outdated.add(this.chunks.of(cell));
  }

  addArc(arc: Arc): void {
    for (const chunk of [this.chunks.of(arc.from), this.chunks.of(arc.to)]) {
      this.arcsInChunk.set(chunk, (this.arcsInChunk.get(chunk) ?? new Set<Arc>()).add(arc));
    }
    this.outdatedArcs.add(arc);
  }

  removeArc(arc: Arc): void {
    for (const cell of [arc.from, arc.to]) this.arcsInChunk.get(this.chunks.of(cell))?.delete(arc);
    this.parted.push(this.bridges.get(arc) ?? []);
    this.bridges.delete(arc);
    this.outdatedArcs.delete(arc);
  }

  /** Relabels the outdated chunks, and follows up what that and the links have changed. It may stop after some steps. */
  catchUp(steps = Infinity): void {
    const { outdated, bordering, outdatedArcs, parted, pieces, contacts, finder } = this;
    if (outdated.size + bordering.size + outdatedArcs.size + parted.length === 0) return;
    const { flags, lattice } = this.ground;
    let left = steps;
    for (const chunk of outdated) {
      if (left-- <= 0) return;
      outdated.delete(chunk);
      pieces[chunk] = finder.piecesOf(chunk);
      if (lattice.seams) this.relabelled.add(chunk);
      for (const back of this.comers) bordering.add(chunk - back);
      for (const arc of this.arcsInChunk.get(chunk) ?? []) outdatedArcs.add(arc);
    }
    for (const chunk of bordering) {
      if (left-- <= 0) return;
      bordering.delete(chunk);
      if (pieces[chunk]) contacts[chunk] = this.replace(contacts[chunk] ?? [], finder.contactsOf(chunk, pieces));
    }
    if (lattice.seams) this.crossSeams(lattice.seams);
    for (const arc of outdatedArcs) {
      const pair = flags[arc.from] & flags[arc.to] & OPEN ? [this.pieceOf(arc.from), this.pieceOf(arc.to)] : [];
      this.bridges.set(arc, this.replace(this.bridges.get(arc) ?? [], pair));
    }
    for (const pairs of parted.splice(0)) {
      for (let i = 0; i < pairs.length; i += 2) this.components.cut(pairs[i], pairs[i + 1]);
    }
    outdatedArcs.clear();
  }

  /** Finds the contacts across the seams of each slot that has cells in an outdated chunk. */
  private crossSeams(seams: Seams): void {
    const { lattice, flags, barred } = this.ground;
    const slots = new Set<number>();
    for (const chunk of this.relabelled) {
      const { corner } = this.chunks.boundsOf(chunk);
      const last = seams.slotOf(corner + (CHUNK - 1) * lattice.stride);
      for (let slot = seams.slotOf(corner); slot <= last; slot++) slots.add(slot);
    }
    this.relabelled.clear();
    const listsOf = (slot: number) => (this.seamContacts[slot] ??= new Map());
    for (const slot of slots) {
      const found = new Map(Array.from(listsOf(slot).keys(), (other): [number, number[]] => [other, []]));
      seams.forEachCrossing(slot, this.directions, (from, to, direction) => {
        if (!(flags[from] & flags[to] & OPEN)) return;
        if (barred && touchesThinWall(lattice, thinSides(barred[from]), thinSides(barred[to]), direction)) return;
        const other = seams.slotOf(to);
        const pairs = found.get(other) ?? [];
        const [first, second] = [this.pieceOf(Math.min(from, to)), this.pieceOf(Math.max(from, to))];
        if (!hasPair(pairs, first, second) && pairs.push(first, second) === 2) found.set(other, pairs);
      });
      for (const [other, pairs] of found) {
        const kept = this.replace(listsOf(slot).get(other) ?? [], pairs);
        for (const [a, b] of [
          [slot, other],
          [other, slot],
        ]) {
          if (kept.length > 0) listsOf(a).set(b, kept);
          else listsOf(a).delete(b);
        }
      }
    }
  }

  private replace(before: number[], after: number[]): number[] {
    if (after.length === before.length && after.every((piece, i) => piece === before[i])) return before;
    for (let i = 0; i < after.length; i += 2) this.components.join(after[i], after[i + 1]);
    this.parted.push(before);
    return after;
  }

  private pieceOf(cell: number): number {
    const { stride } = this.ground.lattice;
    const row = (cell / stride) | 0;
    return pieceAt(this.pieces[this.chunks.of(cell)], (cell - row * stride) & 31, row & 31);
  }
}
