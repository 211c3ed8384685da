// A crowd as JSON-safe data. The agents are saved column by column, as `AgentTable` declares them.
import { refuse, requireArray, requireInteger } from '../../core/checks.js';
import { loadNumber, type SavedNumber, type Snapshot, saveNumber } from '../../core/snapshot.js';
import { pickNamed } from '../../path/named-pathfinders.js';
import type { PathQueueSnapshot } from '../../path/queue.js';
import type { Unread } from '../corridor/map-watch.js';
import type { CrowdOptions } from '../options.js';
import { MOST_PIECES } from '../tangles/tangle.js';
import type { CrowdState } from './crowd-state.js';
import type { SavedColumns } from './table.js';

/** A saved `Crowd`, with its options. */
export type CrowdSnapshot = Snapshot<'crowd'>;

export const FORMAT = { kind: 'crowd', version: 2 } as const;

const LIMITS = ['searchBudget', 'stuckAfter', 'replanEvery'] as const;
type Limit = (typeof LIMITS)[number];

export type SavedOptions = Omit<CrowdOptions, Limit | 'linkSeconds'> &
  Record<Limit, SavedNumber> & { readonly linkSeconds: Readonly<Record<string, SavedNumber>> };

interface SavedTable {
  readonly count: number;
  readonly columns: SavedColumns;
}

export interface SavedCrowd extends CrowdSnapshot {
  readonly options: SavedOptions;
  readonly time: number;
  readonly nextId: number;
  /** By pathfinder: the edits since the last step. */
  readonly unread: Readonly<Record<string, Unread>>;
  readonly queue: PathQueueSnapshot;
  readonly count: number;
  readonly agents: SavedColumns;
  readonly gates?: SavedTable;
  readonly passages?: SavedTable;
}

function converted<Key extends string, From, To>(
  values: Readonly<Record<Key, From>>,
  keys: readonly Key[],
  convert: (value: From) => To,
) {
  return Object.fromEntries(keys.map((key) => [key, convert(values[key])])) as Record<Key, To>;
}

export function saveOptions(options: Required<CrowdOptions>): SavedOptions {
  const linkSeconds = converted(options.linkSeconds, Object.keys(options.linkSeconds), saveNumber);
  return { ...structuredClone(options), ...converted(options, LIMITS, saveNumber), linkSeconds };
}

export function loadOptions(saved: SavedOptions): CrowdOptions {
  const linkSeconds = converted(saved.linkSeconds, Object.keys(saved.linkSeconds), loadNumber);
  const limits = converted(saved, LIMITS, loadNumber);
  return { ...saved, ...limits, searchBudget: limits.searchBudget || undefined, linkSeconds };
}

/** Every agent names its pathfinder, so a count that no column bears out is refused before memory is spent on it. */
export function checkCount({ agents, count }: SavedCrowd): void {
  const named = requireArray(agents.pathfinder ?? [], 'agents.pathfinder').length;
  requireInteger(count, 'count', named, named);
}

/** Checks the gates and passages that a snapshot has filled in. */
export function checkNarrows({ gates, passages, finders }: CrowdState): void {
  for (let gate = 0; gate < gates.count; gate++)
    if (!gates.bars[gate]) refuse(undefined, 'gates.bars', 'every gate has some');
  for (let index = 0; index < passages.count; index++) {
    pickNamed(finders, passages.pathfinder[index], 'passages.pathfinder');
    const [survey, tangle, schedule] = [passages.survey[index], passages.tangle[index], passages.schedule[index]];
    if (!survey) refuse(survey, 'passages.survey', 'every passage has one');
    for (const { node } of tangle?.pieces.flatMap(({ from, to }) => [from, to ?? from]) ?? []) {
      requireInteger(node, 'a node in passages.tangle', 0, survey.nodes.length - 1);
    }
    if (tangle) requireInteger(tangle.pieces.length, 'the number of pieces in passages.tangle', 2, MOST_PIECES);
    const progress = passages.progress[index] ?? [];
    const fits = (visits: readonly unknown[], piece: number) => progress[piece] <= visits.length;
    if (schedule && (schedule.visits.length !== tangle?.pieces.length || !schedule.visits.every(fits))) {
      refuse(schedule, 'passages.schedule', 'it does not fit its tangle and progress');
    }
  }
}

/** Checks and enrols the rows that a snapshot has filled, and returns the ids in the order added. */
export function enrolAgents(crowd: CrowdState, nextId: number): number[] {
  const { agents } = crowd;
  for (let row = 0; row < agents.count; row++) {
    const id = agents.id[row];
    if (id >= nextId || agents.rowOf(id) !== undefined) refuse(id, 'id', 'another agent has it, or will');
    requireInteger(agents.next[row], 'next', 0, agents.corridor[row]?.last);
    if (agents.corridor[row] && !agents.query[row]) refuse(id, 'an id', 'that agent has a corridor and no goal');
    crowd.enrol(row);
  }
  return Array.from(agents.id.subarray(0, agents.count).toSorted());
}
