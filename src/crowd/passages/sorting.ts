// Agents whose goals lie in one passage, too narrow to pass each other in, are put in order at its mouth. Those who are out
// of sequence file out to the yard, and each waits there until all who are bound deeper are ahead of it.
import { distance, type Point } from '../../core/point.js';
import { pickNamed } from '../../path/named-pathfinders.js';
import { endErrand, sendOnErrand } from '../avoidance/making-room.js';
import { excuseWait, isWalking } from '../avoidance/progress.js';
import { PASSING } from '../ground.js';
import { type AgentTable, NONE } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { FILING_OUT } from '../state/records.js';
import { untangle } from '../tangles/untangling.js';
import { APRON, isFilingOut, isUnsorted, type Member, membersOf, WORK_PER_GLANCE } from './members.js';
import { isSuperseded, surveyAgain } from './noticing.js';
import { Passage } from './passage.js';
import { Sequence } from './sequence.js';
import { extendSurvey, MOST_COUNTED, type Survey, WORK_PER_NODE } from './survey.js';

/** In seconds: between looks at a passage, how long what one decides holds, and how long an unused passage is kept. */
const LOOK_SECONDS = 0.15;
const HOLDS_SECONDS = 1;
const KEPT_SECONDS = 10;
/** How long a new survey serves whatever is edited. Under an edit in every frame, none would ever be finished otherwise. */
const TRUSTED_SECONDS = 3;
/** How long one pushes towards its place in the yard. */
const PUSH_SECONDS = 1;
/** In radii: from how far before the mouth those whose turn has not come stand and wait. */
const WAITING = 20;
/** Sorting sends each member out once. If it sends one more often than this, with no new order, the survey is wrong. */
const MOST_ROUNDS = 4;
/** The work that comparing two members counts as. */
const WORK_PER_PAIR = 0.4;

/** Goes on with the surveys, and looks over the passages that are due, with half of the spare work. */
export function sortPassages(crowd: CrowdState): void {
  const { passages, time } = crowd;
  if (passages.count === 0) return;
  const kept = crowd.spareWork / 2;
  const due = Array.from({ length: passages.count }, (_, row) => row).filter((row) => time >= passages.lookAt[row]);
  for (const row of due.sort((a, b) => passages.lookAt[a] - passages.lookAt[b])) {
    if (crowd.spareWork <= kept) break;
    const finder = pickNamed(crowd.finders, passages.pathfinder[row], 'pathfinder')[1];
    let survey = passages.survey[row] as Survey;
    const work = WORK_PER_NODE * (survey.effort > 0 ? 2 : 1) * Math.sqrt(finder.workFactor ?? 1);
    for (; survey.frontier.length > 0 && crowd.spareWork > kept; crowd.spareWork -= work) {
      survey = passages.survey[row] = extendSurvey(finder, survey);
      passages.surveyedAt[row] = passages.lookAt[row] = passages.usedAt[row] = passages.flowedAt[row] = time;
    }
    if (survey.frontier.length > 0 || (passages.caught[row] === NONE && isSuperseded(crowd, row))) continue;
    const tree = passages.tree[row]?.survey === survey ? (passages.tree[row] as Passage) : new Passage(survey);
    passages.tree[row] = tree;
    passages.lookAt[row] = time + LOOK_SECONDS;
    if (!untangle(crowd, row, tree) && tree.mouths.length > 0) sort(crowd, row, tree);
  }
  for (let row = passages.count - 1; row >= 0; row--) if (isSpent(crowd, row)) passages.removeRow(row);
}

/** Whether a passage is to be forgotten. Those who still need it start another survey. */
function isSpent({ passages, time }: CrowdState, row: number): boolean {
  if (time - passages.usedAt[row] > KEPT_SECONDS) return true;
  if (passages.tangle[row]) return false;
  const isFinished = passages.survey[row]?.frontier.length === 0;
  return passages.isDoubted[row] === 1 && isFinished && time - passages.surveyedAt[row] > TRUSTED_SECONDS;
}

/** Whether an agent waits outside a passage for others to come out or go in. */
export function isHeldBack({ agents, time }: CrowdState, row: number): boolean {
  if (!agents.isHeldBack[row] || time >= agents.sortedUntil[row]) return false;
  return agents.isUnderway(row) && !agents.isCutOff[row] && agents.errandFor(row) === NONE;
}

function sort(crowd: CrowdState, index: number, passage: Passage): void {
  const { agents, time } = crowd;
  const { radius } = passage.survey;
  const all = membersOf(crowd, passage);
  if (all.some(({ row }) => crowd.isPlanned(row)) || !isGettingOn(crowd, index, all)) return;
  // Two do better by themselves wherever there is a way round.
  if (!passage.isDeadEnd && all.filter(({ goal, isInside }) => goal || isInside).length <= 2) return;
  // Through traffic has the right of way, and makes room for itself. Those whom it turns out are sorted behind it.
  const passesThrough = ({ isBound, isInside, goal, leaves }: Member) => isBound && isInside && !goal && !leaves;
  if (passage.mouths.length > 1 && all.some(passesThrough)) return;
  // An errand for one who is being sorted ends in the yard. Any other runs its course.
  const isMember = (id: number) =>
    all.some(({ row, goal }) => agents.id[row] === id && (goal || passage.mouths.length === 1));
  const members = all.filter(({ row }) => agents.errandFor(row) < 0 || isMember(agents.errandFor(row)));
  for (const member of members) member.leaves ||= agents.errandFor(member.row) >= 0;
  crowd.spareWork -= WORK_PER_PAIR * members.length * members.length;
  const sequence = new Sequence(crowd, passage, members);
  const isFilling = members.some(({ isBound, isInside, at }) => isBound && !isInside && at.depth > -WAITING * radius);
  for (const [i, member] of members.entries()) {
    const { row, at, goal, isInside, isBound } = member;
    if (isUnsorted(agents, row)) continue;
    const comesIn = isBound && !isInside && goal !== undefined;
    const lead = !comesIn ? Infinity : sequence.leadOver(member);
    const isOnApron = !isInside && at.depth > -APRON * radius;
    const isInWay = isOnApron && (goal ? lead < 0 : !isBound && (isFilling || sequence.isEmptyingOn(member)));
    const behind = members.slice(i + 1).filter(({ leaves }) => leaves).length;
    if (isFilingOut(agents, row)) {
      const isDone = time - agents.gainedAt[row] > PUSH_SECONDS || (behind === 0 && goal !== undefined);
      if (member.leaves && !isInside && (isOnApron ? comesIn && lead >= 1 : isDone)) endErrand(crowd, row);
    } else if (member.leaves || isInWay) {
      const place = waitingPlace(crowd, passage, members, row, behind);
      if (!place && passage.survey.count < MOST_COUNTED) {
        surveyAgain(crowd, index, { count: MOST_COUNTED });
        return;
      }
      const farthest = passage.yard[passage.yard.length - 1];
      const isParkedOn = !place && crowd.near.around(row, farthest, 0).some((other) => agents.isFixed(other));
      if (!isParkedOn) sendOnErrand(crowd, row, FILING_OUT, place ?? farthest);
      agents.rounds[row] += member.leaves ? 1 : 1 / MOST_ROUNDS;
    }
    if (isBound || !agents.isUnderway(row)) agents.sortedUntil[row] = time + HOLDS_SECONDS;
    const wasHeldBack = agents.isHeldBack[row];
    agents.isHeldBack[row] = +(lead < 1 && at.depth > -WAITING * radius && (isOnApron || hasRoomToWait(agents, row)));
    if (wasHeldBack && !agents.isCutOff[row]) agents.awaitsTurn[row] = 0;
    if (agents.isHeldBack[row] && !isFilingOut(agents, row)) excuseWait(agents, row, time);
  }
}

/** Whether there is anything to sort, and that still brings members to their goals. If not, they are left to themselves. */
function isGettingOn(crowd: CrowdState, index: number, members: readonly Member[]): boolean {
  const { agents, passages, time } = crowd;
  const away = members.filter(({ isBound, goal, leaves }) => (isBound && goal) || leaves);
  if (away.length === 0) {
    passages.fewestAway[index] = Infinity;
    return false;
  }
  passages.usedAt[index] = time;
  const orderedAt = members.reduce((latest, { row }) => Math.max(latest, agents.orderedAt[row]), 0);
  if (orderedAt > passages.orderedAt[index] || away.length < passages.fewestAway[index]) {
    passages.orderedAt[index] = Math.max(orderedAt, passages.orderedAt[index]);
    passages.fewestAway[index] = away.length;
    passages.flowedAt[index] = time;
  }
  for (const { row } of members) {
    if (agents.roundsSince[row] < orderedAt) [agents.rounds[row], agents.roundsSince[row]] = [0, orderedAt];
  }
  const works =
    time - passages.flowedAt[index] < crowd.settings.stuckAfter &&
    members.every(({ row }) => agents.rounds[row] <= MOST_ROUNDS);
  const walks = ({ row, isBound, leaves }: Member) =>
    (isBound || leaves) && !isHeldBack(crowd, row) && isWalking(agents, row);
  if (works && members.some(walks)) passages.flowedAt[index] = time;
  if (!works) for (const { row, leaves } of members) if (leaves) endErrand(crowd, row);
  return works;
}

/** One who waited in another passage on the way would plug that. */
function hasRoomToWait(agents: AgentTable, row: number): boolean {
  const width = 2 * (agents.wallMargin[row] + PASSING * agents.radius[row]);
  return !agents.boundary(row)?.narrows(agents.x[row], agents.y[row], width);
}

/** A free place in the yard, so far out that it leaves nearer ones for so many who follow. */
function waitingPlace(
  crowd: CrowdState,
  passage: Passage,
  members: readonly Member[],
  row: number,
  behind: number,
): Point | undefined {
  const { agents, near } = crowd;
  const { yard, mouths, survey } = passage;
  const taken = members.flatMap((other) => (isFilingOut(agents, other.row) && agents.query[other.row]?.targets) || []);
  crowd.spareWork -= yard.length * (1 + WORK_PER_GLANCE * taken.length);
  const free = yard.filter(
    (place) =>
      distance(place, passage.pointOf(mouths[0])) > (APRON + 1) * survey.radius &&
      taken.every((other) => distance(place, other) > 2 * survey.radius) &&
      near.around(row, place, 0).length === 0,
  );
  return free[Math.min(2 * behind, free.length - 1)];
}
