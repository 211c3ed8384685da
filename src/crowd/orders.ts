// What each order does to an agent's state.
import type { Point } from '../core/point.js';
import { makePath } from '../path/path.js';
import type { Query } from '../path/query.js';
import { destinationOf } from './arrival/destinations.js';
import { stopGivingWay } from './avoidance/giving-way.js';
import { rest, restartProgress } from './avoidance/progress.js';
import { standsFirm } from './corridor/blockers.js';
import { Corridor } from './corridor/corridor.js';
import { adopt, plan } from './corridor/routing.js';
import { land, setRadius, survey } from './ground.js';
import { isNearGoal, leaveLink } from './links.js';
import { ARRIVED, IDLE, MOVING, NO_ROUTE, NONE, STUCK } from './state/agent-table.js';
import type { CrowdState } from './state/crowd-state.js';
import type { Errand } from './state/records.js';

/** One who gets new goals more often than this is chasing something. */
const CHASE_SECONDS = 1;

/** Ends the agent's order. */
export function stop({ agents, searches }: CrowdState, row: number): void {
  searches.cancel(row);
  agents.state[row] = IDLE;
  agents.reason[row] = undefined;
  agents.query[row] = undefined;
  agents.corridor[row] = undefined;
  agents.blockers[row] = undefined;
  agents.refreshAt[row] = Infinity;
  agents.isShort[row] = 0;
  agents.hasSpot[row] = 0;
  agents.seekAt[row] = 0;
  agents.pushes[row] = 0;
  agents.isHemmedIn[row] = 0;
  agents.awaitsTurn[row] = 0;
  agents.isCutOff[row] = 0;
  agents.errand[row] = undefined;
}

/** Sets the agent's order aside for an errand, or keeps the one that is set aside already. The caller says where to. */
export function suspendOrder(
  crowd: CrowdState,
  row: number,
  purpose: Pick<Errand, 'comer' | 'passedAt' | 'isAside'>,
): void {
  const { agents } = crowd;
  const own = agents.errand[row] ?? {
    state: agents.isStanding(row) ? agents.state[row] : MOVING,
    query: agents.query[row],
    end: destinationOf(agents, row),
    reason: agents.reason[row],
    blockers: agents.awaitsOpening(row) ? (agents.blockers[row] ?? []) : undefined,
    firm: agents.blockers[row]?.filter((blocker) => standsFirm(crowd, row, blocker)),
  };
  stop(crowd, row);
  stopGivingWay(agents, row);
  agents.errand[row] = { ...own, ...purpose, isAside: purpose.isAside === true };
  agents.state[row] = MOVING;
  agents.speedLimit[row] = Infinity;
}

/** Ends the agent's errand, if it is on one, and leaves it where it stands with the order that it had. */
export function resumeOrder(crowd: CrowdState, row: number): void {
  const { agents } = crowd;
  const errand = agents.errand[row];
  if (!errand) return;
  const isBack = errand.comer === NONE && agents.state[row] === ARRIVED;
  if (!isBack) {
    stop(crowd, row);
    agents.state[row] = errand.state;
    agents.query[row] = errand.query;
    agents.reason[row] = errand.reason;
    // The map may have opened meanwhile.
    if (errand.state === NO_ROUTE) agents.refreshAt[row] = crowd.time;
    else if (errand.state === MOVING && !errand.blockers) {
      agents.blockers[row] = errand.firm;
      plan(crowd, row);
    } else if (errand.query) {
      const corridor = new Corridor(makePath([agents.place(row)], 0));
      adopt(crowd, row, corridor, errand.blockers);
      if (errand.state === ARRIVED) agents.isShort[row] = 1;
      else {
        agents.isCutOff[row] = agents.awaitsTurn[row] = 1;
        agents.refreshAt[row] = crowd.time;
      }
    }
  }
  agents.errand[row] = undefined;
}

/** Starts an order that needs no route, and returns its number. */
export function begin(crowd: CrowdState, row: number, state: number): number {
  stop(crowd, row);
  restartProgress(crowd, row);
  crowd.agents.state[row] = state;
  crowd.agents.returns[row] = 0;
  crowd.agents.leftAtAsk[row] = Infinity;
  return ++crowd.agents.order[row];
}

/** Call before an agent gets a goal that it did not have. That outdates any joint plan that it is in. */
export function noteNewGoal({ agents, time }: CrowdState, row: number): void {
  if (agents.orderedQuery(row) && time - agents.orderedAt[row] < CHASE_SECONDS)
    agents.chasesUntil[row] = time + CHASE_SECONDS;
  agents.orderedAt[row] = agents.nearestAt[row] = time;
  agents.nearest[row] = agents.fewestSteps[row] = Infinity;
  agents.vainPlans[row] = agents.rests[row] = agents.untangleAt[row] = 0;
}

/** Sends the agent to a goal, and returns the order's number. */
export function send(crowd: CrowdState, row: number, query: Query): number {
  const { agents } = crowd;
  const old = agents.query[row];
  const errand = agents.errand[row];
  const own = agents.orderedQuery(row);
  if (!own || !isSameQuery(own, query)) noteNewGoal(crowd, row);
  // One that is told the same in every frame would never get out of the way.
  if (errand?.query && errand.comer !== NONE && errand.state !== STUCK && isSameQuery(errand.query, query)) {
    const request = agents.request[row];
    agents.errand[row] = { ...errand, state: MOVING, reason: undefined };
    if (request) agents.request[row] = { ...request, order: agents.order[row] + 1 };
    return ++agents.order[row];
  }
  if (!old || !agents.isUnderway(row) || errand) {
    begin(crowd, row, MOVING);
    agents.query[row] = query;
    plan(crowd, row);
    return agents.order[row];
  }
  const request = agents.request[row];
  const isCurrent = request?.order === agents.order[row];
  const order = ++agents.order[row];
  const isRepeat = isSameQuery(old, query) && agents.state[row] !== STUCK;
  agents.query[row] = query;
  agents.state[row] = MOVING;
  if (!isRepeat) agents.isCutOff[row] = 0;
  // One who chases a moving goal goes on learning who is in its way.
  const isChase = old.targets.some((target) => isNearGoal(agents, row, target));
  if (isChase && !isRepeat) agents.stalledSeconds[row] = agents.lastResorts[row] = 0;
  else if (!isChase) {
    restartProgress(crowd, row);
    agents.blockers[row] = undefined;
    agents.seekAt[row] = 0;
    agents.isHemmedIn[row] = 0;
    agents.leftAtAsk[row] = Infinity;
  }
  if (isRepeat && agents.corridor[row]) {
    if (request && isCurrent) agents.request[row] = { ...request, order };
    return order;
  }
  // A search in progress runs to its end, or a chaser would never get a route.
  const runsOn =
    request?.purpose === 'detour'
      ? isChase
      : isSearching(crowd, row) && (request?.purpose === 'order' || request?.purpose === 'repair');
  if (!runsOn) plan(crowd, row);
  return order;
}

/** A game may ask for this in every frame, so it must not undo what the agent is finding out about those in its way. */
export function replan(crowd: CrowdState, row: number): void {
  const { agents } = crowd;
  const isOnIt = agents.awaitsRoute(row) && isSearching(crowd, row);
  if (agents.state[row] === ARRIVED || isOnIt) return;
  const isBusy = agents.isCutOff[row] || crowd.isDiverted(row) || (agents.request[row] && !agents.awaitsRoute(row));
  if (isBusy) agents.refreshAt[row] = Math.min(agents.refreshAt[row], crowd.time);
  else plan(crowd, row);
}

/** Whether the agent's search has waited through a step. */
function isSearching({ agents, time }: CrowdState, row: number): boolean {
  return agents.request[row] !== undefined && agents.requestedAt[row] < time;
}

function isSameQuery(a: Query, b: Query): boolean {
  const isSamePoint = ({ x, y, layer, height }: Point, i: number) => {
    const other = b.targets[i];
    return x === other.x && y === other.y && layer === other.layer && height === other.height;
  };
  if (a.targets.length !== b.targets.length || a.avoid.length + b.avoid.length > 0) return false;
  const options = ['range', 'partial', 'maxCost', 'snap', 'radius'] as const;
  return a.targets.every(isSamePoint) && options.every((option) => a[option] === b[option]);
}

export function teleport(crowd: CrowdState, row: number, position: Point): void {
  const { agents } = crowd;
  resumeOrder(crowd, row);
  land(agents, row, position);
  leaveLink(agents, row);
  stopGivingWay(agents, row);
  rest(agents, row);
  agents.dodgeSeconds[row] = 0;
  agents.corridor[row] = undefined;
  agents.hasSpot[row] = agents.isCutOff[row] = 0;
  agents.isKnownFixed[row] = 0;
  if (agents.state[row] === ARRIVED) stop(crowd, row);
  else plan(crowd, row);
}

export function resize(crowd: CrowdState, row: number, radius: number): void {
  const { agents } = crowd;
  if (radius === agents.radius[row]) return;
  setRadius(agents, row, radius);
  survey(agents, row, 0);
  agents.isKnownFixed[row] = 0;
  // Its corridor may be too narrow now, or a narrower one may serve.
  if (agents.state[row] !== ARRIVED && isSearching(crowd, row)) agents.refreshAt[row] = crowd.time;
  else plan(crowd, row);
}
