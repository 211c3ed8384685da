// An agent and the map under it: where it can stand, what walls are near, and how high the ground is.
import { cos, sin } from '../core/maths.js';
import { distance, type Point } from '../core/point.js';
import type { Pathfinder } from '../path/contract.js';
import { Boundary, pack } from './avoidance/boundary.js';
import { lookUp } from './options.js';
import { type AgentTable, NONE } from './state/agent-table.js';

/** In radii. A body may graze a wall by this much, so that it fits a gap of exactly its own width. */
const GRAZE = 0.005;
/** In radii. A centre stays this far inside a shrunk map, so that rounding never puts it outside. */
export const SKIN = 0.002;
/** In radii: how far a body moves before it asks the map for walls again, and where those that it got end close by. */
const WALL_SLACK = 5;
const CORNER_SLACK = 2;
/** A factor on two radii: how far apart the centres of two bodies must be able to get, to pass each other with ease. */
export const PASSING = 1.2;
/** The rings, and the places on each, that are tried for a way out of a new wall. */
const ESCAPE_RINGS = 8;
const ESCAPE_PLACES = 12;

export function setRadius(agents: AgentTable, row: number, radius: number): void {
  agents.radius[row] = radius;
  agents.wallMargin[row] = Math.max(radius * (1 - GRAZE) - agents.finder[row].clearance, radius * SKIN);
}

/** Moves the body to a point. */
export function put(agents: AgentTable, row: number, { x, y, layer = NONE, height }: Point): void {
  agents.x[row] = x + 0;
  agents.y[row] = y + 0;
  agents.layer[row] = layer;
  agents.height[row] = (height ?? 0) + 0;
  agents.hasHeight[row] = +(height !== undefined);
  agents.surveyReach[row] = 0;
  agents.walls[row] = undefined;
  agents.borders[row] = undefined;
  agents.kerb[row] = undefined;
}

/** Puts the body at a point, or on open ground if that is just beside it. */
export function land(agents: AgentTable, row: number, point: Point): void {
  const finder = agents.finder[row];
  const reach = finder.isMissing?.(point) ? 0 : agents.radius[row] + 2 * finder.clearance;
  // A height only picks the storey, however far above the ground it is.
  const nearest =
    finder.nearestOpen(point, reach) ?? (point.height === undefined ? undefined : finder.nearestOpen(point));
  const open = nearest && distance(nearest, point) <= reach ? nearest : undefined;
  agents.isEmbedded[row] = +(open === undefined);
  put(agents, row, open ?? point);
  if (open) survey(agents, row, 0);
}

/** After an edit next to the body. If a wall now covers it, it leaves by a way that was open before. */
export function landAgain(agents: AgentTable, row: number): void {
  const finder = agents.finder[row];
  const place = agents.place(row);
  if (agents.isEmbedded[row]) {
    land(agents, row, place);
    return;
  }
  if (finder.isMissing?.(place) && !finder.nearestOpen(place, 0)) {
    agents.isEmbedded[row] = 1; // it waits where it is for its ground to come back
    return;
  }
  const before = agents.boundary(row);
  const nearest = finder.nearestOpen(place);
  const isFair = (spot: Point) =>
    !before?.isCrossedBy(place, spot) &&
    Math.abs((spot.height ?? 0) - (place.height ?? spot.height ?? 0)) <= distance(place, spot) + agents.radius[row];
  let best = nearest && isFair(nearest) ? nearest : undefined;
  for (let ring = 0, reach = agents.radius[row]; nearest && !best && ring < ESCAPE_RINGS; ring++, reach *= 1.7) {
    for (const probe of ringRound(place, reach)) {
      const spot = finder.nearestOpen(probe, reach / 4);
      if (spot && isFair(spot) && (!best || distance(place, spot) < distance(place, best))) best = spot;
    }
  }
  // With its whole room filled in, a body stays buried. Only ground that has gone from under it lets it drop.
  best ??= nearest && !before?.isCrossedBy(place, nearest) ? nearest : undefined;
  agents.isEmbedded[row] = +(best === undefined);
  if (!best) return;
  const [isMoved, kerb] = [distance(place, best) > 0 || agents.isFixed(row), agents.kerb[row]];
  put(agents, row, isMoved ? standingRoom(agents, row, best) : best);
  agents.kerb[row] = kerb;
  survey(agents, row, 0);
  unwedge(agents, row);
}

/** Moves a body that is squeezed between walls to the nearest place in sight where it fits. */
export function unwedge(agents: AgentTable, row: number): void {
  if (!isWedged(agents, row)) return;
  put(agents, row, startOf(agents, row));
  survey(agents, row, 0);
}

/** Makes sure that the agent knows all the walls and borders that it could reach in a stride. */
export function survey(agents: AgentTable, row: number, stride: number): void {
  const needed = agents.wallMargin[row] + stride;
  const dx = agents.x[row] - agents.surveyX[row];
  const dy = agents.y[row] - agents.surveyY[row];
  if (Math.sqrt(dx * dx + dy * dy) + needed <= agents.surveyReach[row]) return;
  const finder = agents.finder[row];
  const place = agents.place(row);
  // Agents that set off together would otherwise all ask again in the same step.
  const slack = WALL_SLACK + (agents.id[row] % 16) / 8;
  const isAtCorner = agents.surveyReach[row] > 0 && agents.surveyReach[row] < needed + agents.radius[row];
  const reach = needed + (isAtCorner ? CORNER_SLACK : slack) * agents.radius[row];
  if (agents.hasHeight[row] && !agents.isOnSurface[row]) {
    agents.isOnSurface[row] = +(finder.nearestOpen({ ...place, height: undefined }, 0)?.height !== undefined);
  }
  agents.walls[row] = pack(finder.wallsNear(place, reach), place.height);
  agents.borders[row] = finder.bordersNear && pack(finder.bordersNear(place, reach), place.height);
  agents.surveyX[row] = place.x;
  agents.surveyY[row] = place.y;
  // Where stairs wind over themselves, a map gives the walls of one lap only. The body asks again before those end.
  const boundary = agents.hasHeight[row] ? agents.boundary(row) : undefined;
  agents.surveyReach[row] = Math.max(Number.MIN_VALUE, boundary?.distanceToLooseEnd(place.x, place.y, reach) ?? reach);
}

export function touchesWall(agents: AgentTable, row: number): boolean {
  const reach = agents.wallMargin[row] + GRAZE * agents.radius[row];
  return (agents.boundary(row)?.depth(agents.x[row], agents.y[row], reach) ?? 0) > 0;
}

/** The most speed that an agent may use where it stands. */
export function mobilityOf(agents: AgentTable, row: number): number {
  if (agents.crossing[row] || agents.isFixed(row)) return 0;
  const speeds = agents.speeds[row];
  const factor = speeds && lookUp(speeds, agents.finder[row].areaAt?.(agents.place(row)));
  return agents.maxSpeed[row] * (factor ?? 1);
}

/** After a move: sets the height by the ground, or else by the corridor. */
export function followGround(agents: AgentTable, row: number, dt: number): void {
  if (agents.isOnSurface[row]) {
    const ground = agents.finder[row].nearestOpen(agents.place(row));
    agents.height[row] = ground?.height ?? agents.height[row];
  } else if (agents.corridor[row]) {
    const beforeX = agents.aimX[row] - agents.x[row] + agents.velocityX[row] * dt;
    const beforeY = agents.aimY[row] - agents.y[row] + agents.velocityY[row] * dt;
    const shareLeft = agents.distanceToAim(row) / Math.sqrt(beforeX * beforeX + beforeY * beforeY);
    if (shareLeft < 1) agents.height[row] += (agents.aimHeight[row] - agents.height[row]) * (1 - shareLeft);
  }
}

/** A place at or near a point where the body is clear of the walls. The search for one starts at `nudged`. */
export function standingRoom(
  agents: AgentTable,
  row: number,
  point: Point,
  margin = agents.wallMargin[row],
  nudged = point,
): Point {
  const finder = agents.finder[row];
  const walls = pack(finder.wallsNear(point, 2 * margin));
  const boundary = walls && new Boundary().of(walls, margin);
  if (!boundary || boundary.depth(point.x, point.y) <= 0) return point;
  const room = boundary.clearOf(nudged);
  return finder.canWalkStraight(point, room) ? room : point;
}

/** Where an agent's search starts: its place or, if walls have closed in on its body, the nearest room in sight. */
export function startOf(agents: AgentTable, row: number): Point {
  const place = agents.place(row);
  if (agents.isEmbedded[row]) return place;
  const finder = agents.finder[row];
  const start = finder.nearestOpen(place) ?? place;
  for (let ring = 1; ring <= ESCAPE_RINGS && isWedged(agents, row); ring++) {
    for (const probe of ringRound(start, ring * agents.radius[row])) {
      const spot = footingAt(agents, row, probe);
      if (spot && finder.canWalkStraight(start, spot)) return spot;
    }
  }
  return start;
}

/** Whether the body is squeezed between two walls. */
export function isWedged(agents: AgentTable, row: number): boolean {
  const width = 2 * agents.wallMargin[row] - GRAZE * agents.radius[row];
  return agents.boundary(row)?.narrows(agents.x[row], agents.y[row], width) !== undefined;
}

export function ringRound(center: Point, radius: number): Point[] {
  return Array.from({ length: ESCAPE_PLACES }, (_, i) => {
    const angle = (2 * Math.PI * i) / ESCAPE_PLACES;
    return { ...center, x: center.x + radius * cos(angle), y: center.y + radius * sin(angle) };
  });
}

/** A point with the height of the ground there, if that is open and the body fits. */
export function footingAt(agents: AgentTable, row: number, point: Point): Point | undefined {
  const radius = agents.radius[row];
  const ground = agents.finder[row].nearestOpen(point, 4 * radius);
  return ground && distance(ground, point) <= SKIN * radius && hasRoomAt(agents, row, ground) ? ground : undefined;
}

/** Whether the body fits at a point of open ground. */
export function hasRoomAt(agents: AgentTable, row: number, point: Point, margin = agents.wallMargin[row]): boolean {
  const walls = pack(agents.finder[row].wallsNear(point, margin));
  return !walls || new Boundary().of(walls, margin).depth(point.x, point.y) <= 2 * GRAZE * agents.radius[row];
}

/** The walls within reach of a point, as a body of some radius and margin meets them there. */
export function wallsRound(finder: Pathfinder, point: Point, reach: number, margin: number, radius: number): Boundary {
  const walls = pack(finder.wallsNear(point, reach), point.height);
  return new Boundary().of(walls ?? [], margin, point.height, 2 * radius);
}

/** Whether a point lies between walls that face each other less than a width apart. */
export function isInNarrows(agents: AgentTable, row: number, point: Point, width: number): boolean {
  const boundary = wallsRound(agents.finder[row], point, width, agents.wallMargin[row], agents.radius[row]);
  // At the end of a dead end, the nearest wall has none facing it. A step back, one of the sides is nearest.
  boundary.depth(point.x, point.y, width);
  const [x, y] = [point.x + boundary.x * agents.radius[row], point.y + boundary.y * agents.radius[row]];
  return (boundary.narrows(point.x, point.y, width) ?? boundary.narrows(x, y, width)) !== undefined;
}

/** Whether two bodies lack the room to pass each other at a point. */
export function isSingleFileAt(agents: AgentTable, row: number, other: number, point: Point): boolean {
  return isInNarrows(agents, row, point, passingWidth(agents, row, other));
}

/** How far apart walls must be for two bodies to pass each other between them. */
export function passingWidth({ radius, wallMargin }: AgentTable, row: number, other: number): number {
  return wallMargin[row] + wallMargin[other] + PASSING * (radius[row] + radius[other]);
}

/** Whether the whole body can follow a straight line, as far as the map can tell. */
export function fitsAlong(agents: AgentTable, row: number, from: Point, to: Point): boolean {
  const radius = agents.query[row]?.radius || agents.radius[row];
  return agents.finder[row].canWalkStraight(from, to, radius * (1 - 2 * GRAZE));
}
