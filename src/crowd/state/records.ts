// The parts of an agent's state that are no plain numbers, and how each is saved.

import {
  refuse,
  requireArray,
  requireFinite,
  requireInteger,
  requireNonNegative,
  requireOneOf,
  requirePositive,
  requireString,
} from '../../core/checks.js';
import { type Point, readPoint } from '../../core/point.js';
import { copyData, isPlainObject } from '../../core/saved-values.js';
import type { Codec } from '../../core/state.js';
import type { Disc, Path, PathLink, Reason } from '../../path/contract.js';
import { linkAtLeg, requirePath } from '../../path/path.js';
import { loadQuery, type Query, type SavedQuery, saveQuery } from '../../path/query.js';
import { Corridor } from '../corridor/corridor.js';
import { readSpeeds } from '../options.js';
import type { GameCodec } from './table.js';

/** An off-mesh link as one agent crosses it. */
export interface LinkCrossing extends PathLink {
  /** Where the agent sets off. */
  readonly from: Point;
  /** Where it comes down: the link's far end, or a free place beside that. */
  readonly to: Point;
}

/** Another agent that a route goes round, as it stood when the route was asked for. */
export interface Blocker extends Disc {
  readonly id: number;
  /** For one in a jam, or one who was only stepped round: the time at which it is forgotten. Others count for as long as they stand. */
  readonly until?: number;
  /** For one who is shut in, and has no spot on which it would let this agent by. It counts wherever it is pushed. */
  readonly isCaged?: true;
}

/**
 * Why a search is made. An agent needs the answer to an 'order' or a 'repair'. It walks on while it waits for a 'detour'
 * round others, a 'refresh' after an edit, or a way to make 'room' for another or to stand 'aside' in a cage, and keeps
 * its corridor if those fail.
 */
export type Purpose = 'order' | 'repair' | 'detour' | 'refresh' | 'room' | 'aside';

/** A search that an agent waits for. */
export interface Request {
  /** Its id in the queue. */
  readonly id: number;
  readonly purpose: Purpose;
  /** The order that it was made for. */
  readonly order: number;
  readonly from?: Point;
  readonly blockers?: readonly Blocker[];
  /** For a repair: the rest of the old path, which the search rejoins. */
  readonly tail?: Path;
  /** For a detour to the end of a partial path: why that stops short of the goal. */
  readonly shortfall?: Reason;
  /** The id of the one for whom it is to make room. */
  readonly comer?: number;
  /** For a way past one who is caged: its id, and the spots that are left to try. The search supposes it on the first. */
  readonly caged?: { readonly id: number; readonly spots: readonly Point[] };
}

/** What one who asks for a search has to say about it. */
export type Asking = Omit<Request, 'id' | 'order' | 'from'>;

/** In place of a comer's id: the errand leads out of a passage whose agents are being put in order. */
export const FILING_OUT = -2;
/** The same for an errand that is part of a joint plan. */
export const UNTANGLING = -3;
/** The same for one who leaves a lane because the other stream has the turn. */
export const TURNING_BACK = -4;
/** The same for one that leads out of the cage of a wider body. */
export const LEAVING_CAGE = -5;

/** The order of an agent that has gone to make room for another, as it stood then. */
export interface Errand {
  readonly state: number;
  readonly query?: Query;
  /** Where that was to end. */
  readonly end?: Point;
  readonly reason?: Reason;
  /** Those who had cut it off from its goal, and else those whom its way went round because they will not make way. */
  readonly blockers?: readonly Blocker[];
  readonly firm?: readonly Blocker[];
  /** The other's id, or -1 on the way back, and what will be left of its corridor once it has passed. */
  readonly comer: number;
  readonly passedAt: number;
  /** Whether it leads to a spot in a cage, on which the agent stands firm until the other has passed. */
  readonly isAside?: boolean;
}

const REASONS: readonly Reason[] = ['no-goal', 'blocked-start', 'blocked-goal', 'unreachable', 'over-limit'];
const PURPOSES: readonly Purpose[] = ['order', 'repair', 'detour', 'refresh', 'room', 'aside'];

/** For plain data, of which `read` makes a checked copy. It leaves out undefined members, as JSON would. */
export function copiedBy<Value>(read: (value: Value, name: string) => Value): Codec<Value, Value> {
  return { isPlain: true, save: (value) => read(value, 'value'), load: read };
}

function readLink(link: PathLink, name: string): PathLink {
  requireNonNegative(link.cost, `the cost of a link in ${name}`);
  return linkAtLeg(requireInteger(link.index, `the index of a link in ${name}`), link);
}

function readPath(path: Path, name: string): Path {
  // A kind of map may add to its paths, as a graph adds the nodes.
  const { points, cost, links } = requirePath(path, name);
  return {
    ...JSON.parse(JSON.stringify(path)),
    points: points.map((point) => readPoint(point, name)),
    cost: requireNonNegative(cost, `${name}.cost`),
    links: links.map((link) => readLink(link, name)),
  };
}

function readBlockers(blockers: readonly Blocker[], name: string): readonly Blocker[] {
  return requireArray(blockers, name).map(({ id, center, radius, until, isCaged }) => ({
    id: requireInteger(id, `an id in ${name}`),
    center: readPoint(center, `a center in ${name}`),
    radius: requirePositive(radius, `a radius in ${name}`),
    ...(until !== undefined && { until: requireFinite(until, `a time in ${name}`) }),
    ...(isCaged && { isCaged: true }),
  }));
}

/** A copy of a crossing. */
export function readCrossing(link: LinkCrossing, name: string): LinkCrossing {
  return { ...readLink(link, name), from: readPoint(link.from, `${name}.from`), to: readPoint(link.to, `${name}.to`) };
}

/** Whether JSON gives a value back as it was. An engine's sprite, with its class and its cycles, is not. */
function isPlain(value: unknown, parents: readonly unknown[] = []): boolean {
  if (typeof value !== 'object' || value === null) return !['function', 'symbol', 'bigint'].includes(typeof value);
  const isBare = Array.isArray(value) || isPlainObject(value);
  return isBare && !parents.includes(value) && Object.values(value).every((part) => isPlain(part, [...parents, value]));
}

export const NAME = copiedBy<string>(requireString);
export const POINT = copiedBy<Point>(readPoint);
export const REASON = copiedBy<Reason>((reason, name) => requireOneOf(reason, name, REASONS));
export const SPEEDS = copiedBy(readSpeeds);
export const BLOCKERS = copiedBy(readBlockers);
export const CROSSING = copiedBy(readCrossing);
export const QUERY: Codec<Query, SavedQuery> = { isPlain: true, save: saveQuery, load: (saved) => loadQuery(saved) };
export const DATA: GameCodec = {
  ...copiedBy<unknown>((data) => (isPlain(data) ? JSON.parse(JSON.stringify(data)) : null)),
  canSave: isPlain,
};

export const REQUEST = copiedBy<Request>(
  ({ id, purpose, order, from, blockers, tail, shortfall, comer, caged }, name) => ({
    id: requireInteger(id, `${name}.id`),
    purpose: requireOneOf(purpose, `${name}.purpose`, PURPOSES),
    order: requireInteger(order, `${name}.order`),
    ...(blockers && { blockers: readBlockers(blockers, `${name}.blockers`) }),
    ...(comer !== undefined && { comer: requireInteger(comer, `${name}.comer`) }),
    ...(from && { from: readPoint(from, `${name}.from`) }),
    ...(caged && {
      caged: {
        id: requireInteger(caged.id, `${name}.caged.id`),
        spots: requireArray(caged.spots, `${name}.caged.spots`).map((spot) => readPoint(spot, `a spot in ${name}`)),
      },
    }),
    ...(tail && { tail: readPath(tail, `${name}.tail`) }),
    ...(shortfall && { shortfall: REASON.load(shortfall, `${name}.shortfall`) }),
  }),
);

export const ERRAND: Codec<Errand, Omit<Errand, 'query'> & { query?: SavedQuery }> = {
  save: (errand) => copyData({ ...errand, query: errand.query && saveQuery(errand.query) }),
  load: ({ state, query, end, reason, blockers, firm, comer, passedAt, isAside }, name) => ({
    state: requireInteger(state, `${name}.state`, 0, 4),
    query: query && loadQuery(query),
    end: end && readPoint(end, `${name}.end`),
    reason: reason && REASON.load(reason, name),
    blockers: blockers && readBlockers(blockers, `${name}.blockers`),
    firm: firm && readBlockers(firm, `${name}.firm`),
    comer: requireInteger(comer, `${name}.comer`, LEAVING_CAGE),
    passedAt: requireFinite(passedAt, `${name}.passedAt`),
    isAside: isAside === true,
  }),
};

export const CORRIDOR: Codec<Corridor, { path: Path; shortfall?: Reason }> = {
  save: ({ path, shortfall }) => copyData({ path, shortfall }),
  load: ({ path, shortfall }, name) => new Corridor(readPath(path, name), shortfall && REASON.load(shortfall, name)),
};

/** Records of `stride` finite numbers each, end to end. */
export function packed(stride: number): Codec<readonly number[], readonly number[]> {
  return copiedBy((numbers, name) => {
    if (requireArray(numbers, name).length % stride !== 0) refuse(numbers, name, 'it is cut short');
    return numbers.map((value) => requireFinite(value, name));
  });
}
