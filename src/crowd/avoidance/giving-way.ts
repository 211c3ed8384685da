// In a narrow or packed passage, being shoved wedges a body in every bend and carries it past every niche. So the
// one who must give way walks ahead of the comer, along the comer's own corridor, to the first place where it can wait.
import { distance, type Point } from '../../core/point.js';
import { nearestOnSegment } from '../../core/segment.js';
import { isInRange } from '../arrival/arrival.js';
import { pointAlong, pointsAhead, roomAt } from '../corridor/following.js';
import { hasRoomAt, standingRoom } from '../ground.js';
import { type AgentTable, ARRIVED, NONE, STEERED } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { isCornered, leadsOnDearGround } from './borders.js';
import { isStill } from './progress.js';

/** How many legs of the comer's corridor are searched for the agent, and how many from there on are kept clear. */
const LEGS_SEARCHED = 12;
const LEGS_MINDED = 3;
/** How many places along the way, a radius apart, are tried for a niche on either side. */
const PLACES_TRIED = 5;
/** Factors on two radii: how far from the way is out of it, and how far a niche is looked for. */
const CLEAR = 1.02;
const NICHE = 1.2;
/** The cosine of the angle within which two ways count as one. */
const ALONG = 0.9;
/** The seconds of standstill that make a jam, and those after which pressing or backing off has come to a dead end. */
const JAM_SECONDS = 0.3;
const DEAD_END_SECONDS = 2;
/** The seconds without a gain after which a priority lapses, since those who must make way have nowhere to go. */
const LAPSE_SECONDS = 4;
/** In seconds of rank. One who backs off moves just before the comer, and one who waits for it just after. */
const NEXT_IN_LINE = 1e-6;
/** In seconds of rank. One who only goes back to its place lets those on their way try first. */
const RETURN_DELAY = 3;
/** The work that finding the way and a niche counts as. */
const WORK_PER_NICHE = 150;

/** A stretch of the comer's corridor, cut at the point that is nearest the agent. Both halves have that point. */
interface Way {
  readonly behind: readonly Point[];
  readonly ahead: readonly Point[];
}

/** Sets the priority and the place in line with which an agent acts in this slice. */
export function takePlaceInLine({ agents, time }: CrowdState, row: number): void {
  const comer = agents.comer[row] === NONE ? undefined : agents.rowOf(agents.comer[row]);
  if (comer !== undefined) {
    agents.precedence[row] = agents.precedence[comer];
    agents.rank[row] = agents.comerRank[row] + (agents.isBackingOff[row] ? -NEXT_IN_LINE : NEXT_IN_LINE);
    return;
  }
  // One who stands aside must not be shoved back by the comer, or by those like it.
  const guest = agents.errand[row]?.isAside ? agents.rowOf(agents.errandFor(row)) : undefined;
  const priority = guest === undefined ? agents.priority[row] : agents.priority[guest] + NEXT_IN_LINE;
  agents.precedence[row] = priority;
  if (priority !== 0 && agents.isUnderway(row) && agents.contacts[row] !== 0) {
    if (time - agents.gainedAt[row] > LAPSE_SECONDS) agents.precedence[row] = 0;
  }
  // Those who settled for any free place do not shove each other over it.
  const isBesideSpot =
    agents.hasSpot[row] && (agents.lengthLeft(row) < agents.radius[row] / 2 || isInRange(agents, row));
  const isContent = agents.state[row] === ARRIVED && (agents.isShort[row] || isBesideSpot);
  agents.rank[row] = isContent ? Infinity : claimOf(agents, row);
}

export function stopGivingWay(agents: AgentTable, row: number): void {
  agents.comer[row] = NONE;
  agents.isBackingOff[row] = 0;
}

/** For an agent that had to yield in this step: starts to give way if there is no room to let the other by. */
export function considerGivingWay(crowd: CrowdState, row: number): void {
  const { agents, near } = crowd;
  if (agents.state[row] === STEERED || !agents.walls[row]) return;
  const slot = near.slots[row];
  for (let at = near.first[slot]; at < near.first[slot + 1] && crowd.spareWork > 0; at++) {
    const other = near.rows[near.list[at]];
    if (agents.distanceTo(row, agents.place(other)) >= 2 * agents.radius[row] + agents.radius[other]) return;
    const comer = agents.comer[other] === NONE ? other : agents.rowOf(agents.comer[other]);
    if (comer === undefined || comer === row || !goesBefore(crowd, other, row)) continue;
    const rank = claimOf(agents, other);
    if (!holdsRank(agents, comer, rank) || !headsFor(agents, other, row)) continue;
    const goesAlong =
      agents.isUnderway(row) && !agents.awaitsTurn[row] && agents.comer[row] === NONE && !headsFor(agents, row, other);
    if (goesAlong || !lacksRoom(agents, row, other) || !findNiche(crowd, row, comer)) continue;
    agents.comer[row] = agents.id[comer];
    agents.comerRank[row] = rank;
    agents.deadEndSeconds[row] = 0;
    // It goes to the end of the line, so that the comer's whole file can pass.
    agents.heldSince[row] = crowd.time;
    return;
  }
}

/** Before the move of one who gives way. The map is asked only if a look is due or the niche is near. */
export function keepGivingWay(crowd: CrowdState, row: number, isLookDue: boolean, dt: number): void {
  const { agents } = crowd;
  const comer = agents.rowOf(agents.comer[row]);
  if (comer === undefined || !holdsRank(agents, comer, agents.comerRank[row]) || agents.state[row] === STEERED) {
    stopGivingWay(agents, row);
    return;
  }
  // The comer keeps its place in line however freely it now moves, but not once both have come to a dead end.
  agents.calmSeconds[comer] = 0;
  agents.deadEndSeconds[row] = isStill(agents, row) && isStill(agents, comer) ? agents.deadEndSeconds[row] + dt : 0;
  if (agents.deadEndSeconds[row] > DEAD_END_SECONDS) agents.heldSince[comer] = crowd.time;
  agents.standstillSeconds[row] = 0;
  agents.flowedAt[row] = Math.max(agents.flowedAt[row], agents.flowedAt[comer]);
  const toNiche = agents.distanceTo(row, { x: agents.nicheX[row], y: agents.nicheY[row] });
  const isDue = isLookDue || (agents.isBackingOff[row] && toNiche < agents.radius[row] / 2);
  if (isDue && crowd.spareWork > 0 && !findNiche(crowd, row, comer)) stopGivingWay(agents, row);
}

/** Sends an agent to a niche beside the comer's way, or else along it. False if it need not give way at all. */
function findNiche(crowd: CrowdState, row: number, comer: number): boolean {
  const { agents } = crowd;
  crowd.spareWork -= WORK_PER_NICHE;
  const way = wayPast(agents, row, comer);
  if (way && agents.comer[row] === NONE && leadsAlong(agents, row, way)) return false;
  const niche = way && nicheBeside(crowd, row, comer, way);
  if (way) agents.isBackingOff[row] = +(niche !== undefined);
  agents.nicheX[row] = niche?.x ?? agents.nicheX[row];
  agents.nicheY[row] = niche?.y ?? agents.nicheY[row];
  return way !== undefined;
}

/** Whether an agent's own corridor runs the same way. In a bend, one who is followed seems to be run into. */
function leadsAlong(agents: AgentTable, row: number, { ahead: [from, to] }: Way): boolean {
  const along =
    (agents.aimX[row] - agents.x[row]) * (to.x - from.x) + (agents.aimY[row] - agents.y[row]) * (to.y - from.y);
  return (
    agents.isUnderway(row) && !agents.awaitsTurn[row] && along > ALONG * agents.distanceToAim(row) * distance(from, to)
  );
}

/** Undefined if the agent is out of the way already. */
function nicheBeside({ agents, near }: CrowdState, row: number, comer: number, { behind, ahead }: Way) {
  const finder = agents.finder[row];
  const place = agents.place(row);
  const radii = agents.radius[row] + agents.radius[comer];
  const isClear = (spot: Point, way: readonly Point[]) => distanceToLine(way, spot) >= CLEAR * radii;
  const isWaiting = (other: number) => agents.comer[other] !== NONE && !agents.isBackingOff[other];
  if (isClear(place, behind) && isClear(place, ahead)) return undefined;
  for (const spot of nichesAlong(agents, row, ahead, radii, PLACES_TRIED)) {
    if (!isClear(spot, behind) || !finder.canWalkStraight(place, spot)) continue;
    if (agents.borders[row] && !finder.canWalkStraight(spot, place)) continue;
    if (!isCornered(agents, row) && leadsOnDearGround(agents, row, spot)) continue;
    if (!near.around(row, spot, 0).some((other) => agents.mobility[other] === 0 || isWaiting(other))) return spot;
  }
  return ahead.length > 2 && finder.canWalkStraight(place, ahead[2]) ? ahead[2] : ahead[1];
}

/** The place in line that an agent holds or has been lent. */
function claimOf(agents: AgentTable, row: number): number {
  if (agents.comer[row] !== NONE) return agents.comerRank[row];
  return agents.heldSince[row] + (agents.state[row] === ARRIVED ? RETURN_DELAY : 0);
}

function goesBefore(crowd: CrowdState, first: number, second: number): boolean {
  const { agents } = crowd;
  if (!crowd.givesWay(second, first) || claimOf(agents, first) === Infinity) return false;
  return agents.precedence[first] > agents.precedence[second] || claimOf(agents, first) < claimOf(agents, second);
}

function holdsRank(agents: AgentTable, comer: number, rank: number): boolean {
  const isFree = agents.mobility[comer] > 0 && agents.comer[comer] === NONE;
  return isFree && agents.isUnderway(comer) && agents.heldSince[comer] === rank;
}

function headsFor({ x, y, desiredX, desiredY }: AgentTable, row: number, other: number): boolean {
  return desiredX[row] * (x[other] - x[row]) + desiredY[row] * (y[other] - y[row]) > 0;
}

/** Whether stepping aside will not do: the walls leave no room for two, or the crush has brought the other to a halt. */
function lacksRoom(agents: AgentTable, row: number, other: number): boolean {
  if (isBetweenWalls(agents, row, other)) return true;
  // In a crush, one who has settled is in the way less if it lets itself be pushed.
  if (!agents.isUnderway(row) || agents.awaitsTurn[row]) return false;
  const isHalted = agents.standstillSeconds[other] > JAM_SECONDS || agents.stalledSeconds[other] > DEAD_END_SECONDS;
  return agents.comer[other] !== NONE || isHalted || isBetweenWalls(agents, other, row);
}

/** Whether the walls round an agent leave no room for another beside it. */
export function isBetweenWalls(agents: AgentTable, row: number, other: number): boolean {
  const { x, y, radius, wallMargin } = agents;
  const width = wallMargin[row] + radius[row] + radius[other] + wallMargin[other];
  return agents.boundary(row)?.narrows(x[row], y[row], width) !== undefined;
}

function nearestOnLeg(from: Point, to: Point, point: Point): Point {
  return pointAlong(from, to, distance(from, nearestOnSegment(from, to, point)));
}

export function distanceToLine(points: readonly Point[], spot: Point): number {
  return Math.min(...points.slice(1).map((to, i) => distance(spot, nearestOnSegment(points[i], to, spot))));
}

/** Where the comer will walk, from the point nearest the agent on. Undefined if it has passed, or will stop short. */
function wayPast(agents: AgentTable, row: number, comer: number): Way | undefined {
  const corridor = agents.corridor[comer];
  if (!corridor || Math.max(0, agents.layer[comer]) !== Math.max(0, agents.layer[row])) return undefined;
  const place = agents.place(row);
  const points = pointsAhead(agents, comer, corridor, LEGS_SEARCHED);
  let leg = -1;
  let least = Infinity;
  for (let i = 0; i + 1 < points.length; i++) {
    const nearest = nearestOnLeg(points[i], points[i + 1], place);
    if (distance(place, nearest) > least || !agents.finder[row].canWalkStraight(place, nearest)) continue;
    leg = i;
    least = distance(place, nearest);
  }
  if (leg < 0) return undefined;
  const withRoom = (from: number, to: number) =>
    points
      .slice(from, to)
      .map((point, i) => (from + i < 2 ? point : roomAt(agents, comer, corridor, agents.next[comer] + from + i - 1)));
  const before = withRoom(Math.max(0, leg - 1), leg + 1);
  const after = withRoom(leg + 1, leg + 1 + LEGS_MINDED);
  const cut = nearestOnLeg(before[before.length - 1], after[0], place);
  const hasPassed = leg === 0 && distance(cut, points[0]) === 0;
  const stopsShort = after.length === 1 && distance(cut, after[0]) < agents.radius[row] / 2;
  return hasPassed || stopsShort ? undefined : { behind: [...before, cut], ahead: [cut, ...after] };
}

/** The places beside the start of a way where an agent has room and is `radii` clear of it. So many points are tried. */
export function* nichesAlong(agents: AgentTable, row: number, way: readonly Point[], radii: number, most: number) {
  let tried = 0;
  for (let i = 1; i < way.length; i++) {
    const from = way[i - 1];
    const length = distance(from, way[i]);
    const alongX = (way[i].x - from.x) / length;
    const alongY = (way[i].y - from.y) / length;
    for (let along = 0; along < length; along += agents.radius[row]) {
      if (tried++ === most) return;
      const onWay = pointAlong(from, way[i], along);
      for (const side of [NICHE * radii, -NICHE * radii]) {
        const beside = { ...onWay, x: onWay.x - alongY * side, y: onWay.y + alongX * side };
        if (!agents.finder[row].canWalkStraight(onWay, beside)) continue;
        const spot = standingRoom(agents, row, beside);
        if (distanceToLine(way, spot) >= CLEAR * radii && hasRoomAt(agents, row, spot)) yield spot;
      }
    }
  }
}
