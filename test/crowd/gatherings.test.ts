import { describe, expect, test } from 'vitest';
import { distance, Grid, GridPathfinder, Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { throughJson } from '../support/json.js';
import { DT, onGrid, run, statesOf, walker, yard } from './scenes.js';

const CENTER = { x: 20.5, y: 20.5 };

/** Sends bodies of mixed sizes from all sides to one goal. */
function gather(seed, count, goal, rulesOf) {
  const random = new Random(seed);
  const grid = new Grid({ width: 41, height: 41 });
  const finder = new GridPathfinder(grid);
  const crowd = new Crowd(finder, { seed, hostile: [['red', 'blue']] });
  const cells = random.shuffle(Array.from({ length: 41 * 41 }, (_, i) => ({ x: i % 41, y: Math.floor(i / 41) })));
  for (const [i, cell] of cells.slice(0, count).entries()) {
    const body = { radius: random.range(0.25, 0.45), maxSpeed: random.range(2, 4), ...rulesOf(i) };
    crowd.add({ position: grid.toWorld(cell), ...body }).moveTo(goal);
  }
  return { crowd, finder };
}

const ranks = (i) => ({ priority: i % 3 });
const teams = (i) => ({ group: i % 2 ? 'red' : 'blue' });
const typesOf = (events) => [...new Set(events.map(({ type }) => type))];
const farthest = (crowd) => Math.max(...crowd.agents.map(({ position }) => distance(position, CENTER)));

describe.each([
  ['mixed priorities', ranks],
  ['enemies', teams],
])('a gathering of %s', (_, rulesOf) => {
  test.each([1, 2])('closes round a point, and nobody is stuck (%i)', (seed) => {
    const { crowd } = gather(seed, 150, CENTER, rulesOf);
    expect(typesOf(run(crowd, 60).events)).toEqual(['arrived']);
    expect(statesOf(crowd)).toEqual(['arrived']);
    expect(farthest(crowd)).toBeLessThan(8.5);
  });

  test.each([1, 2])('all get into a range that they half fill (%i)', (seed) => {
    const { crowd } = gather(seed, 150, { near: CENTER, range: 6.2 }, rulesOf);
    expect(typesOf(run(crowd, 60).events)).toEqual(['arrived']);
    crowd.step(10);
    expect(farthest(crowd)).toBeLessThan(6.2 + 1e-6);
  });
});

test('a senior in a range is not shoved by a junior who only passes through', () => {
  const crowd = new Crowd(yard());
  const senior = walker(crowd, [0, 0], undefined, { priority: 1 });
  senior.moveTo({ near: { x: 0, y: 0 }, range: 3 });
  run(crowd, 5);
  const place = senior.position;
  const junior = walker(crowd, [-6, place.y], [6, place.y]);
  run(crowd, 20);
  expect([junior.state, senior.position]).toEqual(['arrived', place]);
});

test.each([
  ['in a range make way for', (place) => ({ near: place, range: 3 }), 'arrived'],
  ['on points of their own stand firm against', (place) => place, 'stuck'],
])('seniors %s a junior whom they ring in', (_, goalAt, end) => {
  const crowd = new Crowd(yard());
  for (let i = 0; i < 9; i++) {
    const angle = (2 * Math.PI * i) / 9;
    const senior = walker(crowd, [Math.cos(angle), Math.sin(angle)], undefined, { priority: 1 });
    senior.moveTo(goalAt(senior.position));
  }
  run(crowd, 5);
  walker(crowd, [0, 0], [10, 0]);
  expect(typesOf(run(crowd, 40).events)).toEqual([end]);
});

test('a large crowd at a range that is too small comes to rest, and goes on alike when it is restored', () => {
  const { crowd, finder } = gather(1, 600, { near: CENTER, range: 7 }, ranks);
  crowd.step(6);
  const copy = Crowd.restore(finder, throughJson(crowd.snapshot()));
  for (const each of [crowd, copy]) each.step(2);
  expect(JSON.stringify(copy.snapshot())).toBe(JSON.stringify(crowd.snapshot()));
  const events = [];
  for (let time = 0; time < 60 && statesOf(crowd).includes('moving'); time += DT) events.push(...crowd.step(DT));
  expect([typesOf(events), statesOf(crowd)]).toEqual([['arrived'], ['arrived']]);
});

test.each([
  ['in the open', [4, 4]],
  ['in a corner', [0.8, 0.8]],
])('bodies that are slow to turn do not circle a goal that they share %s', (_, goal) => {
  for (let seed = 1; seed <= 90; seed++) {
    const random = new Random(seed);
    const { crowd } = onGrid(Array(8).fill('........'), { seed });
    for (let i = 0; i < 2 + (seed % 4); i++) {
      const body = { radius: random.range(0.25, 0.45), maxSpeed: 3, maxAcceleration: random.range(4, 8) };
      walker(crowd, [1.5 + 1.2 * i, random.range(6, 7.5)], goal, body);
    }
    run(crowd, 9);
    expect(statesOf(crowd), `seed ${seed}`).toEqual(['arrived']);
  }
});
