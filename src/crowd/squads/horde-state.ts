// A horde shares one flow field where its map has them. Each member is led along the field, and gets a corridor from it
// only for a link, a jam or the last few steps. On other maps a few members search, and their neighbours copy them.
import { requireFinite, requireOneOf } from '../../core/checks.js';
import { distance, distanceInSpace, type Point } from '../../core/point.js';
import type { StateVisitor } from '../../core/state.js';
import type { GoalField, Path, Pathfinder } from '../../path/contract.js';
import type { Query } from '../../path/query.js';
import { giveUp } from '../arrival/arrival.js';
import { comesAgainst } from '../avoidance/gates.js';
import { isBetweenWalls } from '../avoidance/giving-way.js';
import { joinPaths } from '../corridor/corridor.js';
import { pointAlong } from '../corridor/following.js';
import { plan } from '../corridor/routing.js';
import { noteNewGoal } from '../orders.js';
import { type AgentState, ARRIVED, NO_ROUTE } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import {
  canBeLed,
  EASY_PACE,
  HOMING,
  lead,
  NEW,
  ON_WAY,
  Party,
  POINT,
  pathThrough,
  queryFor,
  sendAlong,
  setOff,
  walksFreely,
} from './party.js';

/** In radii: how far ahead on the field a member aims, how near an aim is as good as reached, and a goal within reach. */
const LOOK_AHEAD = 24;
const REACHED = 2.5;
const IN_REACH = 16;
/** How much dearer than its first step a straight line to a point ahead may be, for each unit of its length. */
const TOLERATED = 1.2;
/** In radii: from how far a member copies another's corridor. */
const EARSHOT = 10;
/** A route or a field serves until the goal has strayed by this share of the distance to it. */
const STRAY = 0.25;
/** The seconds of standstill after which a member needs a corridor to get on. */
const JAM_SECONDS = 0.5;
/** Without a field: how many members may start to search between two of the horde's checks. */
const SEARCHES = 8;
/** The work that reading a whole route off the field counts as, for each radius of its length. */
const WORK_PER_RADIUS = 0.5;

/** A point ahead that can be walked to in a straight line, which cuts across no dear ground: the further the better. */
function aimAmong(finder: Pathfinder, place: Point, ahead: readonly Point[]): Point | undefined {
  if (ahead.length > 2 && finder.straightCost) {
    const dear = (TOLERATED * finder.straightCost(ahead[0], ahead[1])) / distance(ahead[0], ahead[1]);
    for (let i = ahead.length - 1; i > 1; i >>= 1) {
      if (finder.straightCost(place, ahead[i]) < dear * distance(place, ahead[i])) return ahead[i];
    }
  }
  return ahead.slice(0, 2).findLast((point) => finder.canWalkStraight(place, point));
}

/** All that a horde knows. Its fields give the same answers however far they have grown, so only their goals are saved. */
export class HordeState extends Party {
  readonly kind = 'horde';
  range = 0;
  pathfinder: string | undefined;
  /** The goal of the field that members read, that of the one that is to take its place, and the work that this still gets. */
  fieldGoal: Point | undefined;
  nextGoal: Point | undefined;
  workLeft = 0;
  searchesLeft = 0;
  private fields: { readonly goal: Point; readonly finder: Pathfinder; readonly field: GoalField }[] = [];

  get finder(): Pathfinder {
    return this.crowd.finders.get(this.pathfinder as string) as Pathfinder;
  }

  override get state(): AgentState {
    const { goal, crowd } = this;
    const isLeftBehind = (row: number) =>
      crowd.agents.orderedState(row) === ARRIVED && crowd.agents.mobility[row] > 0 && this.isStale(row, goal as Point);
    return goal && this.rows().some(isLeftBehind) ? 'moving' : super.state;
  }

  /** Starts an order, once `target` and `goal` are set. */
  chase(rows: readonly number[]): void {
    const { agents } = this.crowd;
    for (const row of rows) {
      noteNewGoal(this.crowd, row);
      agents.order[row]++;
      agents.stage[row] = NEW;
      setOff(this.crowd, row, this.queryOf(row));
    }
  }

  override halt(): void {
    super.halt();
    this.dropFields();
  }

  dropFields(): void {
    this.fieldGoal = this.nextGoal = undefined;
    this.fields = [];
  }

  /** Grows the next field. It takes over after as much work as the map could need, so the frame is the same everywhere. */
  advance(work: number): void {
    if (!this.nextGoal) return;
    this.fieldTo(this.nextGoal)?.step(work);
    this.workLeft = Math.max(0, this.workLeft - work);
    if (this.workLeft === 0) [this.fieldGoal, this.nextGoal] = [this.nextGoal, undefined];
  }

  /** A few times a second: starts a new field if the goal has left the old one's behind. */
  check(rows: readonly number[]): void {
    const { agents } = this.crowd;
    this.watchTarget();
    this.searchesLeft = SEARCHES;
    const { goal, fieldGoal } = this;
    if (!goal || this.nextGoal) return;
    this.pathfinder ??= agents.pathfinder[rows[0]];
    const open = this.finder.nearestOpen(goal, 2 * agents.radius[rows[0]] + this.range);
    if (!open || !this.finder.fieldTo) return;
    const nearest = rows.reduce((least, row) => Math.min(least, agents.distanceTo(row, goal)), Infinity);
    const isNear =
      fieldGoal && distance(fieldGoal, open) <= Math.max(STRAY * nearest, (IN_REACH / 4) * agents.radius[rows[0]]);
    if (isNear && this.finder.canWalkStraight(fieldGoal, open)) return;
    this.nextGoal = open;
    this.workLeft = this.fieldTo(open)?.size ?? 0;
  }

  /** A member's look. */
  look(row: number): void {
    const { crowd, goal } = this;
    const { agents } = crowd;
    if (!goal || agents.mobility[row] === 0 || agents.request[row]) return;
    const radius = agents.radius[row];
    const left = agents.distanceTo(row, goal);
    // Most looks end here: the member is far off, walks unhindered, and will not reach its aim before the next.
    const isCruising =
      agents.pace[row] > EASY_PACE && agents.distanceToAim(row) > agents.mobility[row] / 2 + 4 * radius;
    if (isCruising && left > 2 * LOOK_AHEAD * radius && agents.isLed(row)) return;
    const isStale = this.isStale(row, goal);
    if (agents.stage[row] === HOMING && !isStale) return;
    const place = agents.place(row);
    const isInReach = left < IN_REACH * radius + this.range;
    if (isInReach && agents.finder[row].canWalkStraight(place, goal, 0.99 * radius)) this.closeIn(row, place, goal);
    else if (agents.pathfinder[row] !== this.pathfinder || !this.finder.fieldTo) this.copyOrSearch(row, goal);
    else if (this.fieldGoal) this.followField(row, place, this.fieldTo(this.fieldGoal) as GoalField, isStale);
    else if (!this.nextGoal && agents.state[row] !== NO_ROUTE) giveUp(crowd, row, 'blocked-goal');
  }

  override describeState(state: StateVisitor): void {
    super.describeState(state);
    for (const name of ['range', 'workLeft', 'searchesLeft'] as const)
      this[name] = state.number(name, this[name], requireFinite);
    for (const name of ['fieldGoal', 'nextGoal'] as const)
      this[name] = state.value<Point | undefined, Point>(name, this[name], POINT);
    this.pathfinder = state.value('pathfinder', this.pathfinder, (pathfinder, name) =>
      requireOneOf(pathfinder, name, [...this.crowd.finders.keys()]),
    );
    if (state.isLoading) this.regrowFields();
  }

  /** Fields that a restore finds missing are grown as far as they had been, or the next step would do it in no budget. */
  private regrowFields(): void {
    for (const goal of [this.fieldGoal, this.nextGoal]) {
      const { fields } = this;
      const field = goal && this.fieldTo(goal);
      if (this.fields !== fields) field?.step(Math.max(0, field.size - (goal === this.nextGoal ? this.workLeft : 0)));
    }
  }

  /** Whether the goal has moved too far from where a member takes it to be. */
  private isStale(row: number, goal: Point): boolean {
    const { agents } = this.crowd;
    const sought = agents.orderedQuery(row)?.targets[0];
    if (!sought || sought.layer !== goal.layer) return true;
    return distanceInSpace(sought, goal) > Math.max(agents.radius[row], STRAY * agents.distanceTo(row, goal));
  }

  private closeIn(row: number, place: Point, goal: Point): void {
    const { crowd } = this;
    const range = this.rangeOf(row);
    const { agents } = crowd;
    const isChase = agents.stage[row] === HOMING || crowd.spareWork <= 0;
    const left = distance(place, goal);
    agents.query[row] = this.queryOf(row);
    agents.stage[row] = isChase ? ON_WAY : HOMING;
    if (isChase && canBeLed(agents, row)) lead(crowd, row, goal, left > range ? Infinity : 0, 0);
    else sendAlong(crowd, row, pathThrough([place, left > range ? pointAlong(goal, place, 0.999 * range) : place]));
  }

  private followField(row: number, place: Point, field: GoalField, isStale: boolean): void {
    const { crowd } = this;
    const { agents, near } = crowd;
    const radius = agents.radius[row];
    const isLed = agents.isLed(row);
    const isOpposed = agents.heldSince[row] < Infinity && isOpposedInLane(crowd, row);
    const isBusy = !isLed && agents.isUnderway(row) && !isStale && (isOpposed || !walksFreely(crowd, row));
    if (isBusy || (agents.blockers[row] && !isStale)) return;
    const ahead = field.ahead(place, Math.max(LOOK_AHEAD * radius, agents.mobility[row] / 2));
    if (!ahead) {
      agents.query[row] = undefined; // the field tells when there is a way again
      giveUp(crowd, row, 'unreachable');
      return;
    }
    if (isStale) agents.query[row] = this.queryOf(row);
    const aim = aimAmong(agents.finder[row], place, ahead);
    const hasSettled = (other: number) => agents.state[other] === ARRIVED && agents.party[other] === this.id;
    const isAtEdge =
      isLed &&
      agents.heldSince[row] < Infinity &&
      agents.pace[row] < 0.5 &&
      near.around(row, place, radius).some(hasSettled);
    const isJammed = isLed && (isOpposed || agents.standstillSeconds[row] > JAM_SECONDS);
    const isAtEnd = !aim || (aim === ahead.at(-1) && distance(place, aim) < REACHED * radius);
    if (aim && !isAtEnd && (crowd.spareWork <= 0 || !(isAtEdge || isJammed))) {
      agents.stage[row] = ON_WAY;
      lead(crowd, row, aim, Infinity, agents.distanceTo(row, this.goal as Point));
    } else if (!agents.corridor[row] || isStale) this.sendDownField(row, place, field, isAtEdge);
  }

  private sendDownField(row: number, place: Point, field: GoalField, isLast: boolean): void {
    const { crowd } = this;
    const { agents } = crowd;
    if (crowd.spareWork <= 0) return;
    const [goal, radius, finder] = [this.goal as Point, agents.radius[row], agents.finder[row]];
    const path = field.pathFrom(place) as Path;
    const end = path.points[path.points.length - 1];
    crowd.spareWork -= (WORK_PER_RADIUS * path.length) / radius;
    agents.query[row] = this.queryOf(row);
    // The field knows nothing of bodies, and may be behind a goal that moves.
    if (finder.canWalkStraight(end, goal) && finder.blockedLeg(path, 0, radius) === undefined) {
      agents.stage[row] = isLast ? HOMING : ON_WAY;
      sendAlong(crowd, row, joinPaths(joinPaths(pathThrough([place, path.points[0]]), path), pathThrough([end, goal])));
    } else this.searchAlone(row);
  }

  private copyOrSearch(row: number, goal: Point): void {
    const { crowd } = this;
    const { agents, near } = crowd;
    const [place, radius, finder] = [agents.place(row), agents.radius[row], agents.finder[row]];
    if (crowd.spareWork <= 0) return;
    const mates = near.around(row, place, EARSHOT * radius);
    crowd.spareWork -= mates.length;
    let seen = 0;
    for (const other of mates) {
      const [corridor, query] = [agents.corridor[other], agents.query[other]];
      const isAlike =
        agents.party[other] === this.id && agents.finder[other] === finder && agents.radius[other] >= radius;
      if (
        !corridor ||
        !query ||
        !isAlike ||
        agents.stage[other] !== HOMING ||
        agents.request[other] ||
        agents.errand[other] ||
        agents.crossing[other]
      )
        continue;
      if (distance(query.targets[0], goal) > (STRAY / 2) * distance(place, goal) || !agents.isUnderway(other)) continue;
      if (seen++ === 3) break;
      const tail = corridor.tail(agents.next[other]);
      const via = finder.canWalkStraight(place, tail.points[0], 0.99 * radius) ? [] : [agents.place(other)];
      if (via.length > 0 && !finder.canWalkStraight(place, via[0], 0.99 * radius)) continue;
      agents.query[row] = query;
      agents.stage[row] = HOMING;
      sendAlong(crowd, row, joinPaths(pathThrough([place, ...via, tail.points[0]], corridor.rate), tail));
      return;
    }
    // One who has no mate in earshot will never have a corridor to copy.
    if (this.searchesLeft > 0 || mates.length < 2 || agents.id[row] % 16 === Math.floor(crowd.time * 4) % 16) {
      this.searchesLeft--;
      this.searchAlone(row);
    }
  }

  private searchAlone(row: number): void {
    const { agents } = this.crowd;
    if (!agents.isUnderway(row)) setOff(this.crowd, row, undefined);
    agents.query[row] = this.queryOf(row);
    agents.stage[row] = HOMING;
    agents.speedLimit[row] = Infinity;
    plan(this.crowd, row);
  }

  private queryOf(row: number): Query {
    return queryFor(this.crowd.agents, row, this.goal as Point, this.rangeOf(row));
  }

  /** Nobody can come nearer to an agent than to touch it. */
  private rangeOf(row: number): number {
    const { agents } = this.crowd;
    const target = agents.rowOf(this.target);
    return target === undefined ? this.range : Math.max(this.range, agents.radius[target] + 1.5 * agents.radius[row]);
  }

  /** The last three are kept, so that a rollback over a change of fields builds none again. */
  private fieldTo(goal: Point): GoalField | undefined {
    const { finder } = this;
    const known = this.fields.find(
      (each) => each.finder === finder && distance(each.goal, goal) === 0 && each.goal.layer === goal.layer,
    );
    const field = known?.field ?? finder.fieldTo?.(goal);
    if (field && !known) this.fields = [{ goal, finder, field }, ...this.fields.slice(0, 2)];
    return field;
  }
}

/** Whether a stranger comes against a member where they cannot pass. Without corridors they would shove to and fro. */
function isOpposedInLane({ agents, near }: CrowdState, row: number): boolean {
  if (!agents.walls[row] || !isBetweenWalls(agents, row, row)) return false;
  const isOpponent = (other: number) => agents.party[other] !== agents.party[row] && comesAgainst(agents, row, other);
  return near.around(row, agents.place(row), 2 * agents.radius[row]).some(isOpponent);
}
