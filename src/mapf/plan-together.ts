import {
  requireArray,
  requireBoolean,
  requireFinite,
  requireLimit,
  requireObject,
  requireOptions,
} from '../core/checks.js';
import { WaywiseError } from '../core/errors.js';
import type { Point } from '../core/point.js';
import { Random } from '../core/random.js';
import { describe } from '../core/text.js';
import { type Grid, requireBounded } from '../grid/grid.js';
import type { Reason } from '../path/contract.js';
import { cheapestMatching, pairCosts, requireMatchable } from './assign-goals.js';
import { NEVER, NONE } from './floor.js';
import { GridFloor } from './grid-floor.js';
import { improvePlan } from './improve.js';
import { Lacam } from './lacam.js';
import type { Route } from './task.js';

/** One unit's start and goal. Errors quote its `name`, if it has one. */
export interface Journey {
  readonly from: Point;
  readonly to: Point;
  readonly name?: string;
}

/** Settings of `planTogether`. A unit of work takes about as long as one A* expansion. */
export interface TogetherOptions {
  /** The same seed gives the same plan. The default is 0. */
  readonly seed?: number;
  /** The most work in all. The default is 50,000,000. */
  readonly maxWork?: number;
  /** The most of that work to spend on shortening the first plan. The default is 10,000,000. */
  readonly improveWork?: number;
  /** Lets any unit take any of the goals, which are then assigned for the fewest steps in all. */
  readonly anyGoal?: boolean;
}

/** A plan for all units, or why there is none. */
export type TogetherResult =
  | {
      readonly status: 'found';
      /** `routes[i][t]` is unit i's cell at step t. All are equally long: a unit waits at its goal. */
      readonly routes: readonly (readonly Point[])[];
      /** The step at which each unit reaches its goal for good. */
      readonly arrivals: readonly number[];
      /** The sum of the arrivals. */
      readonly sumOfCosts: number;
      /** What that sum would be if units could pass through each other. No plan is cheaper. */
      readonly lowerBound: number;
    }
  | {
      readonly status: 'none';
      /** 'deadlock' means that each unit could arrive alone, but that every way for them to pass has been ruled out. */
      readonly reason: Reason | 'deadlock';
      /** The index of the unit at fault, if there is one. */
      readonly unit?: number;
    };

/** Each unit has a table of 4 bytes for each open cell, so this many take 512 MB. */
const MOST_TABLE_ENTRIES = 1 << 27;
const ENTRIES_PER_UNIT_OF_WORK = 8;

/** Plans routes on which no two units share a cell or swap places. In each step a unit moves one cell or waits. */
export function planTogether(grid: Grid, units: readonly Journey[], options: TogetherOptions = {}): TogetherResult {
  requireBounded(grid, 'grid', 'MAPF');
  requireOptions(options, 'options', ['seed', 'maxWork', 'improveWork', 'anyGoal']);
  const { seed = 0, maxWork = 50_000_000, improveWork = 10_000_000, anyGoal = false } = options;
  const random = new Random(requireFinite(seed, 'options.seed'));
  const budget = { left: requireLimit(maxWork, 'options.maxWork') };
  requireLimit(improveWork, 'options.improveWork');
  requireDistinct(grid, requireArray(units, 'units'), 'from');
  requireDistinct(grid, units, 'to');
  if (requireBoolean(anyGoal, 'options.anyGoal')) requireMatchable(units.length, units.length);

  const floor = new GridFloor(grid, 'open-cells');
  if (floor.size * units.length > MOST_TABLE_ENTRIES) {
    const problem = `${units.length} units times ${floor.size} open cells is past the limit of ${MOST_TABLE_ENTRIES}`;
    throw new WaywiseError('limit-exceeded', `${problem}; plan for fewer units, or use a Crowd`);
  }
  const starts = Int32Array.from(units, ({ from }) => floor.spotAt(from, 'from'));
  let goals = Int32Array.from(units, ({ to }) => floor.spotAt(to, 'to'));
  if (starts.includes(NONE)) return { status: 'none', reason: 'blocked-start', unit: starts.indexOf(NONE) };
  if (goals.includes(NONE)) return { status: 'none', reason: 'blocked-goal', unit: goals.indexOf(NONE) };

  budget.left -= (floor.size * units.length) / ENTRIES_PER_UNIT_OF_WORK;
  if (budget.left < 0) return { status: 'none', reason: 'over-limit' };
  let distances = Array.from(goals, (goal) => floor.distancesTo(goal));
  if (anyGoal) {
    const costs = pairCosts(floor, starts, goals, (goal) => distances[goal]);
    const chosen = cheapestMatching(costs, units.length, units.length, budget);
    if (!chosen) return { status: 'none', reason: budget.left > 0 ? 'unreachable' : 'over-limit' };
    goals = Int32Array.from(chosen, (goal) => goals[goal]);
    distances = chosen.map((goal) => distances[goal]);
  }
  const stepsAlone = distances.map((toGoal, unit) => toGoal[starts[unit]]);
  if (stepsAlone.includes(NEVER)) return { status: 'none', reason: 'unreachable', unit: stepsAlone.indexOf(NEVER) };

  const task = { floor, starts, goals, distances, random, budget };
  const firstPlan = new Lacam(task).run();
  if (typeof firstPlan === 'string') return { status: 'none', reason: firstPlan };
  budget.left = Math.min(budget.left, improveWork);
  const routes = budget.left > 0 ? improvePlan(task, firstPlan) : firstPlan;
  const arrivals = routes.map((route) => route.length - 1);
  return {
    status: 'found',
    routes: toCells(floor, routes),
    arrivals,
    sumOfCosts: sum(arrivals),
    lowerBound: sum(stepsAlone),
  };
}

function requireDistinct(grid: Grid, units: readonly Journey[], end: 'from' | 'to'): void {
  const label = (unit: number) => `units[${unit}]${units[unit].name ? ` (${describe(units[unit].name)})` : ''}`;
  const owners = new Map<number, number>();
  for (const [unit, journey] of units.entries()) {
    const cell = grid.lattice.cellOf(requireObject(journey, `units[${unit}]`)[end], `units[${unit}].${end}`);
    const owner = owners.get(cell);
    if (owner !== undefined) {
      const place = Object.values(grid.lattice.pointOf(cell)).join(', ');
      const problem = `${label(owner)} and ${label(unit)} have the same ${end === 'from' ? 'start' : 'goal'}, (${place})`;
      throw new WaywiseError('invalid-argument', `${problem}; give each a cell of its own`);
    }
    owners.set(cell, unit);
  }
}

/** A big plan visits each cell many times, so the routes share one frozen point for it. */
function toCells(floor: GridFloor, routes: readonly Route[]): Point[][] {
  const points = new Array<Point | undefined>(floor.size);
  const length = routes.reduce((longest, route) => Math.max(longest, route.length), 0);
  return routes.map((route) =>
    Array.from({ length }, (_, step) => {
      const spot = route[Math.min(step, route.length - 1)];
      points[spot] ??= Object.freeze(floor.pointOf(spot));
      return points[spot];
    }),
  );
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
