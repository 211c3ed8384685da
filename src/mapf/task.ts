import type { Random } from '../core/random.js';
import type { Floor } from './floor.js';

/** Work that is left. One unit takes about as long as one A* expansion. */
export interface Budget {
  left: number;
}

/** What the stages of planning share. Each list is by unit. */
export interface Task {
  readonly floor: Floor;
  readonly starts: Int32Array;
  readonly goals: Int32Array;
  /** The steps from every spot to the unit's goal, were it alone. */
  readonly distances: readonly Int32Array[];
  readonly random: Random;
  readonly budget: Budget;
  /** How much nearer to their goals the units must get in each step of a plan that stops short. */
  readonly worthOfStep?: number;
  /** Whether a unit waits until the one ahead has gone, so that a ring of them cannot all move on at once. */
  readonly isOneByOne?: boolean;
}

/** A unit's spot at each step, up to its last arrival. */
export type Route = Int32Array;
