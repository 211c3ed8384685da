import { MinHeap } from '../../core/heap.js';
import { distance, type Point } from '../../core/point.js';
import { neighboursOf, type Survey } from '../passages/survey.js';

/** A place, and the survey's node that is nearest to it. */
export interface Stand {
  readonly node: number;
  readonly point: Point;
}

/** The nodes within a walk of one, nearest first, each with the length of that walk. */
export type Lengths = ReadonlyMap<number, number>;

/** A survey's nodes and the straight walks between them, to which more places can be joined. */
export class Network {
  readonly points: Point[];
  readonly neighbours: number[][];
  private readonly open = new MinHeap();

  constructor({ nodes }: Survey, barred: ReadonlySet<number>) {
    this.points = nodes.map(({ point }) => point);
    this.neighbours = neighboursOf(nodes, (node) => barred.has(node));
  }

  /** Joins a place to its nearest node, and to the neighbours of that which it lies towards. Returns its own node. */
  add({ node: near, point }: Stand): number {
    const { points, neighbours } = this;
    const node = nearestFrom(neighbours, near, (other) => distance(points[other], point));
    const isBeyond = (other: number) => distance(points[other], point) < distance(points[other], points[node]);
    const added = points.push(point) - 1;
    neighbours.push([node, ...neighbours[node].filter(isBeyond)]);
    for (const other of neighbours[added]) neighbours[other].push(added);
    return added;
  }

  apart(a: number, b: number): number {
    return distance(this.points[a], this.points[b]);
  }

  lengthsFrom(source: number, limit: number): Lengths {
    const { open } = this;
    const lengths = new Map<number, number>();
    for (open.push(source, 0); open.size > 0; ) {
      const [length, node] = [open.topKey, open.pop()];
      if (lengths.has(node)) continue;
      lengths.set(node, length);
      for (const other of this.neighbours[node]) {
        const further = lengths.has(other) ? Infinity : length + this.apart(node, other);
        if (further <= limit) open.push(other, further);
      }
    }
    return lengths;
  }
}

/** Goes from a node to its nearest neighbour, for as long as that is nearer. */
export function nearestFrom(neighbours: readonly number[][], node: number, apart: (node: number) => number): number {
  const next = neighbours[node].reduce((nearest, other) => (apart(other) < apart(nearest) ? other : nearest), node);
  return next === node ? node : nearestFrom(neighbours, next, apart);
}
