// After each move: whether an agent has arrived, is stuck, or should give up getting back to its place.
import { awaitTurnAtCage } from '../avoidance/clearing-cages.js';
import { goBack, MOST_RETURNS } from '../avoidance/making-room.js';
import { isHeldUp, recordGain, restartProgress } from '../avoidance/progress.js';
import { asksOnceMore } from '../avoidance/standing-aside.js';
import { watchBlockers } from '../corridor/blockers.js';
import type { Corridor } from '../corridor/corridor.js';
import { plan } from '../corridor/routing.js';
import { noticeTangle } from '../passages/noticing.js';
import { MOVING, NONE, PRESSES, STUCK, YIELDS } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { arrive, comesBack, isHome, settle } from './arrival.js';
import { hasNoOwnPoint, isWithin, sharesGoal } from './destinations.js';

/** In radii: on a point, and near enough to it. */
export const ON_POINT = 1e-3;
export const NEAR_POINT = 1;
/** In radii: how near those stand who hem one in. */
const HEMMED = 8;
/** How long two push each other over one point. */
const RIVALRY_SECONDS = 1;
/** How long one who has arrived tries in vain to get back to its goal, or to where it settled short of that. */
const RETURN_SECONDS = 10;
const SHORT_RETURN_SECONDS = 1;
/** How much of that time each second adds in which it is pushed in its turn, and each second of peace takes off. */
const JOSTLED = 0.25;
const FORGIVENESS = 0.05;
/** A queue in which nobody has gained ground for so long is at a halt. */
const HALT_SECONDS = 2;

/** For an agent on its way. */
export function judge(crowd: CrowdState, row: number, corridor: Corridor, dt: number): void {
  const { agents } = crowd;
  const left = agents.lengthLeft(row);
  if (agents.awaitsOpening(row)) {
    const isOver = agents.state[row] !== STUCK && crowd.time - agents.gainedAt[row] >= crowd.settings.stuckAfter;
    if (isOver && !crowd.isPlanned(row) && !expectsOpening(crowd, row)) reportStuck(crowd, row);
  } else if (agents.next[row] === corridor.last && isNearEnough(crowd, row, corridor, left / agents.radius[row])) {
    arrive(crowd, row, corridor);
  } else if (recordGain(crowd, row, left, dt)) {
    // Where no plan could get it past another, to drive that one back is no way on.
    if (agents.rests[row] === 0 || agents.heldSince[row] === Infinity) agents.state[row] = MOVING;
  } else if (agents.stalledSeconds[row] >= crowd.settings.stuckAfter) {
    // It is stuck only once a search for another way, and for a joint plan, has come to nothing.
    if (agents.lastResorts[row] === 0 || agents.seeksWayRound(row)) return;
    noticeTangle(crowd, row);
    if (crowd.time >= agents.awaitsPlanUntil[row] && !crowd.isPlanned(row)) reportStuck(crowd, row);
  }
}

/** Takes what is left in radii. Two who want one point can keep each other off it, so then it is enough to cover it. */
function isNearEnough(crowd: CrowdState, row: number, corridor: Corridor, left: number): boolean {
  const { agents } = crowd;
  if (left <= ON_POINT) return true;
  if (left >= NEAR_POINT || !isHeldUp(agents, row) || agents.hasSpot[row]) return false;
  return (
    left <= NEAR_POINT / 2 || (crowd.time - agents.gainedAt[row] > RIVALRY_SECONDS && hasRival(crowd, row, corridor))
  );
}

function hasRival({ agents, near }: CrowdState, row: number, { end }: Corridor): boolean {
  return near.around(row, end, 0).some((other) => {
    const its = agents.corridor[other]?.end;
    return its !== undefined && agents.isUnderway(other) && isWithin(its, end, agents.radius[row]);
  });
}

/** For one who is cut off: whether those who closed its way have gone, or may yet let it by. */
function expectsOpening(crowd: CrowdState, row: number): boolean {
  const { agents } = crowd;
  watchBlockers(crowd, row);
  if (!agents.blockers[row]) return agents.request[row] !== undefined || agents.refreshAt[row] < Infinity;
  return awaitTurnAtCage(crowd, row) || asksOnceMore(crowd, row);
}

/** One whom the seniors of a gathering keep from its way tries again, and they make way. Says whether it does. */
function asksSeniors(crowd: CrowdState, row: number): boolean {
  const { agents, near } = crowd;
  const couldMoveUp = (other: number) =>
    agents.precedence[other] > agents.precedence[row] && hasNoOwnPoint(agents, other);
  if (agents.isHemmedIn[row] || !near.around(row, agents.place(row), HEMMED * agents.radius[row]).some(couldMoveUp))
    return false;
  agents.isHemmedIn[row] = 1;
  agents.isCutOff[row] = agents.awaitsTurn[row] = 0;
  agents.blockers[row] = undefined;
  restartProgress(crowd, row);
  plan(crowd, row);
  return true;
}

function reportStuck(crowd: CrowdState, row: number): void {
  if (crowd.agents.state[row] === STUCK || asksSeniors(crowd, row)) return;
  crowd.report(row, 'stuck');
  crowd.agents.state[row] = STUCK;
}

/** One who was pushed off its place after arriving, and cannot get back, makes do with where it is. */
export function judgeReturn(crowd: CrowdState, row: number, corridor: Corridor, dt: number): void {
  const { agents, near } = crowd;
  const contacts = agents.contacts[row];
  const yields = (contacts & YIELDS) !== 0 || agents.comer[row] !== NONE;
  const isHindered = yields
    ? comesBack(agents, row) && !agents.hasSpot[row]
    : contacts & PRESSES || isHeldUp(agents, row);
  // Traffic will pass, unless it is at a halt.
  const isPassing = (other: number) =>
    agents.state[other] === MOVING && crowd.time - agents.flowedAt[other] < HALT_SECONDS;
  const isInVain =
    isHindered &&
    !isHome(agents, row) &&
    (agents.isShort[row] || !near.around(row, agents.place(row), 3 * agents.radius[row]).some(isPassing));
  if (!isInVain) agents.gainedAt[row] = crowd.time;
  const weight = yields ? JOSTLED : 1;
  agents.stalledSeconds[row] = Math.max(0, agents.stalledSeconds[row] + dt * (isInVain ? weight : -FORGIVENESS));
  if (agents.stalledSeconds[row] < SHORT_RETURN_SECONDS) return;
  if (insistsOnGoal(crowd, row)) {
    agents.returns[row]++;
    goBack(crowd, row);
  } else if (agents.isShort[row] || agents.stalledSeconds[row] >= RETURN_SECONDS) settle(crowd, row, corridor);
}

/** Whether one who was pushed off the very point that it was sent to sets out for it again. In a gathering nobody does. */
function insistsOnGoal({ agents, near }: CrowdState, row: number): boolean {
  if (agents.isShort[row] || agents.query[row]?.range || agents.party[row] !== NONE || agents.errand[row]) return false;
  const isRival = (other: number) => sharesGoal(agents, row, other);
  return agents.returns[row] < MOST_RETURNS && !near.around(row, agents.place(row), agents.radius[row]).some(isRival);
}
