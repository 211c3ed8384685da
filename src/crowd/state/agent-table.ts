import type { Point } from '../../core/point.js';
import type { Pathfinder } from '../../path/contract.js';
import type { Query } from '../../path/query.js';
import { BORDER_STRIDE, Boundary, WALL_STRIDE } from '../avoidance/boundary.js';
import * as saved from './records.js';
import { Table, within } from './table.js';

/** What has become of an agent's latest order. */
export type AgentState = 'idle' | 'moving' | 'arrived' | 'no-route' | 'stuck' | 'steered' | 'holding';

/** The column `state` holds an index into this. */
export const STATES: readonly AgentState[] = ['idle', 'moving', 'arrived', 'no-route', 'stuck', 'steered', 'holding'];
export const IDLE = 0;
export const MOVING = 1;
export const ARRIVED = 2;
export const NO_ROUTE = 3;
export const STUCK = 4;
export const STEERED = 5;
export const HOLDING = 6;

/** The bits of `contacts`: it asked another to make way, made way itself, or waited for another to move. */
export const PRESSES = 1;
export const YIELDS = 2;
export const QUEUES = 4;

/** For a layer that was not given, and for an id that names nobody. */
export const NONE = -1;

const NOT_NEGATIVE = within(0);
const POSITIVE = within(Number.MIN_VALUE);
const LIMIT = within(0, Infinity);
const WHOLE = within(0, Number.MAX_SAFE_INTEGER, true);
const WHOLE_OR_NONE = within(NONE, Number.MAX_SAFE_INTEGER, true);

/** All that a crowd knows of its agents. Times are on the crowd's clock, in seconds. */
export class AgentTable extends Table {
  // The body and its rules.
  readonly id = this.numbers(0, WHOLE);
  readonly radius = this.numbers(1, POSITIVE);
  /** 0 if none was given. */
  readonly bodyHeight = this.numbers(0, NOT_NEGATIVE);
  readonly maxSpeed = this.numbers(0, NOT_NEGATIVE);
  readonly maxAcceleration = this.numbers(Infinity, within(Number.MIN_VALUE, Infinity));
  readonly priority = this.numbers();
  readonly speeds = this.values(saved.SPEEDS);
  readonly group = this.values(saved.NAME);
  readonly pathfinder = this.values(saved.NAME);
  readonly data = this.values(saved.DATA);
  readonly finder = this.values(undefined) as Pathfinder[];
  readonly groupNumber = this.derived();
  /** How far its centre stays from the edge of open ground. */
  readonly wallMargin = this.derived();

  // Where it is.
  readonly x = this.numbers();
  readonly y = this.numbers();
  readonly layer = this.numbers(NONE, WHOLE_OR_NONE);
  readonly height = this.numbers();
  readonly hasHeight = this.bytes();
  /** Whether the map tells the height of the ground. Where it does not, the path does. */
  readonly isOnSurface = this.bytes();
  /** Whether it stands in a wall, too deep to be helped out. */
  readonly isEmbedded = this.bytes();
  readonly heading = this.numbers();
  readonly velocityX = this.numbers();
  readonly velocityY = this.numbers();
  /** For one with a `maxAcceleration`: the velocity that it has of its own accord. */
  readonly driveX = this.numbers();
  readonly driveY = this.numbers();

  // Its order.
  readonly state = this.bytes(HOLDING);
  readonly order = this.numbers(0, WHOLE);
  /** When it was last sent to a goal that it did not have already. */
  readonly orderedAt = this.numbers();
  /** Until when it counts as chasing something, since its goals follow fast on each other. */
  readonly chasesUntil = this.numbers();
  readonly reason = this.values(saved.REASON);
  readonly query = this.values(saved.QUERY);
  /** While it makes room for another, its state and query are those of that walk, and this keeps its own. */
  readonly errand = this.values(saved.ERRAND);
  /** How often it has left its place, or been kept from it, for others who have arrived too. */
  readonly returns = this.bytes(0xff);
  readonly steerX = this.numbers();
  readonly steerY = this.numbers();
  readonly dodgeX = this.numbers();
  readonly dodgeY = this.numbers();
  readonly dodgeSeconds = this.numbers(0, NOT_NEGATIVE);

  // Its searches.
  readonly request = this.values(saved.REQUEST);
  readonly requestedAt = this.numbers();
  /** Those whom its corridor goes round. */
  readonly blockers = this.values(saved.BLOCKERS);
  /** Whether a search has found no way round those of them who will not make way. */
  readonly isCutOff = this.bytes();
  /** When it is to search again because the map has changed. */
  readonly refreshAt = this.numbers(Infinity, LIMIT);
  /** Whether a wall, or an agent that cannot be moved, may have come to stand on its corridor. */
  readonly doubtsWalls = this.bytes();
  readonly doubtsAgents = this.bytes();
  /** Whether the others have been told that it cannot be moved, or not by those of a lower priority. */
  readonly isKnownFixed = this.bytes();

  // Its place in its corridor.
  readonly corridor = this.values(saved.CORRIDOR);
  /** The index of the point that it heads for. */
  readonly next = this.numbers(0, WHOLE);
  /** Where its centre goes for that point: clear of the walls and, at the end, of other agents. */
  readonly aimX = this.numbers();
  readonly aimY = this.numbers();
  readonly aimHeight = this.numbers();
  /** The length of the corridor beyond that point. */
  readonly beyond = this.numbers(0, NOT_NEGATIVE);
  /** Its end, and how much nearer than that the goal may lie: Infinity with links or several goals. They spare a far edit the corridor. */
  readonly endX = this.numbers();
  readonly endY = this.numbers();
  readonly endSlack = this.numbers(Infinity, LIMIT);
  /** Where the line to the aim began, which the search or a look has approved. */
  readonly legX = this.numbers();
  readonly legY = this.numbers();
  /** Whether the aim is where it settled, in place of an end that is taken. */
  readonly isShort = this.bytes();
  /** The latest order whose goal it has looked at, and whether somebody stood there then, or when it settled short. */
  readonly seenOrder = this.numbers(0, WHOLE);
  readonly wasGoalTaken = this.bytes();
  /** For a goal with a range: whether the corridor's end is kept for it, and when it may next look for such a place. */
  readonly hasSpot = this.bytes();
  readonly seekAt = this.numbers();
  /** How often it has pushed into that range after settling short. */
  readonly pushes = this.bytes(0xff);
  /** Whether it was about to be stuck among some who outrank it and have no point of their own. */
  readonly isHemmedIn = this.bytes();
  /** Whether it has been pushed off its line since it last looked. */
  readonly hasStrayed = this.bytes();
  /** Whether it searches because others have driven it back, so that the way back is no new ground. */
  readonly isDrivenBack = this.bytes();
  /** When it next looks over its corridor, and from how near its aim it next looks for a shortcut. */
  readonly lookAt = this.numbers();
  readonly shortcutRange = this.numbers(Infinity, LIMIT);

  // The walls and borders round it, where they were gathered, and how far round: 0 if they are out of date.
  readonly walls = this.values(saved.packed(WALL_STRIDE));
  readonly borders = this.values(saved.packed(BORDER_STRIDE));
  readonly surveyX = this.numbers();
  readonly surveyY = this.numbers();
  readonly surveyReach = this.numbers(0, NOT_NEGATIVE);

  // How it is getting on.
  /** The share of its desired velocity that it has lately achieved. */
  readonly pace = this.numbers(1);
  /** When it was first held up, so that those who came first go first. Infinity while it moves freely. */
  readonly heldSince = this.numbers(Infinity, LIMIT);
  readonly calmSeconds = this.numbers();
  readonly standstillSeconds = this.numbers();
  /** For how long it has been asked to make way in a jam, or has backed off, less the time since. */
  readonly pressedSeconds = this.numbers();
  /** The place from which that has last made it step on dear ground. */
  readonly kerb = this.values(saved.POINT);
  /** The shortest that the rest of its corridor has been, and when. */
  readonly leastLeft = this.numbers(Infinity, within(-Number.MAX_VALUE, Infinity));
  readonly gainedAt = this.numbers();
  /** The seconds without a gain that count towards being stuck. */
  readonly stalledSeconds = this.numbers();
  /** When it, or anybody in the same queue, is last known to have gained ground. */
  readonly flowedAt = this.numbers();
  /** When it may next look for a way round others, and how often it has searched for one since it stalled for good. */
  readonly detourAt = this.numbers();
  readonly lastResorts = this.numbers(0, WHOLE);
  /** The least that was left of its corridor at any detour, and how many it has taken since. */
  readonly leftAtDetour = this.numbers(Infinity, LIMIT);
  readonly vainDetours = this.numbers(0, WHOLE);
  /** The same for its requests that others make room. */
  readonly leftAtAsk = this.numbers(Infinity, LIMIT);
  readonly vainAsks = this.numbers(0, WHOLE);
  /** How often one who is caged has stood aside for it since it last got nearer than ever. */
  readonly vainAsides = this.numbers(0, WHOLE);

  // Giving way in a narrow passage.
  /** The id of the one who has the right of way, and that one's place in line. */
  readonly comer = this.numbers(NONE, WHOLE_OR_NONE);
  readonly comerRank = this.numbers();
  /** Where it is going, unless it has got out of the way. */
  readonly isBackingOff = this.bytes();
  readonly nicheX = this.numbers();
  readonly nicheY = this.numbers();
  /** For how long neither of the two has been able to move. */
  readonly deadEndSeconds = this.numbers();

  /** Whether it stands aside at a bottleneck, while the stream that comes against it passes or the way is shut. */
  readonly awaitsTurn = this.bytes();

  // Its place in the order in which a passage fills: see passages/sorting.ts.
  /** When it next looks for others in the passage of its goal. Infinity if that lies in none. */
  readonly passageLookAt = this.numbers(0, LIMIT);
  /** Until when a passage says who goes first, and whether that has it wait outside. */
  readonly sortedUntil = this.numbers();
  readonly isHeldBack = this.bytes();
  /** How often it has been sent out since the latest order to any in its passage, and when that was given. */
  readonly rounds = this.numbers();
  readonly roundsSince = this.numbers();

  // Its part in a joint plan: see tangles/untangling.ts.
  /** The least that has been left of its own order's way, whatever errands and detours came between, and when. */
  readonly nearest = this.numbers(Infinity, LIMIT);
  readonly nearestAt = this.numbers();
  /** Until when one says where it goes. */
  readonly plannedUntil = this.numbers();
  /** Until when it waits for one to be made, and so is not yet stuck. */
  readonly awaitsPlanUntil = this.numbers();
  /** Of the plans made for its sake: the fewest steps that any began with, when that was, and how many have come since. */
  readonly fewestSteps = this.numbers(Infinity, LIMIT);
  readonly fewestStepsAt = this.numbers();
  readonly vainPlans = this.numbers(0, WHOLE);
  /** When it may next be the cause of one, and how often that has been put off since its latest order. */
  readonly untangleAt = this.numbers();
  readonly rests = this.numbers(0, WHOLE);

  // The link that it is crossing. Its body already stands at the far end, and holds its place there.
  readonly crossing = this.values(saved.CROSSING);
  /** Infinity while the game is in charge. */
  readonly crossingSeconds = this.numbers(0, LIMIT);
  readonly crossingProgress = this.numbers(0, within(0, 1));

  // Its squad or horde: see squads/party.ts.
  readonly party = this.numbers(NONE, WHOLE_OR_NONE);
  readonly stage = this.bytes(2);
  /** The most speed that it means to use, so as to keep with the others. */
  readonly speedLimit = this.numbers(Infinity, LIMIT);
  readonly role = this.numbers();
  readonly slot = this.numbers(NONE, WHOLE_OR_NONE);
  /** How far along its squad's route it last was, and where in the formation. */
  readonly along = this.numbers();
  readonly offsetX = this.numbers();
  readonly offsetY = this.numbers();
  /** When it may be led again, after that has got it nowhere. */
  readonly rejoinAt = this.numbers();

  // Worked out in every slice of a step.
  /** The most speed that it may use now. At 0 it is an obstacle. */
  readonly mobility = this.derived();
  /** The velocity that it would have if it were alone. */
  readonly desiredX = this.derived();
  readonly desiredY = this.derived();
  /** Whether that leads round a corner of dear ground, and not straight at its aim. */
  readonly isSkirting = this.derived();
  /** The priority that it acts with, and its place in line among equals. */
  readonly precedence = this.numbers(0, within(-Infinity));
  readonly rank = this.derived();
  readonly contacts = this.bytes(PRESSES | YIELDS | QUEUES);

  private readonly reader = new Boundary();
  private readonly rows = new Map<number, number>();

  rowOf(id: number): number | undefined {
    return this.rows.get(id);
  }

  /** Call once a new row has its id. */
  register(row: number): void {
    this.rows.set(this.id[row], row);
  }

  /** Call once the rows have been replaced. */
  registerAll(): void {
    const { rows, id, count } = this;
    let inPlace = 0;
    while (inPlace < count && rows.get(id[inPlace]) === inPlace) inPlace++;
    if (inPlace === count && rows.size === count) return;
    rows.clear();
    for (let row = 0; row < count; row++) this.register(row);
  }

  override removeRow(row: number): void {
    this.rows.delete(this.id[row]);
    super.removeRow(row);
    if (row < this.count) this.register(row);
  }

  /** Whether it cannot go on as it should until its search is answered. */
  awaitsRoute(row: number): boolean {
    const request = this.request[row];
    if (!request) return false;
    return request.purpose === 'order' || request.purpose === 'repair' || request.order !== this.order[row];
  }

  /** Whether it waits to hear of a way round others, or out of theirs. */
  seeksWayRound(row: number): boolean {
    const purpose = this.request[row]?.purpose;
    return purpose === 'detour' || purpose === 'room' || purpose === 'aside';
  }

  /** The query of its own order, whatever errand it is on. */
  orderedQuery(row: number): Query | undefined {
    const errand = this.errand[row];
    return errand ? errand.query : this.query[row];
  }

  /** The state of its own order, whatever errand it is on. */
  orderedState(row: number): number {
    return this.errand[row]?.state ?? this.state[row];
  }

  /** The id of the comer of its errand, or what stands in for that. `NONE` on its own order, or the way back to that. */
  errandFor(row: number): number {
    return this.errand[row]?.comer ?? NONE;
  }

  isUnderway(row: number): boolean {
    return this.state[row] === MOVING || this.state[row] === STUCK;
  }

  /** Whether its squad or horde gives it its aim, in place of a corridor. */
  isLed(row: number): boolean {
    return this.party[row] !== NONE && this.state[row] === MOVING && !this.corridor[row] && !this.request[row];
  }

  leaveParty(row: number): void {
    this.party[row] = this.slot[row] = NONE;
    this.speedLimit[row] = Infinity;
  }

  /** Whether it cannot be moved, and will not move by itself. */
  isFixed(row: number): boolean {
    return this.state[row] === HOLDING || this.maxSpeed[row] === 0 || this.isEmbedded[row] === 1;
  }

  /** Whether it has nowhere to go. */
  isParked(row: number): boolean {
    return !this.isUnderway(row) && this.state[row] !== STEERED && !this.errand[row];
  }

  /** Whether it has come up to those who cut it off, and stands as if idle until one of them goes. */
  awaitsOpening(row: number): boolean {
    return this.isCutOff[row] === 1 && this.awaitsTurn[row] === 1;
  }

  /** Whether a comer has found that it is shut in, with no spot on which it would be out of the way. */
  isCagedFor(row: number, comer: number): boolean {
    const blockers = this.radius[row] > this.radius[comer] ? this.blockers[comer] : undefined;
    return blockers?.some(({ id, isCaged }) => isCaged && id === this.id[row]) ?? false;
  }

  /** Whether it means to stay where it is. */
  isStanding(row: number): boolean {
    if (this.crossing[row]) return false;
    if (this.state[row] === STEERED && (this.steerX[row] !== 0 || this.steerY[row] !== 0)) return this.isFixed(row);
    return !this.isUnderway(row) || this.isFixed(row) || this.awaitsOpening(row);
  }

  place(row: number): Point {
    return this.pointAt(row, this.x[row], this.y[row]);
  }

  aim(row: number): Point {
    return this.pointAt(row, this.aimX[row], this.aimY[row], this.aimHeight[row]);
  }

  /** A point on its floor. */
  pointAt(row: number, x: number, y: number, height = this.height[row]): Point {
    const layer = this.layer[row];
    if (!this.hasHeight[row]) return layer === NONE ? { x, y } : { x, y, layer };
    return layer === NONE ? { x, y, height } : { x, y, layer, height };
  }

  distanceTo(row: number, point: Point): number {
    const dx = point.x - this.x[row];
    const dy = point.y - this.y[row];
    return Math.sqrt(dx * dx + dy * dy);
  }

  distanceToAim(row: number): number {
    const dx = this.aimX[row] - this.x[row];
    const dy = this.aimY[row] - this.y[row];
    return Math.sqrt(dx * dx + dy * dy);
  }

  /** How far it has still to walk. */
  lengthLeft(row: number): number {
    return this.distanceToAim(row) + this.beyond[row];
  }

  /** The walls that it last gathered, seen from where it is now. Good until the next call. */
  boundary(row: number): Boundary | undefined {
    const walls = this.walls[row];
    return walls && this.reader.of(walls, this.wallMargin[row], this.height[row], 2 * this.radius[row]);
  }

  halt(row: number): void {
    this.velocityX[row] = this.driveX[row] = 0;
    this.velocityY[row] = this.driveY[row] = 0;
  }
}
