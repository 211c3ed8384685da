// One slice of a step: searches are answered, each agent works out the velocity that it desires, avoidance moves them
// all, and each judges how its order is going.
import { atan2 } from '../core/maths.js';
import { mixBits } from '../core/random.js';
import {
  isGoalVacated,
  isHome,
  isInRange,
  settle,
  settleIfContent,
  settleIfCrowdedOut,
  settlesShutOut,
} from './arrival/arrival.js';
import { judge, judgeReturn, NEAR_POINT, ON_POINT } from './arrival/judging.js';
import { closeUp, shareRange } from './arrival/ranges.js';
import { loosenArch } from './avoidance/arches.js';
import type { Avoidance } from './avoidance/avoidance.js';
import { noteKerb } from './avoidance/borders.js';
import { awaitTurnAtCage } from './avoidance/clearing-cages.js';
import { considerGivingWay, isBetweenWalls, keepGivingWay, takePlaceInLine } from './avoidance/giving-way.js';
import { finishErrand, goBack, MOST_RETURNS } from './avoidance/making-room.js';
import { hearOfFlow, isHeldUp, recordPace, recordPressure, rest } from './avoidance/progress.js';
import { askAgain, receiveRoom, receiveWayPast } from './avoidance/standing-aside.js';
import { mindGates, turnGates } from './avoidance/taking-turns.js';
import { RETRY_SECONDS, watchBlockers } from './corridor/blockers.js';
import type { Corridor } from './corridor/corridor.js';
import { considerDetour, planRoundFixed } from './corridor/detours.js';
import { noticeFixed } from './corridor/edits.js';
import {
  catchUp,
  cutCorner,
  headFor,
  isOnDearLine,
  refineAim,
  regainSight,
  takeShortcuts,
} from './corridor/following.js';
import { plan, receive, repair, repairIfBlocked, vetted } from './corridor/routing.js';
import { loseMomentum, steer } from './corridor/steering.js';
import { followGround, mobilityOf, survey } from './ground.js';
import { crossOn, enterLink } from './links.js';
import { searchBudgetOf } from './options.js';
import { noticePassage, noticeTangle } from './passages/noticing.js';
import { isHeldBack, sortPassages } from './passages/sorting.js';
import { type AgentTable, ARRIVED, MOVING, NO_ROUTE, NONE, YIELDS } from './state/agent-table.js';
import type { CrowdState } from './state/crowd-state.js';
import type { Request } from './state/records.js';

/** Seconds between an agent's looks at its corridor. */
export const LOOK_SECONDS = 0.25;
/** From so many agents on, each doubling of their number looks in so many batches. */
const LARGE_CROWD = 256;
const BATCHES = 64;
/** The golden ratio's fraction spreads any run of ids evenly over an interval. */
const GOLDEN = 0.6180339887498949;
/** The work that a slice has for what can wait: so much, and so much more for each agent. */
const SPARE_WORK = 1000;
const SPARE_WORK_EACH = 3;
/** In radii: near enough to a point in a crush. */
const NEAR_IN_CRUSH = 8;
/** Below this share of the speed that it desires, an agent is only shuffling and does not turn. */
const SHUFFLING = 0.1;

/**
 * Spreads the agents' looks evenly over time. In a large crowd, rows that lie side by side look in the same step, since a
 * look reads many columns that are no longer in the cache.
 */
export function firstLookAfter(id: number, row: number): number {
  const batch = row < LARGE_CROWD ? id : row >> (31 - Math.clz32(row / BATCHES));
  return ((batch * GOLDEN) % 1) * LOOK_SECONDS;
}

/** Works out who can move how fast. Returns the least time in which any moves as far as its own radius. */
export function takeStock(crowd: CrowdState): number {
  const { agents } = crowd;
  const newlyFixed: number[] = [];
  let quickest = Infinity;
  crowd.fixed = [];
  crowd.crossing = [];
  let widest = 0;
  let lowest = Infinity;
  for (let row = 0; row < agents.count; row++) lowest = Math.min(lowest, agents.priority[row]);
  for (let row = 0; row < agents.count; row++) {
    const mobility = mobilityOf(agents, row);
    const isFixed = (mobility === 0 || plugsPassage(agents, row, lowest)) && !agents.crossing[row];
    agents.mobility[row] = mobility;
    if (mobility > 0) quickest = Math.min(quickest, agents.radius[row] / mobility);
    if (isFixed) crowd.fixed.push(row);
    else if (mobility === 0) crowd.crossing.push(row);
    if (isFixed && !agents.isKnownFixed[row]) newlyFixed.push(row);
    agents.isKnownFixed[row] = +isFixed;
    if (agents.radius[row] > widest && (agents.isStanding(row) || agents.errand[row])) widest = agents.radius[row];
  }
  crowd.widestStanding = widest;
  if (newlyFixed.length > 0) noticeFixed(crowd, newlyFixed);
  return quickest;
}

/** Whether it is parked in a passage and outranks some, who would have to turn their whole file back on meeting it. */
function plugsPassage(agents: AgentTable, row: number, lowestPriority: number): boolean {
  return agents.priority[row] > lowestPriority && agents.isParked(row) && isBetweenWalls(agents, row, row);
}

/** Call `takeStock` first. */
export function advance(crowd: CrowdState, avoidance: Avoidance, dt: number): void {
  const { agents, near } = crowd;
  const { count } = agents;
  crowd.time += dt;
  crowd.spareWork = SPARE_WORK + SPARE_WORK_EACH * count;
  crowd.landed = [];
  near.index();
  turnGates(crowd);
  crowd.spareSearch = crowd.searches.step(
    searchBudgetOf(crowd.settings, count),
    crowd.editWork,
    (row, request, result) => receiverOf(request)(crowd, row, request, vetted(agents, row, request, result)),
  );
  crowd.editWork = 0;
  sortPassages(crowd);
  crowd.leaders?.step(dt);
  const first = firstServed(crowd, dt);
  for (let row = first; row < count; row++) prepare(crowd, row, dt);
  for (let row = 0; row < first; row++) prepare(crowd, row, dt);
  if (crowd.landed.length > 0) near.index();
  crowd.leaders?.favourTargets();
  avoidance.step(dt);
  crowd.spareWork = Math.max(crowd.spareWork, SPARE_WORK / 2 + count);
  for (let row = first; row < count; row++) review(crowd, row, dt);
  for (let row = 0; row < first; row++) review(crowd, row, dt);
}

/** Those who come first get the spare work, so that is somebody else each time. */
function firstServed({ agents, time }: CrowdState, dt: number): number {
  const lot = mixBits(Math.round(time / dt));
  const anybody = lot % (agents.count || 1);
  if (agents.count <= LARGE_CROWD || mixBits(lot) % 2 === 0) return anybody;
  // A draw among all would hardly ever put the last of a batch before the rest of it.
  const looking: number[] = [];
  for (let row = 0; row < agents.count; row++) if (time >= agents.lookAt[row]) looking.push(row);
  return looking.length > 0 ? looking[lot % looking.length] : anybody;
}

function receiverOf({ comer, caged }: Request) {
  if (caged) return receiveWayPast;
  return comer === undefined ? receive : receiveRoom;
}

/** Before the move: sets the agent's desired velocity. */
function prepare(crowd: CrowdState, row: number, dt: number): void {
  const { agents, time } = crowd;
  agents.desiredX[row] = 0;
  agents.desiredY[row] = 0;
  const isLookDue = time >= agents.lookAt[row];
  if (isLookDue) agents.lookAt[row] += LOOK_SECONDS;
  if (agents.crossing[row]) return;
  if (isLookDue && agents.heldSince[row] < Infinity && time - agents.flowedAt[row] > LOOK_SECONDS)
    hearOfFlow(crowd, row);
  if (agents.comer[row] !== NONE) keepGivingWay(crowd, row, isLookDue, dt);
  if (agents.doubtsWalls[row] || agents.doubtsAgents[row]) checkCorridor(crowd, row);
  if (isLookDue && agents.party[row] !== NONE && !crowd.isDiverted(row)) crowd.leaders?.look(row);
  if (isLookDue) look(crowd, row);
  if (isHeldBack(crowd, row)) agents.awaitsTurn[row] = 1;
  takePlaceInLine(crowd, row);
  if (agents.mobility[row] === 0) return;
  const isNearAim = agents.distanceToAim(row) <= NEAR_IN_CRUSH * agents.radius[row];
  if (isNearAim && agents.comer[row] === NONE) passPoints(crowd, row, dt);
  if (agents.crossing[row]) return;
  survey(agents, row, agents.mobility[row] * dt);
  noteKerb(agents, row, dt);
  steer(agents, row, dt);
}

/** Looks for whatever may have come to stand on the corridor. */
function checkCorridor(crowd: CrowdState, row: number): void {
  const { agents } = crowd;
  const corridor = agents.corridor[row];
  if (crowd.spareWork <= 0 || agents.awaitsRoute(row)) return;
  const isOnWay = corridor !== undefined && agents.isUnderway(row);
  if (agents.doubtsWalls[row]) {
    agents.doubtsWalls[row] = 0;
    agents.hasStrayed[row] = 1;
    if (isOnWay) repairIfBlocked(crowd, row, corridor);
  } else if (!agents.seeksWayRound(row)) {
    agents.doubtsAgents[row] = 0;
    if (isOnWay && agents.mobility[row] > 0 && !agents.hasSpot[row]) planRoundFixed(crowd, row, corridor);
  }
}

/** The checks that need the map, and so are made only a few times a second. */
function look(crowd: CrowdState, row: number): void {
  const { agents, time } = crowd;
  const corridor = agents.corridor[row];
  const errand = agents.errand[row];
  const isPlanned = crowd.isPlanned(row);
  if (isPlanned && agents.state[row] !== MOVING) return;
  if (errand && agents.state[row] !== MOVING) {
    finishErrand(crowd, row, errand);
    return;
  }
  if (agents.awaitsOpening(row)) {
    if (corridor && settlesShutOut(crowd, row, corridor)) return;
    watchBlockers(crowd, row);
    awaitTurnAtCage(crowd, row);
    if (!agents.request[row] && time >= agents.refreshAt[row] && !askAgain(crowd, row)) refresh(crowd, row);
    return;
  }
  if (isHeldBack(crowd, row)) return;
  if (corridor && agents.isUnderway(row) && agents.mobility[row] > 0 && !isPlanned) mindGates(crowd, row, corridor);
  else agents.awaitsTurn[row] = 0;
  if (agents.awaitsRoute(row) || agents.corridor[row] !== corridor) return;
  if (!agents.request[row] && time >= agents.refreshAt[row]) refresh(crowd, row);
  if (!corridor || agents.mobility[row] === 0) return;
  if (agents.isUnderway(row) && agents.heldSince[row] < Infinity) catchUp(agents, row, corridor);
  if (agents.isUnderway(row)) loosenArch(crowd, row);
  noticeTangle(crowd, row);
  if (time >= agents.passageLookAt[row] && agents.isUnderway(row)) noticePassage(crowd, row, corridor);
  if (agents.comer[row] !== NONE) {
    if (agents.isUnderway(row)) considerDetour(crowd, row, corridor);
    return;
  }
  if (
    agents.isShort[row] &&
    agents.state[row] === ARRIVED &&
    agents.returns[row] < MOST_RETURNS &&
    isGoalVacated(crowd, row)
  ) {
    agents.returns[row]++;
    goBack(crowd, row);
    return;
  }
  const query = agents.query[row];
  if (agents.isShort[row] || !isHome(agents, row)) lookAtGoal(crowd, row, corridor);
  else if (query?.range && isInRange(agents, row)) closeUp(crowd, row, corridor, query);
  if (agents.corridor[row] !== corridor || isHome(agents, row)) return;

  const isNear = agents.distanceToAim(row) < NEAR_IN_CRUSH * agents.radius[row];
  const isInCrush = isNear && agents.heldSince[row] < Infinity;
  if (!isInCrush || !cutCorner(agents, row, corridor, true)) takeShortcuts(agents, row, corridor);
  if (isNear) refineAim(agents, row, corridor);
  if (agents.hasStrayed[row] && (!regainSight(agents, row, corridor) || isOnDearLine(agents, row))) {
    if (agents.isShort[row]) settle(crowd, row, corridor);
    else if (time - agents.requestedAt[row] >= LOOK_SECONDS || agents.request[row]?.purpose === 'refresh') {
      agents.isDrivenBack[row] = +(time - agents.gainedAt[row] > RETRY_SECONDS);
      repair(crowd, row, corridor, corridor.legTo(agents.next[row]), NEAR_IN_CRUSH * agents.radius[row]);
    }
    return;
  }
  agents.hasStrayed[row] = 0;
  if (!agents.isUnderway(row)) return;
  watchBlockers(crowd, row);
  if (!isPlanned) considerDetour(crowd, row, corridor);
}

/** Searches again because of an edit, or because somebody has got out of the way. */
function refresh(crowd: CrowdState, row: number): void {
  const { agents } = crowd;
  const isWorthIt = agents.isUnderway(row) && !agents.hasSpot[row];
  if (agents.state[row] === NO_ROUTE) {
    if (crowd.time - agents.requestedAt[row] >= RETRY_SECONDS) plan(crowd, row);
  } else if (!isWorthIt) agents.refreshAt[row] = Infinity;
  else if (crowd.searches.hasRoomForRefresh) plan(crowd, row, 'refresh');
}

/** Deals with a goal that others want too. */
function lookAtGoal(crowd: CrowdState, row: number, corridor: Corridor): void {
  const { agents } = crowd;
  const query = agents.query[row];
  if (query && isInRange(agents, row, corridor.end) && shareRange(crowd, row, corridor, query)) return;
  if (agents.isShort[row]) {
    if (!isHome(agents, row)) settleIfContent(crowd, row, corridor);
  } else if (agents.heldSince[row] < Infinity || agents.lengthLeft(row) < NEAR_IN_CRUSH * agents.radius[row]) {
    settleIfCrowdedOut(crowd, row, corridor);
  }
}

/** Leaves behind the points that the agent has reached, and takes a link that starts at one. */
function passPoints(crowd: CrowdState, row: number, dt: number): void {
  const { agents } = crowd;
  const corridor = agents.corridor[row];
  const radius = agents.radius[row];
  if (agents.awaitsOpening(row)) return;
  while (corridor && agents.next[row] < corridor.last) {
    const left = agents.distanceToAim(row);
    const link = corridor.linkFrom(agents.next[row]);
    if (link) {
      if (left <= (isHeldUp(agents, row) ? 3 * NEAR_POINT : NEAR_POINT / 4) * radius)
        enterLink(crowd, row, corridor, link);
      return;
    }
    if (left <= ON_POINT * radius) {
      if (!agents.isOnSurface[row]) agents.height[row] = agents.aimHeight[row];
      headFor(agents, row, corridor, agents.next[row] + 1);
    } else if (
      left > Math.max(NEAR_POINT * radius, agents.mobility[row] * dt) ||
      !cutCorner(agents, row, corridor, false)
    )
      return;
  }
  // Before it shoves anybody off its goal, it looks whether that one has settled there.
  const isAboutToPush = agents.contacts[row] !== 0 && agents.isUnderway(row) && !agents.awaitsRoute(row);
  if (corridor && isAboutToPush && !agents.query[row]?.range) settleIfCrowdedOut(crowd, row, corridor);
}

/** After the move: updates the heading, the height, the progress and the state. */
function review(crowd: CrowdState, row: number, dt: number): void {
  const { agents } = crowd;
  const isDodging = agents.dodgeSeconds[row] > 0;
  if (isDodging) agents.dodgeSeconds[row] = agents.dodgeSeconds[row] < 1.5 * dt ? 0 : agents.dodgeSeconds[row] - dt;
  if (agents.mobility[row] === 0) {
    if (agents.crossing[row]) crossOn(crowd, row, dt);
    else agents.halt(row);
    agents.gainedAt[row] = crowd.time;
    return;
  }
  const velocityX = agents.velocityX[row];
  const velocityY = agents.velocityY[row];
  const desiredX = agents.desiredX[row];
  const desiredY = agents.desiredY[row];
  const squared = velocityX * velocityX + velocityY * velocityY;
  const desired = desiredX * desiredX + desiredY * desiredY;
  const negligible = ON_POINT * ON_POINT * agents.mobility[row] * agents.mobility[row];
  if (squared > SHUFFLING * SHUFFLING * desired && squared > negligible)
    agents.heading[row] = atan2(velocityY, velocityX);
  if (agents.maxAcceleration[row] < Infinity) loseMomentum(agents, row);
  if (squared > 0 && agents.hasHeight[row]) followGround(agents, row, dt);
  if (isDodging || agents.comer[row] !== NONE || velocityX !== desiredX || velocityY !== desiredY)
    agents.hasStrayed[row] = 1;
  const yields = (agents.contacts[row] & YIELDS) !== 0;
  recordPressure(crowd, row, dt);
  if (yields && !crowd.isPlanned(row)) considerGivingWay(crowd, row);
  if (desired === 0 || (agents.state[row] === ARRIVED && desired < negligible)) rest(agents, row);
  else recordPace(crowd, row, (velocityX * desiredX + velocityY * desiredY) / desired, dt);
  const corridor = agents.corridor[row];
  if (!corridor || agents.awaitsRoute(row)) return;
  if (agents.isUnderway(row)) judge(crowd, row, corridor, dt);
  else judgeReturn(crowd, row, corridor, dt);
}
