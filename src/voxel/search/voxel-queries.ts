import type { Vector3 } from '../../core/point.js';
import type { Edit, EditReader, UnreadEdits } from '../../map/journal.js';
import { type Attempt, answered, type Searchable } from '../../path/attempt.js';
import type { Path, PathResult } from '../../path/contract.js';
import type { WithPath } from '../../path/path.js';
import type { Query } from '../../path/query.js';
import { distanceBetween, grownBy, readVoxel, routeLength, voxelOf } from '../voxel.js';
import { VoxelGoal } from './goal.js';
import type { Mover } from './mover.js';
import { type Manner, type SavedAttempt, VoxelAttempt } from './voxel-attempt.js';

type Route = Path<Vector3>;

/** One mover's searches. Until a route is presented, it is only the points that the search passed. */
export class VoxelQueries implements Searchable<Route, Vector3> {
  readonly readPoint = readVoxel;
  private readonly mover: Mover;

  constructor(mover: Mover) {
    this.mover = mover;
  }

  watchEdits(unread?: UnreadEdits): EditReader {
    return this.mover.grid.watchEdits(unread);
  }

  begin(query: Query<Vector3>, durable: boolean): Attempt<Route> {
    return this.attempt(query, durable ? 'durable' : 'sliced');
  }

  /** With no budget there is no toll to count, and what is remembered of regions may serve. */
  shortcut(query: Query<Vector3>): PathResult<Route> | undefined {
    if (query.targets.length === 0) return undefined;
    const attempt = this.attempt(query, 'at-once');
    const result = attempt.run(Infinity);
    attempt.release();
    return result;
  }

  resume(query: Query<Vector3>, saved: unknown): Attempt<Route> {
    return VoxelAttempt.resume(this.mover, query, saved as SavedAttempt);
  }

  blockedLeg({ points }: Route, fromLeg: number): number | undefined {
    const leg = this.caughtUp().legCosts(points.slice(fromLeg)).indexOf(Infinity);
    return leg < 0 ? undefined : fromLeg + leg;
  }

  placeOn({ points }: Route, index: number): Vector3 {
    return points[index];
  }

  recheck(result: WithPath<Route>, query: Query<Vector3>): WithPath<Route> | undefined {
    const mover = this.caughtUp();
    const { points } = result.path;
    const plan = mover.plan(query);
    const cost = mover.legCosts(points).reduce((sum, leg) => sum + leg, 0);
    if (typeof plan === 'string' || cost === Infinity || distanceBetween(plan.start, points[0]) > 0) return undefined;
    const path = { points, cost, length: routeLength(points), links: [] };
    const { x, y, z } = points[points.length - 1];
    const arrives = !plan.reason && new VoxelGoal(plan.targets, plan.range, mover.metricFor(1)).includes(x, y, z);
    if (arrives) return { status: 'found', path, expanded: result.expanded };
    return result.status === 'partial' ? { ...result, path } : undefined;
  }

  leastCostPast(edit: Edit, { from, targets, range, snap }: Query<Vector3>): number {
    const mover = this.caughtUp();
    const voxel = voxelOf(edit);
    if (!voxel || snap > 0) return 0;
    const goal = new VoxelGoal(targets, range, mover.metricFor(mover.leastPrice));
    return goal.leastCostPast(from, grownBy({ min: voxel, max: voxel }, mover.span));
  }

  present(result: PathResult<Route>, { targets }: Query<Vector3>): PathResult<Route> {
    if (result.status === 'none') return result;
    const mover = this.caughtUp();
    const path = mover.pathThrough(result.path.points);
    const exact = result.exact && mover.isExact;
    if (result.status === 'partial') return { ...result, path, exact };
    // A target may have been snapped, so it is the nearest that counts.
    const distances = targets.map((target) => distanceBetween(target, path.points[path.points.length - 1]));
    const goalIndex = distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0);
    return { ...result, path, exact, goalIndex };
  }

  private attempt(query: Query<Vector3>, manner: Manner): Attempt<Route> {
    const plan = this.caughtUp().plan(query);
    if (typeof plan === 'string') return answered({ status: 'none', reason: plan, expanded: 0 });
    return new VoxelAttempt(this.mover, query, plan, manner);
  }

  private caughtUp(): Mover {
    this.mover.catchUp();
    return this.mover;
  }
}
