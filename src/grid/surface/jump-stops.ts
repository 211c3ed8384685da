// Bitmaps that let a straight jump skip 32 cells at a time, or not start at all if it would only meet a wall.
//
// Each of the four directions has its own numbering of the cells, in which moving ahead adds 1. So one loop serves all
// four, and `Math.clz32` counts the cells that can be skipped; see bitmap.ts.
//
// On a chunked grid every border is a stop too. One at a seam has the lead of the cell beyond, and a jump goes on there.

import { type Lattice, type Seams, STEP_U, STEP_V } from '../lattice.js';
import type { Bitmap } from './bitmap.js';
import { OPEN, STOPS_JUMPS } from './cell-flags.js';

/** Where straight jumps end, kept up to date cell by cell. */
export class JumpStops {
  /** Set at walls and jump points. */
  readonly stops: Int32Array;
  /** Set where the first stop at or after a position is a jump point. */
  readonly leads: Int32Array;
  /** For east, a position is `row * rowLength + column`; for south, `firstSouth + column * columnLength + row`. */
  readonly rowLength: number;
  readonly columnLength: number;
  readonly firstSouth: number;
  /** For west and north, it is this less those. */
  readonly last: number;
  /** What a step in direction s adds to the position for direction d, at `4 * s + d`. */
  readonly sweepStrides: Int32Array;
  private readonly lattice: Lattice;
  private readonly flags: Uint8Array;
  private readonly cutsCorners: boolean;

  /** Nothing is set until `fill`. */
  constructor(lattice: Lattice, flags: Uint8Array, cutsCorners: boolean, openBits: Bitmap) {
    const { across, down } = openBits;
    // East, south, north and west lie one after the other, so that the second half is the first one backwards.
    const words = openBits.words.length;
    this.last = (4 * 32 * words - 1) | 0;
    this.rowLength = (32 * across) | 0;
    this.columnLength = (32 * down) | 0;
    this.firstSouth = (32 * words) | 0;
    this.lattice = lattice;
    this.flags = flags;
    this.cutsCorners = cutsCorners;
    this.sweepStrides = new Int32Array(32).map(
      (_, i) => this.position(i & 3, STEP_U[i >> 2], STEP_V[i >> 2]) - this.position(i & 3, 0, 0),
    );
    this.stops = new Int32Array(4 * words);
    this.leads = new Int32Array(4 * words);
  }

  /** Sets all bits anew. The bitmaps are of the open cells and, if there are any, of those that stop every jump. */
  fill(openBits: Bitmap, stopBits?: Bitmap): this {
    const { stops, leads, cutsCorners } = this;
    const { across, down, words } = openBits;
    if (openBits.isEmpty) {
      stops.fill(-1);
      leads.fill(0);
      return this;
    }
    // Until the stops are found, the leads hold the open cells.
    openBits.writeInAllDirections(leads);
    if (stopBits) stopBits.writeInAllDirections(stops);
    else stops.fill(0);
    for (let first = 0; first < stops.length; ) {
      const length = first < words.length || first >= 3 * words.length ? across : down;
      findStops(stops, leads, first, length, cutsCorners);
      first += length;
    }
    for (let end = stops.length, carry = 0; end > 0; end -= 32) carry = spreadLeads(stops, leads, end, carry);
    return this;
  }

  /** Takes over the bits of the same lattice when it had fewer rows. */
  copy(old: JumpStops): this {
    for (let direction = 0; direction < 4; direction++) {
      // All rows together are one run of words, and each column is another.
      const [runs, length] = direction & 1 ? [old.rowLength, old.columnLength >> 5] : [1, old.stops.length / 4];
      for (let column = 0; column < runs; column++) {
        const [from, to] = [old, this].map(
          (own) => (own.position(direction, column, 0) >> 5) - (direction < 2 ? 0 : length - 1),
        );
        for (const bits of ['stops', 'leads'] as const) this[bits].set(old[bits].subarray(from, from + length), to);
      }
    }
    return this;
  }

  position(direction: number, column: number, row: number): number {
    const forwards = direction & 1 ? this.firstSouth + column * this.columnLength + row : row * this.rowLength + column;
    return direction & 2 ? this.last - forwards : forwards;
  }

  positionOf(cell: number, direction: number): number {
    const row = (cell / this.lattice.stride) | 0;
    return this.position(direction, cell - row * this.lattice.stride, row);
  }

  /** Whether a jump in a direction cannot pass over a cell. */
  stopsAt(cell: number, direction: number): boolean {
    return !(this.flags[cell] & OPEN) || this.isJumpPoint(cell, this.lattice.stepsAt(cell), direction);
  }

  /** The jump point at which a jump from a cell ends, or 0 if it would meet a wall. */
  endOfJump(cell: number, direction: number): number {
    const { lattice } = this;
    const ahead = this.positionOf(cell, direction) + 1;
    if (!isSet(this.leads, ahead)) return 0;
    const offset = lattice.offsets[direction];
    let end = cell + (nextStop(this.stops, ahead) - ahead + 1) * offset;
    while (!(this.flags[end] & OPEN)) {
      end = lattice.neighbour(end - offset, direction);
      const position = this.positionOf(end, direction);
      end += (nextStop(this.stops, position) - position) * offset;
    }
    return end;
  }

  /** Sets a cell's bits for all four directions from the flags as they are now. */
  refresh(cell: number): void {
    const { stops, leads } = this;
    const { stride, seams } = this.lattice;
    const row = (cell / stride) | 0;
    const steps = this.lattice.stepsAt(cell);
    const isAtSeam = seams !== undefined && !this.lattice.isInland(cell, 1);
    const isOpen = (this.flags[cell] & OPEN) !== 0;
    for (let direction = 0; direction < 4; direction++) {
      const position = this.position(direction, cell - row * stride, row);
      const bit = 1 << (31 - (position & 31));
      const isStop = !isOpen || this.isJumpPoint(cell, steps, direction);
      stops[position >> 5] = isStop ? stops[position >> 5] | bit : stops[position >> 5] & ~bit;
      const isLead = isStop ? isOpen : isSet(leads, position + 1);
      const flips = isLead !== isSet(leads, position);
      if (flips) this.flipLeads(position);
      if (isAtSeam || (flips && seams)) this.carryLeads(cell, direction);
    }
  }

  /** `refresh` for all the cells of a slot, a line at a time. */
  refreshSlot(seams: Seams, slot: number): void {
    const { width, stride, layerSize, size } = this.lattice;
    const [start, end] = seams.rangeOf(slot);
    for (let corner = start + stride + 1; corner < Math.min(end, size); corner += layerSize) {
      for (let i = 0; i < width; i++) {
        const [rowStart, columnStart] = [corner + i * stride, corner + i];
        this.refreshLine(rowStart + width - 1, 0);
        this.refreshLine(columnStart + (width - 1) * stride, 1);
        this.refreshLine(rowStart, 2);
        this.refreshLine(columnStart, 3);
      }
    }
  }

  /** Goes back from the last cell of a chunk's line, as leads spread. */
  private refreshLine(last: number, direction: number): void {
    const { lattice, flags, stops, leads } = this;
    const offset = lattice.offsets[direction];
    const end = this.positionOf(last, direction);
    const [atEnd, between] = [lattice.stepsAt(last), lattice.stepsAt(last - offset)];
    let lead = isSet(leads, end + 1) ? -1 : 0;
    for (let back = 0, cell = last; back < lattice.width; back++, cell -= offset) {
      const steps = back === 0 ? atEnd : back === lattice.width - 1 ? lattice.stepsAt(cell) : between;
      const isOpen = (flags[cell] & OPEN) !== 0;
      const stop = !isOpen || this.isJumpPoint(cell, steps, direction) ? -1 : 0;
      if (stop !== 0) lead = isOpen ? -1 : 0;
      const word = (end - back) >> 5;
      const bit = 1 << ~(end - back);
      stops[word] = (stops[word] & ~bit) | (stop & bit);
      leads[word] = (leads[word] & ~bit) | (lead & bit);
    }
    this.carryLeads(last, direction);
  }

  /** Gives the border at the end of a cell's line the lead beyond the seam, and carries changes back over seams. */
  private carryLeads(cell: number, direction: number): void {
    const { lattice, leads } = this;
    const offset = lattice.offsets[direction];
    const length = lattice.width;
    const along = (direction & 1 ? ((cell % lattice.layerSize) / lattice.stride) | 0 : cell % lattice.stride) - 1;
    let last = cell + (direction < 2 ? length - 1 - along : along) * offset;
    for (let isOwnLine = true; ; isOwnLine = false) {
      const beyond = lattice.neighbour(last, direction);
      const border = this.positionOf(last, direction) + 1;
      const isLead = beyond !== last + offset && isSet(leads, this.positionOf(beyond, direction));
      if (isLead !== isSet(leads, border)) this.flipLeads(border);
      else if (!isOwnLine) return;
      const first = last - (length - 1) * offset;
      last = lattice.neighbour(first, direction ^ 2);
      if (last === first - offset) return;
    }
  }

  /**
   * A route may have to turn where a wall beside it ends: at its last cell if corners can be cut, else just past it.
   */
  private isJumpPoint(cell: number, steps: number, direction: number): boolean {
    const { flags } = this;
    const { offsets } = this.lattice;
    const right = flags[cell + offsets[steps + ((direction + 1) & 3)]];
    const left = flags[cell + offsets[steps + ((direction + 3) & 3)]];
    // The diagonals ahead if corners can be cut, and else those behind.
    const onRight = flags[cell + offsets[steps + 4 + ((direction + (this.cutsCorners ? 0 : 1)) & 3)]];
    const onLeft = flags[cell + offsets[steps + 4 + ((direction + (this.cutsCorners ? 3 : 2)) & 3)]];
    const wallEnds = this.cutsCorners ? (~left & onLeft) | (~right & onRight) : (left & ~onLeft) | (right & ~onRight);
    return ((wallEnds & OPEN) | (flags[cell] & STOPS_JUMPS)) !== 0;
  }

  /** Flips the lead of a position, and of all that run up to it from the stop before. */
  private flipLeads(position: number): void {
    const { stops, leads } = this;
    let word = position >> 5;
    let span = -1 << (31 - (position & 31));
    let earlierStops = stops[word] & (span << 1);
    while (earlierStops === 0 && word > 0) {
      leads[word] ^= span;
      span = -1;
      earlierStops = stops[--word];
    }
    leads[word] ^= span & ~(earlierStops | -earlierStops); // keep what lies after the lowest set bit
  }
}

/** Sets the stops of one row or column, by the rule of `isJumpPoint`. */
function findStops(stops: Int32Array, open: Int32Array, first: number, length: number, cutsCorners: boolean): void {
  for (let word = first, end = first + length; word < end; word++) {
    const own = open[word];
    let jumpPoints = stops[word];
    for (let side = word - length; own !== 0 && side <= word + length; side += 2 * length) {
      const beside = open[side];
      if (cutsCorners) jumpPoints |= ~beside & ((beside << 1) | (word + 1 < end ? open[side + 1] >>> 31 : 0));
      else jumpPoints |= beside & ~((beside >>> 1) | (word > first ? open[side - 1] << 31 : 0));
    }
    stops[word] = jumpPoints | ~own;
  }
}

/** Turns the open cells of the 32 words before `end` into leads. Takes and returns the lead of the position after. */
function spreadLeads(stops: Int32Array, leads: Int32Array, end: number, after: number): number {
  let carry = after;
  for (let word = end - 1; word >= end - 32; word--) {
    const jumpPoints = stops[word] & leads[word];
    const passed = ~stops[word];
    // Adding one to the low end of a run of ones clears the run, which picks out those that end at a jump point.
    leads[word] = jumpPoints | (passed & ~(passed + (((jumpPoints << 1) | carry) & passed)));
    carry = leads[word] >>> 31;
  }
  return carry;
}

/** Whether a position's bit is set. */
function isSet(bits: Int32Array, position: number): boolean {
  return bits[position >> 5] << position < 0;
}

/** The first stop at or after a position. Every row and column ends in the border, so there always is one. */
export function nextStop(stops: Int32Array, from: number): number {
  let word = from >> 5;
  let bits = stops[word] & (-1 >>> from); // drop the cells behind us
  while (bits === 0) bits = stops[++word];
  return (word << 5) + Math.clz32(bits);
}
