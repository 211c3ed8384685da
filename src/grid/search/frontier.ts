// The memory of one best-first search over a grid, and the bookkeeping that A* and jump point search share.
//
// A node's arrival is one word, `parent << 4 | direction`, in which the start has parent 0 and the direction may be
// `NO_DIRECTION`. Closing a node flips all its bits, so the sign tells closed from open and no other array is needed.
import { grown, resized } from '../../core/arrays.js';
import { requireFinite, requireInteger, requirePositive } from '../../core/checks.js';
import { ROUNDING } from '../../path/query.js';
import { readNodes } from '../../path/tree-repair.js';
import { type Lattice, MAX_NUMBERS } from '../lattice.js';
import type { SearchMethod } from '../rules.js';
import { NO_DIRECTION, UNPRUNED } from '../surface/pruning.js';
import { OpenList, type SavedOpenList } from './open-list.js';
import { Trails } from './trails.js';

/** What a search loop returns when it has not reached a goal cell. */
export const EXHAUSTED = -1;
export const PAUSED = -2;

/** Landmarks may overestimate by less than this share, which must not cut off a route of just the limit. */
const ESTIMATE_ERROR = 1e-8;
const SPARES_KEPT = 4;
const spares = /* @__PURE__ */ new WeakMap<Lattice, Frontier[]>();

/** A frontier as JSON-safe data. Frames have typed arrays. */
export interface SavedFrontier {
  /** The cell, cost and arrival of each node. */
  readonly nodes: ArrayLike<number>;
  readonly open: SavedOpenList;
  readonly shelved: readonly number[];
  readonly trails: ArrayLike<number>;
  readonly step: number;
  readonly work: number;
  readonly expanded: number;
}

/** The costs, parents and open list of a search. It is as large as the grid, so it is pooled. */
export class Frontier {
  /** The least known cost of each cell; `Infinity` until it is reached. */
  costs: Float64Array;
  /** How each reached cell was reached; see above. */
  arrivals: Int32Array;
  /** One bit for each cell that is listed in `reached`. It fits the processor's cache, and the costs do not. */
  listed: Int32Array;
  readonly open = new OpenList();
  readonly trails: Trails;
  /** Whether the search may come to be repaired, for which it needs its trails. */
  keepsTrails = true;
  expanded = 0;
  work = 0;
  /** Whether a closed node is opened again when a cheaper way to it is found. */
  reopens = false;
  // `reset` sets these. Starting as fractions makes the engine store them as doubles from the first.
  limit = 0.5;
  private step = 0.5;
  /** The reached cells. Only these are cleared for the next search. */
  private reached = new Int32Array(256);
  private reachedCount = 0;
  /** Open nodes that are kept off the open list, since their key is over the limit or no way leads on from them. */
  private shelved: number[] = [];
  /** Set when the search is not the plain, unobserved one. */
  private method: SearchMethod | undefined;
  private estimates: Map<number, number> | undefined;
  private readonly lattice: Lattice;

  private constructor(lattice: Lattice) {
    this.lattice = lattice;
    this.costs = new Float64Array(lattice.size).fill(Infinity);
    this.arrivals = new Int32Array(lattice.size);
    this.listed = new Int32Array((lattice.size >> 5) + 1);
    this.trails = new Trails(lattice);
  }

  /** Memory from the grid's pool, or new memory if other searches hold all of it. */
  static borrow(lattice: Lattice): Frontier {
    const spare = spares.get(lattice)?.pop();
    const frontier = spare && spare.costs.length <= lattice.size ? spare : new Frontier(lattice);
    frontier.fit(lattice.size);
    frontier.expanded = frontier.work = 0;
    frontier.keepsTrails = true;
    return frontier;
  }

  /** Sets aside the memory of a grid's first search ahead of that. */
  static reserve(lattice: Lattice): void {
    if (!spares.has(lattice)) new Frontier(lattice).giveBack();
  }

  /** Makes room for the cells of a lattice that has grown. */
  fit(size: number): void {
    if (size <= this.costs.length) return;
    this.costs = resized(this.costs, size, Infinity);
    this.arrivals = resized(this.arrivals, size);
    this.listed = resized(this.listed, (size >> 5) + 1);
  }

  /** Returns the memory to the pool. The frontier must not be used after this. */
  giveBack(): void {
    this.method = this.estimates = undefined;
    const pool = spares.get(this.lattice);
    if (!pool) spares.set(this.lattice, [this]);
    else if (pool.length < SPARES_KEPT) pool.push(this);
  }

  /** Forgets the last search. The price of a usual `step` sets the width of the buckets of the open list. */
  reset(step: number, maxCost: number, method?: SearchMethod): void {
    const { costs, listed, reached, reachedCount } = this;
    for (let i = 0; i < reachedCount; i++) {
      costs[reached[i]] = Infinity;
      listed[reached[i] >> 5] = 0;
    }
    this.reachedCount = 0;
    if (this.shelved.length > 0) this.shelved = [];
    this.reopens = false;
    this.limit = Math.min(Number.MAX_VALUE, maxCost * ROUNDING);
    this.step = step;
    this.method = method?.observe || method?.algorithm !== 'auto' ? method : undefined;
    this.estimates = this.method?.observe && new Map();
    this.open.reset(step);
    this.trails.clear();
  }

  /** Whether the caller has left the choice of method to the library. */
  get picksMethod(): boolean {
    return !this.method || this.method.algorithm === 'auto';
  }

  /** Opens a cell, or improves it. The caller has seen that `g` beats its cost so far. */
  reach(cell: number, arrival: number, g: number, h: number): void {
    if (!this.reopens && this.costs[cell] < Infinity && this.arrivals[cell] < 0) return;
    this.record(cell, arrival, g);
    this.enqueue(cell, g, h);
  }

  /** Notes how a cell is reached, without putting it on the open list. A flipped arrival closes it. */
  record(cell: number, arrival: number, g: number): void {
    if (!((this.listed[cell >> 5] >> cell) & 1)) this.list(cell);
    this.costs[cell] = g;
    this.arrivals[cell] = arrival;
  }

  /** Notes that a cell is about to get its first record. */
  list(cell: number): void {
    const count = this.reachedCount++;
    if (count === this.reached.length) this.makeRoom();
    this.reached[count] = cell;
    this.listed[cell >> 5] |= 1 << cell;
  }

  /** Puts an open cell on the open list. */
  enqueue(cell: number, g: number, h: number): void {
    const key = g + h;
    if (this.method === undefined && key <= this.limit) this.open.push(cell, key);
    else this.enqueueRarely(cell, g, h);
  }

  /** Closes the best open cell and returns it, or `EXHAUSTED`. */
  take(): number {
    const { arrivals, open } = this;
    let cell: number;
    do cell = open.pop();
    while (cell >= 0 && arrivals[cell] < 0); // an entry that was improved on
    if (cell < 0) return EXHAUSTED;
    arrivals[cell] = ~arrivals[cell];
    this.expanded++;
    if (this.method !== undefined) this.report(this.method, cell, 'closed');
    return cell;
  }

  /** The arrival of a reached cell, open or closed. */
  arrivalOf(cell: number): number {
    const arrival = this.arrivals[cell];
    return arrival < 0 ? ~arrival : arrival;
  }

  /** The cells that are open, on the list or off it. Some may come twice. */
  openCells(): number[] {
    return [...this.open.cells(), ...this.shelved].filter((cell) => this.arrivals[cell] >= 0);
  }

  /** The cells that have a record, or have had one. */
  get listedCells(): Int32Array {
    return this.reached.subarray(0, this.reachedCount);
  }

  /** Puts a reached cell on the open list, whether it was open or closed. */
  reopen(cell: number, h: number): void {
    const { arrivals } = this;
    arrivals[cell] ^= arrivals[cell] >> 31; // flips it back if it was closed
    this.enqueue(cell, this.costs[cell], h);
  }

  /** Lets a reached cell go on in every direction from now on. */
  unprune(cell: number): void {
    const arrival = this.arrivalOf(cell);
    if ((arrival & 15) === NO_DIRECTION) return;
    const unpruned = (arrival & ~15) | UNPRUNED;
    this.arrivals[cell] = this.arrivals[cell] < 0 ? ~unpruned : unpruned;
  }

  /** Drops a cell's record. It counts as closed, so that its entries on the open list are passed over. */
  forget(cell: number): void {
    this.costs[cell] = Infinity;
    this.arrivals[cell] = -1;
  }

  /** Drops the records of a range of cells that have changed hands, and severs the branches that grew from them. */
  forgetRange(first: number, end: number): void {
    const { costs, arrivals } = this;
    if (!costs.subarray(first, end).some((cost) => cost < Infinity)) return;
    for (const cell of this.reached.subarray(0, this.reachedCount)) {
      const parent = this.arrivalOf(cell) >> 4;
      if (cell >= first && cell < end) this.forget(cell);
      else if (parent >= first && parent < end) arrivals[cell] ^= parent << 4;
    }
  }

  save(isForFrame: boolean): SavedFrontier {
    const { costs, arrivals, step, work, expanded } = this;
    const reached = this.reached.subarray(0, this.reachedCount);
    const cells = isForFrame ? reached : reached.toSorted();
    const nodes = new Float64Array(3 * cells.length);
    let length = 0;
    for (let i = 0; i < cells.length; i++) {
      const cell = cells[i];
      if (costs[cell] === Infinity) continue;
      nodes[length++] = cell;
      nodes[length++] = costs[cell];
      nodes[length++] = arrivals[cell];
    }
    const listed = (numbers: Float64Array | Int32Array) => (isForFrame ? numbers : Array.from(numbers));
    return {
      nodes: listed(nodes.subarray(0, length)),
      open: this.open.save(),
      shelved: [...this.shelved],
      trails: listed(this.trails.save()),
      step,
      work,
      expanded,
    };
  }

  /** Fills a frontier that has just been reset. */
  load(saved: SavedFrontier): void {
    const { nodes } = saved;
    this.step = requirePositive(saved.step, 'step');
    this.work = requireInteger(saved.work, 'work');
    this.expanded = requireInteger(saved.expanded, 'expanded');
    this.shelved = readNodes(saved.shelved, 'shelved');
    this.open.reset(this.step);
    this.open.load(saved.open);
    this.trails.load(saved.trails);
    const requireCell = (cell: number) => {
      // A search may still have records of chunks that have gone since.
      if (this.lattice.seams && cell >= this.costs.length && cell < MAX_NUMBERS) this.fit(2 * Math.ceil(cell));
      return requireInteger(cell, 'a cell', 0, this.costs.length - 1);
    };
    // An entry may have outlasted its record.
    for (const cell of [...this.open.cells(), ...this.shelved]) this.forget(requireCell(cell));
    for (let i = 0; i < requireInteger(nodes.length, 'nodes.length'); i += 3) {
      this.record(requireCell(nodes[i]), nodes[i + 2], requireFinite(nodes[i + 1], 'a cost'));
    }
  }

  /** Kept out of `record`, so that that stays small enough to be inlined. */
  private makeRoom(): void {
    this.reached = grown(this.reached);
  }

  private enqueueRarely(cell: number, g: number, h: number): void {
    if (this.method) this.enqueueByMethod(this.method, cell, g, h);
    else if (g + h - h * ESTIMATE_ERROR <= this.limit) this.open.push(cell, g + h);
    else this.shelved.push(cell);
  }

  private enqueueByMethod(method: SearchMethod, cell: number, g: number, h: number): void {
    // A chosen heuristic may overestimate, so only the cost so far can rule a node out.
    if (h === Infinity || (method.heuristic ? g : g + h) > this.limit) {
      this.shelved.push(cell);
      return;
    }
    if (method.algorithm === 'auto') this.open.push(cell, g + h);
    else this.open.heap.push(cell, keyOf(method, g, h), 0 - g); // ties go to the deeper node; -g could be -0
    this.estimates?.set(cell, h);
    this.report(method, cell, 'open');
  }

  private report(method: SearchMethod, cell: number, state: 'open' | 'closed'): void {
    const { estimates, lattice } = this;
    if (!method.observe || !estimates) return;
    // The cells that a jump has only passed are not reported, so the parent is the nearest one that was.
    let from = this.arrivalOf(cell) >> 4;
    for (let left = this.reachedCount; from !== 0 && !estimates.has(from) && left > 0; left--)
      from = this.arrivalOf(from) >> 4;
    const parent = from === 0 ? undefined : lattice.pointOf(from);
    const g = this.costs[cell];
    const h = estimates.get(cell) ?? 0;
    method.observe({ cell: lattice.pointOf(cell), parent, state, g, h, f: keyOf(method, g, h) });
  }
}

function keyOf({ algorithm, weight }: SearchMethod, g: number, h: number): number {
  return algorithm === 'greedy' ? h : g + weight * h;
}
