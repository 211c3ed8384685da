// A survey's nodes lie closer together than bodies can stand. A roadmap keeps some as spots, a body apart, and joins two
// spots if no third lies between them. So one who stands on a spot bars the steps to it, and no others.
import { MinHeap } from '../../core/heap.js';
import { distance, type Point } from '../../core/point.js';
import { Floor } from '../../mapf/floor.js';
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
    this.starts = pieces.map(({ from }) => this.addNode(from));
    this.goals = pieces.map(({ to }) => to && this.addNode(to));
    const isCovered = new Set(barred);
    const reached: Map<number, number>[] = [];
    // Goals are spots as they are, so that neighbours end in the right order. Then come the junctions, where a spot
    // to one side would seem to leave a way open.
    const stays = this.starts.filter((_, piece) => !pieces[piece].to);
    for (const node of [...this.goals, ...stays, ...this.junctions(radius, nodes.length), ...nodes.keys()]) {
      if (node === undefined || isCovered.has(node)) continue;
      this.spots.push(node);
      reached.push(this.flood(node, LONGEST_STEP * radius));
      for (const other of reached[reached.length - 1].keys()) {
        if (distance(this.points[other], this.points[node]) < PITCH * radius) isCovered.add(other);
      }
    }

    const spotOf = new Map(this.spots.map((node, spot) => [node, spot]));
    const length = (a: number, b: number) => reached[Math.max(a, b)].get(this.spots[Math.min(a, b)]) ?? Infinity;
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

  /** The nodes from which three or more ways lead off, the most central first. */
  private junctions(radius: number, count: number): number[] {
    const { points, neighbours } = this;
    const spread = (node: number) => {
      const rim = [...this.flood(node, 1.75 * PITCH * radius)].filter(([, length]) => length >= PITCH * radius);
      const ways: Point[] = [];
      for (const [other] of rim) {
        if (ways.every((way) => distance(way, points[other]) >= PITCH * radius)) ways.push(points[other]);
      }
      return ways.length;
    };
    return [...points.keys()]
      .slice(0, count)
      .filter((node) => neighbours[node].length > 2 && spread(node) > 2)
      .sort((a, b) => neighbours[b].length - neighbours[a].length);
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
