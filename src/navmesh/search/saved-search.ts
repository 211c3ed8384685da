// An open search as JSON-safe data. The numbers of edges differ between a mesh and its copy, so edges go by position.
import {
  refuse,
  requireBoolean,
  requireFinite,
  requireInteger,
  requireNonNegative,
  requireOneOf,
} from '../../core/checks.js';
import { readPoint } from '../../core/point.js';
import { loadNumber, type SavedNumber, saveNumber } from '../../core/snapshot.js';
import type { Path, Reason } from '../../path/contract.js';
import type { WithPath } from '../../path/path.js';
import { requirePath } from '../../path/path.js';
import { NONE } from '../faces.js';
import { CREASE, RATE_BORDER } from '../ground/corners.js';
import type { Room } from '../ground/gaps.js';
import type { Ground } from '../ground/ground.js';
import type { Barrier } from './barriers.js';
import type { Lookout } from './lookout.js';
import { CORNER, LOOSE, type Node, STOP } from './nodes.js';
import type { Polyanya } from './polyanya.js';
import { Refraction, type SavedRefraction } from './refraction.js';
import { Repair, type SavedRepair } from './repair.js';
import { LOOK_AGAIN, STALE } from './sweep.js';
import { type Receipts, readReceipts } from './tolls.js';

/** How an attempt stands. */
export interface Progress {
  /** The work that edits have caused. */
  mending: number;
  /** The most other work that it has done without starting over. */
  furthest: number;
  /** The key up to which the search is doing again what it had done, or `NONE`. */
  mendedTo: number;
  isOutrun: boolean;
  /** The work at which a pass that is outrun ends. */
  deadline?: number;
  /** What edits have done since its last draft: come at all, or come where it has searched. */
  sinceDraft?: 'edited' | 'damaged';
  readonly tolls: Receipts;
  signature?: string;
  /** That of the ground when the signature was taken. */
  leastRate: number;
  /** Why there is nothing to search for. */
  refusal?: Reason;
  /** Why the search is only for how near it can come. */
  failure?: Reason;
  /** What the first pass found, while the second looks for better. */
  draft?: WithPath<Path>;
  /** What it is in the middle of, besides searching. */
  repair?: Repair;
  refraction?: Refraction;
}

/** The x and y of both ends, and the height and layer of the start. */
type EdgeAddress = readonly number[];
/** In a frame, most of these are typed arrays. */
type Numbers = readonly SavedNumber[];

/** How many numbers are saved of each. */
const PER_NODE = 11;
const PER_CONE = 6;
const PER_EDGE = 6;

export interface SavedSearch extends Omit<Progress, 'repair' | 'refraction'> {
  readonly work: number;
  readonly repair?: SavedRepair;
  readonly refraction?: SavedRefraction;
  /** Absent if there is nothing to search for. */
  readonly memory?: {
    readonly borders: number;
    readonly front: number;
    readonly nextCone: number;
    readonly hasMetBorder: boolean;
    readonly hasMetDisc: boolean;
    readonly nodes: Numbers;
    readonly swept: Numbers;
    /** The entries of cones and the spots of corners and stops are indices into these addresses. */
    readonly edges: Numbers;
    readonly cones: Numbers;
    readonly spare: readonly number[];
    readonly open: readonly Numbers[];
    readonly barriers: readonly Barrier[];
    readonly met: readonly (readonly [root: number, barriers: readonly number[]])[];
    readonly nearest?: Numbers;
  };
}

/** For the frames of this run: the edges by their numbers, which spare looking for those that have not changed since. */
const hints = /* @__PURE__ */ new WeakMap<object, { ground: Ground; version: number; edges: number[] }>();

/** Numbers things in the order in which they first come. */
function numbering<T>(): { all: Map<T, number>; of(item: T): number } {
  const all = new Map<T, number>();
  return { all, of: (item) => all.get(item) ?? (all.set(item, all.size).get(item) as number) };
}

function addressOf({ faces }: Ground, edge: number): EdgeAddress {
  const { x, y, height, next, layer, faceOf } = faces;
  return [x[edge], y[edge], x[next[edge]], y[next[edge]], height[edge], layer[faceOf[edge]]];
}

function findEdge(ground: Ground, address: EdgeAddress): number {
  const [x, y, , , , layer] = address;
  const edges = ground.facesNear({ x, y }, ground.scale.tolerance, layer).flatMap((face) => ground.faces.edgesOf(face));
  const edge = edges.find((one) => addressOf(ground, one).every((value, i) => value === address[i]));
  return (
    edge ??
    refuse(
      address.join(', '),
      'an edge',
      'this mesh has none there; restore the search on the mesh that it was saved with',
    )
  );
}

/** The search was last brought up to date at a version of the faces. */
export function saveSearch(
  search: Polyanya,
  lookout: Lookout,
  progress: Progress,
  version: number,
  isForFrame: boolean,
): SavedSearch {
  const { nodes, sweep, ground, work, front, hasMetBorder } = search;
  const { repair, refraction, ...plain } = progress;
  const head = {
    ...JSON.parse(JSON.stringify(plain)),
    work,
    ...(repair && { repair: repair.save() }),
    ...(refraction && { refraction: refraction.save() }),
  };
  if (progress.refusal) return head;
  const edges = numbering<number>();
  const barriers = numbering<string>();
  const isStale = (edge: number) => ground.faces.changedAt[edge] > version;
  const list = (array: Float64Array) =>
    isForFrame ? (array as unknown as SavedNumber[]) : Array.from(array, (value) => saveNumber(value + 0));
  const savedNodes = new Float64Array(PER_NODE * nodes.count);
  for (let id = 0, at = 0; id < nodes.count; id++) {
    const node = nodes.all[id];
    const { kind, spot } = node;
    const needsEdge = kind === STOP || kind === CORNER;
    const hasEdge = needsEdge && spot !== NONE && !isStale(spot);
    savedNodes[at++] = kind === STOP && !hasEdge ? LOOSE : kind;
    savedNodes[at++] = hasEdge ? edges.of(spot) : needsEdge || kind === LOOSE ? NONE : spot;
    savedNodes[at++] = node.x;
    savedNodes[at++] = node.y;
    savedNodes[at++] = node.height;
    savedNodes[at++] = node.layer;
    savedNodes[at++] = node.cost;
    savedNodes[at++] = node.rate;
    savedNodes[at++] = node.turns;
    savedNodes[at++] = node.flags;
    savedNodes[at++] = node.parent.id;
  }
  const savedCones = new Float64Array(PER_CONE * sweep.count);
  for (let id = 0; id < sweep.count; id++) {
    const { entry, root, wedge } = sweep.cones[id];
    const address = sweep.isStale(sweep.cones[id]) ? STALE : entry < 0 ? entry : edges.of(entry);
    if (entry === NONE) savedCones[PER_CONE * id] = NONE;
    else savedCones.set([address, root.id, ...wedge], PER_CONE * id);
  }
  const spare: number[] = [];
  for (let cone = sweep.spare; cone; cone = cone.below) spare.push(cone.id);
  // After a restore, a search meets the same barrier again as another object.
  const numberOf = (barrier: Barrier) => barriers.of(JSON.stringify(copyBarrier(barrier)));
  const met = [...lookout.met].map(([root, all]) => [root.id, [...new Set(Array.from(all, numberOf))]] as const);
  const addresses = new Float64Array(PER_EDGE * edges.all.size);
  for (const [edge, index] of edges.all) addresses.set(addressOf(ground, edge), PER_EDGE * index);
  const { nearest, hasMetDisc, record } = lookout;
  record.reserve(nodes.count);
  const memory = {
    ...{ front, hasMetBorder, hasMetDisc, met },
    nextCone: search.nextCone?.id ?? NONE,
    nodes: list(savedNodes),
    borders: sweep.borders,
    swept: list(record.swept.slice(0, 4 * nodes.count)),
    edges: list(addresses),
    cones: list(savedCones),
    spare: spare.reverse(),
    open: search.open
      .entries()
      .sort((a, b) => a[1] - b[1] || a[2] - b[2] || a[0] - b[0])
      .map((entry) => entry.map(saveNumber)),
    barriers: Array.from(barriers.all.keys(), (text): Barrier => JSON.parse(text)),
    ...(nearest && { nearest: [nearest.node.id, nearest.layers, nearest.gap].map(saveNumber) }),
  };
  if (isForFrame) hints.set(memory, { ground, version: ground.faces.version, edges: [...edges.all.keys()] });
  return { ...head, memory };
}

function copyBarrier(barrier: Barrier): Barrier {
  if ('center' in barrier)
    return { center: readPoint(barrier.center, 'a disc'), radius: requireNonNegative(barrier.radius, 'its radius') };
  const { from, to, roomAtFrom, roomAtTo } = barrier;
  const copyRoom = ({ wall, sense }: Room) => ({
    wall: readPoint(wall, 'a wall'),
    sense: requireFinite(sense, 'sense'),
  });
  return {
    from: readPoint(from, 'a gap'),
    to: readPoint(to, 'a gap'),
    ...(roomAtFrom && { roomAtFrom: copyRoom(roomAtFrom) }),
    ...(roomAtTo && { roomAtTo: copyRoom(roomAtTo) }),
  };
}

/** The search must have been loaded. */
export function readProgress(lookout: Lookout, saved: SavedSearch): Progress {
  const { signature, refusal, failure, draft } = saved;
  if (draft) requirePath(draft.path, 'draft.path');
  return {
    mending: requireNonNegative(saved.mending, 'mending'),
    furthest: requireNonNegative(saved.furthest, 'furthest'),
    mendedTo: requireFinite(saved.mendedTo, 'mendedTo'),
    isOutrun: requireBoolean(saved.isOutrun, 'isOutrun'),
    deadline: saved.deadline && requireNonNegative(saved.deadline, 'deadline'),
    sinceDraft: saved.sinceDraft && requireOneOf(saved.sinceDraft, 'sinceDraft', ['edited', 'damaged'] as const),
    tolls: readReceipts(saved.tolls),
    signature,
    leastRate: requireNonNegative(saved.leastRate, 'leastRate'),
    refusal,
    failure,
    draft: structuredClone(draft),
    repair: saved.repair && new Repair(lookout, saved.repair),
    refraction: saved.refraction && Refraction.restore(lookout.search, saved.refraction),
  };
}

/** Checks what `saveSearch` gave, and puts it into a search whose nodes have yet to be matched with the mesh. */
export function loadSearch(search: Polyanya, lookout: Lookout, saved: SavedSearch): void {
  const { nodes, sweep, ground, open } = search;
  const { record } = lookout;
  search.work = requireNonNegative(saved.work, 'work');
  sweep.clear();
  open.clear();
  if (saved.refusal) return;
  const memory = saved.memory as NonNullable<SavedSearch['memory']>;
  const rowsOf = (values: Numbers, width: number) =>
    Array.from({ length: requireInteger(values.length / width, 'the rows of a list') }, (_, row) =>
      values.slice(width * row, width * (row + 1)).map(loadNumber),
    );
  const hint = hints.get(memory);
  const isAsThen = (edge = NONE) =>
    hint?.ground === ground && edge !== NONE && ground.faces.changedAt[edge] <= hint.version;
  const edges = rowsOf(memory.edges, PER_EDGE).map((address, i) =>
    hint && isAsThen(hint.edges[i]) ? hint.edges[i] : findEdge(ground, address),
  );
  const spokeAt = (index: number) => edges[requireInteger(index, 'an edge', 0, edges.length - 1)];
  const edgeAt = (index: number) =>
    ground.faces.twin[spokeAt(index)] === NONE ? refuse(index, 'an edge', 'it leads nowhere') : spokeAt(index);
  const nodeAt = (id: number) => nodes.all[requireInteger(id, 'a node', 0, nodes.count - 1)];
  const coneAt = (id: number) => sweep.cones[requireInteger(id, 'a cone', 0, sweep.count - 1)];
  const rows = rowsOf(memory.nodes, PER_NODE);
  nodes.count = 0;
  for (const [kind, index, x, y, height, layer, cost, rate, turns, flags] of rows) {
    let spot = index;
    if (kind === STOP) spot = edgeAt(index);
    else if (index !== NONE && kind === CORNER) spot = spokeAt(index);
    // Whole numbers that come out of a list of floats would make floats of these members in every node.
    const node = nodes.add(kind | 0, spot | 0, x, y, height, layer | 0);
    [node.cost, node.rate, node.turns, node.flags] = [cost, rate, turns | 0, flags | 0];
  }
  for (let id = 1; id < nodes.count; id++) record.setParent(nodes.all[id], nodeAt(rows[id][PER_NODE - 1]));
  search.waypoints.index();
  const leadsToStart = new Set([nodeAt(0)]);
  for (const last of nodes.all.slice(0, nodes.count)) {
    const chain: Node[] = [];
    for (let node = last; node.cost < Infinity && !leadsToStart.has(node); node = node.parent) {
      if (chain.push(node) > nodes.count) refuse(last.id, 'a node', 'its way leads round in a circle');
    }
    for (const node of chain) leadsToStart.add(node);
  }
  record.reserve(nodes.count);
  requireInteger(memory.swept.length, 'swept.length', 4 * nodes.count, 4 * nodes.count);
  for (const [id, [left, bottom, right, top]] of rowsOf(memory.swept, 4).entries()) {
    if (left === Infinity) continue;
    record.include(nodeAt(id), requireFinite(left, 'swept'), requireFinite(bottom, 'swept'));
    record.include(nodeAt(id), requireFinite(right, 'swept'), requireFinite(top, 'swept'));
  }
  for (const [entry, root, rightX, rightY, leftX, leftY] of rowsOf(memory.cones, PER_CONE)) {
    const cone = sweep.newCone(nodeAt(0));
    [cone.root, cone.entry] = [nodeAt(root), [NONE, LOOK_AGAIN, STALE].includes(entry) ? entry | 0 : edgeAt(entry)];
    cone.madeAt = ground.faces.version;
    [cone.rightX, cone.rightY, cone.leftX, cone.leftY] = [rightX, rightY, leftX, leftY];
  }
  for (const id of new Set(memory.spare)) sweep.spend(coneAt(id));
  for (const [item, key, tie] of memory.open.map((entry) => entry.map(loadNumber))) {
    open.push(requireInteger(item, 'an open item', -nodes.count, sweep.count - 1), key, tie);
  }
  sweep.borders = requireInteger(memory.borders, 'borders', RATE_BORDER, RATE_BORDER | CREASE);
  search.front = requireNonNegative(memory.front, 'front');
  search.nextCone = memory.nextCone === NONE ? undefined : coneAt(memory.nextCone);
  search.hasMetBorder = requireBoolean(memory.hasMetBorder, 'hasMetBorder');
  lookout.hasMetDisc = requireBoolean(memory.hasMetDisc, 'hasMetDisc');
  const barriers = memory.barriers.map(copyBarrier);
  for (const [root, met] of memory.met) {
    lookout.met.set(
      nodeAt(root),
      new Set(met.map((index) => barriers[requireInteger(index, 'a barrier', 0, barriers.length - 1)])),
    );
  }
  const [node, layers, gap] = memory.nearest?.map(loadNumber) ?? [];
  if (memory.nearest) lookout.nearest = { node: nodeAt(node), layers, gap };
}
