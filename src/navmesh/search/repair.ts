// Brings an open search up to date with edits, so that it goes on as if they had been made before it began.
//
// A node is cut off if an edit touches it or the leg that leads to it, and so is all that was reached through it. A
// root that has looked at an edit, or at nodes that are cut off, looks that way again. All else stays. `TreeRepair`
// does not serve here: it needs each node's neighbours, and on a mesh only looking again can tell those.
//
// Damage waits until the search has come to the least cost of a route through it, which may be never. Its repair then
// goes through some stages within the search's budget, while the search and any further damage wait.
import { requireArray, requireFinite, requireInteger } from '../../core/checks.js';
import type { Bounds } from '../../core/point.js';
import { isBesideLine } from '../../core/segment.js';
import type { Edit } from '../../map/journal.js';
import { NONE } from '../faces.js';
import { overlap, squareAround, widened } from '../geometry.js';
import { addDamage, type Damage, damageOf, readDamage } from './damage.js';
import type { Lookout } from './lookout.js';
import { BY_LINK, IS_OPEN, MET_MOUTH, type Node } from './nodes.js';
import type { Polyanya } from './polyanya.js';
import { Scatter } from './scatter.js';
import { type Cone, LOOK_AGAIN } from './sweep.js';
import { intersect, subtract, type Wedge, wedgeTo } from './wedges.js';

/** A root that has to look more ways than this looks all round again. */
const MOST_WEDGES = 6;

/** Effort is counted in tests of a box, and this many make a unit of work. */
const TESTS = { perUnit: 32, ofNode: 8, ofWedge: 48 };
const CONES_PER_TEST = 4;
/** How many cells of a `Scatter` span the mesh. */
const CELLS_ACROSS = 32;

/** The stages: which roots saw the damage; what hangs on the legs that it touches; which roots saw that; and so on. */
const SURVEY = 0;
const CUT = 1;
const SURVEY_CUT = 2;
const TRIM_CONES = 3;
const LOOK = 4;
const DONE = 5;

/** A way that a root has to look again, and a cost that no route that way can beat. */
interface Look {
  readonly wedge: Wedge;
  key: number;
}

export interface SavedRepair {
  readonly waiting: readonly Damage[];
  readonly damage: readonly Damage[];
  readonly stage: number;
  readonly cursor: number;
  readonly owed: number;
  readonly roots: readonly number[];
  readonly cut: readonly number[];
  readonly due: readonly (readonly [root: number, looks: readonly Look[]])[];
}

/** Whether the leg that leads to a node touches a rectangle. A link counts only where it lands. */
function legTouches(node: Node, box: Bounds): boolean {
  return isBesideLine(box, node.flags & BY_LINK ? [node] : [node.parent, node], 0);
}

export class Repair {
  private readonly search: Polyanya;
  private readonly lookout: Lookout;
  /** The damage that has yet to matter, and that which is being repaired. */
  private waiting: Damage[] = [];
  private damage: Damage[] = [];
  private stage = DONE;
  /** How far the stage has come among its roots, nodes or cones. */
  private cursor = 0;
  /** The tests that have yet to be counted as work. */
  private owed = 0;
  /** The roots that a survey has yet to come to. */
  private roots: number[] = [];
  private cut: number[] = [];
  /** The nodes that are cut off outside the damage. */
  private scatter: Scatter;
  /** A root with no looks here looks all round. */
  private readonly due = new Map<Node, Look[]>();
  /** A list of their own lets a stage pause among them. */
  private dueRoots: Node[] = [];

  constructor(lookout: Lookout, saved?: SavedRepair) {
    this.lookout = lookout;
    this.search = lookout.search;
    this.scatter = new Scatter(lookout.search.ground.scale.extent / CELLS_ACROSS);
    if (saved) this.load(saved);
  }

  /** The search may go on up to this key before anything more needs repair. */
  get soonest(): number {
    return this.waiting.reduce((least, { key }) => Math.min(least, key), Infinity);
  }

  get isUnderWay(): boolean {
    return this.stage !== DONE;
  }

  /** Takes on edits that have bounds. Returns whether any lies where the search has been. */
  add(edits: readonly Edit[]): boolean {
    const { search, lookout } = this;
    const damage = edits
      .map((edit) => damageOf(search, edit))
      .filter(({ opensPocket, box }) => opensPocket || lookout.record.rootsOver(box).length > 0);
    for (const one of damage) addDamage(this.waiting, one);
    return damage.length > 0;
  }

  /** Leaves out the edits that it has not begun on. */
  skipWaiting(): void {
    this.waiting = [];
  }

  /** Starts on the damage that matters up to a key. */
  begin(upTo: number): void {
    const { waiting, search, lookout } = this;
    const damage = waiting.filter(({ key }) => key <= upTo);
    this.waiting = waiting.filter(({ key }) => key > upTo);
    [this.damage, this.stage, this.cut, this.dueRoots] = [damage, SURVEY, [], []];
    this.scatter = new Scatter(search.ground.scale.extent / CELLS_ACROSS);
    lookout.record.reserve(search.nodes.count);
    for (const { link } of damage)
      for (const end of link === undefined ? [] : search.waypoints.endsOf(link)) this.cutOff(end);
    if (!damage.some(({ opensPocket }) => opensPocket)) return;
    for (const root of search.nodes.all.slice(0, search.nodes.count))
      if (root.flags & MET_MOUTH) this.lookTowards(root, squareAround(root, 0));
  }

  /** Goes on with what it has begun, until that is done or the search's work has reached `until`. */
  run(until: number): void {
    const { search } = this;
    while (this.stage !== DONE) {
      for (; this.owed >= TESTS.perUnit; this.owed -= TESTS.perUnit, search.work++) if (search.work >= until) return;
      if (this.proceed()) continue;
      this.stage++;
      this.cursor = 0;
    }
    this.due.clear();
    [this.damage, this.cut] = [[], []];
  }

  save(): SavedRepair {
    const { waiting, damage, stage, cursor, owed, roots, cut } = this;
    const due = Array.from(this.due, ([root, looks]) => [root.id, looks] as const);
    return JSON.parse(JSON.stringify({ waiting, damage, stage, cursor, owed, roots, cut, due }));
  }

  private load(saved: SavedRepair): void {
    const { all, count } = this.search.nodes;
    const readId = (id: number) => requireInteger(id, 'a node', 0, count - 1);
    const readLook = ({ wedge: [a, b, c, d], key }: Look): Look => {
      for (const value of [a, b, c, d, key]) requireFinite(value, 'a look');
      return { wedge: [a, b, c, d], key };
    };
    [this.waiting, this.damage] = [readDamage(saved.waiting), readDamage(saved.damage)];
    this.stage = requireInteger(saved.stage, 'stage', SURVEY, DONE);
    this.cursor = requireInteger(saved.cursor, 'cursor');
    this.owed = requireInteger(saved.owed, 'owed');
    this.roots = requireArray(saved.roots, 'roots').map(readId);
    this.cut = requireArray(saved.cut, 'cut').map(readId);
    for (const id of this.cut) this.noteCut(all[id]);
    for (const [id, looks] of requireArray(saved.due, 'due')) this.due.set(all[readId(id)], looks.map(readLook));
    this.dueRoots = [...this.due.keys()];
  }

  /** Does a little of the present stage. Returns false if that is over. */
  private proceed(): boolean {
    const { stage, damage, cut, dueRoots } = this;
    const { nodes, sweep } = this.search;
    if (this.roots.length > 0) {
      const root = nodes.all[this.roots.pop() as number];
      if (stage === SURVEY) this.survey(root, damage[this.cursor - 1].box);
      else this.surveyCut(root);
    } else if (stage === SURVEY && this.cursor < damage.length) this.findRoots(damage[this.cursor++].box);
    else if (stage === CUT && this.cursor < cut.length) this.cutBranches(cut[this.cursor++]);
    else if (stage === SURVEY_CUT && this.cursor++ === 0) this.findRoots(this.scatter.bounds);
    else if (stage === LOOK && this.cursor < dueRoots.length) this.lookAgain(dueRoots[this.cursor++]);
    else if (stage === TRIM_CONES && this.cursor < sweep.count && cut.length + dueRoots.length > 0)
      this.trim(sweep.cones[this.cursor++]);
    else return false;
    return true;
  }

  private findRoots(box: Bounds | undefined): void {
    this.roots = box ? this.lookout.record.rootsOver(box) : [];
    this.owed += this.roots.length;
  }

  private survey(root: Node, box: Bounds): void {
    const { all } = this.search.nodes;
    this.lookout.forgetGaps(root, box);
    this.lookTowards(root, box);
    for (const child of this.lookout.record.childrenOf(root.id)) {
      this.owed += 2;
      if (legTouches(all[child], box)) this.cutOff(all[child]);
    }
  }

  private cutOff(node: Node): void {
    if (node.cost === Infinity) return;
    this.lookout.record.setParent(node, node);
    node.cost = Infinity;
    node.flags = 0;
    this.cut.push(node.id);
    this.noteCut(node);
    this.owed += TESTS.ofNode;
  }

  private noteCut(node: Node): void {
    const spot = { min: node, max: node };
    if (!this.damage.some(({ box }) => overlap(box, spot, 0))) this.scatter.add(node);
  }

  private cutBranches(id: number): void {
    const { record, met } = this.lookout;
    const { all } = this.search.nodes;
    for (const child of record.childrenOf(id)) this.cutOff(all[child]);
    record.forget(id);
    met.delete(all[id]);
    this.owed += TESTS.ofNode;
  }

  private surveyCut(root: Node): void {
    const { scatter } = this;
    const { looks } = scatter;
    const seen = scatter.within(this.lookout.record.swept, 4 * root.id);
    this.owed += TESTS.ofNode + scatter.looks - looks;
    if (seen) this.lookTowards(root, widened(seen, 8 * this.search.ground.scale.tolerance));
  }

  /** Notes that a root has to look at a rectangle again. */
  private lookTowards(root: Node, box: Bounds): void {
    const { due, search } = this;
    const looks = due.get(root);
    if (root.cost === Infinity || looks?.length === 0) return;
    if (!looks) this.dueRoots.push(root);
    this.owed += TESTS.ofWedge;
    const isWhole = isSpent(root) || looks?.length === MOST_WEDGES;
    const wedge = isWhole ? undefined : wedgeTo(root, box);
    const key = root.cost + Math.max(search.estimate.byWayOf(root, box), search.estimate.fromPoint(root.x, root.y));
    due.set(root, wedge ? [...(looks ?? []), { wedge, key }] : []);
  }

  /** Takes from a cone what its root is going to look at again. */
  private trim(cone: Cone): void {
    const { search } = this;
    const { root, entry } = cone;
    const looks = entry === NONE ? undefined : this.due.get(root);
    this.owed += +(cone.id % CONES_PER_TEST === 0);
    if (root.cost === Infinity || looks?.length === 0) cone.entry = NONE;
    if (!looks || cone.entry < 0 || search.sweep.isStale(cone)) return;
    const overlapping = looks.filter(({ wedge }) => intersect(cone.wedge, wedge));
    if (overlapping.length === 0) return;
    let parts = [cone.wedge];
    for (const look of overlapping) {
      look.key = Math.min(look.key, search.keyOf(cone));
      parts = parts.flatMap((part) => {
        const shared = intersect(part, look.wedge);
        return shared ? subtract(part, shared) : [part];
      });
      this.owed += TESTS.ofWedge;
    }
    cone.entry = NONE;
    for (const part of parts) search.addCone(root, entry, part);
  }

  private lookAgain(root: Node): void {
    const { search } = this;
    const looks = this.due.get(root) as Look[];
    this.owed += TESTS.ofNode * (1 + looks.length);
    if (root.cost === Infinity) return;
    for (const { wedge, key } of looks) search.addCone(root, LOOK_AGAIN, wedge, key);
    if (looks.length > 0) return;
    this.lookout.met.delete(root);
    if (!isSpent(root)) search.enqueue(root, root.cost + search.estimate.fromPoint(root.x, root.y));
  }
}

/** Whether what a root has seen so far no longer counts: it is about to look afresh, or a path cannot turn there. */
function isSpent(root: Node): boolean {
  return (root.flags & IS_OPEN) !== 0 || root.turns === 0;
}
