// A survey's nodes lie closer together than bodies can stand. A roadmap keeps some as spots, a body apart, and joins two
// spots if no third lies between them. So one who stands on a spot bars the steps to it, and no others.
import { MinHeap } from '../../core/heap.js';
import { distance, type Point } from '../../core/point.js';
import { Floor } from '../../mapf/floor.js';
import { pointAlong } from '../corridor/following.js';
import { neighboursOf, type Survey } from '../passages/survey.js';
import type { Stand, Tangle } from './tangle.js';

/** In radii: the least between two spots, and the most between two that are joined. */
const PITCH = 2.05;
const LONGEST_STEP = 9;

export class Roadmap {
  readonly floor: Floor;
  /** By piece: the nodes at which it stands, and at which it wants to. */
  readonly starts: readonly number[];
  readonly goals: readonly (number | undefined)[];
  /** The node of each spot. */
  private readonly spots: number[] = [];
  private readonly points: Point[];
  private readonly neighbours: number[][];
  private readonly open = new MinHeap();

  constructor({ nodes }: Survey, { radius, pieces, barred }: Tangle) {
    const isBarred = new Set(barred);
    this.points = nodes.map(({ point }) => point);
    this.neighbours = neighboursOf(nodes, (node) => isBarred.has(node));
    const open = [...nodes.keys()].filter((node) => !isBarred.has(node));
    const tips = open.flatMap((node) => (nodes[node].tip ? this.addNode({ node, point: nodes[node].tip }) : []));
    const junctions = open.filter((node) => this.isJunction(node, radius));
    junctions.sort((a, b) => nodes[b].width - nodes[a].width);
    // Nodes halfway along the line let spots lie closer together.
    const line = open.flatMap((node) => {
      const { point, parent } = nodes[node];
      if (parent < 0 || isBarred.has(parent)) return [node];
      const from = nodes[parent].point;
      return [this.addNode({ node, point: pointAlong(from, point, distance(from, point) / 2) }), node];
    });
    this.starts = pieces.map(({ from }) => this.addNode(from));
    this.goals = pieces.map(({ to }) => to && this.addNode(to));
    const isCovered = new Set<number>();
    const reached: Map<number, number>[] = [];
    // Goals are spots as they are, so that neighbours end in the right order. Then come the junctions, where a spot
    // to one side would seem to leave a way open.
    const stays = this.starts.filter((_, piece) => !pieces[piece].to);
    for (const node of [...this.goals, ...junctions, ...stays, ...tips, ...line]) {
      if (node === undefined || isCovered.has(node)) continue;
      this.spots.push(node);
      reached.push(this.flood(node, LONGEST_STEP * radius));
      for (const other of reached[reached.length - 1].keys()) {
        if (distance(this.points[other], this.points[node]) < PITCH * radius) isCovered.add(other);
      }
    }

    const spotOf = new Map(this.spots.map((node, spot) => [node, spot]));
    // The survey's line zigzags, and a straight one may cross a wall.
    const length = (a: number, b: number) =>
      (reached[Math.max(a, b)].get(this.spots[Math.min(a, b)]) ?? Infinity) + 2 * distance(this.pointOf(a), this.pointOf(b));
    const [sources, targets]: number[][] = [[], []];
    for (const spot of this.spots.keys()) {
      const near = [...reached[spot].keys()].flatMap((node) => spotOf.get(node) ?? []);
      for (const other of near.filter((earlier) => earlier < spot)) {
        const isNearer = (a: number, b: number) => length(a, b) < length(spot, other);
        if (near.some((third) => third !== spot && third !== other && isNearer(third, spot) && isNearer(third, other)))
          continue;
        sources.push(spot, other);
        targets.push(other, spot);
      }
    }
    this.floor = new Floor(this.spots.length, { sources, targets });
  }

  pointOf(spot: number): Point {
    return this.points[this.spots[spot]];
  }

  /** How far it is to walk from a node to each spot, as far as a limit. */
  lengthsFrom(node: number, limit: number): number[] {
    const lengths = this.flood(node, limit);
    return this.spots.map((other) => lengths.get(other) ?? Infinity);
  }

  /** Joins a place to its nearest node, and to the neighbours of that which it lies towards. */
  private addNode({ node, point }: Stand): number {
    const { points, neighbours } = this;
    const isBeyond = (other: number) => distance(points[other], point) < distance(points[other], points[node]);
    const added = points.push(point) - 1;
    neighbours.push([node, ...neighbours[node].filter(isBeyond)]);
    for (const other of neighbours[added]) neighbours[other].push(added);
    return added;
  }

  /** Whether three or more ways lead off from a node, each with room for a body. */
  private isJunction(node: number, radius: number): boolean {
    const { points, neighbours } = this;
    if (neighbours[node].length < 3) return false;
    const ways = [points[node]];
    for (const other of this.flood(node, 1.75 * PITCH * radius).keys()) {
      if (ways.every((way) => distance(way, points[other]) >= PITCH * radius)) ways.push(points[other]);
    }
    return ways.length > 3;
  }

  /** The nodes within a walk of some length, with the length to each. */
  private flood(source: number, limit: number): Map<number, number> {
    const { open, points } = this;
    const lengths = new Map<number, number>();
    for (open.push(source, 0); open.size > 0; ) {
      const [length, node] = [open.topKey, open.pop()];
      if (length > limit || lengths.has(node)) continue;
      lengths.set(node, length);
      for (const other of this.neighbours[node]) {
        if (!lengths.has(other)) open.push(other, length + distance(points[node], points[other]));
      }
    }
    return lengths;
  }
}
