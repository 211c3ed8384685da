// When a search that edits keep setting back gives up on the cheapest route.
import type { Edit } from '../map/journal.js';
import type { Verdict } from './attempt.js';
import type { PathResult } from './contract.js';

/** How a search has fared so far. A pass is the work from one draft to the next. */
export interface Tally {
  /** The work of all but the present attempt or detour. */
  earlierWork: number;
  restarts: number;
  /** The passes that had edits, and whose drafts did not hold. */
  setbacks: number;
  passStart: number;
  longestPass: number;
  /** The steps that met a storm of edits. */
  storms: number;
  /** The attempts that gave up on keeping pace with edits. */
  outruns: number;
  /** The rounds of finishing that have begun since the last setback. */
  rounds: number;
}

/** Edits have outrun a search when they have spoilt this many drafts, and cost it this many of its longest pass. */
const OUTRUN = { setbacks: 12, passes: 8 };
/** More edits than this in one step are a storm. Without any, a later pass may well get through, so it waits longer. */
const CALM = { edits: 4, patience: 4 };
/** To say that there is no route is worse than to give a dear one, so that takes this many times as much. */
const PATIENCE_WITHOUT_ROUTE = 4;
/** An attempt that has given up has been patient already, so its word that there is no route only needs a second. */
const OUTRUNS_WITHOUT_ROUTE = 2;
/** Edits may spoil a body's line faster than the budget draws it. So many rounds of finishing try regardless. */
const ROUNDS_WITHIN_BUDGET = 6;

export function newTally(earlierWork = 0): Tally {
  const counts = { restarts: 0, setbacks: 0, longestPass: 0, storms: 0, outruns: 0, rounds: 0 };
  return { earlierWork, passStart: earlierWork, ...counts };
}

export function isStorm(edits: readonly Edit[]): boolean {
  return edits.length > CALM.edits || edits.some(({ bounds }) => !bounds);
}

/** Notes a draft that did not hold, after this much work in all. */
export function noteSetback(tally: Tally, verdict: Verdict, work: number, isPassEdited: boolean): void {
  tally.longestPass = Math.max(tally.longestPass, work - tally.passStart);
  tally.passStart = work;
  tally.rounds = 0;
  if (isPassEdited) tally.setbacks++;
  if (verdict === 'outrun') tally.outruns++;
}

/** Whether the draft of the last setback had better be mended and delivered. */
export function isOutrun(tally: Tally, verdict: Verdict, status: PathResult['status']): boolean {
  const isFound = status === 'found';
  if (verdict === 'outrun') return isFound || tally.outruns >= OUTRUNS_WITHOUT_ROUTE;
  const patience = !isFound ? PATIENCE_WITHOUT_ROUTE : tally.storms > 0 ? 1 : CALM.patience;
  return (
    tally.setbacks >= patience * OUTRUN.setbacks && tally.passStart >= patience * OUTRUN.passes * tally.longestPass
  );
}

/** How far a step may go beyond its budget to draw again what edits have spoilt. It grows until the line can keep pace. */
export function mostOverdraft({ rounds }: Tally, budget: number): number {
  return rounds > ROUNDS_WITHIN_BUDGET ? (rounds - ROUNDS_WITHIN_BUDGET) * budget : 0;
}
