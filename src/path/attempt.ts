// What a kind of map supplies, so that its searches can run at once or in slices.
import type { Point } from '../core/point.js';
import type { Edit, EditReader, UnreadEdits } from '../map/journal.js';
import type { Chore, FullPathResult, Path, PathResult } from './contract.js';
import type { Finisher, Line } from './finishing.js';
import type { WithPath } from './path.js';
import type { PointReader, Query } from './query.js';

/**
 * What is to become of a draft: it is the answer, the attempt will find a better one, it has to start over, or it has
 * already given up on keeping pace with edits.
 */
export type Verdict = 'holds' | 'repairing' | 'void' | 'outrun';

/**
 * One run of a map's search loop. How it goes must depend on saved state alone, never on caches. A durable attempt
 * has `notice`, `review` and `save` too, and can run on through any edit. Any other is dropped at the first.
 */
export interface Attempt<P extends Path<unknown> = Path> {
  /** The units of work done so far. */
  readonly work: number;
  /** False if doing the same work again would not bring it back, though the map has not changed. */
  readonly isRepeatable?: boolean;
  /**
   * Runs until there is a draft of the result or `work` has reached `until`. Where the slices fall must make no
   * difference. After edits, a draft's path leads from start to end but may be blocked.
   */
  run(until: number): PathResult<P> | undefined;
  /** Gives back pooled memory. Called once, last. */
  release(): void;
  /** Takes note of edits, at no cost in work. Returns false if it can already tell that its draft will be void. */
  notice?(edits: readonly Edit[]): boolean;
  /** Holds the last draft that `run` gave against all the edits noticed. After 'repairing', `run` goes on. */
  review?(draft: PathResult<P>): Verdict;
  /**
   * The whole state as JSON-safe data or, for a frame, with typed arrays. It is undefined if the attempt is bound to be
   * void. The map may have had edits that the attempt has yet to notice.
   */
  save?(isForFrame: boolean): unknown;
}

/** A map's searches under one set of rules. Paths are in the map's own terms until they are presented. */
export interface Searchable<P extends Path<unknown> = Path, Place = Point> {
  readonly readPoint?: PointReader<Place>;
  /** Changes when searches will go otherwise though the map is the same, as after preparing. */
  readonly epoch?: number;
  /** What has to be worked out before the first attempt: for all queries of its kind, and then for this one alone. */
  readonly groundwork?: Chore;
  readonly setUp?: Chore;
  watchEdits(unread?: UnreadEdits): EditReader;
  /** Starts an attempt at a query with at least one target. `durable` asks for that kind. */
  begin(query: Query<Place>, durable: boolean): Attempt<P>;
  /** A quicker way to just what such an attempt would give with no budget, if there is one now. */
  shortcut?(query: Query<Place>): PathResult<P> | undefined;
  /** Continues a durable attempt from what it saved. */
  resume?(query: Query<Place>, saved: unknown): Attempt<P>;
  /** The first leg of a path, from `fromLeg` on, that the query's body cannot take now. */
  blockedLeg(path: P, fromLeg: number, query: Query<Place>): number | undefined;
  /** A point of a path as a query would give it. */
  placeOn(path: P, index: number): Place;
  /** What a result's path costs, measures and reaches now; undefined if it no longer serves. */
  recheck(result: WithPath<P>, query: Query<Place>): WithPath<P> | undefined;
  /** A lower bound on the cost of any route for the query that passes an edit. */
  leastCostPast?(edit: Edit, query: Query<Place>): number;
  /** What draws the line along a route, if the query's body needs one. */
  finisher?(query: Query<Place>): Finisher<P> | undefined;
  /**
   * Puts a result into the caller's terms, with the right `goalIndex` in place of 0, and with `exact: false` if the method
   * is inexact. Unless it is given the finisher's lines, it draws them.
   */
  present(result: PathResult<P>, query: Query<Place>, lines?: readonly Line[]): PathResult<P>;
}

/** An attempt that needs no search. */
export function answered<P extends Path<unknown>>(result: PathResult<P>, work = 1): Attempt<P> {
  return { work, run: () => result, release() {} };
}

/** A result as the caller gets it. */
export function deliver<P extends Path<unknown>, Place>(
  map: Searchable<P, Place>,
  result: PathResult<P>,
  query: Query<Place>,
  lines?: readonly Line[],
): FullPathResult<P> {
  // Each field is named, since copying an object of unknown shape takes as long as a short search.
  const { status, expanded, exact = true } = result;
  const full: FullPathResult<P> =
    status === 'found'
      ? { status, path: result.path, expanded, exact, goalIndex: result.goalIndex ?? 0 }
      : status === 'none'
        ? { status, reason: result.reason, expanded, exact }
        : { status, path: result.path, reason: result.reason, expanded, exact };
  return map.present(full, query, lines) as FullPathResult<P>;
}

/** Starts an attempt at any query. */
export function beginAttempt<P extends Path<unknown>, Place>(
  map: Searchable<P, Place>,
  query: Query<Place>,
  durable: boolean,
): Attempt<P> {
  if (query.targets.length === 0) return answered({ status: 'none', reason: 'no-goal', expanded: 0 });
  return map.begin(query, durable);
}

/** The blocking call: one attempt, with no budget. */
export function runToEnd<P extends Path<unknown>, Place>(
  map: Searchable<P, Place>,
  query: Query<Place>,
): FullPathResult<P> {
  const result = map.shortcut?.(query);
  if (result) return deliver(map, result, query);
  const attempt = beginAttempt(map, query, false);
  try {
    return deliver(map, attempt.run(Infinity) as PathResult<P>, query);
  } finally {
    attempt.release();
  }
}
