// One search of a mesh, from a located query to its result, through any edits that come meanwhile.
//
// Its first pass takes the ground as level. That is the cheapest way or close to it unless the way found climbs much,
// and only then does a second pass weigh where to cross each crease. A partial path may need one more, for how near
// the goal it can come.
import type { Bounds } from '../../core/point.js';
import type { Edit } from '../../map/journal.js';
import type { Attempt, Verdict } from '../../path/attempt.js';
import type { Path, PathResult, Reason } from '../../path/contract.js';
import type { WithPath } from '../../path/path.js';
import type { Query } from '../../path/query.js';
import { NONE } from '../faces.js';
import { overlap, squareAround } from '../geometry.js';
import { CREASE, RATE_BORDER } from '../ground/corners.js';
import type { View } from '../view.js';
import { firstBlockedLeg, retrace } from './check-path.js';
import { isGoodEnough, isSloping } from './climbing.js';
import { Estimate } from './estimate.js';
import { type LocatedQuery, locateQuery, signatureOf } from './located-query.js';
import { Lookout } from './lookout.js';
import { GOAL, type Node } from './nodes.js';
import { type Guide, type Outcome, Polyanya } from './polyanya.js';
import { Refraction } from './refraction.js';
import { Repair } from './repair.js';
import { cutShort, pathAlong, roughPath, routeTo } from './route.js';
import { loadSearch, type Progress, readProgress, type SavedSearch, saveSearch } from './saved-search.js';
import { Tolls } from './tolls.js';

/** What an attempt needs of its pathfinder. */
export interface Searcher {
  /** Up to date with the mesh. */
  readonly view: View;
  guideFor(located: LocatedQuery): Guide | undefined;
  /** An edit with bounds, if it can have any. A change of cost becomes one for each stretch of its area. */
  placed(edit: Edit): Edit[];
}

/** Edits have outrun a search when mending has cost this many times its furthest progress, and this much more. */
const OUTRUN = { times: 8, work: 4000 };
/** No flood of a still mesh is expected to take more units than this for each face. */
const FLOOD_PER_FACE = 64;
/** A route over borders gets cheaper when its crossings slide, so the search goes on a little past a cost limit. */
const SLIDING_GAIN = 1.05;
/** The second pass looks only for a route that beats that of the first by this factor. */
const WORTH_A_CHANGE = 1.01;
const SPARES_KEPT = 4;

/** Memory is lent out, so that open searches do not disturb each other and a query allocates next to none. */
const spares = /* @__PURE__ */ new WeakMap<View, Lookout[]>();

export class MeshAttempt implements Attempt {
  private readonly searcher: Searcher;
  private readonly query: Query;
  private readonly search: Polyanya;
  private readonly lookout: Lookout;
  private progress: Progress = {
    mending: 0,
    furthest: 0,
    mendedTo: NONE,
    isOutrun: false,
    deadline: undefined,
    sinceDraft: undefined,
    tolls: { total: 0, credit: 0, faces: {} },
    signature: undefined,
    leastRate: 0,
    refusal: undefined,
    failure: undefined,
    draft: undefined,
    repair: undefined,
    refraction: undefined,
  };
  /** The version of the faces that the search is up to date with. */
  private version = 0;

  constructor(searcher: Searcher, query: Query, saved?: SavedSearch) {
    const { view } = searcher;
    this.searcher = searcher;
    this.query = query;
    this.lookout = spares.get(view)?.pop() ?? new Lookout(new Polyanya(view));
    this.search = this.lookout.search;
    this.search.work = 0;
    this.version = view.ground.faces.version;
    const located = locateQuery(view, query);
    if (saved === undefined) this.start(located);
    else this.resume(saved, located);
  }

  get work(): number {
    return this.search.work;
  }

  /** Only a search in slices pays tolls. */
  private get expanded(): number {
    return this.search.work - this.progress.tolls.total;
  }

  run(until: number): PathResult | undefined {
    const { search, lookout, progress, query } = this;
    progress.sinceDraft = undefined;
    if (progress.refusal) {
      search.work++;
      return { status: 'none', reason: progress.refusal, expanded: this.expanded - 1 };
    }
    lookout.isRecording = until < Infinity || progress.repair !== undefined;
    search.observer = lookout.isIdle ? undefined : lookout;
    if (lookout.isRecording && progress.signature === undefined) this.sign(search.waypoints.located);
    const { isUniform, faces, scale, leastRate } = search.ground;
    const slack = isUniform && !faces.hasHeights ? 1 + 1e-9 : SLIDING_GAIN;
    let limit = lookout.nearest ? Infinity : query.maxCost * slack + scale.tolerance * leastRate;
    if (progress.draft) limit = progress.draft.path.cost / WORTH_A_CHANGE;
    const deadline = this.deadline();
    const end = this.searchUpTo(limit, Math.min(until, deadline));
    if (end !== 'paused') return this.finish(end, until);
    return search.work >= deadline ? this.finish('exhausted', until) : undefined;
  }

  notice(edits: readonly Edit[]): boolean {
    const { search, progress } = this;
    const { view } = this.searcher;
    const located = locateQuery(view, this.query);
    progress.sinceDraft ??= 'edited';
    progress.furthest = Math.max(progress.furthest, search.work - progress.mending);
    progress.isOutrun ||= progress.mending > OUTRUN.times * progress.furthest + OUTRUN.work;
    if (typeof located === 'string' || progress.refusal || progress.signature === undefined) this.start(located);
    else if (progress.isOutrun) {
      // It goes on without regard to edits, so as to have a route at all.
      progress.mendedTo = NONE;
      progress.repair?.skipWaiting();
      this.catchUp(located);
    } else if (!this.takeOn(edits, located)) this.start(located);
    this.version = view.ground.faces.version;
    return true;
  }

  review(draft: PathResult): Verdict {
    const { search, progress } = this;
    if (progress.isOutrun && !progress.refusal && progress.sinceDraft !== 'damaged') {
      // For a point, the regions have told that there is a route.
      const { barriers, shortfall } = search.waypoints.located;
      const isRefuted = draft.status !== 'found' && draft.reason === 'unreachable' && !barriers && !shortfall;
      return isRefuted ? 'void' : 'outrun';
    }
    if (progress.sinceDraft !== 'edited') return progress.sinceDraft ? 'repairing' : 'holds';
    // A route whose crossings have slid, or that an earlier pass found, may lead where this one has not searched.
    const mayStray = search.hasMetBorder || progress.draft !== undefined;
    return !mayStray || (draft.status !== 'none' && this.stillServes(draft.path)) ? 'holds' : 'repairing';
  }

  save(isForFrame: boolean): SavedSearch {
    return saveSearch(this.search, this.lookout, this.progress, this.version, isForFrame);
  }

  release(): void {
    const { search } = this;
    const idle = spares.get(search.view);
    search.observer = search.guide = search.tolls = undefined;
    if (!idle) spares.set(search.view, [this.lookout]);
    else if (idle.length < SPARES_KEPT) idle.push(this.lookout);
  }

  /** Leaves edits to be repaired. Returns false if the search had better start over. */
  private takeOn(edits: readonly Edit[], located: LocatedQuery): boolean {
    const { search, searcher, progress } = this;
    // Keys that were reckoned with a lower rate are still bounds.
    const isBounded = search.ground.leastRate >= progress.leastRate;
    if (!isBounded || this.signature(located, progress.leastRate) !== progress.signature) return false;
    const placed = edits.flatMap((edit) => searcher.placed(edit));
    // With another cost at the start, nothing that it has found would be left.
    const isAtStart = (bounds: Bounds) => overlap(bounds, squareAround(located.start, 0), 0);
    if (placed.some(({ bounds, area }) => !bounds || (area !== undefined && isAtStart(bounds)))) return false;
    if (search.ground.leastRate > progress.leastRate) this.sign(located);
    this.catchUp(located);
    progress.repair ??= new Repair(this.lookout);
    if (progress.repair.add(placed)) progress.sinceDraft = 'damaged';
    return true;
  }

  /** Starts from scratch. Whatever work has been done counts as spent on mending. */
  private start(located: LocatedQuery | Reason): void {
    const { search, progress } = this;
    this.lookout.reset();
    progress.mending = search.work;
    progress.sinceDraft &&= 'damaged';
    progress.mendedTo = NONE;
    progress.signature =
      progress.deadline =
      progress.failure =
      progress.draft =
      progress.repair =
      progress.refraction =
        undefined;
    search.edits = 'none';
    progress.refusal = typeof located === 'string' ? located : undefined;
    if (typeof located === 'string') return;
    search.sweep.borders = RATE_BORDER;
    search.reset(located);
    this.aim(located);
  }

  private resume(saved: SavedSearch, located: LocatedQuery | Reason): void {
    const { search, lookout } = this;
    lookout.reset();
    loadSearch(search, lookout, saved);
    this.progress = readProgress(lookout, saved);
    search.edits = this.progress.isOutrun ? 'outrun' : 'repaired';
    // If edits that it has yet to notice have moved its ends, `notice` deals with that before it runs.
    if (typeof located !== 'string' && !this.progress.refusal) this.attach(located);
  }

  private attach(located: LocatedQuery): void {
    // The search for the nearest place has no goals.
    const sought = this.lookout.nearest ? { ...located, goals: [] } : located;
    this.search.waypoints.attach(sought);
    this.aim(sought);
  }

  private aim(located: LocatedQuery): void {
    const { search } = this;
    const { goals, center, barriers } = located;
    // Once edits have outrun it, they might make new faces faster than it could pay for them.
    const gaps = this.progress.isOutrun ? undefined : barriers?.gaps;
    search.tolls = gaps && new Tolls(search.ground, gaps, this.progress.tolls);
    const { view } = search;
    const { targets, range, maxCost } = this.query;
    // With no limit on the cost, how near it can come is known only once it has been everywhere.
    if (this.lookout.nearest) search.estimate = new Estimate(view, maxCost < Infinity ? targets : [], 0);
    else search.estimate = center ? new Estimate(view, [center], range) : new Estimate(view, goals, 0);
    this.lookout.setBounds();
    search.guide = this.lookout.nearest || search.sweep.borders & CREASE ? undefined : this.searcher.guideFor(located);
  }

  private signature(located: LocatedQuery, rate: number): string {
    return signatureOf(this.search.view, located, rate, this.searcher.guideFor(located)?.signature);
  }

  private sign(located: LocatedQuery): void {
    const { progress } = this;
    progress.leastRate = this.search.ground.leastRate;
    progress.signature = this.signature(located, progress.leastRate);
  }

  private catchUp(located: LocatedQuery): void {
    const { search, progress } = this;
    search.edits = progress.isOutrun ? 'outrun' : 'repaired';
    search.waypoints.rematch(this.version);
    progress.refraction?.noteEdit();
    this.attach(located);
  }

  /**
   * The work at which a pass that edits have outrun counts as having been everywhere. They may make new corners faster
   * than it can come to them. A pass that is sure to find a goal has none.
   */
  private deadline(): number {
    const { search, progress, lookout } = this;
    if (!progress.isOutrun || !(lookout.nearest || search.waypoints.located.barriers)) return Infinity;
    progress.deadline ??= search.work + FLOOD_PER_FACE * search.ground.carving.allFaces().length;
    return progress.deadline;
  }

  /** Searches up to a key, and repairs the damage that matters on the way. */
  private searchUpTo(limit: number, until: number): Outcome {
    const { search, progress } = this;
    const { repair } = progress;
    for (;;) {
      const before = search.work;
      if (repair?.isUnderWay) {
        repair.run(until);
        progress.mending += search.work - before;
        if (repair.isUnderWay) return 'paused';
        if (!progress.isOutrun && search.open.topKey < search.front) progress.mendedTo = search.front;
        continue;
      }
      const soonest = repair?.soonest ?? Infinity;
      const damaged = soonest > search.promising ? Infinity : soonest;
      const mendedTo = progress.mendedTo === NONE ? Infinity : progress.mendedTo;
      const end =
        damaged <= Math.min(search.front, limit) ? 'exhausted' : search.run(until, Math.min(limit, damaged, mendedTo));
      if (mendedTo < Infinity) progress.mending += search.work - before;
      if (end !== 'exhausted') return end;
      if (damaged < Infinity && damaged <= Math.min(limit, mendedTo, search.promising))
        repair?.begin(Math.max(damaged, search.front));
      else if (mendedTo < Infinity) progress.mendedTo = NONE;
      else return end;
    }
  }

  /** The path to a node, with its crossings of borders at their best. Undefined if the work runs out first. */
  private pathTo(last: Node, until: number): Path | undefined {
    const { search, progress } = this;
    if (progress.isOutrun) return roughPath(search, last);
    if (!search.hasMetBorder) return pathAlong(search, routeTo(search, last), last);
    if (progress.refraction?.reckoned !== last.cost)
      progress.refraction = Refraction.of(search, routeTo(search, last), last.cost);
    const { refraction } = progress;
    const route = refraction.run(until);
    if (!route) return undefined;
    progress.refraction = undefined;
    if (!refraction.isEdited) return pathAlong(search, route, last);
    const path = route.every(({ place }) => place.faces.length > 0) && pathAlong(search, route, last);
    const isOpen = path && firstBlockedLeg(search.view, path, 0, this.query) === undefined;
    return isOpen ? retrace(search.view, path) : pathAlong(search, routeTo(search, last), last);
  }

  /** Gives the result, or goes on to another pass. */
  private finish(end: Node | 'exhausted', until: number): PathResult | undefined {
    const { search, lookout, progress, query } = this;
    const { waypoints, ground } = search;
    const { located } = waypoints;
    const { draft } = progress;
    progress.draft = undefined;
    if (draft && end === 'exhausted') {
      if (!this.stillServes(draft.path)) return this.run(until);
      // Edits may yet come before it is delivered, and the attempt then runs on.
      progress.draft = draft;
      return { ...draft, expanded: this.expanded };
    }
    const anew = lookout.nearest && progress.repair && locateQuery(search.view, query);
    if (anew && (typeof anew === 'string' || lookout.hasLostNearest(anew))) {
      this.start(anew);
      return this.run(until);
    }
    const last = lookout.nearest?.node ?? end;
    const isCut = search.open.size > 0 || (progress.repair?.soonest ?? Infinity) < Infinity;
    if (last === 'exhausted') return this.giveUp(isCut, !search.hasMetBorder && !lookout.hasMetDisc, until);
    const path = this.pathTo(last, until);
    if (!path) return undefined;
    const { expanded } = this;
    const isAsReckoned = path.cost <= last.cost * (1 + 1e-9) + ground.scale.tolerance * ground.leastRate;
    if (
      !isAsReckoned &&
      !(search.sweep.borders & CREASE) &&
      !(path.cost <= query.maxCost && isGoodEnough(path, last.cost, ground.leastRate))
    ) {
      search.sweep.borders |= CREASE;
      if (path.cost <= query.maxCost && !lookout.nearest) progress.draft = this.resultOf(path, last, false);
      return this.passAgain(located, until);
    }
    const exact = isAsReckoned && !search.hasMetBorder && !lookout.hasMetDisc && !isSloping(path);
    const reason = progress.failure;
    if (reason) return { status: 'partial', path: cutShort(path, query.maxCost, last.rate), reason, expanded, exact };
    return path.cost <= query.maxCost ? this.resultOf(path, last, exact) : this.giveUp(true, exact, until);
  }

  /** Says that there is no route, or goes on to find how near one comes. `isCut` if the cost limit may be why. */
  private giveUp(isCut: boolean, exact: boolean, until: number): PathResult | undefined {
    const { search, progress, query } = this;
    const { located } = search.waypoints;
    const isLimited = query.maxCost < Infinity && (isCut || !located.barriers);
    const reason = located.shortfall ?? (isLimited ? 'over-limit' : 'unreachable');
    if (!query.partial) return { status: 'none', reason, expanded: this.expanded, exact: exact || !isLimited };
    progress.failure = reason;
    return this.passAgain({ ...located, goals: [] }, until);
  }

  private resultOf(path: Path, last: Node, exact: boolean): WithPath<Path> {
    const { expanded } = this;
    const { shortfall, goals } = this.search.waypoints.located;
    if (shortfall) return { status: 'partial', path, reason: shortfall, expanded, exact };
    const goalIndex = last.kind === GOAL ? (goals[last.spot]?.target ?? 0) : 0;
    return { status: 'found', path, expanded, goalIndex, exact };
  }

  /** Whether the route of the first pass is as it was, after any edits during the second. */
  private stillServes(path: Path): boolean {
    const { search, progress, query } = this;
    if (progress.furthest === 0) return true;
    if (firstBlockedLeg(search.view, path, 0, query) !== undefined) return false;
    return Math.abs(retrace(search.view, path).cost - path.cost) <= 1e-9 * path.cost;
  }

  private passAgain(located: LocatedQuery, until: number): PathResult | undefined {
    const { search, progress } = this;
    this.lookout.reset();
    progress.mendedTo = NONE;
    progress.deadline = progress.repair = progress.refraction = undefined;
    search.reset(located);
    if (progress.failure) this.lookout.nearest = { node: search.nodes.all[0], layers: Infinity, gap: Infinity };
    this.aim(located);
    return this.run(until);
  }
}
