/** No spot, or no unit. */
export const NONE = -1;
/** The distance to what cannot be reached, and the end of a stay that has none. It is still a small integer. */
export const NEVER = 0x3fffffff;

/** Lists of spots in one block: that of spot s lies from `starts[s]` to `starts[s + 1]`. */
export interface Adjacency {
  readonly starts: Int32Array;
  readonly spots: Int32Array;
}

/** Single steps: the nth leads from the nth source to the nth target. */
export interface Moves {
  readonly sources: readonly number[];
  readonly targets: readonly number[];
}

/** Numbered spots, each with room for one unit, and the single steps between them. */
export class Floor {
  readonly size: number;
  readonly exits: Adjacency;
  private readonly entries: Adjacency;
  private readonly frontier: Int32Array;

  constructor(size: number, { sources, targets }: Moves) {
    this.size = size;
    this.frontier = new Int32Array(size);
    this.exits = group(size, sources, targets);
    this.entries = group(size, targets, sources);
  }

  exitCount(spot: number): number {
    return this.exits.starts[spot + 1] - this.exits.starts[spot];
  }

  hasStep(from: number, to: number): boolean {
    const { starts, spots } = this.exits;
    for (let exit = starts[from]; exit < starts[from + 1]; exit++) if (spots[exit] === to) return true;
    return false;
  }

  /** A neighbour that is nearer to a goal, which the spot must not be. `skip` picks where to start looking. */
  stepTowards(distances: Int32Array, spot: number, skip = 0): number {
    const { starts, spots } = this.exits;
    for (let exit = skip; ; exit++) {
      const neighbour = spots[starts[spot] + (exit % this.exitCount(spot))];
      if (distances[neighbour] < distances[spot]) return neighbour;
    }
  }

  /** The number of steps from every spot to the goal. */
  distancesTo(goal: number, distances: Int32Array = new Int32Array(this.size)): Int32Array {
    const { frontier } = this;
    const { starts, spots } = this.entries;
    distances.fill(NEVER);
    distances[goal] = 0;
    frontier[0] = goal;
    for (let head = 0, tail = 1; head < tail; head++) {
      const spot = frontier[head];
      const further = distances[spot] + 1;
      for (let entry = starts[spot], end = starts[spot + 1]; entry < end; entry++) {
        const neighbour = spots[entry];
        if (distances[neighbour] !== NEVER) continue;
        distances[neighbour] = further;
        frontier[tail++] = neighbour;
      }
    }
    return distances;
  }
}

function group(size: number, keys: readonly number[], values: readonly number[]): Adjacency {
  const starts = new Int32Array(size + 1);
  for (const key of keys) starts[key + 1]++;
  for (let spot = 0; spot < size; spot++) starts[spot + 1] += starts[spot];
  const spots = new Int32Array(values.length);
  const nextFree = starts.slice();
  for (let i = 0; i < keys.length; i++) spots[nextFree[keys[i]]++] = values[i];
  return { starts, spots };
}
