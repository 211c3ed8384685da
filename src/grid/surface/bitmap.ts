import { resized } from '../../core/arrays.js';
import type { Lattice } from '../lattice.js';

/**
 * One bit for each cell, for work on 32 cells at a time. Each row starts a word, and the rows are padded to whole chunks.
 * The first cell of a word is its highest bit, so that `Math.clz32` counts cells. A shift counts modulo 32: one by a
 * column moves its bit to the sign, and one by `~column` moves 1 to its bit.
 */
export class Bitmap {
  /** The chunks across and down, which are also the words of a row and of a column. */
  readonly across: number;
  down = 0;
  words = new Int32Array(0);
  private readonly stride: number;

  constructor({ stride, size }: Lattice) {
    this.stride = stride;
    this.across = (stride + 31) >> 5;
    this.resize(size);
  }

  get isEmpty(): boolean {
    const { words } = this;
    let word = 0;
    while (word < words.length && words[word] === 0) word++;
    return word === words.length;
  }

  resize(size: number): void {
    this.down = (size / this.stride + 31) >> 5;
    this.words = resized(this.words, 32 * this.across * this.down);
  }

  flip(cell: number): void {
    const row = (cell / this.stride) | 0;
    const column = cell - row * this.stride;
    this.words[row * this.across + (column >> 5)] ^= 1 << ~column;
  }

  /** The cell of the lowest of some bits of a word. */
  lastCell(word: number, bits: number): number {
    const row = (word / this.across) | 0;
    return row * this.stride + 32 * (word - row * this.across) + Math.clz32(bits & -bits);
  }

  /** Visits the first cell of each word that differs from what it was. */
  forEachChange(before: Int32Array, visit: (cell: number) => void): void {
    const { words } = this;
    for (let word = 0; word < words.length; word++)
      if (words[word] !== before[word]) visit(this.lastCell(word, 1 << 31));
  }

  /** Writes the bits four times in a row: row by row, column by column, and then all of that backwards. */
  writeInAllDirections(into: Int32Array): void {
    const { words, across, down } = this;
    const square = new Int32Array(32);
    into.set(words);
    for (let y = 0; y < down; y++) {
      for (let x = 0; x < across; x++) {
        copyWords(words, 32 * y * across + x, across, square, 0, 1);
        if (!isSolid(square)) transpose(square);
        copyWords(square, 0, 1, into, words.length + 32 * x * down + y, down);
      }
    }
    for (let word = 0; word < 2 * words.length; word += 32) mirror(into, word);
  }
}

/** Copies 32 words that lie at even intervals. */
export function copyWords(from: Int32Array, first: number, step: number, into: Int32Array, at: number, by: number) {
  for (let i = 0; i < 32; i++) into[at + i * by] = from[first + i * step];
}

function isSolid(square: Int32Array): boolean {
  let row = 0;
  while (row < 32 && square[row] === square[0] >> 31) row++;
  return row === 32;
}

/** Swaps two quarters of 32 × 32 bits, then two of each quarter, and so on. */
function transpose(square: Int32Array): void {
  for (let side = 16, right = 0xffff; side > 0; side >>= 1, right ^= right << side) {
    for (let row = 0; row < 32; row = (row + side + 1) & ~side) {
      const differences = (square[row] ^ (square[row + side] >> side)) & right;
      square[row] ^= differences;
      square[row + side] ^= differences << side;
    }
  }
}

/** Writes the bits of 32 words in reverse, as far from the end as they are from the start. */
function mirror(words: Int32Array, first: number): void {
  for (let word = first, last = words.length - 1; word < first + 32; word++) {
    let bits = words[word];
    bits = ((bits >> 1) & 0x55555555) | ((bits & 0x55555555) << 1);
    bits = ((bits >> 2) & 0x33333333) | ((bits & 0x33333333) << 2);
    bits = ((bits >> 4) & 0x0f0f0f0f) | ((bits & 0x0f0f0f0f) << 4);
    bits = ((bits >> 8) & 0x00ff00ff) | ((bits & 0x00ff00ff) << 8);
    words[last - word] = (bits >>> 16) | (bits << 16);
  }
}
