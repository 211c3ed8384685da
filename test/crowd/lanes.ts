// Two fields, joined by a lane one cell wide, and a throng on each that is sent to the other.
import { Grid, GridPathfinder, Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { MeshPathfinder, NavMesh } from 'waywise/navmesh';

const FIELD = 26;
const MIDDLE = 13;

/** The result can be given to `fill`. `count` is the size of one throng, and every bend is six cells deep. */
export function lane(
  seed,
  { count = 30, length = 40, niches = 0, bends = 0, map = 'grid', isMixed = false, delay = 0 } = {},
) {
  const random = new Random(seed);
  const grid = Grid.fromRows(Array(FIELD).fill('.'.repeat(FIELD) + '#'.repeat(length) + '.'.repeat(FIELD)));
  const evenly = (number) => Array.from({ length: number }, (_, i) => Math.floor(((i + 1) * length) / (number + 1)));
  for (let along = 0, y = MIDDLE; along < length; along++) {
    const x = FIELD + along;
    grid.set({ x, y }, 'ground');
    if (evenly(bends).includes(along)) {
      for (let i = 0, sign = y === MIDDLE ? 1 : -1; i < 6; i++) {
        y += sign;
        grid.set({ x, y }, 'ground');
      }
    } else if (evenly(niches).includes(along)) grid.set({ x, y: y - 1 }, 'ground');
  }
  const finder = map === 'grid' ? new GridPathfinder(grid) : new MeshPathfinder(NavMesh.fromGrid(grid));
  const crowd = new Crowd(finder, { seed });
  const places = (left) =>
    random.shuffle(
      Array.from({ length: 121 }, (_, i) => ({ x: left + 2 * (i % 11), y: 2.5 + 2 * Math.floor(i / 11) })),
    );
  const [west, east] = [1.5, FIELD + length + 4.5];
  const orders = [
    [west, east],
    [east, west],
  ].flatMap((ends) => {
    const [starts, goals] = ends.map(places);
    return starts.slice(0, count).map((position, i) => {
      const body = isMixed
        ? { radius: random.range(0.28, 0.45), maxSpeed: random.range(2, 4) }
        : { radius: 0.4, maxSpeed: 3 };
      return { id: crowd.add({ position, ...body }).id, goal: goals[i], step: random.int(delay + 1) };
    });
  });
  return { grid, finder, crowd, orders };
}

/** Twenty of mixed sizes and speeds, who all go one way through a lane that turns at every third cell. */
export function windingLane(seed) {
  const random = new Random(seed);
  const grid = Grid.fromRows(Array(16).fill('.'.repeat(10) + '#'.repeat(30) + '.'.repeat(10)));
  for (let x = 10, y = 8; x < 40; x++) {
    grid.set({ x, y }, 'ground');
    for (const to = x % 3 === 0 && x < 38 ? 2 + random.int(12) : y; y !== to; ) {
      y += Math.sign(to - y);
      grid.set({ x, y }, 'ground');
    }
  }
  const crowd = new Crowd(seed % 2 ? new GridPathfinder(grid) : new MeshPathfinder(NavMesh.fromGrid(grid)), { seed });
  const orders = Array.from({ length: 20 }, (_, i) => {
    const position = { x: 2.5 + 1.5 * (i % 4), y: 3.5 + 2 * (i >> 2) };
    const { id } = crowd.add({ position, radius: random.range(0.24, 0.46), maxSpeed: random.range(2, 4) });
    return { id, goal: { x: position.x + 40, y: position.y }, step: 0 };
  });
  return { crowd, orders };
}
