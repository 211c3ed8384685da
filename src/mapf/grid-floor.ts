import type { Point } from '../core/point.js';
import type { Grid } from '../grid/grid.js';
import { HEXAGONAL, lowestSetBit, STRAIGHT } from '../grid/lattice.js';
import { Floor, type Moves, NONE } from './floor.js';

/** A grid's cells as spots. A step leads across a cell's side, or along an open link. */
export class GridFloor extends Floor {
  private readonly grid: Grid;
  private readonly spotOfCell: Int32Array;
  private readonly cellOfSpot: readonly number[];

  /** Numbering only the open cells keeps tables small; numbering all keeps the numbers the same after an edit. */
  constructor(grid: Grid, numbering: 'open-cells' | 'all-cells') {
    const spotOfCell = new Int32Array(grid.lattice.size).fill(NONE);
    const cellOfSpot: number[] = [];
    grid.forEachRow((rowStart) => {
      for (let cell = rowStart; cell < rowStart + grid.width; cell++) {
        if (numbering === 'all-cells' || isOpen(grid, cell)) spotOfCell[cell] = cellOfSpot.push(cell) - 1;
      }
    });
    super(cellOfSpot.length, movesOf(grid, cellOfSpot, spotOfCell));
    this.grid = grid;
    this.spotOfCell = spotOfCell;
    this.cellOfSpot = cellOfSpot;
  }

  /** The spot of a caller's cell, checked; `NONE` if it has no number. */
  spotAt(point: Point, name: string): number {
    return this.spotOfCell[this.grid.lattice.cellOf(point, name)];
  }

  pointOf(spot: number): Point {
    return this.grid.lattice.pointOf(this.cellOfSpot[spot]);
  }
}

function isOpen(grid: Grid, cell: number): boolean {
  return grid.terrainTable.costs[grid.terrainIds[cell]] < Infinity;
}

function movesOf(grid: Grid, cellOfSpot: readonly number[], spotOfCell: Int32Array): Moves {
  const { lattice, barred, links } = grid;
  const linked = new Map<number, Set<number>>();
  const noteLink = (from: number, to: number) => linked.set(from, (linked.get(from) ?? new Set<number>()).add(to));
  for (const link of links.filter(({ open }) => open)) {
    const [from, to] = [lattice.cellOf(link.from, 'from'), lattice.cellOf(link.to, 'to')];
    noteLink(from, to);
    if (!link.oneWay) noteLink(to, from);
  }
  const sources: number[] = [];
  const targets: number[] = [];
  const addStep = (spot: number, cell: number) => {
    if (!isOpen(grid, cell)) return;
    sources.push(spot);
    targets.push(spotOfCell[cell]);
  };
  for (const [spot, cell] of cellOfSpot.entries()) {
    if (!isOpen(grid, cell)) continue;
    const linkEnds = linked.get(cell);
    const ways =
      (lattice.isHexagonal ? HEXAGONAL : STRAIGHT) & ~((barred.get(cell) ?? 0) >> 8) & ~grid.thinSidesOf(cell);
    for (let left = ways; left !== 0; left &= left - 1) {
      const direction = lowestSetBit(left);
      const neighbour = lattice.neighbour(cell, direction);
      const mayEnter = !(((barred.get(neighbour) ?? 0) >> direction) & 1);
      if (mayEnter && !linkEnds?.has(neighbour)) addStep(spot, neighbour);
    }
    if (linkEnds) for (const end of linkEnds) addStep(spot, end);
  }
  return { sources, targets };
}
