// A small game: two storeys, each with two halls that a winding lane may join, and stairs between them.
import { Grid, GridPathfinder, Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { throughJson } from '../support/json.js';
import { stepOn } from './dead-ends.js';
import { DT } from './scenes.js';

const [HALL, HEIGHT] = [18, 24];

function dig(random, grid, layer, length) {
  const cells = [];
  for (let along = 0, y = 6 + random.int(12); along < length; along++) {
    const x = HALL + along;
    cells.push({ x, y, layer });
    const to = along % 5 === 3 && along < length - 2 && random.next() < 0.5 ? 4 + random.int(16) : y;
    while (y !== to) {
      y += Math.sign(to - y);
      cells.push({ x, y, layer });
    }
  }
  for (const cell of cells) grid.set(cell, 'ground');
  return cells;
}

/** The first three have their goals in the lanes. Every tenth, from `firstSenior` on, has a higher priority. */
export function halls(seed, firstSenior) {
  const random = new Random(seed);
  const length = 20 + random.int(30);
  const grid = new Grid({ width: 2 * HALL + length, height: HEIGHT, layers: 2 });
  const lanes = [0, 1].flatMap((layer) => {
    for (let x = HALL; x < HALL + length; x++) for (let y = 0; y < HEIGHT; y++) grid.set({ x, y, layer }, 'wall');
    return layer === 1 && random.next() < 0.5 ? [] : dig(random, grid, layer, length);
  });
  for (const x of [1, grid.width - 2]) grid.link({ x, y: 1, layer: 0 }, { x, y: 1, layer: 1 }, { cost: 3 });
  const finder = new GridPathfinder(grid);
  const crowd = new Crowd(finder, { seed });
  const count = 20 + random.int(70);
  const placesIn = (left, layer) =>
    Array.from({ length: 54 }, (_, i) => ({ x: left + 2 * (i % 6), y: 4.5 + 2 * Math.floor(i / 6), layer }));
  const [starts, goals] = [0, 1].map(() =>
    random.shuffle([0, 1].flatMap((layer) => [3.5, HALL + length + 5.5].flatMap((left) => placesIn(left, layer)))),
  );
  goals.splice(
    0,
    3,
    ...random
      .shuffle([...lanes])
      .slice(0, 3)
      .map((cell) => grid.toWorld(cell)),
  );
  const orders = starts.slice(0, count).map((position, i) => {
    const body = {
      radius: random.range(0.27, 0.46),
      maxSpeed: random.range(2, 4),
      priority: +(i % 10 === firstSenior),
    };
    return { id: crowd.add({ position, ...body }).id, goal: goals[i], step: random.int(600) };
  });
  return { random, grid, finder, crowd, orders };
}

/** Plays until nobody is on the move, with an edit in every frame and a restore every 15 s. Returns the events. */
export function playHalls(scene, seconds) {
  const { random, grid, finder, orders } = scene;
  const events = [];
  const isBusy = () => scene.crowd.agents.some(({ state }) => state === 'moving');
  for (let step = 0; step * DT < seconds && (step <= 600 || isBusy()); step++) {
    grid.set({ x: 4 + random.int(10), y: HEIGHT - 1, layer: random.int(2) }, random.pick(['wall', 'ground']));
    if (step % 450 === 449) scene.crowd = Crowd.restore(finder, throughJson(scene.crowd.snapshot()));
    events.push(...stepOn(scene.crowd, orders, step));
  }
  return events;
}
