import { refuse, requireArray } from '../core/checks.js';
import { WaywiseError } from '../core/errors.js';
import type { Point } from '../core/point.js';
import { type Grid, requireBounded } from '../grid/grid.js';
import { NEVER, NONE } from './floor.js';
import { GridFloor } from './grid-floor.js';
import type { Budget } from './task.js';

const MOST_PAIRS = 4_000_000;
const PAIRS_PER_UNIT_OF_WORK = 32;

/**
 * Gives each start a goal of its own, for the fewest steps in all. Returns the index of each start's goal, or undefined
 * if not every start can have one. There may be goals to spare.
 */
export function assignGoals(grid: Grid, starts: readonly Point[], goals: readonly Point[]): number[] | undefined {
  requireBounded(grid, 'grid', 'assigning goals');
  requireMatchable(requireArray(starts, 'starts').length, requireArray(goals, 'goals').length);
  if (goals.length < starts.length) refuse(goals.length, 'goals.length', `there are ${starts.length} starts`);
  const floor = new GridFloor(grid, 'open-cells');
  const startSpots = Int32Array.from(starts, (start, i) => floor.spotAt(start, `starts[${i}]`));
  const goalSpots = Int32Array.from(goals, (goal, i) => floor.spotAt(goal, `goals[${i}]`));
  if (startSpots.includes(NONE)) return undefined;
  const reused = new Int32Array(floor.size);
  const costs = pairCosts(floor, startSpots, goalSpots, (goal) => floor.distancesTo(goalSpots[goal], reused));
  return cheapestMatching(costs, starts.length, goals.length, { left: Infinity });
}

export function requireMatchable(starts: number, goals: number): void {
  if (starts * goals <= MOST_PAIRS) return;
  const problem = `${starts} units and ${goals} goals make more than ${MOST_PAIRS} pairs`;
  throw new WaywiseError('limit-exceeded', `${problem}; assign goals in smaller groups`);
}

/**
 * The steps from each start to each goal, row by row. A fraction that all rows together cannot raise to a whole step
 * breaks ties: squared steps keep units in their order in a corridor, and squared distance keeps them side by side.
 */
export function pairCosts(
  floor: GridFloor,
  starts: Int32Array,
  goals: Int32Array,
  distancesTo: (goal: number) => Int32Array,
): Float64Array {
  const costs = new Float64Array(starts.length * goals.length).fill(Infinity);
  const ties = new Float64Array(costs.length);
  const startPoints = Array.from(starts, (start) => floor.pointOf(start));
  let largestTie = 0;
  for (const [column, goal] of goals.entries()) {
    if (goal === NONE) continue;
    const distances = distancesTo(column);
    const end = floor.pointOf(goal);
    for (const [row, { x, y }] of startPoints.entries()) {
      const steps = distances[starts[row]];
      if (steps === NEVER) continue;
      const pair = row * goals.length + column;
      costs[pair] = steps;
      ties[pair] = 2 * steps * steps + (x - end.x) * (x - end.x) + (y - end.y) * (y - end.y);
      largestTie = Math.max(largestTie, ties[pair]);
    }
  }
  const scale = 1 / (2 * starts.length * largestTie + 1);
  return costs.map((steps, pair) => steps + ties[pair] * scale);
}

/**
 * The Hungarian method: each row in turn is matched along the cheapest chain of reassignments, found by Dijkstra's
 * algorithm on costs that the columns' prices keep from going negative. Undefined if a row has none, or the budget ends.
 */
export function cheapestMatching(
  costs: Float64Array,
  rows: number,
  columns: number,
  budget: Budget,
): number[] | undefined {
  const columnOf = new Array<number>(rows).fill(NONE);
  const rowOf = new Int32Array(columns).fill(NONE);
  const prices = new Float64Array(columns);
  const chainCosts = new Float64Array(columns);
  const reachedFrom = new Int32Array(columns);
  /** The columns still open come first. */
  const byState = Int32Array.from(rowOf.keys());

  for (let newRow = 0; newRow < rows; newRow++) {
    chainCosts.fill(Infinity);
    let openCount = columns;
    let column = NONE;
    for (let row = newRow, base = 0; row !== NONE; row = rowOf[column]) {
      if (row !== newRow) base = chainCosts[column] - costs[row * columns + column] - prices[column];
      let least = Infinity;
      let leastAt = NONE;
      for (let at = 0; at < openCount; at++) {
        const other = byState[at];
        const cost = base + costs[row * columns + other] + prices[other];
        if (cost < chainCosts[other]) {
          chainCosts[other] = cost;
          reachedFrom[other] = row;
        }
        if (chainCosts[other] < least) {
          least = chainCosts[other];
          leastAt = at;
        }
      }
      budget.left -= openCount / PAIRS_PER_UNIT_OF_WORK;
      if (leastAt === NONE || budget.left <= 0) return undefined;
      column = byState[leastAt];
      byState[leastAt] = byState[--openCount];
      byState[openCount] = column;
    }
    for (const passed of byState.subarray(openCount)) prices[passed] += chainCosts[column] - chainCosts[passed];
    while (column !== NONE) {
      const row = reachedFrom[column];
      rowOf[column] = row;
      [columnOf[row], column] = [column, columnOf[row]];
    }
  }
  return columnOf;
}
