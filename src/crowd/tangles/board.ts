import { type Floor, NONE } from '../../mapf/floor.js';

/** The work that a look at a spot, or a move, counts as. */
const WORK_PER_VISIT = 6;

type SpotTest = (spot: number) => boolean;

export interface Move {
  readonly piece: number;
  readonly from: number;
  readonly to: number;
}

/** Pieces on a floor whose steps lead both ways. They move one at a time, and a move can be taken back. */
export class Board {
  /** By piece: where it stands. */
  readonly spots: Int32Array;
  /** By spot: who stands there. */
  readonly pieces: Int32Array;
  readonly neighbours: readonly (readonly number[])[];
  readonly moves: Move[] = [];
  private work = 0;

  constructor({ size, exits }: Floor, starts: Int32Array) {
    this.spots = starts.slice();
    this.pieces = new Int32Array(size).fill(NONE);
    this.neighbours = Array.from({ length: size }, (_, spot) => [
      ...exits.spots.subarray(exits.starts[spot], exits.starts[spot + 1]),
    ]);
    for (const [piece, spot] of starts.entries()) this.pieces[spot] = piece;
  }

  isFree(spot: number): boolean {
    return this.pieces[spot] === NONE;
  }

  /** Takes the piece on the first of some spots over the others. */
  walk(way: readonly number[]): void {
    for (let i = 1; i < way.length; i++) {
      this.moves.push({ piece: this.pieces[way[i - 1]], from: way[i - 1], to: way[i] });
      this.place(way[i - 1], way[i]);
    }
  }

  /** Frees the first spot of a way and fills its last. Each piece on it takes the place of the next. */
  shift(way: readonly number[]): void {
    for (let i = way.length - 2, end = way.length; i >= 0; i--) {
      if (this.isFree(way[i])) continue;
      this.walk(way.slice(i, end));
      end = i + 1;
    }
  }

  /** Frees a spot, if it can be done without moving those on the `fixed` spots or filling the `kept` ones. */
  vacate(spot: number, fixed: readonly number[], kept: readonly number[] = []): boolean {
    const isRefuge = (other: number) => this.isFree(other) && !kept.includes(other);
    const [way] = this.waysFrom([spot], isRefuge, (other) => fixed.includes(other));
    if (way) this.shift(way);
    return way !== undefined;
  }

  /** Goes back to when there were so many moves. */
  takeBack(count: number): void {
    for (const { from, to } of this.moves.splice(count).reverse()) this.place(to, from);
  }

  /** The shortest way from any of some spots to each end, nearest first. */
  *waysFrom(sources: readonly number[], isEnd: SpotTest, isBarred?: SpotTest): Generator<number[], void> {
    const parents = new Map(sources.map((source) => [source, NONE]));
    for (const spot of parents.keys()) {
      this.work++;
      if (isEnd(spot)) {
        const way = [];
        for (let back = spot; back !== NONE; back = parents.get(back) as number) way.push(back);
        this.work += way.length;
        yield way.reverse();
      }
      for (const next of this.neighbours[spot]) if (!parents.has(next) && !isBarred?.(next)) parents.set(next, spot);
    }
  }

  /** The work since this was last asked. */
  takeWork(): number {
    const { work } = this;
    this.work = 0;
    return WORK_PER_VISIT * work;
  }

  private place(from: number, to: number): void {
    const piece = this.pieces[from];
    [this.pieces[from], this.pieces[to], this.spots[piece]] = [NONE, piece, to];
    this.work++;
  }
}
