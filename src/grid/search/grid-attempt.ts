// One run of a grid query, in up to two stages. First it searches for the goal, or for the cells nearest to a goal out
// of reach. If that fails and a partial path is wanted, it floods all that can be reached and takes the nearest cell.
// It runs on through edits, and repairs its records when it has a draft; see grid-tree.ts.

import { requireBoolean, requireInteger, requireOneOf } from '../../core/checks.js';
import { copyData } from '../../core/saved-values.js';
import type { Edit } from '../../map/journal.js';
import type { Attempt, Verdict } from '../../path/attempt.js';
import type { PathResult, Reason } from '../../path/contract.js';
import { type Query, ROUNDING } from '../../path/query.js';
import { type SavedRepair, TreeRepair } from '../../path/tree-repair.js';
import { editedCells } from '../changes.js';
import type { Frame } from '../frame.js';
import { branchTo, type GridPath, tracePath } from '../grid-path.js';
import type { Seams } from '../lattice.js';
import { isExactOn, type SearchMethod } from '../rules.js';
import { NO_DIRECTION } from '../surface/pruning.js';
import type { Surface } from '../surface/surface.js';
import { runAStar } from './a-star.js';
import type { SearchContext } from './context.js';
import { NearestSoFar, type Plan, REASONS, readPlan } from './destination.js';
import { Doubts } from './doubts.js';
import { Estimate } from './estimate.js';
import { EXHAUSTED, Frontier, PAUSED, type SavedFrontier } from './frontier.js';
import { GridTree } from './grid-tree.js';
import type { Guide } from './guide.js';
import { runJumpSearch } from './jump-search.js';

/** The pathfinder's side of an attempt. */
export interface Searcher {
  readonly method: SearchMethod;
  readonly frame: Frame;
  surface(): Surface;
  plan(query: Query): Plan;
  guide(): Guide | undefined;
}

/** How far an attempt has come, apart from its frontier. */
interface Progress {
  plan: Plan;
  /** Whether the present stage is a jump point search rather than A*. */
  jumps: boolean;
  /** During the second stage, why the first failed. */
  floodReason?: Reason;
  /** The work that may still go into repairing the guide. */
  guideAllowance: number;
  isVoid: boolean;
  /** The work until its first draft that needed repair, and so about what starting over would take. */
  firstPass: number;
}

/** The whole state of an attempt. */
export interface SavedAttempt extends Progress, SavedRepair {
  readonly nearest: number;
  /** Given once it has noticed edits. */
  readonly doubts?: readonly number[];
  readonly frontier: SavedFrontier;
}

interface GuidedContext extends SearchContext {
  readonly guide?: Guide;
  readonly guideVersion?: number;
}

/** Jump point search marks its goals anew in each slice, which only pays for a few. */
const MAX_MARKED_GOALS = 160;
/** Repairing the guide may take one unit of work for this many cells of a square on the way to the goal. */
const CELLS_PER_GUIDE_WORK = 4;
/** What a repair takes for each suspect; and, in first passes, for a cut at the very start of the route. */
const REPAIR_WORK = { suspect: 2, cut: 1.2 };

/** The usual search of a grid. */
export class GridAttempt implements Attempt<GridPath> {
  private readonly searcher: Searcher;
  private readonly query: Query;
  private readonly frontier: Frontier;
  private readonly progress: Progress;
  private repair: TreeRepair | undefined;
  private doubts: Doubts | undefined;
  private nearest: NearestSoFar | undefined;
  /** The estimate follows from the map, the plan and the guide, so it is made anew whenever one of them changes. */
  private current: GuidedContext | undefined;
  /** That with which the stage began, for as long as its estimate has stayed the same. It only spares a review some time. */
  private original: GuidedContext | undefined;
  private goals: Set<number> | undefined;

  /** Starts on a plan that has cells, or is for a partial path. Making the plan has taken `work`. */
  constructor(
    searcher: Searcher,
    query: Query,
    from: { plan: Plan; work: number; isBlocking?: boolean } | { saved: SavedAttempt },
  ) {
    const surface = searcher.surface();
    const { lattice } = surface;
    this.searcher = searcher;
    this.query = query;
    this.frontier = Frontier.borrow(lattice);
    if ('saved' in from) {
      this.progress = readProgress(from.saved);
      this.load(from.saved);
      return;
    }
    const { plan, work } = from;
    const start = lattice.placeOf(plan.start);
    const goal = lattice.placeOf(plan.cells[0] ?? plan.start);
    const span = lattice.span(goal.u - start.u, goal.v - start.v);
    const jumps = searcher.method.algorithm === 'auto' && plan.cells.length <= MAX_MARKED_GOALS && !lattice.isStaggered;
    this.progress = {
      plan,
      jumps,
      guideAllowance: Math.ceil((span * span) / CELLS_PER_GUIDE_WORK),
      isVoid: false,
      firstPass: 0,
    };
    this.frontier.work = work;
    this.frontier.keepsTrails = !from.isBlocking;
    this.startStage(plan.cells.length > 0 ? undefined : plan.shortfall);
  }

  get work(): number {
    return this.frontier.work;
  }

  get isRepeatable(): boolean {
    return !this.searcher.guide()?.version;
  }

  run(until: number): PathResult<GridPath> | undefined {
    const { frontier, progress, nearest, repair } = this;
    const { plan, floodReason } = progress;
    if (until === Infinity && !this.doubts) frontier.keepsTrails = false;
    this.repairGuide(until - frontier.work);
    const context = this.context();
    if (repair && !repair.isDone) frontier.work += repair.advance(this.tree(), until - frontier.work);
    const end = progress.jumps
      ? runJumpSearch(context, plan, until)
      : runAStar(context, nearest?.consider ?? ((cell) => this.isGoal(cell)), until);
    if (end === PAUSED) return undefined;

    const { expanded } = frontier;
    const shortfall = floodReason ?? plan.shortfall;
    const last = nearest?.cell ?? (end === EXHAUSTED ? 0 : end);
    if (frontier.costs[last] < Infinity) {
      const path = tracePath(context.surface, frontier, plan.start, last);
      return shortfall ? { status: 'partial', path, reason: shortfall, expanded } : { status: 'found', path, expanded };
    }
    const isOverLimit = frontier.openCells().some((cell) => context.estimate.atCell(cell, 0) < Infinity);
    const reason = shortfall ?? (isOverLimit ? 'over-limit' : 'unreachable');
    // After edits, the first stage has failed only once a review has said so.
    if (!this.query.partial || nearest || this.doubts) return { status: 'none', reason, expanded };
    this.startStage(reason);
    return this.run(until);
  }

  release(): void {
    this.frontier.giveBack();
  }

  notice(edits: readonly Edit[]): boolean {
    const { progress } = this;
    this.current = undefined;
    this.doubts ??= new Doubts();
    progress.isVoid ||= edits.some(({ bounds }) => !bounds);
    const { seams } = this.searcher.frame.lattice;
    const isNew = seams && this.forgetChunks(seams, edits);
    if (progress.isVoid) return false;
    const tree = this.tree();
    const { lattice, arcs } = tree.surface;
    tree.surface.labelRegions(Infinity); // now, or the review would do so for the edits of many frames
    // A chunk that has just come has no records, and is entered from the cells around it or by a link.
    const cells = [...editedCells(lattice, edits)].filter((cell) => !isNew?.(cell) || arcs.into.has(cell));
    this.doubts.addCells(tree, cells);
    return true;
  }

  review(draft: PathResult<GridPath>): Verdict {
    const { frontier, progress, query } = this;
    this.doubts ??= new Doubts();
    const { doubts } = this;
    if (progress.isVoid || !this.planAnew(doubts)) return 'void';
    const tree = this.tree();
    const hasPath = draft.status !== 'none';
    const { points = [] } = hasPath ? draft.path : {};
    const end = hasPath ? tree.surface.lattice.cellOf(points[points.length - 1], 'a point') : 0;
    const broken = hasPath
      ? branchTo(frontier, end).filter((cell) => cell !== progress.plan.start && tree.isBroken(cell))
      : [];
    // Of a flood, it is not known which cell would be nearest in place of one that is lost.
    if (this.nearest && (!hasPath || broken.length > 0 || (!progress.plan.shortfall && this.isGoal(end))))
      return 'void';

    const isAtGoal = hasPath && !this.nearest;
    const seeksBest = isExactOn(this.searcher.method, tree.surface.rules, tree.surface.lattice);
    const toBeat = isAtGoal ? (seeksBest ? frontier.costs[end] / ROUNDING : 0) : frontier.limit * ROUNDING;
    // An edit may have lowered the estimate, and so the keys of open nodes.
    const context = this.context();
    const suspects = doubts.takeCheaperThan(toBeat, context, isAtGoal && this.original ? [] : frontier.openCells());
    if (broken.length === 0 && suspects.length === 0 && (!isAtGoal || this.isGoal(end))) {
      if (hasPath || !query.partial) return 'holds';
      this.startStage(draft.reason);
      return 'repairing';
    }
    progress.firstPass ||= frontier.work;
    const cutShare = broken.length > 0 ? 1 - frontier.costs[broken[0]] / frontier.costs[end] : 0;
    // A repair that takes longer than a new search also meets more edits.
    const repairWork = REPAIR_WORK.suspect * suspects.length + REPAIR_WORK.cut * cutShare * progress.firstPass;
    if (repairWork > progress.firstPass) return 'void';
    // A goal stops jumps only while a slice runs, so an edit on the way to it may have gone unseen.
    if (isAtGoal) frontier.unprune(end);
    this.repair = new TreeRepair({ cuts: broken, suspects: isAtGoal ? [...suspects, end] : suspects });
    frontier.open.rewind();
    return 'repairing';
  }

  save(isForFrame: boolean): SavedAttempt {
    const { progress, nearest, doubts, repair = new TreeRepair(), frontier } = this;
    const saved = {
      nearest: nearest?.cell ?? 0,
      ...(doubts && { doubts: doubts.save() }),
      frontier: frontier.save(isForFrame),
    };
    return { ...copyData(progress), ...saved, ...repair.save() };
  }

  /** Drops the records in slots that have changed hands. Returns a test for the cells of those. */
  private forgetChunks(seams: Seams, edits: readonly Edit[]): (cell: number) => boolean {
    const { frontier, progress, nearest } = this;
    const { lattice } = this.searcher.surface();
    const slots = new Set(edits.flatMap(({ slot }) => slot ?? []));
    const isNew = (cell: number) => slots.has(seams.slotOf(cell));
    frontier.fit(lattice.size);
    for (const slot of slots) frontier.forgetRange(...seams.rangeOf(slot));
    frontier.forgetRange(lattice.size, Infinity);
    const { start, cells } = progress.plan;
    const isLost = (cell: number) => isNew(cell) || cell >= lattice.size;
    // What it was looking for may now stand for another place, or for none.
    if (isLost(start) || cells.some(isLost) || (nearest && isLost(nearest.cell))) {
      progress.isVoid = true;
      progress.plan = { ...progress.plan, cells: cells.filter((cell) => cell < lattice.size) };
      if (start >= lattice.size || progress.plan.cells.length < cells.length) frontier.forgetRange(0, Infinity);
    }
    return isNew;
  }

  private load(saved: SavedAttempt): void {
    this.resetFrontier();
    this.frontier.load(saved.frontier);
    this.repair = new TreeRepair(saved);
    this.doubts = saved.doubts && new Doubts(saved.doubts);
    if (requireInteger(saved.nearest, 'nearest') !== 0) this.nearest?.consider(saved.nearest);
  }

  /** Starts the search for the plan's cells or, given the reason why that is of no use, the flood. */
  private startStage(floodReason: Reason | undefined): void {
    const { progress } = this;
    if (floodReason) Object.assign(progress, { floodReason, jumps: false });
    this.resetFrontier();
    this.current = this.original = this.doubts = undefined;
    this.original = this.context();
    const { start } = progress.plan;
    this.frontier.reach(start, NO_DIRECTION, 0, this.original.estimate.atCell(start, 0));
  }

  private resetFrontier(): void {
    const { searcher, query, frontier, progress } = this;
    const method = progress.floodReason ? undefined : searcher.method;
    const { prices, rules, lattice } = searcher.surface();
    frontier.reset(prices.usualStraight, query.maxCost, method);
    // A caller's own heuristic need not be consistent, and then A* stays exact only by reopening nodes.
    const isOwnAStar = method?.algorithm === 'a-star' && typeof method.heuristic === 'function';
    frontier.reopens = !method || isOwnAStar || isExactOn(method, rules, lattice);
    this.nearest = method ? undefined : new NearestSoFar(searcher.frame, query, frontier);
  }

  private repairGuide(work: number): void {
    const { progress, frontier } = this;
    const { start, cells } = progress.plan;
    const allowance = Math.min(progress.guideAllowance, Math.floor(work / 2));
    const done = (!this.nearest && this.searcher.guide()?.repair(start, cells[0], allowance)) || 0;
    progress.guideAllowance = Math.max(0, progress.guideAllowance - done);
    frontier.work += done;
  }

  private context(): GuidedContext {
    const { searcher, frontier, current, original, query } = this;
    const surface = searcher.surface();
    const guide = searcher.guide();
    if (current?.surface === surface && current.guide === guide && current.guideVersion === guide?.version)
      return current;
    const { start, cells, shortfall } = this.progress.plan;
    const aim = this.nearest ? undefined : { start, cells, isCluster: query.range > 0 && !shortfall };
    const estimate = new Estimate(surface, aim, searcher.method.heuristic, guide);
    const hasSameGuide = original?.guide === guide && original?.guideVersion === guide?.version;
    if (original && !(hasSameGuide && estimate.equals(original.estimate))) this.original = undefined;
    this.current = { surface, frontier, estimate, guide, guideVersion: guide?.version };
    return this.current;
  }

  private tree(): GridTree {
    return new GridTree(this.context(), this.progress.jumps);
  }

  private isGoal(cell: number): boolean {
    const { cells } = this.progress.plan;
    if (cells.length === 1) return cell === cells[0];
    this.goals ??= new Set(cells);
    return this.goals.has(cell);
  }

  /** Follows the plan as it is now; a new goal is like an edit of its cell. Returns false if it is too late for that. */
  private planAnew(doubts: Doubts): boolean {
    const { progress } = this;
    const plan = this.searcher.plan(this.query);
    const before = progress.plan;
    if (plan.start !== before.start || plan.shortfall !== before.shortfall) return false;
    if ((plan.cells.length === 0) !== (before.cells.length === 0)) return false;
    const added = plan.cells.filter((cell) => !this.isGoal(cell));
    if (added.length === 0 && plan.cells.length === before.cells.length) return true;
    progress.plan = plan;
    this.current = this.goals = undefined;
    doubts.addCells(this.tree(), added);
    return true;
  }
}

function readProgress({ plan, jumps, floodReason, guideAllowance, isVoid, firstPass }: Progress): Progress {
  return {
    plan: readPlan(plan),
    jumps: requireBoolean(jumps, 'jumps'),
    guideAllowance: requireInteger(guideAllowance, 'guideAllowance'),
    isVoid: requireBoolean(isVoid, 'isVoid'),
    firstPass: requireInteger(firstPass ?? 0, 'firstPass'),
    ...(floodReason && { floodReason: requireOneOf(floodReason, 'floodReason', REASONS) }),
  };
}
