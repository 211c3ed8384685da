// Ways round other agents. Those who cannot be moved are planned round as soon as they stand on a corridor. The rest are
// asked to make way first, and the longer that fails, the longer a way round the agent will take.
import { distance } from '../../core/point.js';
import { makePath } from '../../path/path.js';
import { isFullInside, isOfGathering, settle, takersOfEnd } from '../arrival/arrival.js';
import { comesAgainst } from '../avoidance/gates.js';
import { askForRoom, isPlug, mustBePassed } from '../avoidance/making-room.js';
import { countDetour, lotOf } from '../avoidance/progress.js';
import { asksBeforeCage, askToStandAside } from '../avoidance/standing-aside.js';
import { hasRoomAt, standingRoom, unwedge } from '../ground.js';
import { type AgentTable, NONE, PRESSES, STUCK } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import type { Blocker } from '../state/records.js';
import { barrierOf, blockerOf, brushes, fixedOnCorridor, inTheWay, LOOK_AHEAD, withRemembered } from './blockers.js';
import { Corridor, joinPaths } from './corridor.js';
import { pointAlong, pointsAhead } from './following.js';
import { adopt, isOnGoal, plan, searchRound } from './routing.js';
import { sidestep } from './sidestep.js';

/** The seconds without a gain after which an agent steps round those who stand, and searches for a way round them. */
const SIDESTEP_SECONDS = 0.6;
const SEARCH_SECONDS = 2;
/** A way is jammed if nobody in the queue has gained ground for the first of these, or the agent for the second. */
const JAM_SECONDS = 3;
const OWN_JAM_SECONDS = 10;
/** For how long a jam is kept away from. */
const JAM_MEMORY_SECONDS = 10;
/** A search is told of so many of the nearest in a jam, since what it costs to start grows with their square. */
const MOST_IN_JAM = 32;

/** Asks for a way round those who cannot be moved and stand on the corridor. */
export function planRoundFixed(crowd: CrowdState, row: number, corridor: Corridor): void {
  const { agents } = crowd;
  const met = fixedOnCorridor(crowd, row, corridor);
  const takers = met.length > 0 ? takersOfEnd(crowd, row, corridor) : [];
  const query = agents.query[row];
  const isAtEnd = (other: number) =>
    takers.includes(other) ||
    (query && isOnGoal({ ...query, radius: query.radius || agents.radius[row] }, blockerOf(agents, other)));
  const first = met.filter((other) => !isAtEnd(other));
  if (first.length === 0) return;
  const blockers = barrierOf(
    crowd,
    row,
    first,
    (other) => agents.isKnownFixed[other] === 1 && !crowd.givesWay(other, row),
  ).map((other) => blockerOf(agents, other));
  searchRound(crowd, row, corridor, blockers, Infinity);
}

/** For an agent on its way: looks for a way round whoever has kept it from gaining ground. */
export function considerDetour(crowd: CrowdState, row: number, corridor: Corridor): void {
  const { agents, time, settings } = crowd;
  const waited = time - agents.gainedAt[row];
  const hasStalled = agents.stalledSeconds[row] >= settings.stuckAfter;
  const isLastResort = hasStalled && agents.lastResorts[row] === 0;
  if (crowd.spareWork <= 0 || agents.awaitsTurn[row] || agents.seeksWayRound(row)) return;
  if (agents.contacts[row] !== 0 && joinsCutOff(crowd, row, corridor)) return;
  if (asksBeforeCage(crowd, row, corridor)) return;
  // With no yard to be sorted in, two who are in the wrong order would push each other off their goals by turns.
  if (agents.errand[row]?.comer === NONE && agents.contacts[row] & PRESSES && time >= agents.detourAt[row]) {
    const mustGo = (other: number) => mustBePassed(agents, row, other) && isPlug(crowd, other, row);
    askForRoom(crowd, row, corridor, inTheWay(crowd, row, corridor, LOOK_AHEAD * agents.radius[row], mustGo));
  }
  if (!isLastResort && (waited < SIDESTEP_SECONDS * (1 + agents.vainDetours[row]) || time < agents.detourAt[row]))
    return;
  agents.detourAt[row] = time + Math.min(SEARCH_SECONDS, waited);
  if (hasStalled) agents.lastResorts[row]++;

  const length = LOOK_AHEAD * agents.radius[row];
  // One who is making way will be gone, unless it has been at that for so long that it must be caged.
  const stands = (other: number) =>
    agents.isStanding(other) && (agents.lastResorts[row] > 0 || agents.comer[other] === NONE);
  const ahead = inTheWay(crowd, row, corridor, length, stands);
  const standing = barrierOf(crowd, row, ahead, stands);
  const takers = standing.length > 0 ? takersOfEnd(crowd, row, corridor) : [];
  const isAtGathering =
    takers.some((taker) => standing.includes(taker)) &&
    (ahead.some((other) => isOfGathering(agents, other, row, corridor)) || isFullInside(crowd, row, corridor, 1 / 4));
  if (isAtGathering && agents.lastResorts[row] > 1) {
    settle(crowd, row, corridor);
    return;
  }
  const unmoved = standing.filter((other) => !crowd.givesWay(other, row));
  const blockers = (isAtGathering ? unmoved : standing).map((other) => blockerOf(agents, other));
  // A sidestep that was found before has not helped, so the two kinds of search take turns.
  const triesSidestep = waited < SEARCH_SECONDS || Math.floor(waited / SEARCH_SECONDS) % 2 === 0;
  if (blockers.length > 0 && !isLastResort && triesSidestep && stepRound(crowd, row, corridor, blockers)) return;
  if (agents.isCutOff[row] && !isAtGathering && (hasStalled || ahead.some((other) => !crowd.givesWay(other, row)))) {
    agents.awaitsTurn[row] = 1;
    return;
  }
  if (hasStalled && isBehindStuck(crowd, row, corridor)) return;

  // Of two who block each other, only one should turn back.
  const patience = 1 + lotOf(crowd, row) / 2;
  const isJammed =
    hasStalled || time - agents.flowedAt[row] > JAM_SECONDS * patience || waited > OWN_JAM_SECONDS * patience;
  if (!agents.isCutOff[row] && !agents.doubtsAgents[row] && !isAtGathering && waited > SEARCH_SECONDS) {
    const isLocked = time - agents.flowedAt[row] > JAM_SECONDS * patience || hasStalled;
    const mustGo = (other: number) =>
      (agents.isStanding(other) ? takers.length === 0 : isLocked && mustTurnBack(agents, row, other)) &&
      isPlug(crowd, other, row);
    const plugs = inTheWay(crowd, row, corridor, 2 * length, mustGo);
    const unasked = askForRoom(crowd, row, corridor, plugs);
    if (unasked.some((plug) => crowd.spareWork > 0 && askToStandAside(crowd, plug, row))) return;
  }
  const jam = isJammed ? jamAhead(crowd, row, corridor) : [];
  blockers.push(...jam.map((other) => blockerOf(agents, other, time + JAM_MEMORY_SECONDS)));
  // A jam that still moves is a way, however slow.
  const isSlowQueue =
    time - agents.flowedAt[row] < settings.stuckAfter && jam.every((other) => agents.state[other] !== STUCK);
  if (hasStalled && jam.length > 0 && isSlowQueue) agents.stalledSeconds[row] = agents.lastResorts[row] = 0;
  if (blockers.length === 0) {
    // The map itself holds it, as where an edit has narrowed a gap.
    unwedge(agents, row);
    if (isBeforeNarrowEnd(agents, row, corridor)) settle(crowd, row, corridor);
    else if (waited > SEARCH_SECONDS && (agents.contacts[row] === 0 || hasStalled)) {
      agents.isDrivenBack[row] = +(agents.comer[row] !== NONE || agents.contacts[row] !== 0);
      plan(crowd, row);
    }
  } else if (hasStalled || (unmoved.length > 0 && !isJammed)) searchRound(crowd, row, corridor, blockers, Infinity);
  else if (waited > SEARCH_SECONDS) searchRound(crowd, row, corridor, blockers, 2 * waited * agents.maxSpeed[row]);
}

/** Whether another, who is on its way and locked with an agent, is to be asked for room. */
function mustTurnBack(agents: AgentTable, row: number, other: number): boolean {
  if (agents.state[other] !== STUCK) return comesAgainst(agents, row, other);
  // A wider one may be stuck in a gap that this one would fit. One whom a joint plan has failed has nowhere to go.
  return agents.radius[other] > agents.radius[row] || (agents.rests[other] === 0 && comesAgainst(agents, row, other));
}

/** Whether only the walls keep an agent from a goal close by, at which there is no room for its body. */
function isBeforeNarrowEnd(agents: AgentTable, row: number, { last }: Corridor): boolean {
  const isClose = agents.next[row] === last && agents.lengthLeft(row) < LOOK_AHEAD * agents.radius[row];
  return isClose && agents.contacts[row] === 0 && !hasRoomAt(agents, row, agents.aim(row));
}

/** One who is cut off does not shove those who came before it, but waits behind them. */
function joinsCutOff(crowd: CrowdState, row: number, corridor: Corridor): boolean {
  const { agents } = crowd;
  if (!agents.isCutOff[row]) return false;
  const waits = (other: number) => agents.awaitsOpening(other);
  agents.awaitsTurn[row] = +(inTheWay(crowd, row, corridor, agents.radius[row], waits).length > 0);
  return agents.awaitsTurn[row] === 1;
}

/** Those ahead who are on their way but get nowhere. */
function jamAhead(crowd: CrowdState, row: number, corridor: Corridor): number[] {
  const { agents } = crowd;
  const { x, y, aimX, aimY } = agents;
  const isCaught = (other: number) =>
    !agents.isStanding(other) &&
    (agents.heldSince[other] < Infinity || agents.awaitsTurn[other] === 1 || agents.crossing[other] !== undefined) &&
    // Those behind and beside it would only wall it in.
    (x[other] - x[row]) * (aimX[row] - x[row]) + (y[other] - y[row]) * (aimY[row] - y[row]) > 0;
  const first = inTheWay(crowd, row, corridor, LOOK_AHEAD * agents.radius[row], isCaught);
  return barrierOf(crowd, row, first, isCaught).slice(0, MOST_IN_JAM);
}

/** Whether it queues behind one like itself who has found no way to the same place, which spares it the search. */
function isBehindStuck({ agents, near }: CrowdState, row: number, { end }: Corridor): boolean {
  const radius = agents.radius[row];
  return near.around(row, agents.place(row), radius).some((other) => {
    const otherEnd = agents.corridor[other]?.end;
    if (agents.state[other] !== STUCK || !otherEnd || distance(otherEnd, end) > LOOK_AHEAD * radius) return false;
    const isAlike = agents.finder[other] === agents.finder[row] && agents.radius[other] <= radius;
    return isAlike && agents.lengthLeft(other) < agents.lengthLeft(row);
  });
}

/** Splices in a short way round the blockers, if there is one. */
function stepRound(crowd: CrowdState, row: number, corridor: Corridor, added: readonly Blocker[]): boolean {
  const { agents } = crowd;
  const radius = agents.radius[row];
  const points = pointsAhead(agents, row, corridor, 8);
  const blockers = withRemembered(crowd, row, added)?.filter(({ until }) => until === undefined) ?? [];
  const leg = points.findLastIndex((to, i) => i > 0 && added.some((disc) => brushes(points[i - 1], to, radius, disc)));
  if (leg < 0) return false;
  // It rejoins the last leg that is blocked, just past the last who blocks it.
  const [from, to] = [points[leg - 1], points[leg]];
  const onLeg = added.filter((disc) => brushes(from, to, radius, disc));
  const past = Math.max(...onLeg.map((disc) => distance(from, disc.center) + disc.radius)) + 2 * radius;
  const rejoin = standingRoom(agents, row, past < distance(from, to) ? pointAlong(from, to, past) : to);
  const way = sidestep(crowd, row, [rejoin], blockers, added);
  if (!way) return false;
  const tail = corridor.tail(agents.next[row] + leg - 1);
  const head = past < distance(from, to) ? [...way, tail.points[0]] : [...way.slice(0, -1), tail.points[0]];
  const path = joinPaths(makePath(head, makePath(head, 0).length * corridor.rate), tail);
  const hadSpot = agents.hasSpot[row];
  countDetour(agents, row);
  // They need only keep it from a shortcut back into them. Their leaving is not worth a search.
  const until = crowd.time + SEARCH_SECONDS + (path.length - tail.length) / agents.mobility[row];
  adopt(
    crowd,
    row,
    new Corridor(path, corridor.shortfall),
    withRemembered(
      crowd,
      row,
      added.map((blocker) => ({ ...blocker, until })),
    ),
  );
  agents.hasSpot[row] = hadSpot;
  return true;
}
