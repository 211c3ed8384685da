// Cuts a chunk into the pieces that are joined within it. A row of a chunk is one word, so a flood fills a row at a time.
import { type Lattice, STEP_U, STEP_V } from '../lattice.js';
import { thinSides, touchesThinWall } from '../thin-walls.js';
import { type Bitmap, copyWords } from './bitmap.js';
import { CHUNK, type Chunks } from './chunks.js';

/** The pieces of one chunk. */
export interface Pieces {
  /** The first cell of each, in reading order. */
  readonly firstCells: readonly number[];
  /** Each open cell's index among those, bit by bit: the rows of the lowest bit, then those of the next. */
  readonly labels: Int32Array;
}

/** As much of a surface as this reads. Of the barred steps, only thin walls part pieces. */
export interface Ground {
  readonly lattice: Lattice;
  readonly flags: Uint8Array;
  readonly openBits: Bitmap;
  readonly barred: Uint32Array | undefined;
}

/** A step that joins cells of one parity to later ones in reading order. */
interface Step {
  readonly direction: number;
  readonly parity: number;
  readonly offset: number;
  readonly across: number;
  readonly down: number;
  /** For each row of the chunk at hand, the cells from which it joins. */
  readonly joins: Int32Array;
}

/** Enough for a piece in every cell. */
const LABEL_BITS = 10;
const EVERY_OTHER = 0x55555555;
const NO_LABELS = /* @__PURE__ */ new Int32Array(0);

export const NO_PIECES: Pieces = { firstCells: [], labels: NO_LABELS };

/** The first cell of the piece at a column and row of a chunk. */
export function pieceAt({ firstCells, labels }: Pieces, x: number, y: number): number {
  let label = 0;
  for (let at = labels.length - CHUNK + y; at >= 0; at -= CHUNK) label = (label << 1) | ((labels[at] << x) >>> 31);
  return firstCells[label];
}

/** Finds pieces and where they touch, in scratch memory of its own. */
export class PieceFinder {
  readonly steps: readonly Step[];
  private readonly ground: Ground;
  private readonly chunks: Chunks;
  /** For each row: the open cells that no piece has yet, those of the piece at hand, and those joined to the next. */
  private readonly left = new Int32Array(CHUNK);
  private readonly reached = new Int32Array(CHUNK);
  private readonly joinsNext = new Int32Array(CHUNK);
  private readonly labels = new Int32Array(LABEL_BITS * CHUNK);

  constructor(ground: Ground, chunks: Chunks, directions: number) {
    const { lattice } = ground;
    const steps: Step[] = [];
    for (let slot = 0; slot < (lattice.isStaggered ? 16 : 8); slot++) {
      const parity = slot >> 3;
      const direction = slot & 7;
      const { u, v } = lattice.toPlace(parity, parity, 0);
      const { x, y } = lattice.toPoint(u + STEP_U[direction], v + STEP_V[direction]);
      const offset = lattice.offsets[slot];
      if (!((directions >> direction) & 1) || offset < 0) continue;
      steps.push({ direction, parity, offset, across: x - parity, down: y - parity, joins: new Int32Array(CHUNK) });
    }
    this.steps = steps;
    this.ground = ground;
    this.chunks = chunks;
  }

  piecesOf(chunk: number): Pieces {
    const { left, labels } = this;
    const corner = this.survey(chunk);
    const firstCells: number[] = [];
    labels.fill(0);
    for (let y = 0; y < CHUNK; y++) {
      while (left[y] !== 0) {
        const x = Math.clz32(left[y]);
        this.takePiece(this.flood(x, y), firstCells.length);
        firstCells.push(corner + y * this.ground.lattice.stride + x);
      }
    }
    const bits = firstCells.length > 1 ? 32 - Math.clz32(firstCells.length - 1) : 0;
    return { firstCells, labels: bits > 0 ? labels.slice(0, bits * CHUNK) : NO_LABELS };
  }

  /** The pairs of one of a chunk's pieces and a piece beyond it that its steps lead to, each once. */
  contactsOf(chunk: number, pieces: readonly Pieces[]): number[] {
    const contacts: number[] = [];
    if (pieces[chunk].firstCells.length === 0) return contacts;
    this.survey(chunk);
    for (const step of this.steps) this.addContacts(chunk, pieces, step, contacts);
    return contacts;
  }

  private addContacts(chunk: number, pieces: readonly Pieces[], { across, down, joins }: Step, contacts: number[]) {
    const rim = ~shifted(-1, -across);
    for (let y = 0, lastOwn = 0, lastOther = 0; y < CHUNK; y++) {
      for (let leaving = y + down < CHUNK ? joins[y] & rim : joins[y]; leaving !== 0; ) {
        const x = Math.clz32(leaving);
        leaving ^= 1 << ~x;
        const beyond = chunk + ((x + across) >> 5) + ((y + down) >> 5) * this.chunks.across;
        const own = pieceAt(pieces[chunk], x, y);
        const other = pieceAt(pieces[beyond], (x + across) & 31, (y + down) & 31);
        if ((own !== lastOwn || other !== lastOther) && !hasPair(contacts, own, other)) contacts.push(own, other);
        lastOwn = own;
        lastOther = other;
      }
    }
  }

  /** Reads a chunk's open cells, and where each step joins them to others. Returns its corner. */
  private survey(chunk: number): number {
    const { left, joinsNext } = this;
    const { lattice, openBits, barred } = this.ground;
    const { words, across: perRow } = openBits;
    const { corner } = this.chunks.boundsOf(chunk);
    const first = chunk + 31 * perRow * Math.floor(chunk / perRow);
    copyWords(words, first, perRow, left, 0, 1);
    joinsNext.fill(0);
    for (const step of this.steps) {
      const { offset, across, down, joins } = step;
      for (let y = 0, word = first + down * perRow; y < CHUNK; y++, word += perRow) {
        joins[y] = left[y] && left[y] & wordBeside(words, word, across);
        if (lattice.isStaggered || barred) joins[y] = this.thatMayTake(step, corner + y * lattice.stride, joins[y]);
        if (offset === 1) joinsNext[y] |= joins[y];
      }
    }
    return corner;
  }

  /** Those of a row's cells that have the step's parity, and no thin wall in its way. */
  private thatMayTake({ direction, parity, offset }: Step, start: number, cells: number): number {
    const { lattice, barred } = this.ground;
    let kept = cells;
    if (lattice.parity(start) !== parity) kept &= EVERY_OTHER;
    if (lattice.parity(start + 1) !== parity) kept &= ~EVERY_OTHER;
    for (let rest = kept; barred && rest !== 0; rest &= rest - 1) {
      const cell = start + Math.clz32(rest & -rest);
      const own = thinSides(barred[cell]);
      const other = thinSides(barred[cell + offset]);
      if (own | other && touchesThinWall(lattice, own, other, direction)) kept ^= rest & -rest;
    }
    return kept;
  }

  /** Fills `reached` from a cell. Returns the rows that it has come to, one bit each. */
  private flood(x: number, top: number): number {
    const { reached, steps } = this;
    let rows = 0;
    reached[top] = 1 << ~x;
    for (let waiting = 1 << ~top; waiting !== 0; ) {
      const y = Math.clz32(waiting);
      rows |= waiting;
      waiting ^= 1 << ~y;
      const row = alongRow(reached[y], this.joinsNext[y]);
      reached[y] = row;
      for (let i = 0; i < steps.length; i++) {
        const { offset, across, down, joins } = steps[i];
        if (offset === 1) continue;
        if (y + down < CHUNK) waiting |= this.reach(y + down, shifted(row & joins[y], across));
        if (y >= down) waiting |= this.reach(y - down, shifted(row, -across) & joins[y - down]);
      }
    }
    return rows;
  }

  /** Returns the row's bit if any of the cells is new. */
  private reach(y: number, cells: number): number {
    const before = this.reached[y];
    this.reached[y] = before | cells;
    return +((cells & ~before) !== 0) << ~y;
  }

  private takePiece(rows: number, label: number): void {
    const { left, reached, labels } = this;
    for (let rest = rows; rest !== 0; rest &= rest - 1) {
      const y = Math.clz32(rest & -rest);
      for (let bit = 0; label >> bit !== 0; bit++) if ((label >> bit) & 1) labels[bit * CHUNK + y] |= reached[y];
      left[y] &= ~reached[y];
      reached[y] = 0;
    }
  }
}

/** Spreads some cells both ways along their row, given the cells that are joined to the next. */
function alongRow(cells: number, joinsNext: number): number {
  // A carry runs to the left through all that is joined. To the right, the reach is doubled again and again.
  const joinsLast = joinsNext >>> 1;
  let row = cells | (((cells & joinsLast) + joinsLast) ^ joinsLast);
  for (let reach = 1, joined = joinsLast; reach < CHUNK && joined !== 0; joined &= joined >>> reach, reach *= 2) {
    row |= (row >>> reach) & joined;
  }
  return row;
}

/** A row moved to the right, or to the left if `across` is negative. */
function shifted(row: number, across: number): number {
  return across > 0 ? row >>> across : row << -across;
}

/** The bits of the cells that lie `across` to the right of those of a word. */
function wordBeside(words: Int32Array, word: number, across: number): number {
  const side = Math.sign(across);
  return shifted(words[word], -across) | (side && shifted(words[word + side], side * CHUNK - across));
}

export function hasPair(pairs: readonly number[], first: number, second: number): boolean {
  for (let i = 0; i < pairs.length; i += 2) if (pairs[i] === first && pairs[i + 1] === second) return true;
  return false;
}
