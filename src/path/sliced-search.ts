// The `Search` that every map shares. A map supplies attempts; this decides what edits in mid-search mean.
//
// An attempt runs on through edits and only takes note of them. When it has a draft, it reviews that against them, and
// repairs what they touched. Only a draft that holds on the present map is delivered as exact. If edits spoil one draft
// after another, the search gives up on the cheapest route, and mends the latest with detours. A map's groundwork
// before the first attempt, and its finishing of a draft that holds, come out of the same budget.

import { requireBoolean, requireInteger, requireLimit, requireNonNegative } from '../core/checks.js';
import type { Point } from '../core/point.js';
import { copyData } from '../core/saved-values.js';
import { restoreFrom } from '../core/snapshot.js';
import type { StateVisitor } from '../core/state.js';
import type { EditReader, UnreadEdits } from '../map/journal.js';
import { type Attempt, beginAttempt, deliver, type Searchable } from './attempt.js';
import type { FullPathResult, FullSearch, Path, PathResult, SearchSnapshot } from './contract.js';
import { bridge, cutAt, firstGap, type Gap, queryAcross } from './detour.js';
import { Finishing, type SavedFinishing } from './finishing.js';
import type { WithPath } from './path.js';
import { requirePath } from './path.js';
import { isOutrun, isStorm, mostOverdraft, newTally, noteSetback, type Tally } from './patience.js';
import { loadQuery, type Query, ROUNDING, type SavedQuery, saveQuery } from './query.js';

interface Saved<P extends Path<unknown>, Place> extends SearchSnapshot, Tally {
  readonly query: SavedQuery<Place>;
  readonly unread: UnreadEdits;
  readonly isDisturbed: boolean;
  readonly isPassEdited: boolean;
  /** Without a state, doing its work again brings it back. */
  readonly attempt?: { readonly work: number; readonly state?: unknown; readonly isLost?: boolean };
  readonly mending?: { readonly draft: WithPath<P>; readonly gap: Gap; readonly detour: SearchSnapshot };
  /** The next part of each, while any is left. */
  readonly groundwork?: number;
  readonly setUp?: number;
  readonly finishing?: SavedFinishing<P>;
  readonly result?: FullPathResult<P>;
}

const FORMAT = { kind: 'search', version: 2 } as const;
const CHORES = ['groundwork', 'setUp'] as const;

/** This often, an attempt that is bound to be void is dropped at once. After that it runs on, to have a draft at all. */
const PROMPT_RESTARTS = 2;

/** Runs attempts in slices until one gives a result that holds on the present map. */
export class SlicedSearch<P extends Path<unknown> = Path, Place = Point> implements FullSearch<P> {
  private readonly map: Searchable<P, Place>;
  private readonly query: Query<Place>;
  private readonly tally = newTally();
  /** Made at the first step, since earlier edits are of no concern. */
  private edits: EditReader | undefined;
  private attempt: Attempt<P> | undefined;
  /** The map's epoch when the attempt began. */
  private epoch: number | undefined;
  /** Whether the map has changed under the present attempt, and since its last draft. */
  private isDisturbed = false;
  private isPassEdited = false;
  private mending: { draft: WithPath<P>; gap: Gap; detour: SlicedSearch<P, Place> } | undefined;
  /** The next part of each chore to pay for, or `Infinity`. What the map has cached must make no difference. */
  private readonly due: Record<(typeof CHORES)[number], number>;
  /** Made for the first draft that holds, if the body needs a line. */
  private finishing: Finishing<P> | undefined;
  /** A detour is never presented, and so is not finished. */
  private isDetour = false;
  /** The result in the map's own terms, and as it was delivered. */
  private outcome: PathResult<P> | undefined;
  private result: FullPathResult<P> | undefined;
  /** What the last frame holds. It serves again until the search or its map changes. */
  private framed: Saved<P, Place> | undefined;

  constructor(map: Searchable<P, Place>, query: Query<Place>) {
    this.map = map;
    this.query = query;
    this.due = { groundwork: map.groundwork ? 0 : Infinity, setUp: map.setUp ? 0 : Infinity };
  }

  /** For a search whose groundwork something else has paid for. */
  skipGroundwork(): this {
    this.due.groundwork = Infinity;
    return this;
  }

  /** Continues a saved search on the same map. `mapFor` serves a map that some queries see otherwise. */
  static restore<P extends Path<unknown>, Place>(
    map: Searchable<P, Place>,
    snapshot: SearchSnapshot,
    mapFor = (_: Query<Place>) => map,
  ): SlicedSearch<P, Place> {
    return restoreFrom(snapshot as Saved<P, Place>, FORMAT, (saved) => {
      const query = loadQuery(saved.query, map.readPoint);
      const search = new SlicedSearch(mapFor(query), query);
      search.load(saved.version === 1 ? migrate(saved) : saved);
      return search;
    });
  }

  get work(): number {
    return this.tally.earlierWork + ((this.attempt ?? this.mending?.detour)?.work ?? 0);
  }

  step(work: number): FullPathResult<P> | undefined {
    requireLimit(work, 'work');
    if (this.result || work === 0) return this.result;
    this.advance(work);
    if (!this.outcome) return undefined;
    this.result = deliver(this.map, this.outcome, this.query, this.finishing?.round?.lines);
    this.finishing = undefined;
    return this.result;
  }

  cancel(): void {
    this.release();
    if (this.finishing) this.finishing.round = undefined;
  }

  snapshot(): SearchSnapshot {
    return this.save('snapshot');
  }

  recipe(): object {
    return { ...FORMAT, query: saveQuery(this.query) };
  }

  /**
   * A frame holds what a snapshot does, and the attempt's memory even where doing its work again would bring it back.
   * A hash has only the attempt's work, since two memories may be laid out differently and mean the same.
   */
  describeState(state: StateVisitor): void {
    if (state.purpose === 'hash') {
      state.data('state', this.save('hash'));
      return;
    }
    const isCurrent = () =>
      state.purpose === 'frame' &&
      this.epoch === this.map.epoch &&
      !this.edits?.unread().some(({ changes }) => changes > 0);
    const present = isCurrent() ? this.framed : undefined;
    const saved = state.value('state', state.isLoading ? present : (present ?? this.save(state.purpose))) as Saved<
      P,
      Place
    >;
    if (state.isLoading && saved !== present) {
      this.cancel();
      this.outcome = undefined;
      this.load(saved);
    }
    this.framed = isCurrent() ? saved : undefined;
  }

  private save(purpose: StateVisitor['purpose']): Saved<P, Place> {
    const { tally, attempt, mending, finishing, due, isDisturbed, isPassEdited, result } = this;
    const unread = (attempt || finishing?.round) && this.edits ? this.edits.unread() : [];
    const isRepeatable =
      !(purpose === 'frame' && attempt?.save) &&
      attempt?.isRepeatable !== false &&
      !finishing?.round &&
      !isDisturbed &&
      this.epoch === this.map.epoch &&
      unread.every(({ edits }) => edits.length === 0);
    const saved: Saved<P, Place> = {
      ...FORMAT,
      ...tally,
      query: saveQuery(this.query),
      unread,
      isDisturbed,
      isPassEdited,
      ...(attempt && {
        attempt: {
          work: attempt.work,
          ...(!isRepeatable && purpose !== 'hash' && saveState(attempt, purpose === 'frame')),
        },
      }),
      ...(mending && {
        mending: { ...mending, draft: structuredClone(mending.draft), detour: mending.detour.save(purpose) },
      }),
      ...(due.groundwork < Infinity && { groundwork: due.groundwork }),
      ...(due.setUp < Infinity && { setUp: due.setUp }),
      ...(finishing && { finishing: purpose === 'snapshot' ? copyData(finishing.save()) : finishing.save() }),
      ...(result && { result: structuredClone(result) }),
    };
    return saved;
  }

  /** Whether the result is still the answer, after the edits made since it was found. Ask only once. */
  stillHolds(): boolean {
    const { map, query, outcome } = this;
    const cost = outcome?.status === 'found' ? outcome.path.cost : Infinity;
    const edits = this.edits?.read() ?? [];
    if (edits.some((edit) => edit.cheaper && (map.leastCostPast?.(edit, query) ?? 0) < cost)) return false;
    if (!outcome || outcome.status === 'none') return true;
    return (map.recheck(outcome, query)?.path.cost ?? Infinity) <= outcome.path.cost * ROUNDING;
  }

  /** A result that no longer holds, as an inexact one at its present cost. Undefined if it does not serve even so. */
  salvage(): PathResult<P> | undefined {
    const inexact = this.outcome && this.asInexact(this.outcome);
    return inexact && deliver(this.map, inexact, this.query);
  }

  private release(): void {
    this.framed = undefined;
    this.tally.earlierWork = this.work;
    this.attempt?.release();
    this.mending?.detour.cancel();
    this.attempt = this.mending = undefined;
    this.isDisturbed = false;
  }

  private advance(work: number): void {
    const { map, tally, due } = this;
    this.framed = undefined;
    this.takeEdits();
    if (work === Infinity && !this.attempt) this.cancel();
    const spoilt = this.finishing?.catchUp() ?? 0;
    const limit = this.work + work + Math.min(spoilt, mostOverdraft(tally, work));
    while (!this.outcome && this.work < limit) {
      const chore = due.groundwork < Infinity ? 'groundwork' : 'setUp';
      if (due[chore] < Infinity) {
        const { to = Infinity, spent = 0 } = map[chore]?.advance(due[chore], limit - this.work) ?? {};
        due[chore] = to;
        tally.earlierWork += spent;
      } else if (this.mending) {
        const { draft, gap, detour } = this.mending;
        detour.advance(limit - this.work);
        if (!detour.outcome) return;
        this.takeDetour(draft, gap, detour.outcome);
      } else if (!this.finishing?.round) {
        this.attempt ??= this.begin();
        const draft = this.attempt.run(limit - tally.earlierWork);
        if (!draft) return;
        this.review(this.attempt, draft, limit < Infinity);
      }
      this.goOnFinishing(limit);
    }
  }

  private begin(): Attempt<P> {
    this.epoch = this.map.epoch;
    return beginAttempt(this.map, this.query, this.tally.restarts > 0);
  }

  private takeEdits(): void {
    const { attempt, finishing, tally } = this;
    this.edits ??= this.map.watchEdits();
    const edits = this.edits.read();
    if (edits.length === 0 && (!attempt || this.epoch === this.map.epoch)) return;
    if (finishing?.round) finishing.round.isEdited = true;
    if (!attempt) return;
    this.epoch = this.map.epoch;
    this.isDisturbed = this.isPassEdited = true;
    if (isStorm(edits)) tally.storms++;
    if (attempt.notice && (attempt.notice(edits) || tally.restarts >= PROMPT_RESTARTS)) return;
    this.cancel();
    tally.restarts++;
  }

  private review(attempt: Attempt<P>, draft: PathResult<P>, mayGiveUp: boolean): void {
    const verdict = this.isDisturbed ? (attempt.review?.(draft) ?? 'void') : 'holds';
    if (verdict === 'holds') {
      this.finish(draft);
      return;
    }
    noteSetback(this.tally, verdict, this.work, this.isPassEdited);
    this.isPassEdited = false;
    if (mayGiveUp && isOutrun(this.tally, verdict, draft.status)) this.mend(draft);
    else if (verdict !== 'repairing') this.cancel();
  }

  /** Finishes a draft if it can be walked, or else starts on its first detour. Failing both, the search starts over. */
  private mend(draft: PathResult<P>): void {
    this.cancel();
    const inexact = this.asInexact(draft);
    if (inexact) this.finish(inexact);
    else if (draft.status !== 'none') {
      const gap = firstGap(this.map, draft.path, this.query);
      // To find the nearest place again would take as long as it did, and edits might block that one too.
      const endsEarly = draft.status === 'partial' && gap?.to === draft.path.points.length - 1 && gap.from < gap.to;
      if (endsEarly) this.mend({ ...draft, path: cutAt(draft.path, gap.from) });
      else if (gap) this.startDetour(draft, gap);
    }
  }

  private startDetour(draft: WithPath<P>, gap: Gap): void {
    const { map, query } = this;
    const detour = new SlicedSearch(map, queryAcross(map, draft.path, gap, query));
    detour.due.groundwork = detour.due.setUp = Infinity;
    detour.isDetour = true;
    this.mending = { draft, gap, detour };
  }

  private takeDetour(draft: WithPath<P>, gap: Gap, detour: PathResult<P>): void {
    const last = draft.path.points.length - 1;
    this.cancel();
    this.tally.earlierWork++; // a detour that needed no search has taken time too
    if (detour.status !== 'none') {
      this.mend({ ...(gap.to === last ? detour : draft), path: bridge(draft.path, gap, detour.path) });
    } else if (gap.from > 0 && gap.to < last) this.startDetour(draft, { from: gap.from - 1, to: gap.to + 1 });
  }

  private asInexact(draft: PathResult<P>): PathResult<P> | undefined {
    if (draft.status === 'none') return { ...draft, exact: false };
    const current = this.map.recheck(draft, this.query);
    return current && current.path.cost <= this.query.maxCost * ROUNDING ? { ...current, exact: false } : undefined;
  }

  /** Takes a draft that holds on the present map: as the outcome, or to draw its line first. */
  private finish(draft: PathResult<P>): void {
    const finisher = this.finishing || this.isDetour ? undefined : this.map.finisher?.(this.query);
    if (finisher) this.finishing = new Finishing(finisher);
    if (this.finishing && draft.status !== 'none') {
      this.finishing.begin(draft);
      this.tally.rounds++;
    } else {
      this.outcome = draft;
      this.cancel();
    }
  }

  /** A line is delivered only if the map has not changed since its draft held. Otherwise that is looked at again. */
  private goOnFinishing(limit: number): void {
    const { finishing, tally } = this;
    for (let round = finishing?.round; finishing && round && !this.outcome; round = finishing.round) {
      tally.earlierWork += finishing.advance(limit - this.work);
      if (!finishing.isDone) return;
      if (round.isEdited) {
        finishing.round = undefined;
        if (this.attempt) this.review(this.attempt, round.draft, limit < Infinity);
        else this.mend(round.draft);
      } else {
        this.outcome = round.draft;
        this.release();
      }
    }
  }

  private load(saved: Saved<P, Place>): void {
    const { map, query, tally, due } = this;
    const { attempt, mending, finishing } = saved;
    const copy = <R extends PathResult<P>>(result: R): R => {
      if (result.status !== 'none') requirePath(result.path as Path<Place>, 'result.path', map.readPoint);
      return structuredClone(result);
    };
    const counts = { ...newTally(), ...saved };
    for (const count of Object.keys(tally) as (keyof Tally)[]) tally[count] = requireNonNegative(counts[count], count);
    this.isDisturbed = requireBoolean(saved.isDisturbed, 'isDisturbed');
    this.isPassEdited = requireBoolean(saved.isPassEdited, 'isPassEdited');
    this.edits = map.watchEdits(saved.unread);
    this.epoch = map.epoch;
    this.result = saved.result && copy(saved.result);
    for (const chore of CHORES)
      due[chore] = saved[chore] === undefined ? Infinity : requireInteger(saved[chore], chore);
    // What has been paid for is done now, or some step would do it unpaid.
    for (const chore of CHORES) if (!saved.result && due[chore] > 0) map[chore]?.advance(due[chore], 0);
    const finisher = finishing && map.finisher?.(query);
    if (finishing?.round) requirePath(finishing.round.draft.path as Path<Place>, 'draft.path', map.readPoint);
    this.finishing = finisher && new Finishing(finisher, finishing);
    if (mending) {
      const draft = copy(mending.draft);
      const from = requireInteger(mending.gap.from, 'gap.from');
      const to = requireInteger(mending.gap.to, 'gap.to', from, draft.path.points.length - 1);
      this.mending = { draft, gap: { from, to }, detour: SlicedSearch.restore(map, mending.detour) };
      this.mending.detour.isDetour = true;
    }
    if (!attempt) return;
    const work = requireNonNegative(attempt.work, 'attempt.work');
    if (attempt.isLost) {
      // The next step would have dropped it.
      tally.earlierWork += work;
      tally.restarts++;
      this.isPassEdited = true;
      this.cancel();
    } else if (attempt.state !== undefined && map.resume) this.attempt = map.resume(query, attempt.state);
    else {
      this.attempt = this.begin();
      if (this.attempt.run(work)) this.cancel(); // only on another map than the one saved
    }
  }
}

function saveState(attempt: Attempt<Path<unknown>>, isForFrame: boolean): { state: unknown } | { isLost: true } {
  const state = attempt.save?.(isForFrame);
  return state === undefined ? { isLost: true } : { state };
}

/** The attempts of version 1 could not be repaired, so an unfinished search starts over. */
function migrate<P extends Path<unknown>, Place>(saved: Saved<P, Place>): Saved<P, Place> {
  const { kind, version, query, result } = saved;
  const tally = newTally(saved.earlierWork + (saved.attempt?.work ?? 0));
  return { kind, version, query, result, ...tally, unread: [], isDisturbed: false, isPassEdited: false };
}
