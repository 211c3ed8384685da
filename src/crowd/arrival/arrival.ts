// Many who are sent to one point cannot all stand on it. Latecomers walk on into those who have settled, who make way,
// until all the ground between them and the goal is full. So a gathering spreads round its goal like a puddle.
import { distance, type Point } from '../../core/point.js';
import type { Reason } from '../../path/contract.js';
import type { HalfPlanes } from '../avoidance/half-planes.js';
import { restartProgress } from '../avoidance/progress.js';
import { LOOK_AHEAD } from '../corridor/blockers.js';
import type { Corridor } from '../corridor/corridor.js';
import { aimAt } from '../corridor/following.js';
import { type AgentTable, ARRIVED, NO_ROUTE, NONE } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { destinationOf, isWithin, sharesGoal } from './destinations.js';

/** The share of the ground that bodies cover in a gathering that is full. */
const FULL = 0.5;
/** In radii: how far one who settled short lets itself be pushed before it walks back. */
const SLACK = 4;
/** Where walls keep a gathering from looking full: the seconds for which its queue, or else a latecomer, pushes in vain. */
const QUEUE_PATIENCE = 1;
const OWN_PATIENCE = 6;
/** The work that counting one body counts as. */
const WORK_PER_BODY = 0.25;

/** Whether a point meets the agent's goal of the form `{ near, range }`. */
export function isInRange(agents: AgentTable, row: number, point = agents.place(row)): boolean {
  const query = agents.query[row];
  if (!query?.range) return false;
  const [target] = query.targets;
  const rise = target.height === undefined || point.height === undefined ? 0 : target.height - point.height;
  const span = distance(target, point);
  return (target.layer ?? 0) === (point.layer ?? 0) && Math.sqrt(span * span + rise * rise) <= query.range * (1 + 1e-9);
}

/** Whether it has arrived and is where it means to stay. */
export function isHome(agents: AgentTable, row: number): boolean {
  if (agents.state[row] !== ARRIVED) return false;
  if (!agents.corridor[row]) return true;
  const left = agents.lengthLeft(row);
  return (
    left <= (agents.isShort[row] ? SLACK : 1e-9) * agents.radius[row] ||
    (!agents.hasSpot[row] && isInRange(agents, row))
  );
}

/** Adds the limits that keep one who has arrived in range from being jostled out, unless it must clear a passage. */
export function limitByRange(agents: AgentTable, row: number, planes: HalfPlanes, dt: number): void {
  const query = agents.state[row] === ARRIVED ? agents.query[row] : undefined;
  if (!query?.range || agents.comer[row] !== NONE || agents.dodgeSeconds[row] > 0) return;
  const [target] = query.targets;
  const apart = agents.distanceTo(row, target);
  const stride = agents.mobility[row] * dt;
  if (apart + stride < query.range || apart < 2 * agents.radius[row] || !isInRange(agents, row)) return;
  // Two limits that lean inwards follow the rim's curve, which one along it would leave.
  const [inX, inY] = [(target.x - agents.x[row]) / apart, (target.y - agents.y[row]) / apart];
  const sine = Math.min(0.5, stride / apart);
  const cosine = Math.sqrt(1 - sine * sine);
  const least = Math.min(0, ((apart - query.range) * cosine) / dt / 2);
  planes.add(inX * cosine - inY * sine, inY * cosine + inX * sine, least);
  planes.add(inX * cosine + inY * sine, inY * cosine - inX * sine, least);
}

/** Whether it has arrived, but not at its goal. */
export function isSettledShort(agents: AgentTable, row: number): boolean {
  return agents.state[row] === ARRIVED && agents.isShort[row] === 1 && !isInRange(agents, row);
}

/** Where the agent's centre will be at the end of its corridor. */
export function endOf(agents: AgentTable, row: number, corridor: Corridor): Point {
  return agents.next[row] === corridor.last && !agents.isShort[row] ? agents.aim(row) : corridor.end;
}

/** Whether a standing agent reached the very point that it was sent to, and so comes back to it. */
export function comesBack(agents: AgentTable, row: number): boolean {
  return agents.state[row] === ARRIVED && (agents.query[row]?.range ? agents.hasSpot[row] === 1 : !agents.isShort[row]);
}

/** The place that a standing agent means to keep. */
function claimOf(agents: AgentTable, row: number): Point {
  const corridor = agents.corridor[row];
  return corridor && comesBack(agents, row) && agents.mobility[row] > 0
    ? endOf(agents, row, corridor)
    : agents.place(row);
}

/** Those who have settled on the end of the agent's corridor. Of two who have arrived there, it is the nearer one's. */
export function takersOfEnd(crowd: CrowdState, row: number, corridor: Corridor): number[] {
  const { agents, near, time } = crowd;
  if (crowd.isPlanned(row)) return [];
  const end = endOf(agents, row, corridor);
  const ownDistance = agents.state[row] === ARRIVED ? agents.distanceTo(row, end) : Infinity;
  // One who only happens to have been left there is pushed off. In a passage, whoever idles there is sent out.
  const isSorted = agents.passageLookAt[row] === 0 || time < agents.sortedUntil[row];
  const respectsAll = agents.query[row]?.range || time - agents.gainedAt[row] > OWN_PATIENCE;
  const cameFirst = (other: number) => agents.wasGoalTaken[row] && !isSorted && !isStranded(agents, other);
  const hasRight = (other: number) =>
    respectsAll ||
    cameFirst(other) ||
    !crowd.givesWay(other, row) ||
    comesBack(agents, other) ||
    sharesGoal(agents, row, other);
  return near.around(row, end, 2 * agents.radius[row]).filter((other) => {
    if (!agents.isStanding(other) || agents.errand[other] || !hasRight(other)) return false;
    const claim = claimOf(agents, other);
    const overlaps = distance(claim, end) < (agents.radius[row] + agents.radius[other]) * 0.999;
    return overlaps && agents.distanceTo(other, claim) <= ownDistance;
  });
}

/** What a gathering forms round. */
function centerOf(agents: AgentTable, row: number, corridor: Corridor): Point {
  const query = agents.query[row];
  return query?.range && !corridor.shortfall ? query.targets[0] : corridor.end;
}

/** Whether bodies that stand, or are held up on their way there, fill the ground that is nearer to the centre than the agent is. */
export function isFullInside(crowd: CrowdState, row: number, corridor: Corridor, share = 1): boolean {
  const { agents, near } = crowd;
  const { radius } = agents;
  const center = centerOf(agents, row, corridor);
  const onFoot = agents.state[row] === ARRIVED ? 0 : agents.lengthLeft(row);
  const reach = Math.max(onFoot, agents.distanceTo(row, center)) - radius[row];
  const inside = near.around(row, { ...corridor.end, x: center.x, y: center.y }, reach - radius[row]);
  crowd.spareWork -= WORK_PER_BODY * inside.length;
  const span = 2 * reach + radius[row] + (agents.query[row]?.range ?? 0);
  const isPassingThrough = (other: number) => distance(agents.corridor[other]?.end ?? center, center) > span;
  let area = 0;
  for (const other of inside) {
    const stays = agents.isStanding(other) || (agents.heldSince[other] < Infinity && !isPassingThrough(other));
    if (stays) area += radius[other] * radius[other];
  }
  return area >= share * FULL * reach * reach;
}

/** Whether another came for the same goal as the agent, and has settled. */
export function isOfGathering(agents: AgentTable, other: number, row: number, corridor: Corridor): boolean {
  const its = agents.corridor[other];
  if (!its || agents.state[other] !== ARRIVED) return false;
  return isWithin(centerOf(agents, other, its), centerOf(agents, row, corridor), SLACK * agents.radius[other]);
}

/** Lets an agent whose goal is taken settle where it is, if it can get no nearer. */
export function settleIfCrowdedOut(crowd: CrowdState, row: number, corridor: Corridor): void {
  const { agents, near, time } = crowd;
  const takers = takersOfEnd(crowd, row, corridor);
  if (takers.length === 0) return;
  const beside = near
    .around(row, agents.place(row), 2 * agents.radius[row])
    .filter((other) => agents.isStanding(other));
  if (beside.length === 0) return;
  const waited = time - agents.gainedAt[row];
  const isInVain = waited > OWN_PATIENCE || (waited > QUEUE_PATIENCE && time - agents.flowedAt[row] > QUEUE_PATIENCE);
  const isAtEdge = () => beside.some((other) => takers.includes(other) || isOfGathering(agents, other, row, corridor));
  if ((isInVain && isAtEdge()) || (crowd.spareWork > 0 && isFullInside(crowd, row, corridor))) {
    agents.wasGoalTaken[row] = 1;
    settle(crowd, row, corridor);
  }
}

/** One who is cut off by those of its own gathering, as by a hostile group, has come as near as it can. Says whether it settles. */
export function settlesShutOut(crowd: CrowdState, row: number, corridor: Corridor): boolean {
  const { agents, near } = crowd;
  const hasSettled = (other?: number) =>
    other !== undefined && agents.state[other] === ARRIVED && sharesGoal(agents, row, other);
  if (agents.errand[row] || !agents.blockers[row]?.some(({ id }) => hasSettled(agents.rowOf(id)))) return false;
  if (!near.around(row, agents.place(row), LOOK_AHEAD * agents.radius[row]).some(hasSettled)) return false;
  agents.wasGoalTaken[row] = 1;
  agents.awaitsTurn[row] = 0;
  settle(crowd, row, corridor);
  return true;
}

/** One who settled short and has been pushed away stays where it is, if it has lost nothing or the gathering has grown. */
export function settleIfContent(crowd: CrowdState, row: number, corridor: Corridor): void {
  const { agents } = crowd;
  const center = centerOf(agents, row, corridor);
  const isNearer = agents.distanceTo(row, center) <= distance(agents.aim(row), center);
  if (isNearer || (crowd.spareWork > 0 && isFullInside(crowd, row, corridor))) settle(crowd, row, corridor);
}

/** For one who settled short of a point: whether those who stood on it have gone since it last looked, and it is next. */
export function isGoalVacated(crowd: CrowdState, row: number): boolean {
  const { agents, near } = crowd;
  const goal = destinationOf(agents, row);
  if (!goal || agents.query[row]?.range || agents.party[row] !== NONE || crowd.spareWork <= 0) return false;
  const wasTaken = agents.wasGoalTaken[row];
  // In a passage, two who have each settled on the other's goal would stay so for good.
  const isStray = (other: number) =>
    (isStranded(agents, other) || (agents.passageLookAt[row] < Infinity && isSettledShort(agents, other))) &&
    crowd.givesWay(other, row) &&
    !sharesGoal(agents, row, other);
  agents.wasGoalTaken[row] = +!near.around(row, goal, 0).every(isStray);
  if (!wasTaken || agents.wasGoalTaken[row]) return false;
  const apart = agents.distanceTo(row, goal);
  const nearer = near.around(row, goal, apart);
  crowd.spareWork -= WORK_PER_BODY * nearer.length;
  agents.wasGoalTaken[row] = +nearer.some(
    (other) => agents.distanceTo(other, goal) < apart && sharesGoal(agents, row, other),
  );
  return !agents.wasGoalTaken[row];
}

/** Whether it stands where it does only because it cannot get to its own goal. */
function isStranded(agents: AgentTable, row: number): boolean {
  return agents.state[row] === NO_ROUTE || agents.awaitsOpening(row);
}

/** Ends the corridor where the agent stands. */
export function settle(crowd: CrowdState, row: number, corridor: Corridor): void {
  const { agents } = crowd;
  const place = agents.place(row);
  agents.next[row] = corridor.last;
  agents.beyond[row] = 0;
  agents.hasSpot[row] = 0;
  agents.isShort[row] = +!isInRange(agents, row);
  aimAt(agents, row, place, place);
  arrive(crowd, row, corridor);
}

/** For an agent at the end of its corridor. */
export function arrive(crowd: CrowdState, row: number, corridor: Corridor): void {
  const { agents } = crowd;
  crowd.searches.cancel(row);
  restartProgress(crowd, row);
  agents.blockers[row] = undefined;
  agents.isCutOff[row] = 0;
  agents.isHemmedIn[row] = 0;
  if (corridor.shortfall) giveUp(crowd, row, corridor.shortfall);
  else if (agents.state[row] !== ARRIVED) {
    agents.state[row] = ARRIVED;
    crowd.report(row, 'arrived', isSettledShort(agents, row) ? { settledShort: true } : undefined);
  }
}

export function giveUp(crowd: CrowdState, row: number, reason: Reason): void {
  const { agents } = crowd;
  if (agents.state[row] !== NO_ROUTE) crowd.report(row, 'no-route');
  agents.state[row] = NO_ROUTE;
  agents.reason[row] = reason;
  agents.isCutOff[row] = 0;
  agents.corridor[row] = undefined;
}
