import { requireNonNegative } from '../../core/checks.js';
import { distance, type Point, readPoint } from '../../core/point.js';
import type { Edit, EditReader, UnreadEdits } from '../../map/journal.js';
import { type Attempt, answered, type Searchable } from '../../path/attempt.js';
import type { Chore, PathResult } from '../../path/contract.js';
import type { Finisher, Line } from '../../path/finishing.js';
import type { WithPath } from '../../path/path.js';
import { makePath } from '../../path/path.js';
import type { PointReader, Query } from '../../path/query.js';
import type { ChunkedGrid } from '../chunked/chunked-grid.js';
import type { Frame } from '../frame.js';
import type { GridPath } from '../grid-path.js';
import { isExactOn, type SearchMethod } from '../rules.js';
import { retrace } from '../surface/line-walk.js';
import type { Surface } from '../surface/surface.js';
import type { Unit } from '../unit.js';
import { isInRange, makePlan, openCellNear, type Plan, readPlan } from './destination.js';
import { Estimate } from './estimate.js';
import { Frontier } from './frontier.js';
import { GridAttempt, type SavedAttempt, type Searcher } from './grid-attempt.js';
import type { Guide } from './guide.js';
import { RoutedAttempt, type SavedRouting } from './routed-attempt.js';

/** Looking at this many cells around a goal counts as one unit of work. */
const SCANS_PER_WORK = 4;
/** Up to this many steps of labelling regions are taken at once. One takes about so many units of work. */
const PROMPT_LABELLING = 32;
const WORK_PER_LABELLING = 32;
/** A search that goes ahead of the labelling does some of it afterwards, for this share of its own work. */
const LABELLING_SHARE = 1 / 8;

/** How searches in world units differ from those in cells. Only a body's have more than `present`. */
export interface Lens {
  /** Puts a result in cells into the caller's terms. */
  present(result: PathResult<GridPath>, query: Query, lines?: readonly Line[]): PathResult<GridPath>;
  readonly groundwork?: Chore;
  readonly setUp?: Chore;
  finisher?(query: Query): Finisher<GridPath>;
  surface?(): Surface;
  plan?(query: Query): Plan;
  /** The cells that an edit concerns, if they are more than for a point. */
  widen?(edit: Edit): Edit;
}

/** A unit's searches, for queries in one frame. Their paths are in cells. */
export class GridQueries implements Searchable<GridPath>, Searcher {
  readonly unit: Unit;
  readonly method: SearchMethod;
  readonly frame: Frame;
  readonly readPoint: PointReader;
  readonly groundwork: Chore | undefined;
  readonly setUp: Chore | undefined;
  private readonly lens: Lens | undefined;
  /** Whose tables guide it: the unit's, or those of the unit whose steps it can take only some of. */
  private readonly guided: Unit;

  constructor(unit: Unit, frame: Frame, lens?: Lens, guided = unit) {
    this.guided = guided;
    this.unit = unit;
    this.method = unit.method;
    this.frame = frame;
    this.readPoint = lens ? readPoint : (point, name) => frame.lattice.readCell(point, name);
    this.lens = lens;
    this.groundwork = lens?.groundwork;
    this.setUp = lens?.setUp;
  }

  /** The same searches in world units. */
  through(lens: Lens, frame: Frame, unit = this.unit): GridQueries {
    return new GridQueries(unit, frame, lens, this.unit);
  }

  get epoch(): number {
    return this.guided.timesPrepared;
  }

  watchEdits(unread?: UnreadEdits): EditReader {
    return this.unit.watchEdits(unread, this.lens?.widen);
  }

  surface(): Surface {
    return this.lens?.surface?.() ?? this.unit.surface();
  }

  /** Derives all that a search needs of the map as it is now. */
  catchUp(): void {
    const surface = this.surface();
    surface.labelRegions(Infinity);
    if (this.method.algorithm === 'auto' && !surface.lattice.isStaggered) void surface.pruning;
    Frontier.reserve(surface.lattice);
  }

  guide(): Guide | undefined {
    return this.guided.accelerator?.guide;
  }

  plan(query: Query): Plan {
    return this.lens?.plan?.(query) ?? makePlan(this.surface(), this.frame, query);
  }

  begin(query: Query, durable: boolean): Attempt<GridPath> {
    return this.beginAfter(0, query, !durable);
  }

  /**
   * Regions only spare a search that would be in vain. So while much of the map has yet to be labelled, the search goes
   * first, for as long as labelling would take.
   */
  shortcut(query: Query): PathResult<GridPath> | undefined {
    const { frame, method } = this;
    if (this.guided.accelerator || this.lens?.plan || method.observe || typeof method.heuristic === 'function') return;
    const surface = this.surface();
    const backlog = surface.regionBacklog;
    if (backlog <= PROMPT_LABELLING || query.targets.length !== 1 || query.range > 0) return;
    const start = openCellNear(surface, frame, frame.locate(query.from), query.snap);
    const goal = openCellNear(surface, frame, frame.locate(query.targets[0]), query.snap);
    if (start === 0 || goal === 0) return;
    const attempt = new GridAttempt(this, query, { plan: { start, cells: [goal] }, work: 0, isBlocking: true });
    try {
      const draft = attempt.run(backlog * WORK_PER_LABELLING);
      if (draft?.status === 'found') surface.labelRegions((attempt.work * LABELLING_SHARE) / WORK_PER_LABELLING);
      else if (!surface.regions.areJoined(start, goal)) return;
      return draft ?? attempt.run(Infinity);
    } finally {
      attempt.release();
    }
  }

  resume(query: Query, saved: unknown): Attempt<GridPath> {
    const state = saved as SavedAttempt | SavedRouting;
    if (!('routed' in state)) return new GridAttempt(this, query, { saved: state });
    const work = requireNonNegative(state.work, 'work');
    const attempt = this.route(query, readPlan(state.routed), state);
    if (!attempt) return this.beginAfter(work, query, false);
    attempt.run(work);
    return attempt;
  }

  blockedLeg(path: GridPath, fromLeg: number): number | undefined {
    return retrace(this.surface(), this.unit.cellFrame, path, fromLeg).blockedLeg;
  }

  placeOn({ points }: GridPath, index: number): Point {
    return this.frame.pointAt(this.unit.cellFrame.locate(points[index]));
  }

  recheck(result: WithPath<GridPath>, query: Query): WithPath<GridPath> | undefined {
    const { cellFrame } = this.unit;
    const { start, cells, shortfall } = this.plan({ ...query, partial: false });
    const { points, links } = result.path;
    const first = cellFrame.lattice.cellOf(points[0], 'a point');
    const last = cellFrame.lattice.cellOf(points[points.length - 1], 'a point');
    const { blockedLeg, cost } = retrace(this.surface(), cellFrame, result.path, 0);
    if (first !== start || blockedLeg !== undefined) return undefined;
    const { length } = makePath(points.map(this.flatten, this), cost, links);
    const path = { ...result.path, cost, length };
    const { expanded } = result;
    if (query.range > 0 ? isInRange(this.frame, query, last) : cells.includes(last))
      return { status: 'found', path, expanded };
    if (result.status === 'found') return undefined;
    if (shortfall) return { status: 'partial', path, reason: shortfall, expanded };
    // A path that falls short of a goal within reach is not worth delivering, unless the limit is the cause.
    return result.reason === 'over-limit' ? { ...result, path } : undefined;
  }

  leastCostPast({ bounds }: Edit, query: Query): number {
    if (this.lens?.widen) return 0; // such an edit reaches too far for a bound from one cell
    const surface = this.surface();
    const { start, cells } = this.plan(query);
    if (!bounds || cells.length === 0 || distance(bounds.min, bounds.max) > 0) return 0;
    // A route that gains by an edit passes within a step of it.
    const edited = surface.lattice.cellOf(bounds.min, 'an edit');
    if (edited === 0) return 0;
    const beside = Array.from({ length: 8 }, (_, direction) => surface.lattice.neighbour(edited, direction));
    const there = new Estimate(surface, { start, cells: [edited, ...beside], isCluster: true });
    const onwards = new Estimate(surface, { start, cells, isCluster: query.range > 0 });
    return there.atCell(start, 0) + Math.min(...[edited, ...beside].map((cell) => onwards.atCell(cell, Infinity)));
  }

  finisher(query: Query): Finisher<GridPath> | undefined {
    return this.lens?.finisher?.(query);
  }

  present(result: PathResult<GridPath>, query: Query, lines?: readonly Line[]): PathResult<GridPath> {
    const { frame, lens } = this;
    const surface = this.surface();
    let answer = isExactOn(this.method, this.unit.rules, surface.lattice) ? result : { ...result, exact: false };
    if (answer.status === 'found' && query.targets.length > 1 && !lens?.plan) {
      const end = surface.lattice.cellOf(answer.path.points.at(-1) as Point, 'a point');
      const isEnd = (target: Point) => openCellNear(surface, frame, frame.locate(target), query.snap) === end;
      answer = { ...answer, goalIndex: query.targets.findIndex(isEnd) };
    }
    if (surface.lattice.seams) {
      const missing = (surface.grid as ChunkedGrid).missingFor(this.unit.surface(), frame, query, answer);
      // A spread that adds a field takes as long as a short search.
      answer = Object.assign({}, answer, { missing });
    }
    return lens ? lens.present(answer, query, lines) : answer;
  }

  /** Whether a route exists. It takes a search only where something leads one way. */
  isReachable(query: Query): boolean {
    if (query.targets.length === 0 || this.plan(query).shortfall) return false;
    if (!this.surface().hasOneWays) return true;
    const attempt = this.begin(query, false);
    const result = attempt.run(Infinity);
    attempt.release();
    return result?.status === 'found';
  }

  /** The region under a point: the number of its first cell in reading order. */
  regionOf(point: Point): number | undefined {
    const surface = this.surface();
    const cell = surface.lattice.cellUnder(this.frame.locate(this.readPoint(point, 'point')));
    return surface.isOpen(cell) ? surface.regions.of(cell) : undefined;
  }

  private beginAfter(earlierWork: number, query: Query, mayRoute: boolean): Attempt<GridPath> {
    const { scanned } = this.frame;
    const plan = this.plan(query);
    const { start, shortfall } = plan;
    const work = earlierWork + Math.floor((this.frame.scanned - scanned) / SCANS_PER_WORK);
    if (start === 0 || (shortfall && !query.partial)) {
      return answered({ status: 'none', reason: shortfall ?? 'blocked-start', expanded: 0 }, 1 + work);
    }
    const routed = mayRoute && !shortfall && this.unit.accelerator?.isServing && this.route(query, plan);
    return routed || new GridAttempt(this, query, { plan, work });
  }

  private route(query: Query, plan: Plan, saved?: SavedRouting): Attempt<GridPath> | undefined {
    const { accelerator } = this.unit;
    // A partial path within a limit ends wherever the limit lets it, which only the usual search can find.
    const attempt = query.partial && query.maxCost < Infinity ? undefined : accelerator?.router?.begin(query, plan);
    if (!accelerator || !attempt) return undefined;
    if (saved?.memory) attempt.load?.(saved.memory);
    const routing = {
      accelerator,
      plan,
      isInstalled: () => this.unit.accelerator === accelerator,
      isPlanned: () => JSON.stringify(this.plan(query)) === JSON.stringify(plan),
      searchInstead: (work: number) => this.beginAfter(work, query, false),
    };
    return new RoutedAttempt(routing, attempt, saved !== undefined);
  }

  /** A cell's centre on a plane in which neighbours lie 1 apart. */
  private flatten(cell: Point): Point {
    const { u, v } = this.unit.cellFrame.locate(cell);
    return this.frame.lattice.isHexagonal ? { x: u + v / 2, y: v * Math.sqrt(0.75) } : { x: u, y: v };
  }
}
