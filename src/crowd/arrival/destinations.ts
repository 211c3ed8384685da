// Where agents are bound by their own orders, and who is bound for the same place.
import { type Bounds, distance, distanceToBounds, type Point } from '../../core/point.js';
import type { Query } from '../../path/query.js';
import { type AgentTable, ARRIVED, NO_ROUTE, NONE } from '../state/agent-table.js';

/** Whether two were sent to places so close together that they cannot both stand there, and the other can get there. */
export function sharesGoal(agents: AgentTable, row: number, other: number): boolean {
  const [own, its] = [agents.orderedQuery(row), agents.orderedQuery(other)];
  if (!own?.targets.length || !its?.targets.length || agents.state[other] === NO_ROUTE || agents.isCutOff[other])
    return false;
  const [from, to] = [goalOf(agents, row, own), goalOf(agents, other, its)];
  return isWithin(from, to, agents.radius[row] + agents.radius[other] + Math.min(own.range, its.range));
}

/** Whether it has arrived in a range or settled short, so that one place serves it as well as the next. */
export function hasNoOwnPoint(agents: AgentTable, row: number): boolean {
  if (agents.state[row] !== ARRIVED || agents.comer[row] !== NONE || agents.errand[row]) return false;
  return agents.isShort[row] === 1 || Boolean(agents.query[row]?.range);
}

/** Whether one makes way whatever its priority, since it would wall in its gathering's free room, or the comer. */
export function movesUpFor(agents: AgentTable, row: number, comer: number): boolean {
  return hasNoOwnPoint(agents, row) && (agents.isHemmedIn[comer] === 1 || sharesGoal(agents, comer, row));
}

/** Where an agent's own order ends, whatever errand it is on. Undefined if it has none, or cannot get there. */
export function destinationOf(agents: AgentTable, row: number): Point | undefined {
  const [errand, corridor] = [agents.errand[row], agents.corridor[row]];
  if (errand) return errand.end;
  if (agents.state[row] === NO_ROUTE || agents.awaitsOpening(row)) return undefined;
  const isCurrent = corridor && corridor.last > 0 && agents.request[row]?.purpose !== 'order';
  return isCurrent ? corridor.end : agents.query[row]?.targets[0];
}

/** A quick test that spares most calls of `destinationOf`: false if neither that nor the agent lies within some bounds. */
export function mayConcern(agents: AgentTable, row: number, bounds: Bounds): boolean {
  if (agents.errand[row] || distanceToBounds(bounds, agents.x[row], agents.y[row]) === 0) return true;
  if (!agents.corridor[row] || agents.request[row] || agents.isShort[row]) return agents.query[row] !== undefined;
  return distanceToBounds(bounds, agents.endX[row], agents.endY[row]) === 0;
}

function goalOf(agents: AgentTable, row: number, { targets, range }: Query): Point {
  const corridor = agents.corridor[row];
  // A corridor of one point only keeps the agent where it stands, which may be on another's goal.
  return corridor && corridor.last > 0 && !agents.errand[row] && !range ? corridor.end : targets[0];
}

export function isWithin(from: Point, to: Point, reach: number): boolean {
  const apart = distance(from, to) + Math.abs((from.height ?? 0) - (to.height ?? from.height ?? 0));
  return apart < reach && (from.layer ?? 0) === (to.layer ?? 0);
}
