// A caged body finds no open ground to make room on. So the comer searches with it on one spot of its cage after another,
// and it goes to the first that leaves a way. If none does, the comer is cut off, and the cage is cleared for another try.
import { distance, type Point } from '../../core/point.js';
import type { PathResult } from '../../path/contract.js';
import { blockerOf, brushes, withRemembered } from '../corridor/blockers.js';
import { pointsAhead, runsInto } from '../corridor/following.js';
import { cutOff, receive, searchRound } from '../corridor/routing.js';
import { takesOrders, yields } from '../passages/members.js';
import { type AgentTable, NONE, STUCK } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { type Blocker, LEAVING_CAGE, type Request } from '../state/records.js';
import { type Cage, cageOf, reaches, spotsOn } from './cage.js';
import { distanceToLine } from './giving-way.js';
import { ASIDE_SECONDS, seekRoom, sendOnErrand, startErrand } from './making-room.js';
import { openGround } from './open-ground.js';

/** In the caged one's radii: what a way past it may add, and how far round it others have to do with it. */
const SLACK = 8;
/** In radii: how far out of the cage one waits. */
const OUTSIDE = 3;
/** A body is swept along by one that comes within this share of their radii. One on its way out takes a nudge. */
const SWEPT = 0.97;
const NUDGED = 0.85;
/** How often one leaves a cage without getting further. */
const MOST_LEAVINGS = 8;
/** After so many vain tries at a way that seemed open, one is cut off, and tries ever less often. */
const MOST_VAIN_ASIDES = 6;
/** In seconds: between tries while the cage is busy, and the most by which one who has long waited puts off a try. */
const RETRY_SECONDS = 1;
const LONGEST_PAUSE = 10;

/** Takes the answer to a search for room. One who has no way to any may be caged. */
export function receiveRoom(crowd: CrowdState, row: number, request: Request, result: PathResult): void {
  const comer = crowd.agents.rowOf(request.comer ?? NONE);
  if (result.status === 'found') startErrand(crowd, row, request, result.path);
  else if (comer !== undefined && request.purpose === 'room') askToStandAside(crowd, row, comer);
}

/** Has a comer look for a way past an agent. False if that one is not caged, or this is not the time. */
export function askToStandAside(crowd: CrowdState, row: number, comer: number): boolean {
  const { agents } = crowd;
  const corridor = agents.corridor[comer];
  const cage = corridor && mayAsk(crowd, row, comer) ? cageOf(crowd, row) : undefined;
  const body = blockerOf(agents, row);
  const goals = agents.query[comer]?.targets ?? [];
  if (!corridor || !cage || goals.some((goal) => reaches(cage, goal, body.radius))) return false;
  // One who is only on its way out cannot wait for the others to leave.
  const walkers = (agents.errand[comer] ? [comer] : walkersIn(crowd, row, cage)).map((one) => blockerOf(agents, one));
  const isFree = (spot: Point) =>
    walkers.every(
      (walker) => !runsInto(body.center, spot, body.radius, walker, agents.errand[comer] ? NUDGED : SWEPT),
    ) && goals.every((goal) => distance(goal, spot) >= body.radius + agents.radius[comer]);
  const hasGivenUp = agents.vainAsides[comer] >= MOST_VAIN_ASIDES && !agents.isCutOff[comer];
  const spots = agents.errand[row]?.isAside || hasGivenUp ? [] : spotsOn(cage.rim.filter(isFree), body);
  const way = pointsAhead(agents, comer, corridor, 12);
  spots.sort((a, b) => distanceToLine(way, b) - distanceToLine(way, a));
  tryFirstSpot(crowd, row, comer, agents.isCutOff[comer] ? spots : [body.center, ...spots]);
  return true;
}

function mayAsk(crowd: CrowdState, row: number, comer: number): boolean {
  const { agents } = crowd;
  if (agents.radius[row] <= agents.radius[comer] || !yields(crowd, row, comer)) return false;
  const isBusy = agents.awaitsRoute(comer) || agents.request[comer]?.caged || crowd.isPlanned(comer);
  return !isBusy && agents.isUnderway(comer) && (agents.isStanding(row) || agents.errand[row] !== undefined);
}

/** For one who is cut off: tries again to get past one who is caged, if there is any. */
export function askAgain(crowd: CrowdState, row: number): boolean {
  const { agents, time } = crowd;
  const blocker = agents.blockers[row]?.findLast(({ isCaged }) => isCaged);
  if (!blocker) return false;
  if (
    crowd.spareWork <= 0 ||
    time - agents.requestedAt[row] < pauseOf(crowd, row) ||
    isBeingCleared(crowd, row, blocker)
  )
    return true;
  const isCaged = askToStandAside(crowd, agents.rowOf(blocker.id) as number, row);
  if (isCaged) agents.refreshAt[row] = Infinity;
  else agents.blockers[row] = agents.blockers[row]?.filter((other) => other !== blocker);
  return isCaged;
}

function pauseOf({ agents, time }: CrowdState, row: number): number {
  if (agents.vainAsides[row] >= MOST_VAIN_ASIDES) return (time - agents.nearestAt[row]) / 2;
  return agents.state[row] === STUCK ? Math.min((time - agents.gainedAt[row]) / 2, LONGEST_PAUSE) : 0;
}

/** One who is about to be stuck at a cage asks once more, unless it has only just done so. Says whether it does. */
export function asksOnceMore(crowd: CrowdState, row: number): boolean {
  const { agents, time } = crowd;
  if (!agents.blockers[row]?.some(({ isCaged }) => isCaged) || pauseOf(crowd, row) > 0) return false;
  if (agents.request[row]) return true;
  if (time - agents.requestedAt[row] < RETRY_SECONDS) return false;
  agents.refreshAt[row] = Math.min(agents.refreshAt[row], time);
  return true;
}

/** With no spot left, the search is for a way of any length round the caged one where it is. */
function tryFirstSpot(crowd: CrowdState, row: number, comer: number, spots: readonly Point[]): void {
  const { agents, time } = crowd;
  const [corridor, body, center] = [agents.corridor[comer], blockerOf(agents, row), spots.at(0)];
  const blocker: Blocker = center ? { ...body, center, until: time + ASIDE_SECONDS } : { ...body, isCaged: true };
  const slack = center && !agents.isCutOff[comer] ? SLACK * body.radius : Infinity;
  if (corridor) searchRound(crowd, comer, corridor, [blocker], slack, { id: body.id, spots });
}

/** Takes the answer to a search with a caged one on some spot. */
export function receiveWayPast(crowd: CrowdState, comer: number, request: Request, result: PathResult): void {
  const { agents } = crowd;
  const [spot, ...others] = request.caged?.spots ?? [];
  const row = request.caged && request.order === agents.order[comer] ? agents.rowOf(request.caged.id) : undefined;
  if (row !== undefined && spot && !leadsPast(agents, row, comer, result)) {
    tryFirstSpot(crowd, row, comer, others);
    return;
  }
  receive(crowd, comer, request, result);
  if (row === undefined || !mayAsk(crowd, row, comer)) return;
  if (spot && !agents.errand[row]?.isAside) seekRoom(crowd, row, comer, [spot], [], 'aside');
  else if (!spot && agents.isCutOff[comer]) clearCage(crowd, row, comer);
}

/** One who is cut off searches without a limit, and may find a way that has nothing to do with the caged one's moving. */
function leadsPast(agents: AgentTable, row: number, comer: number, result: PathResult): boolean {
  if (result.status === 'none') return false;
  const [{ points }, body] = [result.path, blockerOf(agents, row)];
  return (
    !agents.isCutOff[comer] || points.some((to, i) => i > 0 && brushes(points[i - 1], to, agents.radius[comer], body))
  );
}

/** Those in a cage take up spots that might serve. So they go out, and each asks again from there. */
function clearCage(crowd: CrowdState, row: number, comer: number): void {
  const { agents } = crowd;
  if (!agents.awaitsTurn[comer]) agents.gainedAt[comer] = crowd.time;
  agents.awaitsTurn[comer] = 1;
  const cage = agents.errand[row]?.isAside || agents.errand[comer] ? undefined : cageOf(crowd, row);
  if (!cage) return;
  const body = blockerOf(agents, row);
  const walkers = walkersIn(crowd, row, cage).filter(
    (one) => !agents.errand[one] && agents.vainAsks[one] < MOST_LEAVINGS,
  );
  const gap = body.radius + OUTSIDE * Math.max(...walkers.map((walker) => agents.radius[walker]));
  const places =
    walkers.length > 0 ? openGround(crowd, walkers, walkers[0], [], (place) => !reaches(cage, place, gap)) : [];
  for (const walker of walkers) {
    agents.vainAsks[walker]++;
    if (places.length === 0) continue;
    cutOff(crowd, walker, withRemembered(crowd, walker, [{ ...body, isCaged: true }]) ?? []);
    agents.awaitsTurn[walker] = 1;
    sendOnErrand(crowd, walker, LEAVING_CAGE, { anyOf: places }, [body]);
  }
}

function walkersIn(crowd: CrowdState, row: number, cage: Cage): number[] {
  const { agents, near, time } = crowd;
  const [place, radius] = [agents.place(row), agents.radius[row]];
  const span = Math.max(...cage.cells.map((cell) => distance(cell, place)));
  return near.around(row, place, span).filter((other) => {
    const isWalker = agents.isUnderway(other) && takesOrders(agents, other, time) && !crowd.isPlanned(other);
    return (
      isWalker && agents.radius[other] < radius && reaches(cage, agents.place(other), radius + agents.radius[other])
    );
  });
}

/** One who is cut off at a cage that is being cleared, or serves another, only waits for its turn. Says whether it does. */
export function awaitTurnAtCage(crowd: CrowdState, row: number): boolean {
  const { agents, time } = crowd;
  const isBusy = (blocker: Blocker) => {
    const caged = blocker.radius > agents.radius[row] ? agents.rowOf(blocker.id) : undefined;
    return caged !== undefined && (agents.errand[caged]?.isAside || isBeingCleared(crowd, row, blocker));
  };
  if (!agents.blockers[row]?.some(isBusy)) return false;
  if (agents.state[row] !== STUCK) agents.gainedAt[row] = time;
  agents.refreshAt[row] = Math.min(agents.refreshAt[row], time + RETRY_SECONDS);
  return true;
}

function isBeingCleared({ agents, near }: CrowdState, row: number, { center, radius, isCaged }: Blocker): boolean {
  const leaves = (other: number) => agents.errandFor(other) === LEAVING_CAGE;
  return isCaged === true && !agents.errand[row] && near.around(row, center, SLACK * radius).some(leaves);
}
