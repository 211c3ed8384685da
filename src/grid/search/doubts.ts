import { readNodes } from '../../path/tree-repair.js';
import { Metric } from '../metric.js';
import type { SearchContext } from './context.js';
import type { GridTree } from './grid-tree.js';

/**
 * The records of a search that edits concern, each with a cell by the edit through which any gain would come. They
 * cost nothing until a review finds that a route through that cell could beat the draft.
 */
export class Doubts {
  private readonly vias = new Map<number, Set<number>>();

  /** Takes what `save` gave. */
  constructor(saved: readonly number[] = []) {
    const cells = readNodes(saved, 'doubts');
    for (let i = 0; i < cells.length; i += 2) this.add(cells[i], cells[i + 1]);
  }

  addCells(tree: GridTree, edited: readonly number[]): void {
    tree.visitConcerned(edited, (cell, via) => this.add(cell, via));
  }

  /** The doubted records, and those of some open ones, by which a route may cost less than this. Those doubts are settled. */
  takeCheaperThan(cost: number, { surface, frontier, estimate }: SearchContext, open: readonly number[]): number[] {
    const { lattice, rules, prices } = surface;
    const metric = new Metric(lattice, rules, prices.cheapestStraight, prices.cheapestDiagonal);
    const mayBeat = (cell: number, via: number) => {
      const [from, to] = [lattice.placeOf(cell), lattice.placeOf(via)];
      const g = frontier.costs[cell] + metric.way(to.u - from.u, to.v - from.v);
      return surface.isOpen(via) && g + estimate.atCell(via, g) < cost;
    };
    const suspects = open.filter((cell) => mayBeat(cell, cell));
    for (const [cell, vias] of this.vias) {
      const isSuspect = [...vias].some((via) => mayBeat(cell, via));
      if (isSuspect) suspects.push(cell);
      if (isSuspect || frontier.costs[cell] === Infinity) this.vias.delete(cell);
    }
    return [...new Set(suspects)].sort((a, b) => a - b);
  }

  save(): number[] {
    const pairs = [...this.vias].flatMap(([cell, vias]) => Array.from(vias, (via) => [cell, via]));
    return pairs.sort((a, b) => a[0] - b[0] || a[1] - b[1]).flat();
  }

  private add(cell: number, via: number): void {
    this.vias.set(cell, (this.vias.get(cell) ?? new Set<number>()).add(via));
  }
}
