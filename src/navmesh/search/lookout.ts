// All that a search keeps an eye on beside corners and goals: barriers, the best place to end, and what it has swept.
import { hypot } from '../../core/maths.js';
import { type Bounds, distance, type Point } from '../../core/point.js';
import { between } from '../../core/segment.js';
import { NONE } from '../faces.js';
import { overlap, ROUNDING_SLACK, side } from '../geometry.js';
import { EITHER_WAY } from '../ground/corners.js';
import { gapTo } from '../ground/locate.js';
import type { Barrier, Barriers } from './barriers.js';
import { spotInRange, spotWithin } from './best-end.js';
import type { LocatedQuery } from './located-query.js';
import { GOAL, IN_RANGE, LOOSE, type Node } from './nodes.js';
import type { Observer, Polyanya } from './polyanya.js';
import { SearchRecord } from './record.js';
import type { Cone } from './sweep.js';

/** The nearest that a route has come to the targets: first in layers, then in distance, and then for the least cost. */
export interface Nearest {
  node: Node;
  layers: number;
  gap: number;
}

/** This many barriers or ring corners weighed count as a unit of work. */
const BARRIERS_PER_UNIT = 16;

export class Lookout implements Observer {
  /** Whether the record is kept, as a search that may meet edits needs. */
  isRecording = false;
  readonly record: SearchRecord;
  /** The barriers that each root has met. */
  readonly met = new Map<Node, Set<Barrier>>();
  /** Set while the search is for how near it can come. */
  nearest: Nearest | undefined;
  /** Whether a disc has been gone round, which is done by a ring a little outside it. */
  hasMetDisc = false;
  readonly search: Polyanya;

  constructor(search: Polyanya) {
    this.search = search;
    this.record = new SearchRecord(search.ground.scale.extent);
  }

  /** Starts on another pass. */
  reset(): void {
    if (this.met.size > 0) this.met.clear();
    this.record.clear();
    this.nearest = undefined;
    this.isRecording = this.hasMetDisc = false;
  }

  /** A route that ends nearer than the best so far could walk on to the target for less than the limit and that gap. */
  setBounds(): void {
    const { search, nearest } = this;
    const { maxCost } = search.waypoints.located.query;
    const gap = nearest?.layers === 0 ? nearest.gap + 2 * search.ground.scale.tolerance : Infinity;
    search.affordable = nearest ? maxCost : Infinity;
    search.promising = maxCost + gap * search.estimate.rate;
  }

  /** Whether edits have cut off the nearest place, or have let the search come as near as one of its goals is. */
  hasLostNearest({ goals, center, shortfall, query }: LocatedQuery): boolean {
    const { ground } = this.search;
    const { node, layers, gap } = this.nearest as Nearest;
    const gaps = goals.map((goal) => gapTo(ground, goal.faces[0], goal, query.targets[goal.target]));
    if (center) gaps.push(query.range + distance(center, query.targets[0]));
    const isOnLayer = layers === 0 || shortfall !== undefined;
    return node.cost === Infinity || (isOnLayer && gaps.some((ofGoal) => gap <= ofGoal + ground.scale.tolerance));
  }

  /** Forgets the gaps that a root has met within a rectangle. Edits there may have ended them. */
  forgetGaps(root: Node, box: Bounds): void {
    const met = this.met.get(root);
    const isWithin = (end: Point) => overlap(box, { min: end, max: end }, 0);
    for (const barrier of met ?? [])
      if ('from' in barrier && isWithin(barrier.from) && isWithin(barrier.to)) met?.delete(barrier);
  }

  /** Whether a search would go the same way without it. */
  get isIdle(): boolean {
    const { barriers, center } = this.search.waypoints.located;
    return !this.isRecording && !this.nearest && !barriers && !center;
  }

  begin(root: Node): void {
    if (this.met.size > 0) this.met.delete(root);
    if (!this.isRecording) return;
    this.record.reserve(root.id + 1);
    this.record.include(root, root.x, root.y);
  }

  adopt(root: Node, node: Node): void {
    if (this.isRecording) this.record.setParent(node, root);
    else node.parent = root;
  }

  include(root: Node, x: number, y: number): void {
    if (this.isRecording) this.record.include(root, x, y);
  }

  inspect(face: number, root: Node, cone: Cone | undefined): void {
    const { boxes } = this.search.ground.faces;
    const { barriers, center, query } = this.search.waypoints.located;
    this.include(root, boxes[4 * face], boxes[4 * face + 1]);
    this.include(root, boxes[4 * face + 2], boxes[4 * face + 3]);
    if (barriers) this.meetBarriers(barriers, face, root, cone);
    if (this.nearest) for (const target of query.targets) this.weighNearest(this.nearest, face, root, cone, target);
    else if (center) this.offerInRange(face, root, cone, center);
  }

  allows(root: Node, node: Node, face: number): boolean {
    if (this.met.size === 0) return true;
    const isLast = node.kind === GOAL || node.kind === IN_RANGE;
    return this.freeShare(root, node, face, isLast, true) === 1;
  }

  private freeShare(root: Node, to: Point, face: number, isLast: boolean, isAny: boolean): number {
    const { waypoints } = this.search;
    const met = this.met.get(root);
    if (!met) return 1;
    const leg = { from: root, to, isFirst: root.id === 0, isLast, face };
    return (waypoints.located.barriers as Barriers).freeShare(met, leg, isAny);
  }

  private meetBarriers(barriers: Barriers, face: number, root: Node, cone: Cone | undefined): void {
    const { search } = this;
    const here = barriers.on(face);
    if (here.length === 0) return;
    const met = this.met.get(root) ?? new Set();
    this.met.set(root, met);
    for (const barrier of here) met.add(barrier);
    const corners = barriers.ringCornersOn(face);
    for (const corner of corners) {
      const { x, y, key, disc } = corner;
      // A taut route only grazes a disc, unless it starts between the disc and its ring.
      const grazes =
        Math.abs(side(root, corner, disc.center)) >=
        (disc.radius - search.ground.scale.tolerance) * distance(root, corner);
      if (!(grazes || distance(root, disc.center) < ROUNDING_SLACK * disc.radius) || !search.sweep.holds(cone, x, y))
        continue;
      search.offer(root, search.waypoints.ofRingCorner(key, { x, y, faces: [face] }), face, EITHER_WAY);
      this.hasMetDisc = true;
    }
    search.work += Math.floor((here.length + corners.length) / BARRIERS_PER_UNIT);
  }

  private offerInRange(face: number, root: Node, cone: Cone | undefined, center: Point): void {
    const { search } = this;
    const { sweep, ground, waypoints } = search;
    const { range } = waypoints.located.query;
    if (ground.layersBetween(face, center) > 0 || ground.faces.excludes(face, center, range + ground.scale.tolerance))
      return;
    const spot = spotInRange({ sweep, face, root, cone }, center, range);
    if (spot)
      search.offer(root, waypoints.add(IN_RANGE, NONE, { x: spot.x, y: spot.y, faces: [face] }), face, EITHER_WAY);
  }

  private weighNearest(best: Nearest, face: number, root: Node, cone: Cone | undefined, target: Point): void {
    const { sweep, ground, waypoints } = this.search;
    const { noise, tolerance } = ground.scale;
    const layers = ground.layersBetween(face, target);
    const gapToBeat = layers < best.layers ? Infinity : best.gap;
    if (layers > best.layers || ground.faces.distanceToFace(face, target) > gapToBeat + tolerance) return;
    const rate = ground.rates[face];
    const reach = Math.max(0, waypoints.located.query.maxCost - root.cost) / rate;
    const wanted = spotWithin({ sweep, face, root, cone }, reach, target);
    const share = wanted ? this.freeShare(root, wanted, face, false, false) : 0;
    const spot = wanted && (share === 1 ? wanted : between(root, wanted, share));
    if (!spot || (share < 1 && ground.faces.excludes(face, spot, tolerance))) return;
    const gap = gapTo(ground, face, spot, target);
    const cost =
      root.cost + hypot(spot.x - root.x, spot.y - root.y, ground.faces.heightAt(face, spot) - root.height) * rate;
    if (gap > gapToBeat + noise || (gap >= gapToBeat - noise && cost >= best.node.cost)) return;
    const node = waypoints.add(LOOSE, NONE, { x: spot.x, y: spot.y, faces: [face] });
    node.cost = cost;
    this.adopt(root, node);
    node.rate = rate;
    Object.assign(best, { node, layers, gap });
    this.setBounds();
  }
}
