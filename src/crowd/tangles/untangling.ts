// With no yard to be sorted in, agents can change places only at junctions, and each such move undoes another. So those
// who are caught stand still while one plan is made for them all, and then walk it.
import { endErrand, goBack } from '../avoidance/making-room.js';
import { isUnruly, takesOrders, WORK_PER_GLANCE } from '../passages/members.js';
import { surveyAgain } from '../passages/noticing.js';
import type { Passage } from '../passages/passage.js';
import { isAtLimit, type Survey } from '../passages/survey.js';
import { NONE } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import type { PassageTable } from '../state/passage-table.js';
import { hasGivenUp, isCaught, isInVain, putOff, rest, stepsAllowed } from './caught.js';
import { conduct, hold, release } from './conducting.js';
import { isThrong, type Occupant, occupantAt, occupantsBeside, partyOf, pose, rowsNear } from './posing.js';
import { LINING_UP, type Schedule } from './schedule.js';
import { solve } from './solving.js';
import { MOST_EFFORT, MOST_PIECES, type Tangle } from './tangle.js';

/** The seconds after which one who had to wait for another plan asks again. */
const RETRY_SECONDS = 1;
/** A search gets what the routes have left of a slice's budget, within these bounds. */
const LEAST_WORK = 500;
const MOST_WORK = 50_000;
/** A joint search does so many of its units of work in the time of a route's one. */
const WORTH_OF_SEARCH = 3;
/** A larger throng is left to take turns. */
const MOST_IN_THRONG = 64;
/** The work that looking after a piece counts as. */
const WORK_PER_PIECE = 3;

/** Takes the next step with a passage's tangle, or looks for one. Says whether there is any. */
export function untangle(crowd: CrowdState, index: number, passage: Passage): boolean {
  const { agents, passages, time } = crowd;
  const [tangle, schedule] = [passages.tangle[index], passages.schedule[index]];
  if (!tangle && !gather(crowd, index, passage)) return false;
  passages.lookAt[index] = passages.usedAt[index] = time;
  if (!tangle) return true;
  crowd.spareWork -= WORK_PER_PIECE * tangle.pieces.length;
  const isOutdated = tangle.pieces.some(({ id, to }, piece) => {
    if (isDone(passages, index, piece)) return false;
    const row = agents.rowOf(id);
    if (row === undefined || isUnruly(agents, row) || agents.mobility[row] === 0) return true;
    return (
      agents.radius[row] > tangle.radius || agents.orderedAt[row] >= tangle.posedAt || (to && !agents.orderedQuery(row))
    );
  });
  if (isOutdated) drop(crowd, index);
  else if (schedule) walk(crowd, index, tangle, schedule);
  else search(crowd, index, tangle);
  return true;
}

/** Stops all round one who is caught, and poses their tangle once each knows its own way again. */
function gather(crowd: CrowdState, index: number, passage: Passage): boolean {
  const { agents, passages, time } = crowd;
  const { survey, mouths } = passage;
  const caught = findCaught(crowd, index, passage);
  if (!caught) return false;
  const occupants = occupantsBeside(crowd, survey, caught);
  const party = partyOf(crowd, survey, caught, occupants);
  const isPassing = isThrong(crowd, survey, party);
  // The nodes are in the order of the flood, so those before any one are a survey too.
  const firstLeftOut = party.map(({ at }) => at.node).sort((a, b) => a - b)[MOST_PIECES];
  if (firstLeftOut > 0) {
    passages.survey[index] = { ...survey, nodes: survey.nodes.slice(0, firstLeftOut) };
    return true;
  }
  if (party.length < 2 || party.length > (isPassing ? MOST_IN_THRONG : MOST_PIECES)) {
    rest(crowd, caught.row);
    return false;
  }
  const planned = Array.from({ length: passages.count }, (_, other) => rowsLeft(crowd, other)).flat();
  if (party.some(({ row }) => planned.includes(row))) {
    agents.untangleAt[caught.row] = time + RETRY_SECONDS;
    agents.awaitsPlanUntil[caught.row] = time + 2 * RETRY_SECONDS;
    return false;
  }
  passages.caught[index] = agents.id[caught.row];
  const effort = Math.min(MOST_EFFORT, 1 + agents.vainPlans[caught.row] + agents.rests[caught.row]);
  // A plan is upset by those who come in from beyond its ground.
  if (survey.effort === 0 || (survey.effort < effort && !isPassing && (isAtLimit(survey) || mouths.length > 0))) {
    surveyAgain(crowd, index, { effort });
    return true;
  }
  for (const { row } of party) {
    if (agents.errandFor(row) !== NONE) endErrand(crowd, row);
    hold(crowd, row);
  }
  if (party.some(({ row }) => agents.awaitsRoute(row))) return true;
  passages.tangle[index] = {
    ...pose(crowd, survey, party, occupants),
    effort,
    ...(isPassing && { mostSteps: stepsAllowed(agents, caught.row) }),
  };
  passages.work[index] = 0;
  return true;
}

/** The one for whose sake the passage's last plan was made or begun, if it is still there, or else another. */
function findCaught(crowd: CrowdState, index: number, passage: Passage): Occupant | undefined {
  const { agents, passages, time } = crowd;
  const { survey, mouths } = passage;
  const known = agents.rowOf(passages.caught[index]);
  passages.caught[index] = NONE;
  crowd.spareWork -= WORK_PER_GLANCE * agents.count;
  let caught = known !== undefined && takesOrders(agents, known, time) ? occupantAt(crowd, survey, known) : undefined;
  for (const row of rowsNear(agents, passage)) {
    if (caught || crowd.spareWork <= 0) break;
    if (isCaught(crowd, row, mouths.length > 0)) caught = occupantAt(crowd, survey, row);
  }
  return caught;
}

function search(crowd: CrowdState, index: number, tangle: Tangle): void {
  const { agents, passages } = crowd;
  const rows = rowsLeft(crowd, index);
  for (const row of rows) hold(crowd, row);
  passages.work[index] += LEAST_WORK + Math.min(MOST_WORK, WORTH_OF_SEARCH * crowd.spareSearch);
  crowd.spareSearch = 0;
  const schedule = solve(passages.survey[index] as Survey, tangle, passages.work[index]);
  if (!schedule) return;
  const [caught] = rows;
  const visits = schedule === 'unsolvable' ? [] : schedule.visits;
  const hasMoves = visits.some((own) => own.length > 1);
  if (schedule !== 'unsolvable' && visits[0].every(([spot]) => spot === schedule.goals[0])) {
    rest(crowd, caught); // whatever keeps it from its goal is nothing that a plan can move
    if (hasGivenUp(agents, caught)) goBack(crowd, caught);
  } else if (schedule !== 'unsolvable' && hasMoves && !isInVain(crowd, caught, schedule.stepsLeft)) {
    passages.schedule[index] = schedule;
    passages.progress[index] = rows.map(() => LINING_UP);
    return;
  } else {
    const isBusy = hasMoves && rows.some((row) => agents.orderedAt[row] >= agents.fewestStepsAt[caught]);
    for (const row of rows) (isBusy ? putOff : rest)(crowd, row);
  }
  close(crowd, index);
}

function walk(crowd: CrowdState, index: number, { pieces }: Tangle, schedule: Schedule): void {
  const { agents, passages } = crowd;
  const before = passages.progress[index] as readonly number[];
  const progress = [...before];
  let isStalled = false;
  for (const [piece, { id }] of pieces.entries()) {
    if (isDone(passages, index, piece)) continue;
    if (!conduct(crowd, agents.rowOf(id) as number, schedule, progress, piece)) isStalled = true;
  }
  if (progress.some((visit, piece) => visit !== before[piece])) passages.progress[index] = progress;
  const { visits, goals } = schedule;
  const isOver = visits.every((own, piece) => progress[piece] + 1 >= own.length);
  if (isOver && visits.every((own, piece) => own[own.length - 1][0] === goals[piece])) {
    if (isStalled || pieces.every((_, piece) => isDone(passages, index, piece))) close(crowd, index);
  } else if (isStalled || isOver) drop(crowd, index, isOver);
}

function isDone({ progress, schedule }: PassageTable, index: number, piece: number): boolean {
  return (progress[index]?.[piece] ?? 0) === schedule[index]?.visits[piece].length;
}

/** The agents who have yet to do their part in a passage's plan. */
function rowsLeft({ agents, passages }: CrowdState, index: number): number[] {
  const pieces = passages.tangle[index]?.pieces ?? [];
  return pieces.flatMap(({ id }, piece) => (isDone(passages, index, piece) ? [] : (agents.rowOf(id) ?? [])));
}

/** Gives a plan up. Another follows if the one who was caught has yet to do its part, or the plan was only a beginning. */
function drop(crowd: CrowdState, index: number, isBeginning = false): void {
  const { agents, passages } = crowd;
  const rows = rowsLeft(crowd, index);
  const { posedAt } = passages.tangle[index] as Tangle;
  for (const row of rows) release(crowd, row);
  const ids = rows.filter((row) => agents.orderedAt[row] < posedAt).map((row) => agents.id[row]);
  if (!ids.includes(passages.caught[index])) passages.caught[index] = isBeginning ? (ids[0] ?? NONE) : NONE;
  passages.tangle[index] = passages.schedule[index] = passages.progress[index] = undefined;
}

/** Ends the tangle, and has the passage forgotten. Whoever is caught again needs a survey round its new place. */
function close(crowd: CrowdState, index: number): void {
  drop(crowd, index);
  crowd.passages.usedAt[index] = -Number.MAX_VALUE;
}
