// The end of an order. Members are sent to their last slots as any agent is sent to a point, so the crowd tells when
// they have arrived and brings them back when they are pushed. While a target moves, they are led beside it instead.
import { atan2, clamp, cos, sin, wrapAngle } from '../../core/maths.js';
import { distance, type Point } from '../../core/point.js';
import { isHeldUp } from '../avoidance/progress.js';
import { runsInto } from '../corridor/following.js';
import { plan } from '../corridor/routing.js';
import { ARRIVED } from '../state/agent-table.js';
import { CATCH_UP_SECONDS, locate, march, sendAlongRoute } from './marching.js';
import { canBeLed, HOMING, lead, NEW, ON_WAY, pathThrough, queryFor, sendAlong, setOff } from './party.js';
import { swapSlot, wishOf } from './slots.js';
import type { SquadState } from './squad-state.js';
import { moved } from './trail.js';

/** In radians: how far round a target a member aims at a time. */
const ARC = 0.8;
/** In radii: the berth that a member gives a target, and the ring round it. */
const BERTH = 2.5;

/** How far from the end of the route members leave it for their last slots. */
export function approachOf({ size, pace, lastSlots, orders }: SquadState): number {
  const ring = orders[0].type === 'surround' ? distance(lastSlots[0], { x: 0, y: 0 }) : 0;
  return size.front + ring + pace + 2 * size.widest;
}

/** Where a member should be once the march is over. The last slots of a move come in with the formation's centre. */
export function slotOnLanding(squad: SquadState, row: number): Point {
  const { agents } = squad.crowd;
  const { trail, along, places, orders } = squad;
  const place = places?.[agents.slot[row]] ?? wishOf(squad, agents.slot[row]);
  if (orders[0].type !== 'move' || !agents.isUnderway(row)) return place;
  const [centre, { end }] = [trail.centreAt(along), trail.corridor];
  return moved(place, place.x + (centre.x - end.x), place.y + (centre.y - end.y));
}

/** A member's look once the squad has ground for its last slots. */
export function land(squad: SquadState, row: number, places: readonly Point[]): void {
  const { crowd, trail, pace } = squad;
  const { agents } = crowd;
  if (agents.state[row] === ARRIVED && agents.stage[row] === HOMING) {
    agents.speedLimit[row] = Infinity;
    if (agents.pace[row] === 1 && !squad.orders[0].isLoose) agents.heading[row] = headingOf(squad, row);
    return;
  }
  if (agents.stage[row] !== HOMING) {
    if (agents.stage[row] !== NEW && !agents.awaitsRoute(row)) locate(squad, row);
    const isFar = trail.length - agents.along[row] > approachOf(squad) + 2 * squad.size.extent;
    if (agents.stage[row] === NEW || isFar || trail.links.some((link) => link >= agents.along[row])) {
      march(squad, row);
      return;
    }
  }
  const other = swapSlot(squad, row, agents.x, agents.y, places);
  if (other !== undefined && agents.stage[other] === HOMING) sendHome(squad, other, places[agents.slot[other]]);
  const home = places[agents.slot[row]];
  if (other !== undefined || (agents.stage[row] !== HOMING && crowd.spareWork > 0)) sendHome(squad, row, home);
  if (agents.stage[row] !== HOMING) return;
  // All mean to get there as the formation's centre does.
  const secondsLeft = (trail.length - squad.along) / pace;
  const isTimed = secondsLeft > 0 && agents.corridor[row] && !isHeldUp(agents, row);
  agents.speedLimit[row] = isTimed ? Math.max(pace / 2, agents.lengthLeft(row) / secondsLeft) : Infinity;
}

function headingOf(squad: SquadState, row: number): number {
  const { centre, facing, crowd, orders, formation } = squad;
  const [dx, dy] = [crowd.agents.x[row] - centre.x, crowd.agents.y[row] - centre.y];
  if (orders[0].type === 'surround') return atan2(-dy, -dx);
  return formation === 'circle' ? atan2(dy, dx) : atan2(facing.y, facing.x);
}

function sendHome(squad: SquadState, row: number, home: Point): void {
  const { crowd, trail } = squad;
  const { agents } = crowd;
  agents.stage[row] = ON_WAY;
  if (crowd.isDiverted(row)) return;
  const [place, finder, radius] = [agents.place(row), agents.finder[row], 0.99 * agents.radius[row]];
  const detour = roundTarget(squad, row, home);
  agents.query[row] = queryFor(agents, row, home);
  if (!detour) agents.stage[row] = HOMING;
  if (detour) lead(crowd, row, detour, Infinity, distance(detour, home));
  else if (finder.canWalkStraight(place, home, radius))
    sendAlong(crowd, row, pathThrough([place, home], trail.corridor.rate));
  else if (agents.along[row] < trail.length && finder.canWalkStraight(trail.corridor.end, home, radius)) {
    sendAlongRoute(squad, row, home);
  } else {
    setOff(crowd, row, agents.query[row]);
    agents.speedLimit[row] = Infinity;
    plan(crowd, row);
  }
}

/** Where a member aims so as not to run over the target on its way to a point, if it would. */
function roundTarget({ crowd, target }: SquadState, row: number, point: Point): Point | undefined {
  const { agents } = crowd;
  const other = agents.rowOf(target);
  if (other === undefined || !canBeLed(agents, row)) return undefined;
  const [place, centre, radius] = [agents.place(row), agents.place(other), agents.radius[row]];
  const berth = Math.min(agents.radius[other] + BERTH * radius, 0.9 * distance(centre, point));
  if (!runsInto(place, point, 0, { center: centre, radius: berth })) return undefined;
  const from = atan2(place.y - centre.y, place.x - centre.x);
  const turn = wrapAngle(atan2(point.y - centre.y, point.x - centre.x) - from);
  const [angle, ring] = [from + clamp(turn, -ARC, ARC), Math.max(distance(centre, point), berth + radius)];
  const aim = moved(place, centre.x + ring * cos(angle), centre.y + ring * sin(angle));
  return agents.finder[row].canWalkStraight(place, aim) ? aim : undefined;
}

/** A member's look while the last slots move with a target. */
export function track(squad: SquadState, row: number, goal: Point): void {
  const { crowd, drift, size } = squad;
  const { agents } = crowd;
  const [place, finder] = [agents.place(row), agents.finder[row]];
  const slot = wishOf(squad, agents.slot[row]);
  const due = moved(slot, slot.x + drift.x * CATCH_UP_SECONDS, slot.y + drift.y * CATCH_UP_SECONDS);
  const speed = distance(place, due) / CATCH_UP_SECONDS;
  const near = 2 * size.extent + 4 * size.widest;
  const aim = [roundTarget(squad, row, slot) ?? due, slot, goal].find((point) => finder.canWalkStraight(place, point));
  const sought = agents.query[row]?.targets[0];
  agents.stage[row] = ON_WAY;
  agents.along[row] = squad.trail.length;
  if (aim && canBeLed(agents, row)) {
    // Where its slot is in a wall, it keeps behind the target.
    const room = aim === goal ? Math.max(0, distance(place, goal) - 4 * size.widest) : Infinity;
    lead(crowd, row, aim, Math.min(speed, room / CATCH_UP_SECONDS), speed);
  } else if (agents.isLed(row) || (!agents.request[row] && (!sought || distance(sought, goal) > near / 2))) {
    if (!agents.isUnderway(row)) setOff(crowd, row, undefined);
    agents.query[row] = queryFor(agents, row, goal, 4 * size.widest);
    agents.speedLimit[row] = Infinity;
    plan(crowd, row);
  }
}
