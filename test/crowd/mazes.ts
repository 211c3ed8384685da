// Seeded mazes one cell wide, with agents who are each sent to a cell of their own.
import { Grid, GridPathfinder, Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { MeshPathfinder, NavMesh } from 'waywise/navmesh';

const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

function solid(side) {
  return Grid.fromRows(Array.from({ length: side }, () => '#'.repeat(side)));
}

/** A perfect maze, in which `loops` more walls are then opened and `rooms` squares of five cells are cleared. */
function carve(random, side, loops, rooms) {
  const grid = solid(side);
  const seen = new Set();
  const digFrom = (x, y) => {
    seen.add(x + side * y);
    grid.set({ x, y }, 'ground');
    for (const [dx, dy] of random.shuffle([...SIDES])) {
      const [toX, toY] = [x + 2 * dx, y + 2 * dy];
      if (Math.min(toX, toY) < 1 || Math.max(toX, toY) >= side || seen.has(toX + side * toY)) continue;
      grid.set({ x: x + dx, y: y + dy }, 'ground');
      digFrom(toX, toY);
    }
  };
  digFrom(1, 1);
  const odd = (margin) => 1 + 2 * random.int((side - margin) / 2);
  for (let i = 0; i < loops; i++) grid.set({ x: odd(3) + 1, y: odd(1) }, 'ground');
  for (let i = 0; i < rooms; i++) {
    const [left, top] = [odd(5), odd(5)];
    for (let cell = 0; cell < 25; cell++) grid.set({ x: left + (cell % 5), y: top + Math.floor(cell / 5) }, 'ground');
  }
  return grid;
}

function peopled(
  random,
  seed,
  grid,
  cells,
  { count = 10, idlers = 0, map = 'grid', isMixed = false, radius = 0.4, searchBudget },
) {
  const [starts, goals] = [random.shuffle([...cells]), random.shuffle([...cells])];
  const shrunk = map === 'shrunk mesh' ? { radius: 0.25 } : undefined;
  const finder = map === 'grid' ? new GridPathfinder(grid) : new MeshPathfinder(NavMesh.fromGrid(grid, shrunk));
  const crowd = new Crowd(finder, { seed, searchBudget });
  const agents = starts.slice(0, count + idlers).map((cell) =>
    crowd.add({
      position: grid.toWorld(cell),
      radius: isMixed ? random.range(0.26, 0.46) : radius,
      maxSpeed: isMixed ? random.range(1.5, 4) : 3,
    }),
  );
  const orders = agents.slice(0, count).map(({ id }, i) => ({ id, goal: grid.toWorld(goals[i]), step: 0 }));
  return { grid, finder, crowd, orders, journeys: orders.map((_, i) => ({ from: starts[i], to: goals[i] })) };
}

/** The result can be given to `fill`. Starts and goals lie on any open cells if `isAnywhere`, and else on every other. */
export function maze(seed, { side = 21, loops = 0, rooms = 0, isAnywhere = false, ...people } = {}) {
  const random = new Random(seed);
  const grid = carve(random, side, loops, rooms);
  const cells = grid.cellsOf('ground').filter(({ x, y }) => isAnywhere || (x % 2 === 1 && y % 2 === 1));
  return peopled(random, seed, grid, cells, people);
}

/** The same for a winding tree of so many cells, with niches. Many of these can only just be solved, or not at all. */
export function burrow(seed, { size = 16, ...people } = {}) {
  const random = new Random(seed);
  const cells = [{ x: 6, y: 6 }];
  const isOpen = (x, y) => cells.some((cell) => cell.x === x && cell.y === y);
  while (cells.length < size) {
    const [from, [dx, dy]] = [random.next() < 0.6 ? cells.at(-1) : random.pick(cells), random.pick(SIDES)];
    const [x, y] = [from.x + dx, from.y + dy];
    const touches = SIDES.filter(([toX, toY]) => isOpen(x + toX, y + toY)).length;
    if (Math.min(x, y) >= 0 && Math.max(x, y) < 13 && !isOpen(x, y) && touches === 1) cells.push({ x, y });
  }
  const grid = solid(13);
  for (const cell of cells) grid.set(cell, 'ground');
  return peopled(random, seed, grid, cells, people);
}
