// A passage is surveyed only when some agents need it to be, and again when the map or their number has changed.
import { type Bounds, distance, distanceToBounds, type Point } from '../../core/point.js';
import { pickNamed } from '../../path/named-pathfinders.js';
import { destinationOf, mayConcern, sharesGoal } from '../arrival/destinations.js';
import { boundsOf, type Corridor } from '../corridor/corridor.js';
import { comesWithin, someLeg } from '../corridor/following.js';
import { isInNarrows, isSingleFileAt } from '../ground.js';
import { NONE } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { MOST_PASSAGES } from '../state/passage-table.js';
import { isCaught } from '../tangles/caught.js';
import { isUnsorted, WORK_PER_GLANCE, yields } from './members.js';
import { LONGEST_WAIT } from './sequence.js';
import { MOST_COUNTED, type Survey, type SurveyNode, startSurvey } from './survey.js';

/** In seconds: the least between an agent's looks for others in its passage. */
const NOTICE_SECONDS = 1;
/** In radii: the width within which a goal may be in a passage, and how far from it others matter. */
const CRAMPED = 8;
const LONGEST = 150;
/** The work that a question to the map counts as, and a test of a corridor against a place. */
const WORK_PER_CHECK = 15;
const WORK_PER_TEST = 1;

/** For an agent on its way: starts a survey if it must get past the places of others where there is no room to. */
export function noticePassage(crowd: CrowdState, row: number, { end }: Corridor): void {
  const { agents, passages, time } = crowd;
  const seconds = agents.lengthLeft(row) / agents.mobility[row];
  const isOnErrand = agents.errandFor(row) !== NONE;
  if (crowd.spareWork <= 0 || isOnErrand || seconds > 2 * LONGEST_WAIT) return;
  crowd.spareWork -= WORK_PER_CHECK;
  const isCramped = !isUnsorted(agents, row) && isInNarrows(agents, row, end, CRAMPED * agents.radius[row]);
  agents.passageLookAt[row] = isCramped ? time + Math.max(NOTICE_SECONDS, seconds / 4) : Infinity;
  const ahead = isCramped ? keptPlacesOnWay(crowd, row, end) : [];
  if (ahead.length === 0) return;

  const { other, place } = ahead.reduce((a, b) => (distance(b.place, end) < distance(a.place, end) ? b : a));
  const known = passages.survey.slice(0, passages.count).findIndex((survey) => covers(crowd, survey as Survey, place));
  const survey = passages.survey[known];
  const isOutgrown = survey !== undefined && ahead.length >= 2 * (survey.count - 1);
  if (survey ? survey.frontier.length === 0 && !isOutgrown : passages.count === MOST_PASSAGES) return;
  agents.sortedUntil[row] = time + NOTICE_SECONDS;
  if (survey && (survey.frontier.length > 0 || passages.caught[known] !== NONE)) return;
  beginSurvey(crowd, survey ? known : passages.addRow(), row, other, place, ahead.length + 1);
}

/** Starts a survey round an agent who is caught with another in single file. It is not stuck until that has been tried. */
export function noticeTangle(crowd: CrowdState, row: number): void {
  const { agents, passages, near, time } = crowd;
  if (crowd.spareWork <= 0 || time < agents.awaitsPlanUntil[row] || !isCaught(crowd, row, true)) return;
  const place = agents.place(row);
  const known = passages.survey.slice(0, passages.count).some((survey) => covers(crowd, survey as Survey, place));
  crowd.spareWork -= WORK_PER_CHECK;
  if (!known) {
    const other = near.around(row, place, 2 * agents.radius[row]).find((one) => yields(crowd, one, row)) ?? row;
    if (passages.count === MOST_PASSAGES || !isSingleFileAt(agents, row, other, place)) {
      agents.untangleAt[row] = time + NOTICE_SECONDS;
      return;
    }
    beginSurvey(crowd, passages.addRow(), row, other, place, MOST_COUNTED);
  }
  agents.awaitsPlanUntil[row] = time + NOTICE_SECONDS;
}

function beginSurvey(
  { agents, passages, time }: CrowdState,
  index: number,
  row: number,
  other: number,
  place: Point,
  count: number,
) {
  const [slim, wide] = agents.radius[row] < agents.radius[other] ? [row, other] : [other, row];
  passages.pathfinder[index] = agents.pathfinder[row];
  passages.usedAt[index] = passages.flowedAt[index] = time;
  passages.survey[index] = startSurvey(agents.finder[row], place, {
    radius: agents.radius[wide],
    wallMargin: agents.wallMargin[wide],
    slimmest: agents.radius[slim],
    count,
    effort: 0,
    from: agents.place(row),
  });
}

export function surveyAgain({ finders, passages }: CrowdState, index: number, changes: Partial<Survey>): void {
  const [, finder] = pickNamed(finders, passages.pathfinder[index], 'pathfinder');
  const survey = passages.survey[index] as Survey;
  passages.survey[index] = startSurvey(finder, survey.nodes[0].point, { ...survey, ...changes });
  passages.isDoubted[index] = 0;
}

/** The goals of others, and the places of those who have none, that an agent has no room to pass on its way. */
function keptPlacesOnWay(crowd: CrowdState, row: number, end: Point): { other: number; place: Point }[] {
  const { agents } = crowd;
  const radius = agents.radius[row];
  const around = boundsOf([end], LONGEST * radius);
  const found = [];
  crowd.spareWork -= WORK_PER_GLANCE * agents.count;
  for (let other = 0; other < agents.count && found.length + 1 < MOST_COUNTED && crowd.spareWork > 0; other++) {
    if (other === row || !mayConcern(agents, other, around) || isUnsorted(agents, other)) continue;
    const center = destinationOf(agents, other) ?? agents.place(other);
    const radii = radius + agents.radius[other];
    crowd.spareWork -= WORK_PER_TEST;
    const passes = (from: Point, to: Point, isLink: boolean) => !isLink && comesWithin(from, to, center, radii, radii);
    if (!someLeg(agents, row, passes) || sharesGoal(agents, row, other)) continue;
    crowd.spareWork -= WORK_PER_CHECK;
    if (isSingleFileAt(agents, row, other, center)) found.push({ other, place: center });
  }
  return found;
}

/** Whether a survey has come by a point in narrows, or is under way and may yet. */
function covers(crowd: CrowdState, { nodes, frontier, radius }: Survey, point: Point): boolean {
  const reach = (frontier.length > 0 ? LONGEST : 2) * radius;
  if (distance(nodes[0].point, point) > 2 * LONGEST * radius) return false;
  crowd.spareWork -= WORK_PER_GLANCE * nodes.length;
  const isInPassage = ({ yard, parent }: SurveyNode) => yard < 0 && (parent < 0 || nodes[parent].yard < 0);
  return nodes.some((node) => isInPassage(node) && comesWithin(point, point, node.point, reach, reach));
}

/** Whether a survey for more agents has taken in the place that this one set out from. Two would give opposite orders. */
export function isSuperseded(crowd: CrowdState, index: number): boolean {
  const { survey: surveys, count } = crowd.passages;
  const own = surveys[index] as Survey;
  return surveys.slice(0, count).some((survey, other) => {
    if (!survey || survey.frontier.length > 0) return false;
    const goesFirst = survey.count > own.count || (survey.count === own.count && other < index);
    return goesFirst && covers(crowd, survey, own.nodes[0].point);
  });
}

/** After an edit: marks the surveys that it may have outdated. */
export function doubtPassages({ passages }: CrowdState, bounds: Bounds): void {
  for (let index = 0; index < passages.count; index++) {
    const { nodes, radius } = passages.survey[index] as Survey;
    passages.isDoubted[index] ||= +nodes.some(({ point }) => distanceToBounds(bounds, point.x, point.y) < 3 * radius);
  }
}
