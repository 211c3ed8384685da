// A caged body finds no open ground to make room on. So the comer searches with it on one spot of its cage after another,
// and it goes to the first that leaves a way. If none does, the comer is cut off, and the cage is cleared for another try.
import type { Point } from '../../core/point.js';
import type { PathResult } from '../../path/contract.js';
import { isWithin } from '../arrival/destinations.js';
import { blockerOf, brushes, inTheWay, LOOK_AHEAD, RETRY_SECONDS } from '../corridor/blockers.js';
import type { Corridor } from '../corridor/corridor.js';
import { pointsAhead, runsInto } from '../corridor/following.js';
import { receive, searchRound } from '../corridor/routing.js';
import { yields } from '../passages/members.js';
import { type AgentTable, NONE, STUCK } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import type { Blocker, Request } from '../state/records.js';
import { cageOf, reaches, spotsOn } from './cage.js';
import { clearCage, isBeingCleared, walkersIn } from './clearing-cages.js';
import { distanceToLine, isBetweenWalls } from './giving-way.js';
import { ASIDE_SECONDS, seekRoom, startErrand } from './making-room.js';

/** In the caged one's radii: what a way past it may add. */
const SLACK = 8;
/** One who is so many times as wide as a comer is asked before it is shoved. */
const WIDER = 1.4;
/** A body is swept along by one that comes within this share of their radii. One on its way out takes a nudge. */
const SWEPT = 0.97;
const NUDGED = 0.85;
/** After so many vain tries at a way that seemed open, one is cut off, and tries ever less often. */
const MOST_VAIN_ASIDES = 6;
/** The most seconds by which one who has long waited puts off a try. */
const LONGEST_PAUSE = 10;

/** Takes the answer to a search for room. One who has no way to any may be caged. */
export function receiveRoom(crowd: CrowdState, row: number, request: Request, result: PathResult): void {
  const comer = crowd.agents.rowOf(request.comer ?? NONE);
  if (result.status === 'found') startErrand(crowd, row, request, result.path);
  else if (comer !== undefined && request.purpose === 'room') askToStandAside(crowd, row, comer);
}

/** One who shoved its way into a cage might not get out again, so it asks on sight of the body there. Says whether it does. */
export function asksBeforeCage(crowd: CrowdState, comer: number, corridor: Corridor): boolean {
  const { agents } = crowd;
  const wide = WIDER * agents.radius[comer];
  if (crowd.widestStanding <= wide || agents.isCutOff[comer] || agents.errand[comer]) return false;
  const isKnown = (row: number) => agents.blockers[comer]?.some(({ id }) => id === agents.id[row]);
  const mayBeCaged = (row: number) => agents.radius[row] > wide && !isKnown(row) && isBetweenWalls(agents, row, comer);
  const ahead = inTheWay(crowd, comer, corridor, LOOK_AHEAD * agents.radius[comer], mayBeCaged);
  return ahead.some((row) => askToStandAside(crowd, row, comer));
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
  const share = agents.errand[comer] ? NUDGED : SWEPT;
  const isFree = (spot: Point) =>
    !walkers.some((walker) => runsInto(body.center, spot, body.radius, walker, share)) &&
    !goals.some((goal) => isWithin(goal, spot, body.radius + agents.radius[comer]));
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
  const isTooSoon = time - agents.requestedAt[row] < pauseOf(crowd, row);
  if (crowd.spareWork <= 0 || isTooSoon || isBeingCleared(crowd, row, blocker)) return true;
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
