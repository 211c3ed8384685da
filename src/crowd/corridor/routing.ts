// Asking for a corridor, and taking up the answer.
import { distance, type Point } from '../../core/point.js';
import type { Disc, Path, PathResult } from '../../path/contract.js';
import type { Query } from '../../path/query.js';
import { giveUp, settle } from '../arrival/arrival.js';
import { wayBackToKerb } from '../avoidance/borders.js';
import { countDetour, restartProgress } from '../avoidance/progress.js';
import { isWedged, startOf } from '../ground.js';
import { type AgentTable, ARRIVED, MOVING, NO_ROUTE } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import type { Asking, Blocker, Request } from '../state/records.js';
import { blockerOf, brushes, standsFirm, touches, withRemembered } from './blockers.js';
import { Corridor, joinPaths, withoutCreases } from './corridor.js';
import { comesWithin, headFor, headOnFrom, runsInto, someLeg, takeShortcuts } from './following.js';

/** In seconds: how soon a corridor is searched again after an edit that has most likely changed nothing for it. */
export const REFRESH_SECONDS = 3;
/** The work that checking a corridor counts as, and that each radius of its length adds. */
const WORK_PER_CHECK = 100;
const WORK_PER_RADIUS = 0.2;
/** A repair may cost this much more than the stretch that it replaces. A longer way round gets a whole new route. */
const DETOUR = 1.25;
/** In radii: a partial route that is shorter than this is not worth setting off on again. */
const WORTH_WALKING = 8;
/** In radii: a new corridor that is less than this longer is the old way from a little further back. */
const SAME_WAY = 4;
/** A route that comes within this share of two radii of a blocker has not gone round it. */
const RUN_OVER = 0.5;
/** A leg that costs so many times the corridor's rate is on dear ground. */
const DEAREST = 3;
/** In seconds: the trial that a way round gets before an agent that had stalled for good counts as stuck after all. */
const GRACE_SECONDS = 2;
/** Up to so many fixed agents are all named to a search, which spares it meeting them one after another. */
const FEW_FIXED = 24;

/** Searches from where the agent stands, for its goal unless `changes` say otherwise. */
export function ask(crowd: CrowdState, row: number, details: Asking, changes?: Partial<Query>) {
  const { agents } = crowd;
  const query = agents.query[row];
  if (!query) return;
  const from = wayBackToKerb(crowd, row) ?? startOf(agents, row);
  const radius = query.radius || agents.radius[row];
  const asked = { ...query, from, radius, ...changes };
  const blockers = details.blockers?.filter((disc) => !isOnGoal(asked, disc));
  const avoid = [...query.avoid, ...(blockers ?? []).map(({ center, radius }) => ({ center, radius }))];
  const partial = asked.partial && !blockers?.length;
  crowd.searches.request(
    row,
    { ...asked, avoid, partial },
    { ...details, blockers: blockers?.length ? blockers : undefined },
  );
  agents.requestedAt[row] = crowd.time;
}

/** Whoever stands on the goal decides where the agent settles, and not whether it can go there. */
export function isOnGoal({ targets, range, radius }: Query, disc: Disc): boolean {
  const reach = disc.radius + radius;
  return range === 0 && targets.some((target) => comesWithin(target, target, disc.center, reach, reach));
}

/** Searches for the agent's goal, round those who are known to be in its way. */
export function plan(crowd: CrowdState, row: number, purpose: 'order' | 'refresh' = 'order'): void {
  ask(crowd, row, { purpose, blockers: withRemembered(crowd, row) });
  crowd.agents.refreshAt[row] = Infinity;
}

/** Asks the map for a route round the blockers that is at most `slack` longer than the corridor. */
export function searchRound(
  crowd: CrowdState,
  row: number,
  corridor: Corridor,
  added: readonly Blocker[],
  slack: number,
  caged?: Request['caged'],
) {
  const { agents, near, fixed } = crowd;
  const isNew = (other: number) =>
    other !== row && !crowd.givesWay(other, row) && !added.some(({ id }) => id === agents.id[other]);
  const rest =
    fixed.length > FEW_FIXED
      ? []
      : fixed.filter((other) => isNew(other) && near.meets(row, agents.place(other), other));
  const blockers = withRemembered(crowd, row, [...added, ...rest.map((other) => blockerOf(agents, other))]);
  const costLeft = corridor.tail(agents.next[row]).cost + (agents.distanceToAim(row) + slack) * corridor.rate;
  const maxCost = Math.min(costLeft, agents.query[row]?.maxCost ?? Infinity);
  const details = { purpose: 'detour' as const, blockers, caged };
  if (!corridor.shortfall) ask(crowd, row, details, { maxCost });
  else ask(crowd, row, { ...details, shortfall: corridor.shortfall }, { maxCost, targets: [corridor.end], range: 0 });
}

/** Perhaps they can be pushed past. One who is cut off keeps them in mind, or it would try each shut way in turn for good. */
function planThroughBlockers(crowd: CrowdState, row: number): void {
  const { agents } = crowd;
  if (!agents.isCutOff[row]) agents.blockers[row] = undefined;
  ask(crowd, row, { purpose: 'order' });
  agents.refreshAt[row] = Infinity;
}

/** After an edit beside the corridor. */
export function repairIfBlocked(crowd: CrowdState, row: number, corridor: Corridor): void {
  const { agents } = crowd;
  const [finder, radius] = [agents.finder[row], agents.radius[row]];
  const leg = corridor.legTo(agents.next[row]);
  crowd.spareWork -= WORK_PER_CHECK + (WORK_PER_RADIUS * agents.lengthLeft(row)) / radius;
  let blocked = leg < corridor.last ? finder.blockedLeg(corridor.path, leg, radius) : undefined;
  // A shortcut is no leg of the path.
  if (blocked === undefined && !finder.canWalkStraight(agents.place(row), agents.aim(row))) blocked = leg;
  if (blocked !== undefined) repair(crowd, row, corridor, blocked);
  else agents.refreshAt[row] = Math.min(agents.refreshAt[row], crowd.time + REFRESH_SECONDS); // it may be dearer
}

/** Searches for a way round the blocked legs, from `blocked` on, which keeps the corridor beyond them. It may be `slack` longer still. */
export function repair(crowd: CrowdState, row: number, corridor: Corridor, blocked: number, slack = 0): void {
  const { agents } = crowd;
  const { path, last, lengthsLeft } = corridor;
  let rejoin = blocked + 1;
  while (rejoin < last) {
    const leg = agents.finder[row].blockedLeg(path, rejoin, agents.radius[row]);
    if (leg === undefined) break;
    rejoin = leg + 1;
  }
  const isPlain = agents.query[row]?.maxCost === Infinity && path.links.length === 0 && !corridor.shortfall;
  if (!isPlain || rejoin >= last) {
    plan(crowd, row);
    return;
  }
  const maxCost = Math.max(0, DETOUR * (agents.lengthLeft(row) - lengthsLeft[rejoin] + slack) * corridor.rate);
  const tail = corridor.tail(rejoin);
  const changes = { targets: [tail.points[0]], range: 0, partial: false, snap: 0, maxCost };
  ask(crowd, row, { purpose: 'repair', tail, blockers: withRemembered(crowd, row) }, changes);
}

/** An answer, unless its start was snapped to the far side of one whom it was to go round. */
export function vetted(agents: AgentTable, row: number, { from, blockers }: Request, result: PathResult): PathResult {
  if (result.status === 'none' || !from || !agents.query[row]?.snap) return result;
  const isPassed = (blocker: Blocker) => runsInto(from, result.path.points[0], agents.radius[row], blocker, 1);
  return blockers?.some(isPassed) ? { status: 'none', reason: 'blocked-start', expanded: result.expanded } : result;
}

/** Takes the answer to an agent's search. */
export function receive(crowd: CrowdState, row: number, request: Request, result: PathResult): void {
  const { agents } = crowd;
  const { purpose, tail, blockers } = request;
  const isOutdated =
    request.order !== agents.order[row] || (result.status === 'none' && isStartLost(crowd, row, request));
  const isNeeded = purpose === 'order' || purpose === 'repair';
  if (result.status === 'none' || (tail && result.status !== 'found')) {
    if (isNeeded && blockers && !tail) planThroughBlockers(crowd, row);
    else if (isOutdated || (isNeeded && tail)) plan(crowd, row);
    else if (result.status !== 'none') return;
    else if (isNeeded || (!blockers && agents.isCutOff[row])) fail(crowd, row, result);
    else if (result.reason !== 'over-limit') noteNoWayRound(crowd, row, request);
    return;
  }
  const found = agents.isOnSurface[row] ? withoutCreases(result.path, agents.radius[row]) : result.path;
  const path = tail ? joinPaths(found, tail) : found;
  if (jaywalks(crowd, row, found, request)) {
    agents.blockers[row] = agents.blockers[row]?.filter((blocker) => standsFirm(crowd, row, blocker));
    if (isNeeded || isOutdated) plan(crowd, row);
    return;
  }
  if (isNeeded || isWorthTaking(crowd, row, path, request)) {
    const corridor = new Corridor(path, result.status === 'partial' ? result.reason : request.shortfall);
    const isVain = corridor.shortfall && corridor.lengthsLeft[0] < WORTH_WALKING * agents.radius[row];
    if (agents.state[row] === NO_ROUTE && isVain) return;
    if (purpose === 'detour') countDetour(agents, row);
    const barrier = agents.isCutOff[row] && purpose === 'order' && !blockers ? withRemembered(crowd, row) : undefined;
    adopt(crowd, row, corridor, blockers);
    // A start that was snapped may lie round a corner, with the next point out of sight.
    const isSnapped = request.from && agents.query[row]?.snap && distance(request.from, corridor.points[0]) > 0;
    if (isSnapped && !agents.finder[row].canWalkStraight(agents.place(row), agents.aim(row)))
      headFor(agents, row, corridor, 0);
    if (barrier) cutOff(crowd, row, barrier);
    // The tail may have been blocked in the meantime.
    if (tail) agents.doubtsWalls[row] = +(agents.finder[row].blockedLeg(tail, 0, agents.radius[row]) !== undefined);
  }
  if (isOutdated) plan(crowd, row);
}

/** Whether a route leads across dear ground only to get round some who will make way, before it is the last resort. */
function jaywalks(crowd: CrowdState, row: number, path: Path, { blockers }: Request): boolean {
  const { agents, time, settings } = crowd;
  const [finder, corridor] = [agents.finder[row], agents.corridor[row]];
  const isLocked = agents.lastResorts[row] > 0 && time - agents.flowedAt[row] >= settings.stuckAfter;
  if (!corridor || !finder.bordersNear || isLocked) return false;
  if (!blockers || blockers.every((blocker) => standsFirm(crowd, row, blocker))) return false;
  return someWalkedLeg(path, (from, to) => {
    const cost = finder.straightCost?.(from, to) ?? 0;
    return cost > 0 && cost < Infinity && cost > DEAREST * corridor.rate * distance(from, to);
  });
}

function someWalkedLeg({ points, links }: Path, test: (from: Point, to: Point) => boolean): boolean {
  return points.some((to, i) => i > 0 && !links.some(({ index }) => index === i - 1) && test(points[i - 1], to));
}

/** Whether a new wall has covered the place from which an agent searched, and it is no longer there. */
function isStartLost({ agents }: CrowdState, row: number, { from, purpose }: Request): boolean {
  const start = startOf(agents, row);
  return (
    purpose === 'order' &&
    from !== undefined &&
    distance(from, start) > 0 &&
    !agents.finder[row].canWalkStraight(from, from)
  );
}

/** After a search round some others has failed. Only those who will not make way can cut an agent off. */
function noteNoWayRound(crowd: CrowdState, row: number, request: Request): void {
  const { agents } = crowd;
  const { blockers = [] } = request;
  const firm = blockers.filter((blocker) => standsFirm(crowd, row, blocker));
  if (firm.length === 0) return;
  if (firm.length < blockers.length) {
    const isInWay = (disc: Disc) =>
      touches(agents, row, disc) || someLeg(agents, row, (from, to) => brushes(from, to, agents.radius[row], disc));
    if (!agents.isCutOff[row] && !firm.some(isInWay)) return;
    ask(crowd, row, { purpose: request.purpose, blockers: firm });
  } else cutOff(crowd, row, blockers);
}

export function cutOff({ agents, time }: CrowdState, row: number, blockers: readonly Blocker[]): void {
  agents.isCutOff[row] = 1;
  agents.blockers[row] = blockers;
  // From a little further on, or after a push, a search may find a start where this one had none.
  agents.refreshAt[row] = Math.min(
    agents.refreshAt[row],
    time + Math.max(REFRESH_SECONDS, time - agents.gainedAt[row]),
  );
}

function fail(crowd: CrowdState, row: number, { reason }: PathResult & { status: 'none' }): void {
  const { agents } = crowd;
  const corridor = agents.corridor[row];
  // One that has arrived and cannot get back to its place stays where it is.
  if (agents.state[row] !== ARRIVED) giveUp(crowd, row, reason);
  else if (corridor) settle(crowd, row, corridor);
}

/** Whether a route that the agent did not wait for starts in sight and, if it is a detour, is one. */
function isWorthTaking({ agents, time }: CrowdState, row: number, path: Path, request: Request): boolean {
  const { points, links } = path;
  const place = agents.place(row);
  const sees = (point: Point) => agents.finder[row].canWalkStraight(place, point);
  if (agents.corridor[row] && !points.slice(0, links[0] ? Math.min(2, links[0].index + 1) : 2).some(sees)) {
    if (request.purpose === 'refresh') agents.refreshAt[row] = 0;
    return false;
  }
  // In a jam, a new corridor undoes the steps by which it is getting past others. Only a shortcut is worth that.
  if (request.purpose === 'refresh' && agents.heldSince[row] < Infinity && !isShortcut(agents, row, path)) {
    agents.refreshAt[row] = Math.min(agents.refreshAt[row], time + REFRESH_SECONDS);
    return false;
  }
  // A pathfinder of the game's own may know nothing of `avoid`.
  const runsOver = (disc: Disc) =>
    someWalkedLeg(path, (from, to) => runsInto(from, to, agents.radius[row], disc, RUN_OVER));
  return request.purpose !== 'detour' || !request.blockers?.some(runsOver);
}

/** Whether a path saves an agent more than a few steps, or leads where its corridor does not. */
function isShortcut(agents: AgentTable, row: number, { points, length, cost }: Path): boolean {
  const corridor = agents.corridor[row];
  if (!corridor || agents.isCutOff[row] || distance(corridor.end, points[points.length - 1]) > 0) return true;
  const least = agents.lengthLeft(row) - SAME_WAY * agents.radius[row];
  return length < least || cost < least * corridor.rate;
}

/** Makes the agent follow a new corridor, which goes round the blockers. */
export function adopt(crowd: CrowdState, row: number, corridor: Corridor, blockers?: readonly Blocker[]): void {
  const { agents } = crowd;
  if (agents.state[row] === NO_ROUTE) {
    agents.state[row] = MOVING;
    agents.reason[row] = undefined;
  }
  const old = agents.awaitsOpening(row) ? undefined : agents.corridor[row];
  if (!old) agents.awaitsTurn[row] = 0;
  agents.isCutOff[row] = 0;
  const leftBefore = agents.lengthLeft(row);
  crowd.searches.cancel(row);
  agents.corridor[row] = corridor;
  const query = agents.query[row];
  const isPlain = query?.targets.length === 1 && corridor.path.links.length === 0 && !corridor.shortfall;
  if (!old || distance(old.end, corridor.end) > 0) agents.passageLookAt[row] = 0;
  agents.endX[row] = corridor.end.x + 0;
  agents.endY[row] = corridor.end.y + 0;
  agents.endSlack[row] = isPlain ? query.range + distance(corridor.end, query.targets[0]) : Infinity;
  agents.blockers[row] = blockers?.length ? blockers : undefined;
  agents.hasSpot[row] = 0;
  agents.doubtsWalls[row] = 0;
  agents.doubtsAgents[row] = +(crowd.fixed.length > 0);
  if (isWedged(agents, row) || wayBackToKerb(crowd, row)) headFor(agents, row, corridor, 0);
  else {
    headOnFrom(agents, row, corridor, 0);
    // A search takes time, in which the agent has moved on.
    takeShortcuts(agents, row, corridor);
  }
  agents.hasStrayed[row] = +(agents.distanceTo(row, corridor.points[0]) > 0);
  const longer = agents.lengthLeft(row) - leftBefore;
  const isNoFurther = agents.isDrivenBack[row] || longer < SAME_WAY * agents.radius[row];
  const isSameWay = old && distance(old.end, corridor.end) === 0 && longer > 0 && isNoFurther;
  agents.isDrivenBack[row] = 0;
  // The best so far is carried over. Ground that was lost by being pushed back is no gain when regained.
  if (!old) restartProgress(crowd, row);
  else if (!isSameWay) agents.leastLeft[row] += longer;
  if (agents.seenOrder[row] !== agents.order[row]) {
    agents.seenOrder[row] = agents.order[row];
    const meansToStay = (other: number) => !agents.isUnderway(other) && agents.state[other] !== NO_ROUTE;
    agents.wasGoalTaken[row] = +crowd.near.around(row, corridor.end, 0).some(meansToStay);
  }
  if (blockers && agents.lastResorts[row] === 1) {
    agents.stalledSeconds[row] = Math.min(agents.stalledSeconds[row], crowd.settings.stuckAfter - GRACE_SECONDS);
  }
}
