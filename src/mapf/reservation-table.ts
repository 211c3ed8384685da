import { refuse, requireArray, requireBoolean, requireInteger, requireLimit, requireOptions } from '../core/checks.js';
import { WaywiseError } from '../core/errors.js';
import type { Point } from '../core/point.js';
import { restoreFrom, type Snapshot } from '../core/snapshot.js';
import type { Codec, Stateful, StateVisitor } from '../core/state.js';
import { loadState, saveState } from '../core/state-snapshot.js';
import { type Grid, requireBounded } from '../grid/grid.js';
import type { Reason } from '../path/contract.js';
import { NEVER, NONE } from './floor.js';
import { GridFloor } from './grid-floor.js';
import { IntervalSearch } from './interval-search.js';
import type { Route } from './task.js';
import { firstStayFrom, forEachStay, type Stay, Timetable } from './timetable.js';

/** When a route is walked. */
export interface ReserveOptions {
  /** The step at which the unit is on the route's first cell. The default is 0. */
  readonly start?: number;
  /** Whether the unit keeps the last cell for good, as by default, or leaves the map there. */
  readonly remains?: boolean;
}

/** A route that is now held, where `route[t]` is the cell at step `start + t`, or why there is none. */
export type ReservationResult =
  | { readonly status: 'found'; readonly route: readonly Point[] }
  | { readonly status: 'none'; readonly reason: Reason | 'reserved' };

/** A saved `ReservationTable`. */
export type ReservationTableSnapshot = Snapshot<'reservation-table'>;

interface Booking {
  readonly unit: number;
  readonly route: Route;
  readonly start: number;
  readonly remains: boolean;
}

interface Recipe extends ReservationTableSnapshot {
  readonly capacity: number;
}

type SavedBooking = Omit<Booking, 'route'> & { readonly route: readonly Point[] };
type SavedCapacity = { readonly cell: Point; readonly capacity: number };

const FORMAT = { kind: 'reservation-table', version: 1 } as const;
const LAST_START = 1_000_000_000;
/** A route lists its cell for every step, so a wait for a booking far in the future could fill the memory. */
const LONGEST_ROUTE = 1_000_000;

/** Who holds which cell at which step. Each unit, known by a whole number of your choice, holds one route. */
export class ReservationTable implements Stateful {
  private readonly grid: Grid;
  private readonly capacity: number;
  private capacities = new Map<number, number>();
  private readonly bookings = new Map<number, Booking>();
  private readonly staysBySpot = new Map<number, Set<Stay>>();
  /** The spells in which a spot is full. */
  private readonly full: Timetable;
  /** Copies that never change, made when frames need them. The bookings are in the order of their units. */
  private sharedCapacities: ReadonlyMap<number, number> | undefined;
  private listed: readonly Booking[] | undefined;
  private floor: GridFloor;
  private search: IntervalSearch;
  private floorRevision: number;

  /** `capacity` is how many units a cell holds at once. The default is 1. */
  constructor(grid: Grid, options: { readonly capacity?: number } = {}) {
    this.grid = requireBounded(grid, 'grid', 'a reservation table');
    const { capacity = 1 } = requireOptions(options, 'options', ['capacity']);
    this.capacity = requireInteger(capacity, 'options.capacity', 1);
    this.floor = new GridFloor(grid, 'all-cells');
    this.floorRevision = grid.revision;
    this.full = new Timetable(this.floor.size);
    this.search = new IntervalSearch(this.floor, this.full);
  }

  /** The table that a snapshot holds, on the same grid. */
  static restore(grid: Grid, snapshot: ReservationTableSnapshot): ReservationTable {
    requireBounded(grid, 'grid', 'a reservation table');
    return restoreFrom(snapshot as Recipe, FORMAT, (saved) =>
      loadState(new ReservationTable(grid, { capacity: saved.capacity }), saved),
    );
  }

  /** Sets how many units one cell holds. It cannot be lowered while a route holds the cell. */
  setCapacity(cell: Point, capacity: number): void {
    const spot = this.floor.spotAt(cell, 'cell');
    if (requireInteger(capacity, 'capacity', 1) < this.capacityOf(spot) && this.staysBySpot.has(spot)) {
      throw new WaywiseError('invalid-state', 'a route holds the cell; release it before lowering the capacity');
    }
    this.capacities.set(spot, capacity);
    this.sharedCapacities = undefined;
    // Units may now pass each other here, which the spots that they come from have to know.
    for (const { unit } of this.staysBySpot.get(spot) ?? []) this.refresh(this.bookings.get(unit)?.route ?? []);
  }

  /** Holds a route, one cell for each step, in place of the unit's last. If others are in the way, returns false. */
  reserve(unit: number, route: readonly Point[], options: ReserveOptions = {}): boolean {
    const booking = this.readBooking(unit, route, requireOptions(options, 'options', ['start', 'remains']));
    return this.rebook(unit, () => (this.isFree(booking) ? booking : undefined)) !== undefined;
  }

  /** Finds the earliest route around all others and holds it. If there is none, the unit keeps what it held. */
  plan(
    unit: number,
    from: Point,
    to: Point,
    options: ReserveOptions & { readonly maxWork?: number } = {},
  ): ReservationResult {
    const { maxWork = Infinity, ...rest } = requireOptions(options, 'options', ['start', 'remains', 'maxWork']);
    const { start, remains } = readTiming(rest);
    const budget = { left: requireLimit(maxWork, 'options.maxWork') };
    const ends = { from: this.floor.spotAt(from, 'from'), to: this.floor.spotAt(to, 'to') };
    requireInteger(unit, 'unit');
    if (!this.grid.isOpen(from)) return { status: 'none', reason: 'blocked-start' };
    if (!this.grid.isOpen(to)) return { status: 'none', reason: 'blocked-goal' };
    this.followEdits();
    const distances = this.floor.distancesTo(ends.to);
    if (distances[ends.from] === NEVER) return { status: 'none', reason: 'unreachable' };

    const booking = this.rebook(unit, () => {
      if (!this.isFree({ unit, route: Int32Array.of(ends.from), start, remains: false })) return undefined;
      const deadline = start + LONGEST_ROUTE - 1;
      const route = this.search.find({ ...ends, distances, start, deadline, remains, salt: 0 }, budget);
      return route && { unit, route, start, remains };
    });
    if (booking) return { status: 'found', route: this.cellsOf(booking.route) };
    return { status: 'none', reason: budget.left > 0 ? 'reserved' : 'over-limit' };
  }

  /** Frees all that a unit holds. Returns whether it held anything. */
  release(unit: number): boolean {
    const booking = this.bookings.get(requireInteger(unit, 'unit'));
    if (!booking) return false;
    for (const spot of new Set(booking.route)) {
      const stays = this.staysBySpot.get(spot) as Set<Stay>;
      for (const stay of stays) if (stay.unit === unit) stays.delete(stay);
      if (stays.size === 0) this.staysBySpot.delete(spot);
    }
    this.refresh(booking.route);
    this.listed = undefined;
    return this.bookings.delete(unit);
  }

  /** The units that hold a cell at a step, lowest first. */
  holders(cell: Point, step: number): number[] {
    const stays = [...(this.staysBySpot.get(this.floor.spotAt(cell, 'cell')) ?? [])];
    requireInteger(step, 'step', 0, NEVER);
    return stays.flatMap(({ first, last, unit }) => (first <= step && step <= last ? unit : [])).sort((a, b) => a - b);
  }

  /** The cell that a unit holds at a step, if any. */
  cellOf(unit: number, step: number): Point | undefined {
    const booking = this.bookings.get(requireInteger(unit, 'unit'));
    const index = requireInteger(step, 'step') - (booking?.start ?? 0);
    if (!booking || index < 0 || (index >= booking.route.length && !booking.remains)) return undefined;
    return this.floor.pointOf(booking.route[Math.min(index, booking.route.length - 1)]);
  }

  /** The capacities and routes as JSON-safe data. */
  snapshot(): ReservationTableSnapshot {
    return saveState(this);
  }

  recipe(): object {
    return { ...FORMAT, capacity: this.capacity } satisfies Recipe;
  }

  describeState(state: StateVisitor): void {
    this.listed ??= [...this.bookings.values()].sort((a, b) => a.unit - b.unit);
    this.sharedCapacities ??= new Map(this.capacities);
    const before = this.listed;
    const capacities = state.value('capacities', this.sharedCapacities, this.capacitiesCodec());
    const bookings = state.value('bookings', before, this.bookingsCodec());
    if (bookings === before && capacities === this.sharedCapacities) return;
    const staying = new Set(capacities === this.sharedCapacities ? bookings : []);
    for (const booking of before) if (!staying.has(booking)) this.release(booking.unit);
    this.capacities = new Map(capacities);
    this.sharedCapacities = capacities;
    for (const booking of bookings) {
      if (
        this.bookings.has(booking.unit) ||
        this.rebook(booking.unit, () => (this.isFree(booking) ? booking : undefined))
      )
        continue;
      refuse(booking.unit, 'a unit', 'its route collides with another');
    }
    this.listed = bookings;
  }

  private capacitiesCodec(): Codec<ReadonlyMap<number, number>, SavedCapacity[]> {
    const { floor } = this;
    return {
      isPlain: true,
      save: (capacities) => Array.from(capacities, ([spot, capacity]) => ({ cell: floor.pointOf(spot), capacity })),
      load: (saved) =>
        new Map(
          saved.map(({ cell, capacity }) => [floor.spotAt(cell, 'cell'), requireInteger(capacity, 'capacity', 1)]),
        ),
    };
  }

  private bookingsCodec(): Codec<readonly Booking[], SavedBooking[]> {
    return {
      isPlain: true,
      save: (bookings) => bookings.map((held) => ({ ...held, route: this.cellsOf(held.route) })),
      load: (saved) =>
        saved.map(({ unit, route, start, remains }) => this.readBooking(unit, route, { start, remains })),
    };
  }

  private readBooking(unit: number, route: readonly Point[], options: ReserveOptions): Booking {
    const timing = readTiming(options);
    requireInteger(requireArray(route, 'route').length, 'route.length', 1, LONGEST_ROUTE);
    const spots = Int32Array.from(route, (cell, step) => this.floor.spotAt(cell, `route[${step}]`));
    return { unit, route: spots, ...timing };
  }

  private capacityOf(spot: number): number {
    return this.capacities.get(spot) ?? this.capacity;
  }

  private cellsOf(route: Route): Point[] {
    return Array.from(route, (spot) => this.floor.pointOf(spot));
  }

  private followEdits(): void {
    if (this.floorRevision === this.grid.revision) return;
    this.floor = new GridFloor(this.grid, 'all-cells');
    this.search = new IntervalSearch(this.floor, this.full);
    this.floorRevision = this.grid.revision;
  }

  /** Looks for a new booking with the unit's own out of the way, and puts that back if there is none. */
  private rebook(unit: number, find: () => Booking | undefined): Booking | undefined {
    const old = this.bookings.get(unit);
    this.release(unit);
    const found = find();
    const booking = found ?? old;
    if (booking) {
      this.bookings.set(unit, booking);
      this.listed = undefined;
      forEachStay(booking, (spot, stay) => {
        this.staysBySpot.set(spot, (this.staysBySpot.get(spot) ?? new Set<Stay>()).add(stay));
      });
      this.refresh(booking.route);
    }
    return found;
  }

  private isFree(booking: Booking): boolean {
    let isFree = true;
    let previous = NONE;
    forEachStay(booking, (spot, { first, last }) => {
      const spells = this.full.stays[spot];
      const index = firstStayFrom(spells, first);
      const before = spells[index - 1];
      const isHeadOn = previous !== NONE && before?.last === first - 1 && before.next === previous;
      if (isHeadOn || (index < spells.length && spells[index].first <= last)) isFree = false;
      previous = spot;
    });
    return isFree;
  }

  /** Works out again when these spots are full. Two units may swap cells if either cell has room for both. */
  private refresh(spots: Iterable<number>): void {
    for (const spot of new Set(spots)) {
      const stays = [...(this.staysBySpot.get(spot) ?? [])].sort((a, b) => a.first - b.first);
      const capacity = this.capacityOf(spot);
      this.full.stays[spot] =
        capacity > 1
          ? fullSpells(stays, capacity)
          : stays.map((stay) => (this.capacityOf(stay.next) > 1 ? { ...stay, next: NONE } : stay));
    }
  }
}

function readTiming({ start = 0, remains = true }: ReserveOptions): Required<ReserveOptions> {
  return {
    start: requireInteger(start, 'options.start', 0, LAST_START),
    remains: requireBoolean(remains, 'options.remains'),
  };
}

/** The spells in which `capacity` stays overlap. The stays are in order of their first steps. */
function fullSpells(stays: readonly Stay[], capacity: number): Stay[] {
  const lasts = Int32Array.from(stays, (stay) => stay.last).sort();
  const spells: Stay[] = [];
  let gone = 0;
  for (const [index, { first }] of stays.entries()) {
    while (lasts[gone] < first) gone++;
    if (index + 1 - gone === capacity) spells.push({ first, last: lasts[gone], unit: NONE, next: NONE });
  }
  return spells;
}
