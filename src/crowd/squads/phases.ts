import { distance, distanceInSpace, type Point } from '../../core/point.js';
import type { Edit } from '../../map/journal.js';
import type { PathQueue } from '../../path/queue.js';
import { boundsOf } from '../corridor/corridor.js';
import { REFRESH_SECONDS } from '../corridor/routing.js';
import { MOVING, NONE } from '../state/agent-table.js';
import { LOOK_SECONDS } from '../step.js';
import { command, fail, formUp, SOON, search, settleAt } from './command.js';
import { approachOf, land, track } from './landing.js';
import { march, setSpeed } from './marching.js';
import type { Party } from './party.js';
import { placeMore, placesOf } from './placing.js';
import { assignLast, gapOf, layOutSlots, middleOf } from './slots.js';
import { SquadState, STILL } from './squad-state.js';
import { directionOf, moved } from './trail.js';

/** In seconds: the least time between two searches that the game did not ask for. */
const RETRY_SECONDS = 1;
/** A route is searched again once its target has strayed by this share of what is left of it. */
const STRAY = 0.2;
/** How many spots are tried for the last slots in one slice: so many, and one more for so many members. */
const SPOTS = 8;
const MEMBERS_PER_SPOT = 16;

/** Whether the slots are yet to be laid out, or were in this slice, which then has no time for more. */
function isLayingOut({ needsLayout, checkAt, crowd }: SquadState): boolean {
  return needsLayout || checkAt === crowd.time + SOON;
}

/** The part of a squad's work that is done in every slice. */
export function advanceSquad(squad: SquadState, parties: ReadonlyMap<number, Party>, dt: number): void {
  const { crowd, placing } = squad;
  if (isLayingOut(squad) || (squad.phase !== 'marching' && squad.phase !== 'landing')) return;
  squad.along = Math.min(squad.trail.length, squad.along + squad.speed * dt);
  if (!placing) return;
  const rows = squad.rows();
  const row = rows.find((each) => crowd.agents.pathfinder[each] === squad.pathfinder) ?? rows[0];
  if (row === undefined) return;
  const reach = (one: SquadState) => 2 * (one.size.extent + one.size.widest);
  const rivals = [...parties.values()].filter(
    (other): other is SquadState =>
      other instanceof SquadState &&
      other !== squad &&
      distance(other.centre, squad.centre) < reach(other) + reach(squad),
  );
  // Of two squads that want the same ground, the older chooses first.
  if (rivals.some((other) => other.placing && other.id < squad.id)) return;
  const claims = rivals.flatMap(({ places = [], lastSlots }) =>
    places.map((center, i) => ({ center, radius: lastSlots[i].radius })),
  );
  const spots = SPOTS + rows.length / MEMBERS_PER_SPOT;
  squad.placing = placeMore(crowd, row, placing, { gap: gapOf(squad, squad.slots), spots, claims });
  squad.places = placesOf(squad.placing);
  if (squad.places) squad.placing = undefined;
}

/** The part that is done a few times a second, `dt` after the last time. */
export function checkSquad(squad: SquadState, queue: PathQueue, rows: readonly number[], dt: number): void {
  const { agents, time } = squad.crowd;
  squad.hasFormed = squad.state === 'arrived' && !squad.isRegrouping;
  if (squad.phase === 'idle' || squad.phase === 'waiting') return;
  squad.watchTarget();
  const isFree = squad.request === NONE;
  const mayRetry = isFree && time - squad.soughtAt >= RETRY_SECONDS;
  const strayed = distanceInSpace(squad.goal as Point, squad.soughtGoal as Point);
  if (squad.phase === 'failed') {
    if (squad.orders.length > 1) command(squad, queue, squad.orders.slice(1));
    else if (mayRetry && (time >= squad.refreshAt || strayed > 0)) search(squad, queue, rows);
    return;
  }
  const speeds = rows.map((row) => agents.mobility[row]).filter((speed) => speed > 0);
  if (speeds.length > 0) squad.pace = speeds.reduce((least, speed) => Math.min(least, speed));
  if (squad.needsLayout) {
    const { widest } = squad.size;
    layOutSlots(squad, rows);
    formUp(squad, rows);
    squad.speed ||= squad.pace;
    if (widest > 0 && squad.size.widest > widest) search(squad, queue, rows);
    squad.checkAt = time + SOON;
    return;
  }
  if (speeds.length === 0) {
    squad.speed = 0;
    return;
  }
  if (isFree && squad.doubtsRoute) checkRoute(squad, queue, rows);
  const left = squad.trail.length - squad.along;
  const isWorthRefresh = squad.phase === 'marching' || squad.trail.corridor.shortfall;
  if (mayRetry && isWorthRefresh && (time >= squad.refreshAt || strayed > STRAY * left + squad.size.widest)) {
    search(squad, queue, rows);
  }
  if (squad.phase === 'marching') {
    setSpeed(squad, rows);
    if (!squad.places || left > approachOf(squad) + squad.leash) return;
    Object.assign(squad, { phase: 'landing', speed: squad.pace, shift: 0 });
    assignLast(squad, rows);
  }
  if (squad.orders.length > 1 && isAtWaypoint(squad, rows)) command(squad, queue, squad.orders.slice(1));
  else if (squad.orders[0].type !== 'move') keepUp(squad, queue, rows, dt);
  else if (squad.trail.corridor.shortfall && squad.state === 'arrived') {
    fail(squad, rows, squad.trail.corridor.shortfall);
  }
}

/** Whether all who can have come so near that the squad may go on without a halt. */
function isAtWaypoint({ crowd: { agents }, places, pace, size }: SquadState, rows: readonly number[]): boolean {
  const isDone = (row: number) => agents.orderedState(row) !== MOVING || agents.mobility[row] === 0;
  const near = pace / 2 + size.extent / 4;
  return !!places && rows.every((row) => isDone(row) || agents.distanceTo(row, places[agents.slot[row]]) < near);
}

/** Moves the last slots with a target, and searches again if that has got out of sight. */
function keepUp(squad: SquadState, queue: PathQueue, rows: readonly number[], dt: number): void {
  const { agents, time } = squad.crowd;
  const { centre, size, finder } = squad;
  const goal = squad.goal as Point;
  if (squad.trail.corridor.shortfall) return;
  const isFollowing = squad.orders[0].type === 'follow';
  if (squad.phase === 'landing' && !squad.isTargetAway) return;
  squad.centre = isFollowing ? trailing(squad, goal) : goal;
  if (isFollowing && distance(squad.centre, goal) > 0) squad.facing = directionOf(squad.centre, goal);
  squad.drift = { x: (squad.centre.x - centre.x) / dt, y: (squad.centre.y - centre.y) / dt };
  const { middle, nearest } = middleOf(agents, rows);
  const isLost =
    distanceInSpace(middle, squad.centre) > 3 * approachOf(squad) ||
    !finder.canWalkStraight(agents.place(nearest), goal);
  if (isLost && squad.request === NONE && time - squad.soughtAt >= RETRY_SECONDS) search(squad, queue, rows);
  if (squad.phase === 'tracking' && distance(centre, squad.centre) <= (STILL * size.widest) / 4 && !isLost)
    settleAt(squad, rows);
  else Object.assign(squad, { phase: 'tracking', placing: undefined, places: undefined });
  if (squad.phase === 'tracking') assignLast(squad, rows);
}

/** Where the centre is drawn to by a target that it follows. Round a corner or up a stair, the leash is shortened. */
function trailing({ centre, leash, finder }: SquadState, goal: Point): Point {
  if (distanceInSpace(centre, goal) <= leash && finder.canWalkStraight(centre, goal)) return centre;
  const { x, y } = directionOf(goal, centre);
  for (let length = Math.min(leash, distance(centre, goal)); length > leash / 8; length /= 2) {
    const behind = moved(goal, goal.x + x * length, goal.y + y * length);
    if (finder.canWalkStraight(behind, goal)) return finder.nearestOpen(behind) ?? behind;
  }
  return goal;
}

/** After an edit near the route or the last slots. */
function checkRoute(squad: SquadState, queue: PathQueue, rows: readonly number[]): void {
  const { agents } = squad.crowd;
  const { trail, finder, size, phase, places } = squad;
  squad.doubtsRoute = false;
  const rear = rows.reduce((least, row) => Math.min(least, agents.along[row]), squad.along);
  const leg = Math.max(0, trail.indexAfter(rear) - 1);
  const isUnderway = phase === 'marching' || (phase === 'landing' && squad.state === 'moving');
  const blocked = isUnderway && leg < trail.corridor.last && finder.blockedLeg(trail.corridor.path, leg, size.widest);
  const isCovered = (place: Point) => distance(finder.nearestOpen(place) ?? squad.centre, place) > 0;
  if (typeof blocked === 'number' || (isCovered(trail.corridor.end) && places?.some(isCovered)))
    search(squad, queue, rows);
  else if (phase === 'marching' && (!places || places.some(isCovered))) formUp(squad, rows);
  else if (phase === 'landing' && (!places || places.some(isCovered))) settleAt(squad, rows);
}

/** Tells a squad of the edits of its map. */
export function noticeSquadEdits(squad: SquadState, edits: readonly Edit[]): void {
  const { corridor, crowd, phase, size } = squad;
  const near =
    corridor && boundsOf([corridor.bounds.min, corridor.bounds.max, squad.centre], 2 * (size.extent + size.widest));
  for (const { bounds, cheaper } of edits) {
    const isApart = (axis: 'x' | 'y') =>
      near && bounds && (bounds.min[axis] > near.max[axis] || bounds.max[axis] < near.min[axis]);
    const isNear = near !== undefined && !isApart('x') && !isApart('y');
    if (isNear) squad.doubtsRoute = true;
    const delay = phase === 'failed' || corridor?.shortfall ? 0 : REFRESH_SECONDS;
    if (cheaper) squad.refreshAt = Math.min(squad.refreshAt, crowd.time + delay);
  }
}

/** A member's look. */
export function lookInSquad(squad: SquadState, row: number): void {
  const { phase, places, crowd } = squad;
  if (crowd.agents.mobility[row] === 0 || phase === 'idle' || phase === 'failed' || phase === 'waiting') return;
  // Its look is put off to the next slice.
  if (squad.checkAt === crowd.time + SOON) crowd.agents.lookAt[row] -= LOOK_SECONDS;
  else if (squad.needsLayout) return;
  else if (phase === 'marching') march(squad, row);
  else if (phase === 'tracking') track(squad, row, squad.goal as Point);
  else if (phase === 'landing' && places) land(squad, row, places);
}
