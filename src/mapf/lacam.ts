// LaCAM (Okumura, 2023): a depth-first search over the positions of all units at once. PIBT proposes each next step.
// Whenever the search comes back to a position, it dictates other moves to ever more units, so in the end it has tried
// every step there is: it finds a plan if one exists.
import { mixBits } from '../core/random.js';
import { NEVER } from './floor.js';
import { Pibt } from './pibt.js';
import type { Route, Task } from './task.js';

/** What a new position counts as besides its units, which also bounds the memory that a budget can fill. */
const WORK_PER_POSITION = 100;
/** How often a search that runs in circles starts again from the top. */
const RESTART_CHANCE = 0.001;

interface Position {
  readonly spots: Int32Array;
  /** The units by priority: those that have been away from their goals longest come first. */
  readonly order: Int32Array;
  readonly parent: Position | undefined;
  readonly depth: number;
  /** The next position with the same hash. */
  readonly twin: Position | undefined;
  readonly hash: number;
  /** How many units have their move dictated, and which combination of their moves is next. */
  dictated: number;
  combination: number;
  combinations: number;
}

export class Lacam {
  private readonly task: Task;
  private readonly pibt: Pibt;
  private readonly march: Route[] | undefined;
  private readonly furthestFirst: Int32Array;
  private readonly known = new Map<number, Position>();
  private stack: Position[];
  /** The position from which the fewest steps are left, were each unit alone, for the steps that lead there. */
  private nearest: { position?: Position; score: number } = { score: Infinity };

  constructor(task: Task) {
    const { starts, distances } = task;
    this.task = task;
    this.pibt = new Pibt(task);
    this.march = marchInStep(task, this.pibt);
    this.furthestFirst = starts.map((_, unit) => unit);
    this.furthestFirst.sort((a, b) => distances[b][starts[b]] - distances[a][starts[a]] || a - b);
    this.stack = [this.positionAt(starts, undefined)];
  }

  /** Some collision-free plan, or why there is none. After 'over-limit', it goes on with more budget. */
  run(): Route[] | 'deadlock' | 'over-limit' {
    const { task, pibt, stack } = this;
    const { goals, random, budget } = task;
    if (this.march) return this.march;
    while (stack.length > 0) {
      const position = stack[stack.length - 1];
      if (isSame(position.spots, goals)) return routesOf(stepsTo(position));
      if (budget.left <= 0) return 'over-limit';
      if (position.dictated > goals.length) {
        stack.pop();
        continue;
      }
      pibt.begin(position.spots);
      if (!dictateNextMoves(task, pibt, position) || !pibt.complete(position.order)) continue;
      const next = this.positionAt(pibt.next, position);
      const isNew = next.dictated === 0;
      if (next !== position) stack.push(!isNew && random.next() < RESTART_CHANCE ? stack[0] : next);
    }
    return 'deadlock';
  }

  /** Forgets all but the nearest plan, and starts again with other ties. */
  restart(): void {
    this.known.clear();
    this.stack = [this.positionAt(this.task.starts, undefined)];
  }

  /** The plan that gets nearest to the goals, of those seen so far. */
  nearestPlan(): Route[] {
    return routesOf(stepsTo(this.nearest.position as Position));
  }

  private positionAt(spots: Int32Array, parent: Position | undefined): Position {
    const { known, furthestFirst } = this;
    const { goals, distances, budget } = this.task;
    const hash = hashOf(spots);
    const twin = known.get(hash);
    for (let other = twin; other; other = other.twin) if (isSame(other.spots, spots)) return other;
    const order = new Int32Array(spots.length);
    let [count, stepsLeft] = [0, 0];
    for (const unit of parent?.order ?? furthestFirst) {
      if (spots[unit] !== goals[unit]) order[count++] = unit;
      stepsLeft += distances[unit][spots[unit]];
    }
    for (const unit of furthestFirst) if (spots[unit] === goals[unit]) order[count++] = unit;
    const depth = parent ? parent.depth + 1 : 0;
    const position = {
      spots: spots.slice(),
      order,
      parent,
      depth,
      twin,
      hash,
      dictated: 0,
      combination: 0,
      combinations: 1,
    };
    known.set(hash, position);
    const score = stepsLeft + (this.task.worthOfStep ?? 0) * depth;
    if (score < this.nearest.score) this.nearest = { position, score };
    budget.left -= WORK_PER_POSITION;
    return position;
  }
}

/**
 * The plan in which every unit takes its first shortest route without a pause, if no two then meet. A formation can
 * move like that, where PIBT's random choices would break it up.
 */
function marchInStep({ floor, starts, goals, distances }: Task, pibt: Pibt): Route[] | undefined {
  const steps = [starts];
  for (let now = starts; !isSame(now, goals); steps.push(now)) {
    pibt.begin(now);
    for (const [unit, here] of now.entries()) {
      if (!pibt.claim(unit, here === goals[unit] ? here : floor.stepTowards(distances[unit], here))) return undefined;
    }
    now = pibt.next.slice();
  }
  return routesOf(steps);
}

/** Reads the combination as one digit for each dictated unit, and counts on. Returns whether those moves can be made. */
function dictateNextMoves({ floor, distances, budget }: Task, pibt: Pibt, position: Position): boolean {
  const { spots, order, dictated, hash } = position;
  let digits = position.combination;
  if (++position.combination === position.combinations) {
    if (dictated < order.length) position.combinations *= floor.exitCount(spots[order[dictated]]) + 1;
    position.dictated++;
    position.combination = 0;
  }
  budget.left -= dictated;
  for (let rank = 0; rank < dictated; rank++) {
    const unit = order[rank];
    const here = spots[unit];
    const exits = floor.exitCount(here);
    const choice = (digits + mixBits(hash + rank)) % (exits + 1); // shifted, so that no direction is always first
    digits = Math.floor(digits / (exits + 1));
    const spot = choice < exits ? floor.exits.spots[floor.exits.starts[here] + choice] : here;
    if (distances[unit][spot] === NEVER || !pibt.claim(unit, spot)) return false;
  }
  return true;
}

function hashOf(spots: Int32Array): number {
  let hash = 0;
  for (const spot of spots) hash = mixBits(hash + spot + 1);
  return hash >>> 2;
}

function isSame(a: Int32Array, b: Int32Array): boolean {
  for (let unit = 0; unit < a.length; unit++) if (a[unit] !== b[unit]) return false;
  return true;
}

function stepsTo(end: Position): Int32Array[] {
  const steps: Int32Array[] = [];
  for (let position: Position | undefined = end; position; position = position.parent) steps.push(position.spots);
  return steps.reverse();
}

function routesOf(steps: readonly Int32Array[]): Route[] {
  return Array.from(steps[steps.length - 1], (goal, unit) => {
    let arrival = steps.length - 1;
    while (arrival > 0 && steps[arrival - 1][unit] === goal) arrival--;
    return new Int32Array(arrival + 1).map((_, step) => steps[step][unit]);
  });
}
