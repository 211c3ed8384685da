import { distance, type Point } from '../../core/point.js';
import type { Edit, EditReader, UnreadEdits } from '../../map/journal.js';
import type { Attempt, Searchable } from '../../path/attempt.js';
import type { PathResult } from '../../path/contract.js';
import type { WithPath } from '../../path/path.js';
import type { Query } from '../../path/query.js';
import { TOUCHING } from '../level/contact.js';
import { pointOn } from '../level/footing.js';
import { boxAround } from '../level/scenery.js';
import type { ExitTable } from '../moves/exits.js';
import type { PlatformerPath } from '../path.js';
import { type Charge, PlatformerAttempt } from './attempt.js';
import { isBlocked } from './blocked.js';
import { type Finish, finishesOf, type PlatformerPoint, readPlace } from './ends.js';

/**
 * A search by itself cannot tell from saved state which exits an edit has outdated. So it counts a share of the work of
 * finding them wherever it uses any, which bounds a slice even if all are outdated.
 */
const shareOfRepair: Charge = ({ work }) => work >> 5;

/** One body's searches on a level. */
export class PlatformerQueries implements Searchable<PlatformerPath, PlatformerPoint> {
  readonly readPoint = readPlace;

  constructor(
    private readonly table: ExitTable,
    private readonly charge: Charge = shareOfRepair,
  ) {}

  watchEdits(unread?: UnreadEdits): EditReader {
    return this.table.terrain.watchEdits(unread);
  }

  begin(query: Query<PlatformerPoint>): Attempt<PlatformerPath> {
    return new PlatformerAttempt(this.table, this.charge, query);
  }

  resume(query: Query<PlatformerPoint>, saved: unknown): Attempt<PlatformerPath> {
    return new PlatformerAttempt(this.table, this.charge, query, saved);
  }

  blockedLeg({ moves }: PlatformerPath, fromLeg: number): number | undefined {
    const { terrain } = this.table;
    terrain.catchUp();
    for (let leg = fromLeg; leg < moves.length; leg++) if (isBlocked(terrain, moves[leg])) return leg;
    return undefined;
  }

  placeOn({ points }: PlatformerPath, index: number): Point {
    return points[index];
  }

  recheck(result: WithPath<PlatformerPath>): WithPath<PlatformerPath> | undefined {
    return this.blockedLeg(result.path, 0) === undefined ? result : undefined;
  }

  /** Running there and on to the goal. */
  leastCostPast(edit: Edit, { from, targets, range, snap }: Query<PlatformerPoint>): number {
    const { terrain } = this.table;
    const { left, right } = terrain.reachOfEdit(edit);
    const aim = boxAround(targets);
    const way = Math.max(0, left - from.x, from.x - right) + Math.max(0, left - aim.right, aim.left - right);
    return (way - range - 2 * snap - terrain.physics.width) / terrain.physics.runSpeed;
  }

  /** Only some heights of jump are tried, so no route but a plain walk is sure to be the very quickest. */
  present(result: PathResult<PlatformerPath>, query: Query<PlatformerPoint>): PathResult<PlatformerPath> {
    if (result.status === 'none') return result;
    const { moves, points } = result.path;
    const isPlainWalk = moves.length === 0 || (moves.length === 1 && moves[0].type === 'walk');
    const answer = { ...result, exact: result.exact && isPlainWalk };
    if (result.status === 'partial' || query.targets.length === 1) return answer;
    const { terrain } = this.table;
    const isEnd = ({ footing, lo }: Finish) =>
      distance(pointOn(footing, lo), points[points.length - 1]) <= TOUCHING * terrain.epsilon;
    return { ...answer, goalIndex: finishesOf(terrain, query).find(isEnd)?.index };
  }
}
