import { refuse, requireFinite, requireInteger, requireNonNegative, requirePositive } from '../core/checks.js';
import { WaywiseError } from '../core/errors.js';
import { type Point, readPoint } from '../core/point.js';
import type { Stateful } from '../core/state.js';
import type { Goal, QueryOptions, Reason } from '../path/contract.js';
import { checkQuery } from '../path/groundworks.js';
import { queryArguments, readQuery } from '../path/query.js';
import { isSettledShort } from './arrival/arrival.js';
import { stopGivingWay } from './avoidance/giving-way.js';
import { someLeg } from './corridor/following.js';
import { leaveLink } from './links.js';
import { readSpeeds } from './options.js';
import { begin, replan, resize, send, stop, teleport } from './orders.js';
import { type AgentState, AgentTable, HOLDING, STATES, STEERED } from './state/agent-table.js';
import type { CrowdState } from './state/crowd-state.js';
import { type LinkCrossing, readCrossing } from './state/records.js';

/** A member of a `Crowd`, which `crowd.add` makes. All that it returns is a copy, but for `data`. */
export class Agent implements Stateful {
  /** Counts from 0 in the order added. It is never used twice, and is the same after a restore. */
  readonly id: number;
  private readonly crowd: CrowdState;
  /** Its crowd's table or, once it has been removed, one of its own with its last state. */
  private table: AgentTable;

  /** @internal */
  constructor(crowd: CrowdState, id: number) {
    this.id = id;
    this.crowd = crowd;
    this.table = crowd.agents;
  }

  /** The centre of its body, in world units. On a link, it glides from end to end. */
  get position(): Point {
    const { table, row } = this;
    const crossing = table.crossing[row];
    if (!crossing) return table.place(row);
    const { from, to } = crossing;
    const between = (start: number, end: number) => start + (end - start) * table.crossingProgress[row];
    const position = { ...from, x: between(from.x, to.x), y: between(from.y, to.y) };
    return from.height === undefined ? position : { ...position, height: between(from.height, to.height ?? 0) };
  }

  /** Its movement on the plane in the last step, in world units a second. */
  get velocity(): Point {
    const { table, row } = this;
    return { x: table.velocityX[row], y: table.velocityY[row] };
  }

  /** The direction in which it last moved, in radians from the x axis. Set it to turn a standing agent. */
  get heading(): number {
    return this.table.heading[this.row];
  }

  set heading(heading: number) {
    this.table.heading[this.row] = requireFinite(heading, 'heading');
  }

  /** The radius of its body. After a change it searches again for a way that fits. */
  get radius(): number {
    return this.table.radius[this.row];
  }

  set radius(radius: number) {
    resize(this.crowd, this.presentRow('radius was set'), requirePositive(radius, 'radius'));
  }

  /** How tall it is, if that was given. */
  get height(): number | undefined {
    return this.table.bodyHeight[this.row] || undefined;
  }

  set height(height: number | undefined) {
    this.table.bodyHeight[this.row] = height === undefined ? 0 : requirePositive(height, 'height');
  }

  /** World units a second. At 0 it stands fast, keeps its order, and others go around it. */
  get maxSpeed(): number {
    return this.table.maxSpeed[this.row];
  }

  set maxSpeed(maxSpeed: number) {
    this.table.maxSpeed[this.row] = requireNonNegative(maxSpeed, 'maxSpeed') + 0;
  }

  /** Factors on `maxSpeed` by terrain or area. */
  get speeds(): Readonly<Record<string, number>> | undefined {
    return readSpeeds(this.table.speeds[this.row], 'speeds');
  }

  set speeds(speeds: Readonly<Record<string, number>> | undefined) {
    this.table.speeds[this.row] = readSpeeds(speeds, 'speeds');
  }

  /** Those with less make way for it, and cannot shove it. */
  get priority(): number {
    return this.table.priority[this.row];
  }

  set priority(priority: number) {
    this.table.priority[this.row] = requireFinite(priority, 'priority') + 0;
  }

  /** The group that it was added with. */
  get group(): string | undefined {
    return this.table.group[this.row];
  }

  /** Anything of the game's own, kept as it is. A snapshot holds it if it is plain data. */
  get data(): unknown {
    return this.table.data[this.row];
  }

  set data(data: unknown) {
    this.table.data[this.row] = data;
  }

  /** What has become of its latest order. */
  get state(): AgentState {
    return STATES[this.table.orderedState(this.row)];
  }

  /** Whether it has 'arrived' only as near to its goal as others left room for. */
  get settledShort(): boolean {
    return this.table.errand[this.row] ? this.state === 'arrived' : isSettledShort(this.table, this.row);
  }

  /** Why the state is 'no-route'. */
  get reason(): Reason | undefined {
    const { table, row } = this;
    const errand = table.errand[row];
    return errand ? errand.reason : table.reason[row];
  }

  /** The number of its latest `moveTo`, `steer` or `hold`, counting from 1. */
  get order(): number {
    return this.table.order[this.row];
  }

  /** The goal of its `moveTo`, until that is stopped or replaced. */
  get goal(): Goal | undefined {
    const query = this.table.orderedQuery(this.row);
    return query && structuredClone(queryArguments(query)[1]);
  }

  /** Its position and the points that it has still to pass, or none if it is not on its way. */
  get route(): Point[] {
    const { table, row } = this;
    const corridor = table.corridor[row];
    if (table.isLed(row)) return [table.place(row), table.aim(row)];
    if (!corridor || !table.isUnderway(row) || table.awaitsOpening(row)) return [];
    const ahead = corridor.points.slice(table.next[row] + 1).map((point) => ({ ...point }));
    return [...(table.crossing[row] ? [this.position] : []), table.place(row), table.aim(row), ...ahead];
  }

  /** The link that it is crossing, with both ends. */
  get link(): LinkCrossing | undefined {
    const crossing = this.table.crossing[this.row];
    return crossing && readCrossing(crossing, 'link');
  }

  /** How far it has got across its link, from 0 to 1. Setting it takes the crossing over. */
  get linkProgress(): number | undefined {
    const { table, row } = this;
    return table.crossing[row] && table.crossingProgress[row];
  }

  set linkProgress(progress: number) {
    if (requireNonNegative(progress, 'linkProgress') > 1) refuse(progress, 'linkProgress', 'must be from 0 to 1');
    this.takeOverLink();
    this.table.crossingProgress[this.row] = progress;
  }

  /** Whether it has been taken out of its crowd. It then refuses orders. */
  get removed(): boolean {
    return this.table !== this.crowd.agents;
  }

  /** Sends it to a goal, and returns the order's number. It keeps to its old route until the new one is found. */
  moveTo(goal: Goal, options: QueryOptions = {}): number {
    const row = this.presentRow('moveTo() was called');
    const finder = this.table.finder[row];
    const asked = readQuery(this.table.place(row), goal, options);
    // A goal near a wall lies off a map that has been shrunk; in a corner, by more than the clearance.
    const query = { ...asked, snap: options.snap === undefined ? finder.clearance * 1.5 : asked.snap };
    checkQuery(finder, query); // before anything changes
    this.table.leaveParty(row);
    return send(this.crowd, row, query);
  }

  /** Gives it a velocity to keep until the next order, and returns this order's number. It still avoids walls and agents. */
  steer(velocity: Point): number {
    const row = this.presentRow('steer() was called');
    const { x, y } = readPoint(velocity, 'velocity');
    this.table.steerX[row] = x + 0;
    this.table.steerY[row] = y + 0;
    this.table.leaveParty(row);
    return begin(this.crowd, row, STEERED);
  }

  /** Makes it stay put until the next order, and returns this order's number. It cannot be shoved, and others go round it. */
  hold(): number {
    const row = this.presentRow('hold() was called');
    stopGivingWay(this.table, row);
    this.table.leaveParty(row);
    return begin(this.crowd, row, HOLDING);
  }

  /** Gives it a velocity for some seconds, after which it carries on with its order. */
  dodge(velocity: Point, seconds: number): void {
    const row = this.presentRow('dodge() was called');
    const { x, y } = readPoint(velocity, 'velocity');
    this.table.dodgeSeconds[row] = requireNonNegative(seconds, 'seconds') + 0;
    this.table.dodgeX[row] = x + 0;
    this.table.dodgeY[row] = y + 0;
  }

  /** Makes it idle. Given an order's number, it does so only if that is still the latest order. */
  stop(order?: number): void {
    if (order !== undefined && requireInteger(order, 'order') !== this.order) return;
    if (this.removed) return;
    this.table.leaveParty(this.row);
    stop(this.crowd, this.row);
  }

  /** Searches again for its goal, at once unless it is busy getting past others. The order and its number stay. */
  replan(): void {
    replan(this.crowd, this.presentRow('replan() was called'));
  }

  /** Puts it somewhere else at once. One on its way carries on from there, and one that has arrived becomes idle. */
  teleport(position: Point): void {
    teleport(this.crowd, this.presentRow('teleport() was called'), readPoint(position, 'position'));
  }

  /** Stops the clock of its crossing. It stays on the link, and keeps its place at the far end, until `finishLink`. */
  takeOverLink(): void {
    const row = this.crossingRow();
    this.table.crossingSeconds[row] = Infinity;
    this.table.halt(row);
  }

  /** Ends its crossing: it is at the far end, and carries on with its order. */
  finishLink(): void {
    leaveLink(this.table, this.crossingRow());
  }

  /** @internal The legs of `route` that are not links. */
  walkedLegs(): [from: Point, to: Point][] {
    const legs: [Point, Point][] = [];
    someLeg(this.table, this.row, (from, to, isLink) => {
      if (!isLink) legs.push([from, to]);
      return false;
    });
    return legs;
  }

  /** @internal Takes it out of its crowd's table. */
  leave(): void {
    const { table, row } = this;
    stop(this.crowd, row);
    this.keepLastState();
    table.removeRow(row);
  }

  /** @internal Gives it a table of its own, which makes it a removed agent. */
  keepLastState(): void {
    const { table, row } = this;
    this.table = new AgentTable();
    this.table.copyRow(this.table.addRow(), table, row);
  }

  recipe(): object {
    return { id: this.id } satisfies { id: number };
  }

  /** Its state is in its crowd's table, where it is again if it had been removed. */
  describeState(): void {
    this.table = this.crowd.agents;
  }

  private get row(): number {
    return this.table.rowOf(this.id) ?? 0;
  }

  private presentRow(what: string): number {
    if (!this.removed) return this.row;
    throw new WaywiseError('invalid-state', `${what} on agent ${this.id}, which has been removed`);
  }

  private crossingRow(): number {
    if (this.table.crossing[this.row]) return this.row;
    throw new WaywiseError('invalid-state', `agent ${this.id} is on no link; wait for its 'link' event`);
  }
}
