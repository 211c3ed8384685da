// A path is a line with no width, which may touch the walls. These decide where a body aims to follow it.
import { distance, type Point } from '../../core/point.js';
import { between, nearestOnSegment } from '../../core/segment.js';
import type { Disc } from '../../path/contract.js';
import { DEARER } from '../../path/query.js';
import { fitsAlong, standingRoom } from '../ground.js';
import { type AgentTable, ARRIVED } from '../state/agent-table.js';
import type { Corridor } from './corridor.js';

/** In radii: the extra room that a body leaves when it rounds a corner. */
const CORNER_ROOM = 0.2;
/** In radii: how far a turning point is moved to the outside of its turn, to tell which side of a wall is meant. */
const NUDGE = 0.01;
/** How many points back an agent that was pushed off its corridor looks for one that it can see. */
const LOOK_BACK = 3;
/** So many later legs are tried for one who has been shoved on, within so many radii. */
const LOOK_ON = 8;
const ON_LEG = 3;
/** How many points may be left out at once, which bounds the work of a step. */
const MOST_SHORTCUTS = 4;
/** If going to a corner means turning back or entering a crush: the share of its cost, and the most radii of usual ground, that missing it may add. */
const TOLERATED = 0.5;
const MOST_TOLERATED = 4;
/** Long lines are dear to check. Beyond so many radii, a shortcut is looked for again only at this share of the distance. */
const IN_SIGHT = 16;
const NEARER = 0.8;
/** A line runs into a disc if it comes within this share of the two radii. */
const GRAZING = 0.98;

function outsideOfTurn(before: Point, corner: Point, after: Point, step: number): Point {
  const inLength = distance(before, corner) || 1;
  const outLength = distance(corner, after) || 1;
  const dx = (corner.x - before.x) / inLength + (corner.x - after.x) / outLength;
  const dy = (corner.y - before.y) / inLength + (corner.y - after.y) / outLength;
  const scale = step / (Math.sqrt(dx * dx + dy * dy) || 1);
  return { ...corner, x: corner.x + dx * scale, y: corner.y + dy * scale };
}

/** Where a body aims in order to pass a point of its corridor. */
export function roomAt(agents: AgentTable, row: number, corridor: Corridor, index: number): Point {
  const { points, last } = corridor;
  if (index === 0 || index === last || corridor.linkFrom(index)) return standingRoom(agents, row, points[index]);
  const radius = agents.radius[row];
  const nudged = outsideOfTurn(points[index - 1], points[index], points[index + 1], NUDGE * radius);
  return standingRoom(agents, row, points[index], agents.wallMargin[row] + CORNER_ROOM * radius, nudged);
}

/** Sets the aim, and the start of the line to it. */
export function aimAt(agents: AgentTable, row: number, aim: Point, from: Point): void {
  if (aim.height !== undefined && !agents.hasHeight[row]) {
    agents.height[row] = from.height ?? aim.height;
    agents.hasHeight[row] = 1;
  }
  agents.aimX[row] = aim.x;
  agents.aimY[row] = aim.y;
  agents.aimHeight[row] = aim.height ?? agents.height[row];
  agents.legX[row] = from.x;
  agents.legY[row] = from.y;
}

/** Makes a point of the corridor the next one. While the room beside it is hidden, the aim is the point itself. */
export function headFor(agents: AgentTable, row: number, corridor: Corridor, index: number, from?: Point): void {
  const finder = agents.finder[row];
  const place = agents.place(row);
  const point = corridor.points[index];
  const room = roomAt(agents, row, corridor, index);
  const isHidden = room !== point && !finder.canWalkStraight(place, room) && finder.canWalkStraight(place, point);
  agents.next[row] = index;
  agents.beyond[row] = corridor.lengthsLeft[index];
  agents.isShort[row] = 0;
  agents.shortcutRange[row] = Infinity;
  aimAt(agents, row, isHidden ? point : room, from ?? corridor.points[corridor.legTo(index)]);
}

/** Heads for the point after `index`, unless the corridor ends or takes a link there. */
export function headOnFrom(agents: AgentTable, row: number, corridor: Corridor, index: number): void {
  const stays = index === corridor.last || corridor.linkFrom(index);
  headFor(agents, row, corridor, stays ? index : index + 1, stays ? agents.place(row) : undefined);
}

/** Looks again for room beside the next point, if the aim is still the point itself. */
export function refineAim(agents: AgentTable, row: number, corridor: Corridor): void {
  const next = agents.next[row];
  if (agents.isShort[row] || !agents.walls[row] || distance(agents.aim(row), corridor.points[next]) > 0) return;
  headFor(agents, row, corridor, next, { x: agents.legX[row], y: agents.legY[row] });
}

/** Whether a body that walks a line would run into a disc on its storey. It may leave one that it touches. */
export function runsInto(from: Point, to: Point, radius: number, disc: Disc, share = GRAZING): boolean {
  const radii = radius + disc.radius;
  // Most discs lie well to one side.
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const aside = dx * (disc.center.y - from.y) - dy * (disc.center.x - from.x);
  if (aside * aside > radii * radii * (dx * dx + dy * dy)) return false;
  return comesWithin(from, to, disc.center, Math.min(radii * share, distance(from, disc.center) * GRAZING), radii);
}

/** Whether a line comes within `reach` of a point on the plane, and within `rise` of its height there. */
export function comesWithin(from: Point, to: Point, center: Point, reach: number, rise: number): boolean {
  if (center.x + reach < Math.min(from.x, to.x) || center.x - reach > Math.max(from.x, to.x)) return false;
  if (center.y + reach < Math.min(from.y, to.y) || center.y - reach > Math.max(from.y, to.y)) return false;
  const nearest = nearestOnSegment(from, to, center);
  if (distance(nearest, center) >= reach || (center.layer ?? 0) !== (to.layer ?? 0)) return false;
  if (center.height === undefined) return true;
  return Math.abs((pointAlong(from, to, distance(from, nearest)).height ?? center.height) - center.height) <= rise;
}

/** The point at a distance along a line, with a height if the ends have one. */
export function pointAlong(from: Point, to: Point, length: number): Point {
  const share = length / distance(from, to) || 0;
  const { x, y } = between(from, to, share);
  const height =
    from.height === undefined || to.height === undefined ? to.height : from.height + (to.height - from.height) * share;
  if (height === undefined) return to.layer === undefined ? { x, y } : { x, y, layer: to.layer };
  return to.layer === undefined ? { x, y, height } : { x, y, layer: to.layer, height };
}

/** Whether a line from an agent keeps clear of all that its search was told to go round. */
function missesBlockers(agents: AgentTable, row: number, from: Point, to: Point): boolean {
  const isHit = (disc: Disc) => runsInto(from, to, agents.radius[row], disc);
  return !agents.blockers[row]?.some(isHit) && !agents.query[row]?.avoid.some(isHit);
}

/** Whether going straight to the point after `index` is no dearer than going by way of that one. */
function isCheap(
  agents: AgentTable,
  row: number,
  { points, rate }: Corridor,
  index: number,
  isLenient: boolean,
): boolean {
  const finder = agents.finder[row];
  if (!finder.straightCost) return true;
  const [place, corner, to] = [agents.place(row), points[index], points[index + 1]];
  const straight = finder.straightCost(place, to);
  // A graph puts no price on leaving its edges. One may go on from beside a node, but take no shortcut.
  if (straight === Infinity) return isLenient;
  const apart = distance(place, corner);
  let toCorner = finder.straightCost(place, corner);
  // A push may have put dear ground between it and the corner, which is no reason to cross more of that.
  if (index > 0 && agents.borders[row] && toCorner > DEARER * rate * apart) {
    const before = points[index - 1];
    const leg = finder.straightCost(before, corner);
    const byRate = (DEARER * leg * apart) / (distance(before, corner) || 1);
    toCorner = Math.min(toCorner, byRate || Infinity, leg + DEARER * rate * distance(place, before));
  }
  const allowance = Math.min(TOLERATED * toCorner, MOST_TOLERATED * agents.radius[row] * rate);
  return straight <= (toCorner + (isLenient ? allowance : 0) + finder.straightCost(corner, to)) * (1 + 1e-9);
}

/** Moves on to the point after the next, if that is a plain walk and in sight. From afar, it must not be much dearer. */
export function cutCorner(agents: AgentTable, row: number, corridor: Corridor, isAfar: boolean): boolean {
  const next = agents.next[row];
  if (next === corridor.last || corridor.linkFrom(next)) return false;
  const [place, to] = [agents.place(row), corridor.points[next + 1]];
  if (!agents.finder[row].canWalkStraight(place, to)) return false;
  if (isAfar && !(missesBlockers(agents, row, place, to) && isCheap(agents, row, corridor, next, true))) {
    return false;
  }
  headFor(agents, row, corridor, next + 1, isAfar ? place : undefined);
  return true;
}

/** Leaves out the next points for as long as going straight on is no dearer, or the agent is level with them. */
export function takeShortcuts(agents: AgentTable, row: number, corridor: Corridor): void {
  const { points } = corridor;
  const place = agents.place(row);
  const left = agents.distanceToAim(row);
  if (left > agents.shortcutRange[row]) return;
  agents.shortcutRange[row] = Math.max(NEARER * left, IN_SIGHT * agents.radius[row]);
  let next = agents.next[row];
  const limit = Math.min(corridor.last, next + MOST_SHORTCUTS);
  for (; next < limit && !corridor.linkFrom(next); next++) {
    const to = points[next + 1];
    const isLevel = next > 0 && isLevelWith(place, points[next - 1], points[next]);
    const isBeside = isLevel && distance(place, points[next]) < 3 * agents.radius[row];
    if (!missesBlockers(agents, row, place, to)) break;
    if (!(isBeside ? agents.finder[row].canWalkStraight(place, to) : fitsAlong(agents, row, place, to))) break;
    if (!isCheap(agents, row, corridor, next, isLevel)) break;
  }
  if (next > agents.next[row]) headFor(agents, row, corridor, next, place);
}

/** One who has been shoved on along its own corridor takes it up there. To turn back would jam those behind it. */
export function catchUp(agents: AgentTable, row: number, corridor: Corridor): void {
  const { points, last } = corridor;
  const [place, radius, next] = [agents.place(row), agents.radius[row], agents.next[row]];
  if (next === last || agents.distanceToAim(row) < radius) return;
  const apart = (leg: number) => distance(place, nearestOnSegment(points[leg], points[leg + 1], place));
  let [ahead, least] = [next, Math.min(ON_LEG * radius, apart(corridor.legTo(next)))];
  for (let leg = next; leg < Math.min(last, next + LOOK_ON) && !corridor.linkFrom(leg); leg++) {
    const [from, to] = [points[leg], points[leg + 1]];
    if (!comesWithin(from, to, place, least, radius) || !agents.finder[row].canWalkStraight(place, to)) continue;
    [ahead, least] = [leg + 1, apart(leg)];
  }
  if (ahead > next) headFor(agents, row, corridor, ahead);
}

function isLevelWith({ x, y }: Point, before: Point, point: Point): boolean {
  return (x - point.x) * (point.x - before.x) + (y - point.y) * (point.y - before.y) >= 0;
}

/** Makes sure that the agent can see what it heads for, going back a little if need be. False if it is lost. */
export function regainSight(agents: AgentTable, row: number, corridor: Corridor): boolean {
  const finder = agents.finder[row];
  const place = agents.place(row);
  const [aim, sight] = [agents.aim(row), 2 * IN_SIGHT * agents.radius[row]];
  if (distance(place, aim) > sight && finder.canWalkStraight(place, pointAlong(place, aim, sight))) return true;
  if (finder.canWalkStraight(place, aim)) return true;
  if (agents.state[row] === ARRIVED) return false;
  const { points } = corridor;
  const next = agents.next[row];
  // Going back to a point that it has passed would only lead it here again.
  const isAhead = (index: number) =>
    distance(place, points[index]) > 2 * agents.radius[row] && isLevelWith(place, points[index + 1], points[index]);
  for (let index = next; index > 0 && index >= next - LOOK_BACK; index--) {
    if (index < next && (corridor.linkFrom(index) || !isAhead(index) || distance(place, points[index]) > sight / 2))
      break;
    if (!finder.canWalkStraight(place, points[index])) continue;
    headFor(agents, row, corridor, index);
    return true;
  }
  return false;
}

/** Whether a push has left an agent with a line to its aim that is much dearer than the one that it was on. */
export function isOnDearLine(agents: AgentTable, row: number): boolean {
  const finder = agents.finder[row];
  if (!agents.borders[row] || !finder.straightCost) return false;
  const [place, aim] = [agents.place(row), agents.aim(row)];
  const onLeg = { ...place, ...nearestOnSegment({ x: agents.legX[row], y: agents.legY[row] }, aim, place) };
  if (distance(place, aim) <= 4 * agents.radius[row]) return false;
  // A leg that clips dear ground has a high rate too, but is short.
  const straight = finder.straightCost(place, aim);
  const fromLeg = finder.straightCost(onLeg, aim);
  const wayBack = fromLeg + distance(place, onLeg) * (agents.corridor[row]?.rate ?? Infinity);
  return straight / distance(place, aim) > (2 * fromLeg) / distance(onLeg, aim) || straight > 2 * wayBack;
}

/** The agent's place and the points that it will walk to next, up to a link, for at most so many legs. */
export function pointsAhead(agents: AgentTable, row: number, corridor: Corridor, legs: number): Point[] {
  const points = [agents.place(row), agents.aim(row)];
  const next = agents.next[row];
  for (let i = next; i < Math.min(corridor.last, next + legs) && !corridor.linkFrom(i); i++) {
    points.push(corridor.points[i + 1]);
  }
  return points;
}

/** Whether any leg that the agent has still to walk, or else any link that it will take, passes a test. */
export function someLeg(
  agents: AgentTable,
  row: number,
  test: (from: Point, to: Point, isLink: boolean) => boolean,
): boolean {
  const corridor = agents.corridor[row];
  if (!corridor) return false;
  if (test(agents.place(row), agents.aim(row), false)) return true;
  const { points, last } = corridor;
  for (let i = agents.next[row]; i < last; i++) {
    if (test(points[i], points[i + 1], corridor.linkFrom(i) !== undefined)) return true;
  }
  return false;
}
