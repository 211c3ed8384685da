// Walks agents through a schedule. Each is sent on errands from spot to spot, as far as those before it have made way.
import { distance, type Point } from '../../core/point.js';
import { isHome } from '../arrival/arrival.js';
import { stopGivingWay } from '../avoidance/giving-way.js';
import { endErrand, goBack, sendOnErrand } from '../avoidance/making-room.js';
import { type AgentTable, MOVING, NONE } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { UNTANGLING } from '../state/records.js';
import { hasGivenUp } from './caught.js';
import { LINING_UP, type Schedule } from './schedule.js';

/** How long an agent is held without hearing more. */
const HOLDS_SECONDS = 1;
/** How long one may walk without a gain before it gives up. */
const STALL_SECONDS = 3;
/** The same where it has met one who is no part of the plan. */
const MET_SECONDS = 0.3;
/** How many visits ahead an agent is sent. */
const LOOK_AHEAD = 6;
/** A route would leave out a way round. So it only spans visits whose ends are this share of their length apart. */
const STRAIGHT = 0.72;
/** In radii: on a spot, on its way from one, and so far off it that the order of the visits is in doubt. */
const ON_SPOT = 0.5;
const SET_OFF = 0.25;
const OFF_SPOT = 3;

/** Takes a piece's turn, and notes in `progress` how many of its visits are over. False if it is kept from walking on. */
export function conduct(
  crowd: CrowdState,
  row: number,
  schedule: Schedule,
  progress: number[],
  piece: number,
): boolean {
  const { agents, near, time } = crowd;
  const visits = schedule.visits[piece];
  const pointOf = (visit: number) => schedule.spots[visits[visit][0]];
  const apart = (visit: number) => agents.distanceTo(row, pointOf(visit)) / agents.radius[row];
  const first = Math.max(0, progress[piece]);
  // A packed file must have spread out over its spots before anybody turns back into it.
  const ahead = progress.includes(LINING_UP) ? 0 : LOOK_AHEAD;
  let last = first;
  for (let walked = 0; last + 1 < visits.length && last < first + ahead; last++) {
    const [, other, visit] = visits[last + 1];
    walked += distance(pointOf(last), pointOf(last + 1));
    if (other !== NONE && progress[other] <= visit) break;
    if (distance(pointOf(first), pointOf(last + 1)) < STRAIGHT * walked) break;
    if (apart(last + 1) < apart(progress[piece])) progress[piece] = last + 1;
  }
  // The next may follow as soon as it sets off, so that a file moves as one.
  const at = progress[piece];
  if (at !== LINING_UP && at < last) {
    const step = distance(pointOf(at), pointOf(at + 1)) / agents.radius[row];
    if (apart(at + 1) < step - SET_OFF) progress[piece]++;
  }
  const isSent = isSentTo(agents, row, pointOf(last));
  const isThere = apart(last) < ON_SPOT || (isSent && isHome(agents, row) && !agents.isShort[row]);
  if (isThere) progress[piece] = last;
  if (isThere && last + 1 === visits.length && visits[last][0] === schedule.goals[piece]) {
    progress[piece]++;
    release(crowd, row);
    if (hasGivenUp(agents, row)) goBack(crowd, row);
    return true;
  }
  hold(crowd, row);
  if (!isSent && (!isThere || agents.isUnderway(row))) sendOnErrand(crowd, row, UNTANGLING, pointOf(last));
  if (isThere) return true;
  const waited = time - agents.gainedAt[row];
  const isOutsider = (other: number) => !crowd.isPlanned(other) && agents.isUnderway(other);
  if (waited > STALL_SECONDS) return false;
  if (waited > MET_SECONDS && near.around(row, agents.place(row), agents.radius[row]).some(isOutsider)) return false;
  return agents.state[row] === MOVING || (!agents.isShort[row] && !agents.reason[row] && apart(last) < OFF_SPOT);
}

/** Keeps an agent from its own order, and from making way of its own accord. */
export function hold({ agents, time }: CrowdState, row: number): void {
  agents.plannedUntil[row] = agents.sortedUntil[row] = time + HOLDS_SECONDS;
  agents.isHeldBack[row] = 1;
  stopGivingWay(agents, row);
}

export function release(crowd: CrowdState, row: number): void {
  const { agents } = crowd;
  agents.plannedUntil[row] = agents.sortedUntil[row] = agents.isHeldBack[row] = 0;
  if (agents.errandFor(row) === UNTANGLING) endErrand(crowd, row);
  else if (!agents.isCutOff[row]) agents.awaitsTurn[row] = 0;
}

function isSentTo(agents: AgentTable, row: number, spot: Point): boolean {
  const target = agents.errandFor(row) === UNTANGLING ? agents.query[row]?.targets[0] : undefined;
  return target !== undefined && distance(target, spot) === 0;
}
