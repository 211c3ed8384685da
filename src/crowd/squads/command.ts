// How a squad starts on an order: it searches for its route, takes that up, and hands out the slots.
import { cos, sin } from '../../core/maths.js';
import { distance, type Point } from '../../core/point.js';
import type { PathResult, Reason } from '../../path/contract.js';
import type { PathQueue } from '../../path/queue.js';
import { giveUp } from '../arrival/arrival.js';
import { restartProgress } from '../avoidance/progress.js';
import { Corridor } from '../corridor/corridor.js';
import { noteNewGoal, stop } from '../orders.js';
import { MOVING, NO_ROUTE, NONE } from '../state/agent-table.js';
import { measure, turnedBack } from './formations.js';
import { NEW, ON_WAY, queryFor, setOff } from './party.js';
import { assign, assignLast, layOutSlots, middleOf, placeSlots } from './slots.js';
import type { SquadOrder, SquadState } from './squad-state.js';
import { straighten } from './straightening.js';

/** In seconds: less than any slice. */
export const SOON = 1e-6;

/** Starts the first of some orders, or stops the squad if there are none. */
export function command(squad: SquadState, queue: PathQueue, orders: readonly SquadOrder[]): void {
  const { agents } = squad.crowd;
  const rows = squad.rows();
  if (squad.request !== NONE) queue.cancel(squad.request);
  if (orders.length === 0 || rows.length === 0) {
    squad.halt();
    return;
  }
  squad.clearRoute();
  Object.assign(squad, { orders, phase: 'waiting', target: orders[0].target, goal: orders[0].goal });
  squad.watchTarget();
  for (const row of rows) {
    noteNewGoal(squad.crowd, row);
    if (agents.errand[row]) stop(squad.crowd, row);
    agents.order[row]++;
  }
  enlist(squad, rows);
  search(squad, queue, rows);
}

/** Puts members on their way to the squad's goal. */
export function enlist(squad: SquadState, rows: readonly number[]): void {
  const { crowd, corridor, goal } = squad;
  const query = queryFor(crowd.agents, rows[0], corridor?.end ?? (goal as Point));
  for (const row of rows) {
    const errand = crowd.agents.errand[row];
    if (errand && errand.comer !== NONE) {
      crowd.agents.errand[row] = { ...errand, state: MOVING, query, end: query.targets[0], reason: undefined };
    } else if (!crowd.isPlanned(row) || !crowd.agents.corridor[row]) {
      setOff(crowd, row, query);
      restartProgress(crowd, row);
    }
    crowd.agents.stage[row] = NEW;
  }
}

/** The one search, from the squad's middle and for its widest member. */
export function search(squad: SquadState, queue: PathQueue, rows: readonly number[]): void {
  const { agents, time } = squad.crowd;
  const { type, partial = false } = squad.orders[0];
  const goal = squad.goal as Point;
  const girthOf = (row: number) => Math.max(agents.radius[row], agents.finder[row].clearance);
  const widest = rows.reduce((best, row) => (girthOf(row) > girthOf(best) ? row : best));
  const [finder, radius] = [agents.finder[widest], agents.radius[widest]];
  const able = rows.filter((row) => !agents.isFixed(row) && agents.state[row] !== NO_ROUTE);
  const { middle, nearest } = middleOf(agents, able.length > 0 ? able : rows);
  const from = finder.canWalkStraight(middle, agents.place(nearest), radius) ? middle : agents.place(nearest);
  const isOpen = distance(finder.nearestOpen(goal) ?? from, goal) === 0;
  const options = { radius, snap: 2 * radius + 1.5 * finder.clearance, partial: partial || !isOpen || type !== 'move' };
  if (squad.request !== NONE) queue.cancel(squad.request);
  squad.request = queue.request(from, goal, { ...options, pathfinder: agents.pathfinder[widest] });
  Object.assign(squad, { soughtGoal: goal, soughtAt: time, refreshAt: Infinity, doubtsRoute: false });
  if (!squad.corridor) squad.pathfinder = agents.pathfinder[widest];
}

/** Takes the answer to the squad's search. */
export function receive(squad: SquadState, result: PathResult): void {
  const { crowd } = squad;
  const rows = squad.rows();
  squad.request = NONE;
  if (rows.length === 0) return;
  if (result.status === 'partial') layOutSlots(squad, rows);
  const { partial, range = 0 } = squad.orders[0];
  // A formation can stand round a goal that is itself in a wall.
  const reach = measure(squad.lastSlots).extent + range + 4 * squad.size.widest;
  const shortBy =
    result.status === 'partial' ? distance(result.path.points.at(-1) as Point, squad.soughtGoal as Point) : 0;
  const isReached = result.status !== 'partial' || (result.reason === 'blocked-goal' && shortBy <= reach);
  if (result.status === 'none' || (result.status === 'partial' && !isReached && !partial)) {
    Object.assign(squad, { phase: 'failed', corridor: undefined, placing: undefined, places: undefined });
    fail(squad, rows, result.reason);
    return;
  }
  const widest = rows.reduce((most, row) => Math.max(most, crowd.agents.radius[row]), 0);
  const path = straighten(squad.finder, result.path, widest);
  squad.corridor = new Corridor(path, result.status === 'partial' && !isReached ? result.reason : undefined);
  Object.assign(squad, { phase: 'marching', along: 0, speed: 0, placing: undefined, places: undefined });
  enlist(squad, rows);
  // The slots wait for the next slice, so that no step does all the work of an order.
  squad.needsLayout = true;
  squad.checkAt = crowd.time + SOON;
}

/** Members are left with no goal of their own, since the squad tries again for all. */
export function fail({ crowd }: SquadState, rows: readonly number[], reason: Reason): void {
  for (const row of rows) {
    if (crowd.agents.state[row] !== NO_ROUTE) setOff(crowd, row, undefined);
    crowd.agents.query[row] = undefined;
    giveUp(crowd, row, reason);
  }
}

/** Hands out the slots, which have just been laid out, and starts to look for ground for the last ones. */
export function formUp(squad: SquadState, rows: readonly number[]): void {
  const { agents } = squad.crowd;
  const { trail, along } = squad;
  const { type, heading, isLoose } = squad.orders[0];
  if (squad.phase !== 'marching') {
    assignLast(squad, rows);
    if (squad.phase === 'landing') settleAt(squad, rows);
    return;
  }
  const [middle, facing] = [trail.centreAt(along), trail.facingAt(along)];
  for (const row of rows) {
    if (agents.stage[row] !== NEW) continue;
    const offset = turnedBack({ x: agents.x[row] - middle.x, y: agents.y[row] - middle.y }, facing);
    [agents.offsetX[row], agents.offsetY[row]] = [offset.x, offset.y];
  }
  assign(
    squad,
    rows,
    squad.slots,
    rows.map((row) => ({ x: agents.offsetX[row], y: agents.offsetY[row] })),
  );
  const last = Math.max(0, trail.length - squad.leash);
  const isRound = type === 'surround' && !trail.corridor.shortfall;
  squad.centre = isRound ? (squad.goal as Point) : trail.centreAt(last);
  if (heading !== undefined) squad.facing = { x: cos(heading), y: sin(heading) };
  else if (isLoose || trail.length > 0) squad.facing = isLoose ? { x: 1, y: 0 } : trail.facingAt(last);
  placeSlots(squad, trail.centreAt(last));
}

/** Looks for ground for the last slots where they are now, and then has all members sent there again. */
export function settleAt(squad: SquadState, rows: readonly number[]): void {
  const { finder, centre, crowd } = squad;
  const open = finder.nearestOpen(centre);
  placeSlots(squad, open && distance(open, centre) === 0 ? open : squad.trail.corridor.end);
  squad.phase = 'landing';
  for (const row of rows) if (crowd.agents.stage[row] !== NEW) crowd.agents.stage[row] = ON_WAY;
}
