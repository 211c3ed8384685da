// The agents on some surveyed ground, as a sliding puzzle: where each stands, and where it has to get to.
import type { Stand } from './network.js';

export interface Piece {
  readonly id: number;
  readonly from: Stand;
  /** Its goal, or where its corridor leaves the survey. One with neither is only to get out of the way. */
  readonly to?: Stand;
}

export interface Tangle {
  /** That of the widest piece. */
  readonly radius: number;
  readonly posedAt: number;
  /** A factor on the size of its survey and the fineness of its roadmap, which rises when plans fail. */
  readonly effort: number;
  /** The longest plan that swapping may make, if there is another way to get on. */
  readonly mostSteps?: number;
  /** The first is the one who was caught. */
  readonly pieces: readonly Piece[];
  /** The nodes that are too narrow, or taken by one who will not make way. */
  readonly barred: readonly number[];
}

export const MOST_PIECES = 256;
export const MOST_EFFORT = 4;
