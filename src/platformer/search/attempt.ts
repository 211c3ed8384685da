// A* over ranges of places. A label stands for all the take-off and landing points that take equally long, so routes
// are the quickest over the exits without any sampling along x.
import { clamp } from '../../core/maths.js';
import { distance, type Point } from '../../core/point.js';
import type { Edit } from '../../map/journal.js';
import type { Attempt, Verdict } from '../../path/attempt.js';
import type { PathResult, Reason } from '../../path/contract.js';
import { type Query, ROUNDING } from '../../path/query.js';
import { nearestSpot } from '../level/contact.js';
import { type Footing, gapTo, middleOf, placeNear, pointOn } from '../level/footing.js';
import type { Range } from '../level/obstacle.js';
import { type Box, boxAround, boxesMeet } from '../level/scenery.js';
import type { Terrain } from '../level/terrain.js';
import {
  DURATION,
  ENTER_HI,
  ENTER_LO,
  type Exit,
  type ExitList,
  type Exits,
  FIELDS,
  IS_NEW_DESTINATION,
  IS_TIGHT,
  LEAVE_HI,
  LEAVE_LO,
  REACH,
  tabulate,
} from '../moves/exit.js';
import { type ExitTable, speedOn, type Tier } from '../moves/exits.js';
import type { PlatformerPath } from '../path.js';
import { type Finish, finishesOf, type PlatformerPoint, type Start, startOf } from './ends.js';
import { estimate, estimateByFall, Frontier, isOutdone, type Rivals } from './frontier.js';
import { departureOf, footingsTo, type Label } from './label.js';
import { loadAttempt, type Progress, saveAttempt } from './progress.js';
import { pathThrough, type Stay } from './route.js';

/** Flying is as quick as running, so without this many seconds for each flight a route would hop for no reason. */
const SURCHARGE = 0.02;
/** A game's physics may miss a landing at the very end of a ledge, so a route takes this much longer to avoid one. */
const SURCHARGE_IF_TIGHT = 0.5;
/** A search whose route edits have broken this often keeps to what is left of it, or it might never have one. */
const MOST_RESTARTS = 2;
/** Placing a query's ends and making its moves take about as long as this much searching. */
const WORK_TO_BEGIN = 30;
const NONE = -1;
const NOWHERE: Box = boxAround([]);
const NO_FRONTIER = new Frontier([], []);

const isSameRange = (a: Readonly<Range>, b: Readonly<Range>) => a.lo === b.lo && a.hi === b.hi;

/** The work that a search counts for using a footing's exits, which it may have had to work out again. */
export type Charge = (exits: Exits, tier: Tier) => number;

export class PlatformerAttempt implements Attempt<PlatformerPath> {
  work = 0;
  /** What it is charged may depend on other searches. */
  readonly isRepeatable = false;
  private expanded = 0;
  private restarts = 0;
  private readonly terrain: Terrain;
  private frontier = NO_FRONTIER;
  private progress: Progress | undefined;
  /** These follow from the query and the level at `revision`. */
  private revision = NONE;
  private start: Start | undefined;
  private finishes: Finish[] = [];
  private isGoalBlocked = false;
  private aim = NOWHERE;
  /** Whether the labels' footings are still the level's own objects. */
  private isFresh = true;

  constructor(
    private readonly table: ExitTable,
    private readonly charge: Charge,
    private readonly query: Query<PlatformerPoint>,
    saved?: unknown,
  ) {
    this.terrain = table.terrain;
    if (saved !== undefined) this.load(saved);
  }

  run(until: number): PathResult<PlatformerPath> | undefined {
    this.locateEnds();
    const { start, finishes, query } = this;
    if (!start || (finishes.length === 0 && !query.partial)) {
      this.work++;
      this.progress = undefined;
      return { status: 'none', reason: start ? 'blocked-goal' : 'blocked-start', expanded: this.expanded };
    }
    while (this.work < until) {
      const progress = this.progress ?? this.begin(start, []);
      const { open } = this.frontier;
      const entry = open.size > 0 ? open.pop() : NONE;
      const index = entry >> 1;
      const label = progress.labels[index];
      if (label?.isOutdone) continue;
      this.work++;
      if (label && !label.isFinish) this.expand(progress, index, entry & 1 ? 'deep' : 'near');
      else {
        const result = label ? this.arrive(progress, index) : this.giveUp(progress);
        if (result) return result;
        // An edit has broken the route, or may have hidden one.
        const last = label?.parent ?? progress.nearest?.label ?? NONE;
        this.begin(start, ++this.restarts < MOST_RESTARTS ? [] : footingsTo(progress.labels, last));
      }
    }
    return undefined;
  }

  release(): void {
    if (this.frontier !== NO_FRONTIER) this.frontier.release();
  }

  notice(edits: readonly Edit[]): boolean {
    const { progress } = this;
    if (!progress) return true;
    this.locateEnds();
    progress.isSpoilt ||=
      progress.ends.join() !== this.describeEnds().join() ||
      edits.some((edit) => boxesMeet(this.terrain.reachOfEdit(edit), progress.seen));
    return !progress.isSpoilt;
  }

  review({ status }: PathResult<PlatformerPath>): Verdict {
    if (!this.progress?.isSpoilt) return 'holds';
    // A route that was found can be carried out on the level as it is, though edits may have made a quicker one.
    return status === 'found' ? 'outrun' : 'void';
  }

  save(isForFrame: boolean): unknown {
    const { work, expanded, restarts, progress } = this;
    return saveAttempt({ work, expanded, restarts, progress, open: this.frontier.open.entries() }, isForFrame);
  }

  private load(saved: unknown): void {
    const { open, ...state } = loadAttempt(saved);
    Object.assign(this, state);
    this.isFresh = false;
    this.frontier = new Frontier(state.progress?.labels ?? [], state.progress?.guide ?? []);
    for (const [entry, key, tie] of open) this.frontier.open.push(entry, key, tie);
  }

  private locateEnds(): void {
    const { terrain, query } = this;
    terrain.catchUp();
    if (this.revision === terrain.grid.revision) return;
    this.isFresh &&= this.revision === NONE;
    this.revision = terrain.grid.revision;
    this.start = startOf(this.table, query);
    this.finishes = finishesOf(terrain, query);
    this.isGoalBlocked = this.finishes.length === 0;
    // No partial route can end nearer than the nearest footing, so getting there spares a search of the whole level.
    const spot =
      this.isGoalBlocked && query.partial && query.targets.length === 1 && nearestSpot(terrain, query.targets[0]);
    if (spot) this.finishes = [{ footing: spot.footing, lo: spot.place, hi: spot.place, index: 0 }];
    const corners: Point[] = [];
    for (const { footing, lo, hi } of this.finishes) corners.push(pointOn(footing, lo), pointOn(footing, hi));
    this.aim = boxAround(corners.length > 0 ? corners : query.targets);
  }

  private describeEnds(): (string | number)[] {
    const { start, finishes } = this;
    const ends: (string | number)[] = [start?.footing.key ?? ''];
    for (const { to, duration, enter } of start?.exits ?? []) ends.push(to.key, duration, enter.lo, enter.hi);
    for (const { footing, lo, hi } of finishes) ends.push(footing.key, lo, hi);
    return ends;
  }

  private begin({ footing, place, work = 0 }: Start, guide: string[]): Progress {
    this.work += work + WORK_TO_BEGIN;
    this.progress = {
      labels: [],
      guide,
      seen: boxAround([]),
      ends: this.describeEnds(),
      nearest: undefined,
      isOverLimit: false,
      isSpoilt: false,
      isIncomplete: false,
    };
    this.frontier = new Frontier(this.progress.labels, guide);
    const first = {
      footing,
      lo: place,
      hi: place,
      time: 0,
      rank: 0,
      parent: NONE,
      exit: undefined,
      tier: 'near' as const,
      isFinish: false,
      isOutdone: false,
    };
    this.frontier.add(first, this.frontier.rivalsOn(footing), 0, 0);
    return this.progress;
  }

  /** The footing of the level as it is now, if it still has one like it. */
  private present(footing: Footing): Footing | undefined {
    if (footing.kind === 'air') return this.start?.footing.key === footing.key ? this.start.footing : undefined;
    if (this.isFresh) return footing;
    return this.terrain.chunkAt(middleOf(footing)).footings.find(({ key }) => key === footing.key);
  }

  private exitsOf(footing: Footing, tier: Tier): ExitList {
    return footing.kind === 'air' ? tabulate(this.start?.exits ?? []) : this.table.of(footing, tier);
  }

  /** The exits to expand by. They are paid for, and the answer now depends on the part of the level that they do. */
  private consult(footing: Footing, tier: Tier, { seen }: Progress): ExitList {
    if (footing.kind === 'air') return this.exitsOf(footing, tier);
    const exits = this.table.of(footing, tier);
    const { box } = exits;
    this.work += this.charge(exits, tier);
    seen.left = Math.min(seen.left, box.left);
    seen.top = Math.min(seen.top, box.top);
    seen.right = Math.max(seen.right, box.right);
    seen.bottom = Math.max(seen.bottom, box.bottom);
    return exits;
  }

  private expand(progress: Progress, parent: number, tier: Tier): void {
    const label = progress.labels[parent];
    const footing = this.present(label.footing);
    if (!footing) {
      progress.isIncomplete = true;
      return;
    }
    if (tier === 'near') this.visit(progress, parent, footing);
    this.takeExits(progress, parent, footing, tier);
  }

  private visit(progress: Progress, parent: number, footing: Footing): void {
    const label = progress.labels[parent];
    const speed = speedOn(footing, this.terrain.physics);
    this.expanded++;
    if (footing.kind !== 'air') this.frontier.defer(parent, estimateByFall(label, this.aim, this.terrain));
    if (this.query.partial) this.noteNearness(progress, parent, speed);
    for (const finish of this.finishes) {
      if (finish.footing.key !== footing.key) continue;
      const gap = gapTo(label.lo, label.hi, finish);
      const { lo, hi } = departureOf(label, finish, gap);
      const [time, rank] = [label.time + gap / speed, label.rank + gap / speed];
      if (time > this.query.maxCost * ROUNDING) progress.isOverLimit = true;
      else
        this.frontier.finish({
          footing,
          lo,
          hi,
          time,
          rank,
          parent,
          exit: undefined,
          tier: 'near',
          isFinish: true,
          isOutdone: false,
        });
    }
  }

  private takeExits(progress: Progress, parent: number, footing: Footing, tier: Tier): void {
    const label = progress.labels[parent];
    const { list, numbers } = this.consult(footing, tier, progress);
    const { physics, epsilon } = this.terrain;
    const speed = speedOn(footing, physics);
    const surcharge = SURCHARGE + physics.runSpeed / physics.acceleration; // with inertia, a flight often takes a turn or a run-up
    const latest = this.query.maxCost * ROUNDING;
    const { lo: left, hi: right, time, rank } = label;
    this.work += list.length >> 3;
    let to: Footing | undefined;
    let rivals: Rivals = [];
    let speedThere = 0;
    for (let i = 0, at = 0; i < list.length; i++, at += FIELDS) {
      if (!to || numbers[at + IS_NEW_DESTINATION] === 1) {
        to = list[i].to;
        rivals = this.frontier.rivalsOn(to);
        speedThere = speedOn(to, physics);
      }
      const gap = Math.max(0, numbers[at + LEAVE_LO] - right, left - numbers[at + LEAVE_HI]);
      const reach = numbers[at + REACH];
      const lo = Math.max(numbers[at + ENTER_LO], Math.max(left - gap, numbers[at + LEAVE_LO]) - reach);
      const hi = Math.max(lo, Math.min(numbers[at + ENTER_HI], Math.min(right + gap, numbers[at + LEAVE_HI]) + reach));
      const seconds = gap / speed + numbers[at + DURATION];
      const rankThere =
        rank + seconds + (numbers[at + DURATION] === 0 ? 0 : surcharge) + numbers[at + IS_TIGHT] * SURCHARGE_IF_TIGHT;
      if (isOutdone(rivals, rankThere, lo, hi, speedThere, 100 * epsilon)) continue;
      if (time + seconds > latest) {
        progress.isOverLimit = true;
        continue;
      }
      const next = {
        footing: to,
        lo,
        hi,
        time: time + seconds,
        rank: rankThere,
        parent,
        exit: list[i],
        tier,
        isFinish: false,
        isOutdone: false,
      };
      this.frontier.add(next, rivals, speedThere, estimate(next, this.aim, physics));
    }
  }

  private noteNearness(progress: Progress, index: number, speed: number): void {
    const { footing, lo, hi, time } = progress.labels[index];
    if (footing.kind === 'air' || footing.kind === 'wall') return;
    const way = (this.query.maxCost - time) * speed;
    for (const target of this.query.targets) {
      const place = clamp(placeNear(footing, target), lo - way, hi + way);
      const gap = distance(pointOn(footing, place), target);
      if (gap < (progress.nearest?.gap ?? Infinity)) progress.nearest = { label: index, place, gap };
    }
  }

  /** The exit by which a label was reached, if the level still has it. */
  private exitTo({ exit: taken, footing, tier }: Label, from: Footing): Exit | undefined {
    if (this.isFresh) return taken as Exit;
    const isTaken = ({ to, type, duration, leave, enter }: Exit) =>
      to.key === footing.key &&
      type === taken?.type &&
      duration === taken.duration &&
      isSameRange(leave, taken.leave) &&
      isSameRange(enter, taken.enter);
    return this.exitsOf(from, tier).list.find(isTaken);
  }

  /** The path to a place on a label's footing, unless an edit has taken a part of it away. */
  private pathTo(progress: Progress, last: number, end: number): PlatformerPath | undefined {
    const stays: Stay[] = [];
    for (let index = last, next: Label | undefined; index !== NONE; index = next.parent) {
      const label = progress.labels[index];
      const footing = this.present(label.footing);
      const exit = footing && next && this.exitTo(next, footing);
      if (!footing || (next && !exit)) return undefined;
      stays.push({ label, footing, exit, enter: 0, leave: 0 });
      next = label;
    }
    const { start } = this;
    stays.reverse();
    return start?.footing.key === stays[0].footing.key ? pathThrough(this.terrain, start, stays, end) : undefined;
  }

  private arrive(progress: Progress, index: number): PathResult<PlatformerPath> | undefined {
    const { footing, lo, parent } = progress.labels[index];
    const isStillGoal = this.finishes.some(
      (finish) => finish.footing.key === footing.key && gapTo(lo, lo, finish) === 0,
    );
    const path = isStillGoal ? this.pathTo(progress, parent, lo) : undefined;
    if (!path) return undefined;
    const { expanded } = this;
    // Speeding up and slowing down take time that the search does not know of.
    if (path.cost > this.query.maxCost + 1e-9) return { status: 'none', reason: 'over-limit', expanded };
    return this.isGoalBlocked
      ? { status: 'partial', path, reason: 'blocked-goal', expanded }
      : { status: 'found', path, expanded };
  }

  private giveUp(progress: Progress): PathResult<PlatformerPath> | undefined {
    const { nearest, isIncomplete, isOverLimit } = progress;
    if (isIncomplete) return undefined;
    const reason: Reason = this.isGoalBlocked ? 'blocked-goal' : isOverLimit ? 'over-limit' : 'unreachable';
    if (!nearest) return { status: 'none', reason, expanded: this.expanded };
    const path = this.pathTo(progress, nearest.label, nearest.place);
    return path && { status: 'partial', path, reason, expanded: this.expanded };
  }
}
