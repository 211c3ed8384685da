import { requireArray, requireInteger, requireNonNegative, requirePositive } from '../../core/checks.js';
import { readPoint } from '../../core/point.js';
import type { Passage } from '../passages/passage.js';
import { MOST_NODES, type Survey } from '../passages/survey.js';
import { MOST_EFFORT } from '../tangles/tangle.js';
import { NONE } from './agent-table.js';
import { copiedBy, NAME } from './records.js';
import { Table, within } from './table.js';
import { PROGRESS, SCHEDULE, TANGLE } from './tangle-records.js';

export const MOST_PASSAGES = 64;

const SURVEY = copiedBy<Survey>(({ radius, wallMargin, slimmest, count, from, effort, nodes, frontier }, name) => {
  const last =
    requireInteger(requireArray(nodes, `${name}.nodes`).length, `${name}.nodes.length`, 1, MOST_NODES * MOST_EFFORT) -
    1;
  return {
    radius: requirePositive(radius, `${name}.radius`),
    wallMargin: requirePositive(wallMargin, `${name}.wallMargin`),
    slimmest: requirePositive(slimmest, `${name}.slimmest`),
    count: requireInteger(count, `${name}.count`, 2),
    from: readPoint(from, `${name}.from`),
    effort: requireInteger(effort, `${name}.effort`, 0, MOST_EFFORT),
    nodes: nodes.map(({ point, width, parent, sees, yard, hub, tip }, i) => ({
      point: readPoint(point, `a point in ${name}`),
      width: requireNonNegative(width, `a width in ${name}`),
      parent: requireInteger(parent, `a parent in ${name}`, Math.min(0, i - 1), i - 1),
      sees: requireArray(sees, `${name}.sees`).map((node) => requireInteger(node, `a node in ${name}`, 0, i - 1)),
      yard: requireInteger(yard, `a yard in ${name}`, -1, i > 0 ? i : -1),
      ...(hub && { hub: readPoint(hub, `a hub in ${name}`) }),
      ...(tip && { tip: readPoint(tip, `a tip in ${name}`) }),
    })),
    frontier: requireArray(frontier, `${name}.frontier`).map((node) =>
      requireInteger(node, `a node in ${name}`, 0, last),
    ),
  };
});

/** The passages in which agents are being put in order. Times are on the crowd's clock. */
export class PassageTable extends Table {
  readonly pathfinder = this.values(NAME);
  readonly survey = this.values(SURVEY);
  /** When that last grew, and whether the map has been edited beside it since it began. */
  readonly surveyedAt = this.numbers();
  readonly isDoubted = this.bytes();
  /** The tree of the finished survey, made when it is needed. */
  readonly tree = this.values<Passage, never>(undefined);
  /** When its agents are next looked over, and when any was last on its way. */
  readonly lookAt = this.numbers();
  readonly usedAt = this.numbers();
  /** When any was last given a goal, and the fewest that have not been at theirs since. */
  readonly orderedAt = this.numbers();
  readonly fewestAway = this.numbers(Infinity, within(0, Infinity));
  /** When any was last seen walking. */
  readonly flowedAt = this.numbers();

  // Its joint plan: see tangles/untangling.ts.
  /** The id of the one for whose sake it is made. */
  readonly caught = this.numbers(NONE, within(NONE, Number.MAX_SAFE_INTEGER, true));
  readonly tangle = this.values(TANGLE);
  /** The work that its search has had. */
  readonly work = this.numbers(0, within(0));
  readonly schedule = this.values(SCHEDULE);
  /** By piece: how many of its visits are over. */
  readonly progress = this.values(PROGRESS);
}
