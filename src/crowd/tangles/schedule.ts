// Bodies differ in speed and are jostled, so of a plan's steps only their order at each spot is kept (an action
// dependency graph: Hönig, Kiesel, Tinka, Durham and Ayanian, 2019).
import type { Point } from '../../core/point.js';
import { NONE } from '../../mapf/floor.js';
import type { Task } from '../../mapf/task.js';
import type { Steps } from '../../path/preparable.js';
import { eachMove, type Plan, stepsLeftFrom } from './plans.js';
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

export function* scheduleOf(roadmap: Roadmap, task: Task, { moves }: Plan): Steps<Schedule> {
  const visits = Array.from(task.starts, (start): Visit[] => [[start, NONE, 0]]);
  /** By spot: the visit that the next one has to wait for. */
  const latest = new Map(Array.from(task.starts, (start, piece): [number, Visit] => [start, [start, piece, 0]]));
  yield* eachMove(moves, ({ piece, to }) => {
    const before = latest.get(to);
    latest.set(to, [to, piece, visits[piece].length]);
    visits[piece].push(before && before[1] !== piece ? before : [to, NONE, 0]);
  });
  return {
    spots: roadmap.spots.map((node) => roadmap.network.points[node]),
    visits,
    goals: [...task.goals],
    stepsLeft: stepsLeftFrom(task, task.starts),
  };
}
