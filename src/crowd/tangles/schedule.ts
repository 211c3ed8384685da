// Bodies differ in speed and are jostled, so of a plan's steps only their order at each spot is kept (an action
// dependency graph: Hönig, Kiesel, Tinka, Durham and Ayanian, 2019).
import type { Point } from '../../core/point.js';
import { NONE } from '../../mapf/floor.js';
import type { Route, Task } from '../../mapf/task.js';
import type { Roadmap } from './roadmap.js';

/** A stay on a spot. It begins once another piece, or `NONE`, is past a visit of its own. */
export type Visit = readonly [spot: number, piece: number, visit: number];

export interface Schedule {
  readonly spots: readonly Point[];
  /** By piece: its visits, and the spot that it is bound for. A hard tangle takes several schedules to get all there. */
  readonly visits: readonly (readonly Visit[])[];
  readonly goals: readonly number[];
  /** The steps that the pieces had to go at the start, were each alone. */
  readonly stepsLeft: number;
}

/** In place of the number of visits that are over: the piece has yet to get to its first spot. */
export const LINING_UP = -1;

interface Stay {
  readonly spot: number;
  readonly piece: number;
  readonly visit: number;
}

export function stepsOf(routes: readonly Route[]): number {
  return Math.max(...routes.map((route) => route.length)) - 1;
}

export function scheduleOf(
  roadmap: Roadmap,
  { floor, starts, goals, distances }: Task,
  routes: readonly Route[],
): Schedule {
  const stays = routes.map((): Stay[] => []);
  const staysAt = Array.from({ length: floor.size }, (): Stay[] => []);
  for (let step = 0, last = stepsOf(routes); step <= last; step++) {
    for (const [piece, route] of routes.entries()) {
      if (step >= route.length) continue;
      const spot = route[step];
      const last = staysAt[spot].at(-1);
      if (last?.piece !== piece) {
        const stay = { spot, piece, visit: stays[piece].length };
        stays[piece].push(stay);
        staysAt[spot].push(stay);
        continue;
      }
      // Nobody has used the spot since it left, so it need not have.
      for (const stay of stays[piece].splice(last.visit + 1))
        staysAt[stay.spot].splice(staysAt[stay.spot].lastIndexOf(stay), 1);
    }
  }
  const visits = routes.map((): Visit[] => []);
  for (const [spot, list] of staysAt.entries()) {
    for (const [i, { piece, visit }] of list.entries()) {
      const before = list[i - 1];
      visits[piece][visit] = before && before.piece !== piece ? [spot, before.piece, before.visit] : [spot, NONE, 0];
    }
  }
  return {
    spots: roadmap.spots.map((node) => roadmap.network.points[node]),
    visits,
    goals: [...goals],
    stepsLeft: distances.reduce((sum, toGoal, piece) => sum + toGoal[starts[piece]], 0),
  };
}
