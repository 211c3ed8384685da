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

/** A perfect maze, in which `loops` more walls are then opened and `rooms` squares of five cells are cleared. */
function carve(random, side, loops, rooms) {
  const grid = Grid.fromRows(Array.from({ length: side }, () => '#'.repeat(side)));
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

/** The result can be given to `fill`. Starts and goals lie on any open cells if `isAnywhere`, and else on every other. */
export function maze(
  seed,
  { side = 21, count = 10, idlers = 0, loops = 0, rooms = 0, map = 'grid', isMixed, isAnywhere } = {},
) {
  const random = new Random(seed);
  const grid = carve(random, side, loops, rooms);
  const cells = Array.from({ length: side * side }, (_, i) => ({ x: i % side, y: Math.floor(i / side) })).filter(
    ({ x, y }) => (isAnywhere ? grid.get({ x, y }) === 'ground' : x % 2 === 1 && y % 2 === 1),
  );
  const [starts, goals] = [random.shuffle([...cells]), random.shuffle([...cells])];
  const shrunk = map === 'shrunk mesh' ? { radius: 0.25 } : undefined;
  const finder = map === 'grid' ? new GridPathfinder(grid) : new MeshPathfinder(NavMesh.fromGrid(grid, shrunk));
  const crowd = new Crowd(finder, { seed });
  const agents = starts.slice(0, count + idlers).map((cell) =>
    crowd.add({
      position: grid.toWorld(cell),
      radius: isMixed ? random.range(0.26, 0.46) : 0.4,
      maxSpeed: isMixed ? random.range(1.5, 4) : 3,
    }),
  );
  const orders = agents.slice(0, count).map(({ id }, i) => ({ id, goal: grid.toWorld(goals[i]), step: 0 }));
  return { grid, finder, crowd, orders };
}
