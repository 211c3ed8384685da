// Agents whose goals lie in one passage, too narrow to pass each other in, are put in order at its mouth. Those who are out
// of sequence file out to the yard, and each waits there until all who are bound deeper are ahead of it.
import { type Bounds, distance, distanceToBounds, type Point } from '../../core/point.js';
import type { Pathfinder } from '../../path/contract.js';
import { pickNamed } from '../../path/named-pathfinders.js';
import { readQuery } from '../../path/query.js';
import { destinationOf, mayConcern, sharesGoal } from '../arrival/arrival.js';
import { endErrand } from '../avoidance/making-room.js';
import { excuseWait } from '../avoidance/progress.js';
import { boundsOf, type Corridor } from '../corridor/corridor.js';
import { comesWithin, someLeg } from '../corridor/following.js';
import { plan } from '../corridor/routing.js';
import { isInNarrows, isSingleFileAt } from '../ground.js';
import { suspendOrder } from '../orders.js';
import { NONE } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { MOST_PASSAGES } from '../state/passage-table.js';
import { FILING_OUT } from '../state/records.js';
import { APRON, isFilingOut, isUnruly, type Member, membersOf, WORK_PER_GLANCE } from './members.js';
import { Passage } from './passage.js';
import { LONGEST_WAIT, Sequence } from './sequence.js';
import { extendSurvey, type Survey, type SurveyNode, startSurvey, WORK_PER_NODE } from './survey.js';

/** In seconds: between looks at a passage, how long what one decides holds, and how long an unused passage is kept. */
const LOOK_SECONDS = 0.15;
const HOLDS_SECONDS = 1;
const KEPT_SECONDS = 10;
/** In seconds: the least between an agent's looks for others in its passage, and how long one pushes towards its place in the yard. */
const NOTICE_SECONDS = 1;
const PUSH_SECONDS = 1;
/** All in radii: the width within which a goal may be in a passage, how far from it others matter, and where they wait. */
const CRAMPED = 8;
const LONGEST = 150;
const WAITING = 20;
/** Sorting that brings nobody to a goal in the time of so many walks to the far end is given up. */
const MOST_WALKS = 4;
/** The work that a question to the map counts as, and comparing two members. */
const WORK_PER_CHECK = 15;
const WORK_PER_PAIR = 0.4;

/** For an agent on its way: starts a survey if it must get past the place that another keeps, where there is no room to. */
export function noticePassage(crowd: CrowdState, row: number, { end }: Corridor): void {
  const { agents, passages, time } = crowd;
  const radius = agents.radius[row];
  if (isUnruly(agents, row)) agents.passageLookAt[row] = Infinity;
  if (crowd.spareWork <= 0 || isUnruly(agents, row) || (agents.errand[row]?.comer ?? NONE) !== NONE) return;
  const seconds = agents.lengthLeft(row) / agents.mobility[row];
  if (time < agents.sortedUntil[row] || seconds > 2 * LONGEST_WAIT) return;
  crowd.spareWork -= WORK_PER_CHECK;
  const isCramped = isInNarrows(agents, row, end, CRAMPED * radius);
  agents.passageLookAt[row] = isCramped ? time + Math.max(NOTICE_SECONDS, seconds / 4) : Infinity;
  if (!isCramped || passages.count === MOST_PASSAGES) return;
  crowd.spareWork -= WORK_PER_GLANCE * agents.count;
  const around = boundsOf([end], LONGEST * radius);
  for (let other = 0; other < agents.count && crowd.spareWork > 0; other++) {
    if (!mayConcern(agents, other, around)) continue;
    const center = destinationOf(agents, other) ?? agents.place(other);
    if (other === row || distance(center, end) > LONGEST * radius || isUnruly(agents, other)) continue;
    const radii = radius + agents.radius[other];
    crowd.spareWork -= 1;
    if (!someLeg(agents, row, (from, to, isLink) => !isLink && comesWithin(from, to, { center, radius }, radii, radii)))
      continue;
    if (sharesGoal(agents, row, other)) continue;
    crowd.spareWork -= WORK_PER_CHECK;
    const [slim, wide] = radius < agents.radius[other] ? [row, other] : [other, row];
    if (!isSingleFileAt(agents, row, other, center)) continue;
    const known = surveyOf(crowd, center);
    if (known?.frontier.length === 0) continue;
    agents.sortedUntil[row] = time + HOLDS_SECONDS;
    if (known) return;
    const passage = passages.addRow();
    passages.pathfinder[passage] = agents.pathfinder[row];
    passages.usedAt[passage] = passages.gainedAt[passage] = time;
    passages.survey[passage] = startSurvey(agents.finder[row], center, {
      radius: agents.radius[wide],
      wallMargin: agents.wallMargin[wide],
      slimmest: agents.radius[slim],
      from: agents.place(row),
    });
    return;
  }
}

/** A survey that has come by a point in narrows, or is under way and may yet. */
function surveyOf(crowd: CrowdState, point: Point): Survey | undefined {
  return crowd.passages.survey.slice(0, crowd.passages.count).find((survey) => {
    const { nodes, frontier, radius } = survey as Survey;
    const reach = (frontier.length > 0 ? LONGEST : 2) * radius;
    crowd.spareWork -= WORK_PER_GLANCE * nodes.length;
    const isInPassage = ({ yard, parent }: SurveyNode) => yard < 0 && (parent < 0 || nodes[parent].yard < 0);
    return nodes.some(
      (node) => isInPassage(node) && comesWithin(point, point, { center: node.point, radius }, reach, reach),
    );
  });
}

/** After an edit: forgets the surveys that it may have outdated. Those who need one start another. */
export function forgetPassages({ passages }: CrowdState, bounds: Bounds): void {
  for (let row = passages.count - 1; row >= 0; row--) {
    const { nodes, radius } = passages.survey[row] as Survey;
    if (nodes.some(({ point }) => distanceToBounds(bounds, point.x, point.y) < 3 * radius)) passages.removeRow(row);
  }
}

/** Goes on with the surveys, and looks over the passages that are due, with half of the spare work. */
export function sortPassages(crowd: CrowdState): void {
  const { passages, time } = crowd;
  if (passages.count === 0) return;
  const kept = crowd.spareWork / 2;
  const due = Array.from({ length: passages.count }, (_, row) => row).filter((row) => time >= passages.lookAt[row]);
  for (const row of due.sort((a, b) => passages.lookAt[a] - passages.lookAt[b])) {
    if (crowd.spareWork <= kept) break;
    const finder: Pathfinder = pickNamed(crowd.finders, passages.pathfinder[row], 'pathfinder')[1];
    let survey = passages.survey[row] as Survey;
    for (; survey.frontier.length > 0 && crowd.spareWork > kept; crowd.spareWork -= WORK_PER_NODE) {
      survey = passages.survey[row] = extendSurvey(finder, survey);
      passages.lookAt[row] = passages.usedAt[row] = time;
    }
    if (survey.frontier.length > 0) continue;
    const tree = passages.tree[row]?.survey === survey ? (passages.tree[row] as Passage) : new Passage(survey);
    passages.tree[row] = tree;
    passages.lookAt[row] = time + LOOK_SECONDS;
    if (tree.mouths.length > 0) sort(crowd, row, tree);
  }
  for (let row = passages.count - 1; row >= 0; row--)
    if (time - passages.usedAt[row] > KEPT_SECONDS) passages.removeRow(row);
}

/** Whether an agent waits outside a passage for others to come out or go in. */
export function isHeldBack({ agents, time }: CrowdState, row: number): boolean {
  if (!agents.isHeldBack[row] || time >= agents.sortedUntil[row]) return false;
  return agents.isUnderway(row) && !agents.isCutOff[row] && (agents.errand[row]?.comer ?? NONE) === NONE;
}

function sort(crowd: CrowdState, index: number, passage: Passage): void {
  const { agents, time } = crowd;
  const { radius } = passage.survey;
  const all = membersOf(crowd, passage);
  if (!isGettingOn(crowd, index, passage, all)) return;
  // One who makes room for an agent that only passes by is left to that.
  const isMember = (id: number) =>
    all.some(({ row, goal }) => agents.id[row] === id && (goal || passage.mouths.length === 1));
  const comerOf = ({ row }: Member) => agents.errand[row]?.comer ?? NONE;
  const members = all.filter((member) => comerOf(member) < 0 || isMember(comerOf(member)));
  for (const member of members) member.leaves ||= comerOf(member) >= 0;
  crowd.spareWork -= WORK_PER_PAIR * members.length * members.length;
  const sequence = new Sequence(crowd, passage, members);
  const { isEmptying } = sequence;
  const isFilling = members.some(({ isBound, isInside, at }) => isBound && !isInside && at.depth > -WAITING * radius);
  for (const [i, member] of members.entries()) {
    const { row, at, goal, isInside, isBound } = member;
    if (isUnruly(agents, row)) continue;
    const comesIn = isBound && !isInside && goal !== undefined;
    const lead = !comesIn ? Infinity : isEmptying ? -1 : sequence.leadOver(member);
    const isOnApron = !isInside && at.depth > -APRON * radius;
    const isInWay = isOnApron && (goal ? lead < 0 : !isBound && (isFilling || isEmptying));
    const behind = members.slice(i + 1).filter(({ leaves }) => leaves).length;
    if (isFilingOut(agents, row)) {
      const isDone = time - agents.gainedAt[row] > PUSH_SECONDS || (behind === 0 && goal !== undefined);
      if (!isInside && (isOnApron ? comesIn && lead >= 1 : isDone)) endErrand(crowd, row);
    } else if (member.leaves || isInWay) fileOut(crowd, row, waitingPlace(crowd, passage, members, behind));
    if (isBound || !agents.isUnderway(row)) agents.sortedUntil[row] = time + HOLDS_SECONDS;
    const wasHeldBack = agents.isHeldBack[row];
    agents.isHeldBack[row] = +(lead < 1 && at.depth > -WAITING * radius);
    if (wasHeldBack && !agents.isCutOff[row]) agents.awaitsTurn[row] = 0;
    if (agents.isHeldBack[row] && !isFilingOut(agents, row)) excuseWait(agents, row, time);
  }
}

/** Whether there is anything to sort, and that still brings members to their goals. If not, they are left to themselves. */
function isGettingOn(crowd: CrowdState, index: number, passage: Passage, members: readonly Member[]): boolean {
  const { agents, passages, time } = crowd;
  const away = members.filter(({ isBound, goal, isInside }) => isBound && (goal || isInside));
  if (!away.some(({ goal }) => goal) && !members.some(({ leaves }) => leaves)) return false;
  passages.usedAt[index] = time;
  const goals = members.reduce((sum, { row, goal }) => sum + (goal ? (agents.id[row] + 1) * (goal.node + 1) : 0), 0);
  if (goals !== passages.goals[index] || away.length < passages.fewestAway[index]) {
    passages.goals[index] = goals;
    passages.fewestAway[index] = away.length;
    passages.gainedAt[index] = time;
  }
  const length = passage.depths.reduce((most, depth) => Math.max(most, depth)) + WAITING * passage.survey.radius;
  const slowest = members.reduce((least, { row }) => Math.min(least, agents.mobility[row] || Infinity), Infinity);
  return time - passages.gainedAt[index] < LONGEST_WAIT + (MOST_WALKS * length) / slowest;
}

/** A free place in the yard, so far out that it leaves nearer ones for so many who follow. */
function waitingPlace(crowd: CrowdState, passage: Passage, members: readonly Member[], behind: number): Point {
  const { agents } = crowd;
  const { yard, mouths, survey } = passage;
  const taken = members.map(
    ({ row }) => (isFilingOut(agents, row) ? agents.query[row]?.targets[0] : undefined) ?? agents.place(row),
  );
  crowd.spareWork -= WORK_PER_GLANCE * yard.length * taken.length;
  const free = yard.filter(
    (place) =>
      distance(place, passage.pointOf(mouths[0])) > (APRON + 1) * survey.radius &&
      taken.every((other) => distance(place, other) > 2 * survey.radius),
  );
  return free[Math.min(2 * behind, free.length - 1)] ?? yard[yard.length - 1];
}

function fileOut(crowd: CrowdState, row: number, place: Point): void {
  const { agents } = crowd;
  suspendOrder(crowd, row, { comer: FILING_OUT, order: 0, passedAt: 0 });
  agents.query[row] = readQuery(agents.place(row), place, { snap: 2 * agents.radius[row] });
  plan(crowd, row);
}
