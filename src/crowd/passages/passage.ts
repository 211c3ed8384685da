// A surveyed passage, as a tree that hangs from its mouth. Each node stands for the stretch from its parent to it.
import { MinHeap } from '../../core/heap.js';
import { type Bounds, distance, distanceToBounds, type Point } from '../../core/point.js';
import { nearestOnSegment, shareAlong } from '../../core/segment.js';
import type { Pathfinder } from '../../path/contract.js';
import { boundsOf } from '../corridor/corridor.js';
import { enoughYard, neighboursOf, type Survey, sizeOf } from './survey.js';

/** Where a body is in a passage, or before it. */
export interface Station {
  readonly node: number;
  /** How far in it is. Before the mouth, that is below 0. */
  readonly depth: number;
  /** The passage's width there, and the least on the way there. */
  readonly width: number;
  readonly leastWidth: number;
  /** The stretches that it leaves no room in. */
  readonly plugs: readonly number[];
}

/** In nodes: the least open ground that can be waited in. */
const LEAST_YARD = 4;
/** In radii: how far from the middle line a body is still in the passage, and how far before its mouth. */
const WIDEST = 3;
const THRESHOLD = 1.25;
/** In radii: a last node that is no further from another stretch is part of that. */
const STUB = 1.5;
/** In radii: two ways to one place go round something if they are longer than this together. */
const LOOP = 12;
/** A body plugs the stretches within this share of two radii. The middle line swerves towards each side passage. */
const PLUGGED = 0.85;

export class Passage {
  readonly survey: Survey;
  readonly bounds: Bounds;
  readonly heights: { readonly min: number; readonly max: number };
  /** The nodes at which it opens into a yard. The tree hangs from the first. With none, there is nowhere to wait. */
  readonly mouths: number[] = [];
  /** The places in the yard before that one, nearest first. */
  readonly yard: Point[] = [];
  readonly depths: number[] = [];
  /** The nodes inside, each before all that lie beyond it. */
  private readonly inside: number[] = [];
  private readonly parents: number[] = [];
  private readonly leastWidths: number[] = [];
  /** Each node's index in `inside`, and the index after the last node beyond it. */
  private readonly first: number[] = [];
  private readonly after: number[] = [];
  /** Whether there are two ways to some place. A route may take either, so that any station may bar any deeper one. */
  private readonly hasLoop: boolean = false;

  constructor(survey: Survey) {
    const { nodes, radius, from } = survey;
    this.survey = survey;
    this.bounds = boundsOf(
      nodes.map(({ point }) => point),
      WIDEST * radius,
    );
    const heights = nodes.map(({ point }) => point.height ?? 0);
    this.heights = { min: Math.min(...heights) - WIDEST * radius, max: Math.max(...heights) + WIDEST * radius };
    const yards = nodes.flatMap(({ yard }, node) => (yard === node ? [{ node, size: sizeOf(nodes, yard) }] : []));
    const enough = Math.max(LEAST_YARD, Math.min(enoughYard(survey), Math.max(0, ...yards.map(({ size }) => size))));
    const exits = yards.filter(({ size }) => size >= enough).map(({ node }) => node);
    const isOutside: boolean[] = [];
    for (const { parent, yard } of nodes) isOutside.push(exits.includes(yard) || isOutside[parent] === true);
    const ways = exits.filter((exit) => !isOutside[nodes[exit].parent]);
    if (ways.length === 0 || survey.frontier.length > 0) return;
    ways.sort((a, b) => distance(from, nodes[a].point) - distance(from, nodes[b].point));
    this.mouths = ways.map((exit) => {
      // The node that the yard was first seen from may have a child that is nearer to it.
      const apart = (node: number) => distance(this.pointOf(node), this.pointOf(exit));
      const isNearer = (node: number, mouth: number) =>
        !isOutside[node] && nodes[node].parent === mouth && apart(node) < apart(mouth);
      return nodes.reduce((mouth, _, node) => (isNearer(node, mouth) ? node : mouth), nodes[exit].parent);
    });
    const mouth = this.pointOf(this.mouths[0]);
    this.yard = nodes.filter(({ yard }) => yard === ways[0]).map(({ point }) => point);
    this.yard.sort((a, b) => distance(mouth, a) - distance(mouth, b));
    this.parents[this.mouths[0]] = ways[0];
    this.hang(this.mouths[0], this.shortestWays(isOutside));
    const inTree = (node: number) => (node in this.first ? node : this.parents[node]); // it may be a stub
    const closesLoop = (a: number, b: number) =>
      a in this.depths &&
      b in this.depths &&
      this.depths[a] + this.depths[b] - 2 * this.forkOf(inTree(a), inTree(b)) > LOOP * radius;
    this.hasLoop = nodes.some(({ parent, sees }, node) => [parent, ...sees].some((other) => closesLoop(node, other)));
  }

  /** Whether there is only one way to each place in it. */
  get isDeadEnd(): boolean {
    return this.mouths.length === 1 && !this.hasLoop;
  }

  pointOf(node: number): Point {
    return this.survey.nodes[node].point;
  }

  /** The number of its stretches. */
  get size(): number {
    return this.inside.length;
  }

  /** Where a body at a point is, if it is inside. */
  locate(finder: Pathfinder, point: Point, radius: number): Station | undefined {
    if (distanceToBounds(this.bounds, point.x, point.y) > 0) return undefined;
    const own = this.survey.radius;
    const plugs: number[] = [];
    let nearest = { node: -1, apart: WIDEST * own, depth: 0 };
    for (const node of this.inside) {
      const [from, to] = [this.pointOf(this.parents[node]), this.pointOf(node)];
      if ((to.layer ?? 0) !== (point.layer ?? 0)) return undefined;
      const apart = distance(point, nearestOnSegment(from, to, point));
      if (apart > WIDEST * own || Math.abs((point.height ?? 0) - (to.height ?? point.height ?? 0)) > WIDEST * own)
        continue;
      if (apart < PLUGGED * (Math.max(radius, own) + own)) plugs.push(node);
      if (apart < nearest.apart)
        nearest = { node, apart, depth: this.depths[node] + (shareAlong(from, to, point) - 1) * distance(from, to) };
    }
    const { node, apart, depth } = nearest;
    if (node < 0) return undefined;
    const [to, isOnLine] = [this.pointOf(node), apart < PLUGGED * (radius + own)];
    if (this.mouths.includes(node) && distance(point, to) > THRESHOLD * own) {
      if (node === this.mouths[0] || depth > this.depths[node]) return undefined;
    }
    return isOnLine || finder.canWalkStraight(to, point) ? this.stationAt(node, depth, plugs) : undefined;
  }

  /** For a body that has so far to walk to a mouth. Before any but the first, it is deeper than all inside. */
  before(mouth: number, length: number): Station {
    return this.stationAt(mouth, mouth === this.mouths[0] ? -length : this.depths[mouth] + length, []);
  }

  /** Whether a body at one station is in the way between the mouth and another. */
  bars(station: Station, beyond: Station): boolean {
    return station.depth < beyond.depth && (this.hasLoop || this.isOnWayTo(station, beyond));
  }

  /** Whether two stations lie on different branches. */
  areApart(a: Station, b: Station): boolean {
    return !this.isOnWayTo(a, b) && !this.isOnWayTo(b, a);
  }

  /** The depth at which the ways to two nodes part. */
  forkOf(a: number, b: number): number {
    let node = a;
    while (!this.leadsTo(node, b)) node = this.parents[node];
    return this.depths[node];
  }

  private stationAt(node: number, depth: number, plugs: readonly number[]): Station {
    const { nodes } = this.survey;
    const width = [node, ...plugs].reduce((least, other) => Math.min(least, nodes[other].width), Infinity);
    return { node, depth, width, leastWidth: Math.min(width, this.leastWidths[node]), plugs: [node, ...plugs] };
  }

  private isOnWayTo({ plugs }: Station, beyond: Station): boolean {
    return plugs.some((node) => this.leadsTo(node, beyond.node));
  }

  private leadsTo(node: number, beyond: number): boolean {
    return this.first[node] <= this.first[beyond] && this.first[beyond] < this.after[node];
  }

  /** Sets the parents and depths by Dijkstra's search from the mouth, and returns each node's children. */
  private shortestWays(isOutside: readonly boolean[]): number[][] {
    const { parents, depths, mouths } = this;
    const { nodes } = this.survey;
    const [joined, children] = [neighboursOf(nodes, (node) => isOutside[node]), nodes.map((): number[] => [])];
    const open = new MinHeap();
    const settled = new Set<number>();
    depths[mouths[0]] = 0;
    for (open.push(mouths[0], 0); open.size > 0; ) {
      const node = open.pop();
      if (settled.has(node)) continue;
      if (settled.add(node).size > 1) children[parents[node]].push(node);
      for (const other of joined[node]) {
        const depth = depths[node] + distance(this.pointOf(node), this.pointOf(other));
        if (depth >= (depths[other] ?? Infinity)) continue;
        [parents[other], depths[other]] = [node, depth];
        open.push(other, depth);
      }
    }
    return children;
  }

  private hang(node: number, children: readonly number[][]): void {
    // The flood leaves stubs in the corners of bends, which would pass for side passages.
    const isStub = (child: number, siblings: readonly number[]) => {
      const point = this.pointOf(child);
      const isBeside = (other: number) =>
        other !== child &&
        distance(point, nearestOnSegment(this.pointOf(node), this.pointOf(other), point)) < STUB * this.survey.radius;
      return children[child].length === 0 && !this.mouths.includes(child) && siblings.some(isBeside);
    };
    this.leastWidths[node] = Math.min(this.survey.nodes[node].width, this.leastWidths[this.parents[node]] ?? Infinity);
    this.first[node] = this.inside.push(node) - 1;
    let kept = children[node];
    for (const child of children[node]) {
      if (isStub(child, kept)) kept = kept.filter((other) => other !== child);
      else this.hang(child, children);
    }
    this.after[node] = this.inside.length;
  }
}
