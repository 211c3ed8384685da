// Seeded dead ends one cell wide, with agents who are each sent to a cell of their own in them.
import { distance, Grid, GridPathfinder, Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { MeshPathfinder, NavMesh } from 'waywise/navmesh';
import { DT } from './scenes.js';

const HALL = { width: 9, height: 13, door: 6 };

/** The cells of each shape, as steps east of the hall and south of its door, for at least so many agents. */
export const SHAPES = {
  straight: (count) => line(0, 0, 1, 0, count),
  bent: (count) => [
    ...line(0, 0, 1, 0, 3),
    ...line(2, 1, 0, 1, 3),
    ...line(3, 3, 1, 0, 2),
    ...line(4, 2, 0, -1, 6),
    ...line(5, -3, 1, 0, count - 14),
  ],
  tee: (count) => {
    const stem = Math.max(3, count - 10);
    return [...line(0, 0, 1, 0, stem), ...line(stem - 1, 1, 0, 1, 5), ...line(stem - 1, -1, 0, -1, 5)];
  },
  comb: (count) => {
    const teeth = Math.max(2, Math.ceil(count / 5));
    const tooth = (_, i) => line(1 + 2 * i, 1, 0, 1, 3);
    return [...line(0, 0, 1, 0, 2 * teeth), ...Array.from({ length: teeth }, tooth).flat()];
  },
};

function line(x, y, dx, dy, length) {
  return Array.from({ length: Math.max(0, length) }, (_, i) => ({ x: x + i * dx, y: y + i * dy }));
}

/**
 * `start` is 'outside', 'inside' (in shuffled order), 'reversed' or 'anywhere'. Orders are given over `spread` seconds.
 * With `isThrough`, a second hall lies at the far end of a straight passage.
 */
export function deadEnd(
  seed,
  { shape = 'straight', map = 'grid', count = 8, start = 'outside', idlers = 0, spread = 0, isMixed, isThrough },
) {
  const random = new Random(seed);
  const cells = SHAPES[shape](count + idlers).map(({ x, y }) => ({ x: HALL.width + x, y: HALL.door + y }));
  const east = Math.max(...cells.map(({ x }) => x)) + 1;
  const grid = new Grid({ width: east + (isThrough ? HALL.width : 0), height: HALL.height });
  const hall = [];
  for (let y = 0; y < grid.height; y++) {
    for (let x = 0; x < grid.width; x++) {
      if (x < HALL.width || x >= east) hall.push({ x, y });
      else if (!cells.some((cell) => cell.x === x && cell.y === y)) grid.set({ x, y }, 'wall');
    }
  }
  const shrunk = map === 'shrunk mesh' ? { radius: 0.25 } : undefined;
  const finder = map === 'grid' ? new GridPathfinder(grid) : new MeshPathfinder(NavMesh.fromGrid(grid, shrunk));
  const crowd = new Crowd(finder, { seed });
  const someOf = (list, length) => random.shuffle([...list]).slice(0, length);
  const taken = someOf(cells, count + idlers);
  const goals = someOf(cells, count).sort((a, b) => cells.indexOf(a) - cells.indexOf(b));
  const starts = {
    outside: () => someOf(hall, count),
    inside: () => taken.slice(idlers),
    reversed: () => goals.toReversed(),
    anywhere: () => someOf([...taken.slice(idlers), ...someOf(hall, count)], count),
  }[start]();
  const add = (cell) =>
    crowd.add({
      position: grid.toWorld(cell),
      radius: isMixed ? random.range(0.26, 0.46) : 0.4,
      maxSpeed: isMixed ? random.range(1.5, 4) : 3,
    });
  for (const cell of cells.filter((cell) => !starts.includes(cell) && taken.includes(cell)).slice(0, idlers)) add(cell);
  const orders = random.shuffle([...goals.keys()]).map((i) => ({
    id: add(starts[i]).id,
    goal: grid.toWorld(goals[i]),
    step: Math.floor(random.range(0, spread) / DT),
  }));

  // All walk out and in again at the slowest one's speed, in a file with two cells for each, and cross the hall twice.
  const mouth = { x: HALL.width - 1, y: HALL.door };
  const depth = Math.max(...cells.map((cell) => new GridPathfinder(grid).findPath(mouth, cell).path.length));
  const slowest = Math.min(...crowd.agents.map(({ maxSpeed }) => maxSpeed));
  const trips = start === 'outside' && idlers === 0 && spread === 0 && !isThrough ? 1 : 2;
  const sensible = spread + (trips * (depth + HALL.width) + 2 * count) / slowest;
  return { grid, finder, crowd, orders, sensible };
}

/** Gives the orders that are due, and takes one step. */
export function stepOn(crowd, orders, step) {
  for (const order of orders) if (order.step === step) crowd.get(order.id).moveTo(order.goal);
  return crowd.step(DT);
}

export function isSorted(crowd, orders) {
  return orders.every(({ id, goal }) => {
    const { state, settledShort, position } = crowd.get(id);
    return state === 'arrived' && !settledShort && distance(position, goal) < 0.05;
  });
}

/** Plays until all are at their goals, or for some seconds. */
export function fill({ crowd, orders }, limit, eachStep?) {
  const events = [];
  let step = 0;
  for (; step * DT < limit && !isSorted(crowd, orders); step++) {
    events.push(...stepOn(crowd, orders, step));
    eachStep?.(step);
  }
  return { seconds: step * DT, events };
}
