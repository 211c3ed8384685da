// Many agents with goals of their own in one passage that is too narrow to pass in.
import { describe, expect, test } from 'vitest';
import { distance, Grid, GridPathfinder, Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { Rollback } from 'waywise/rollback';
import { throughJson } from '../support/json.js';
import { deadEnd, fill, isSorted, SHAPES, stepOn } from './dead-ends.js';
import { DT, onGrid, run, statesOf, walker } from './scenes.js';

const FIRST = Number(process.env.WAYWISE_SEED ?? 1);
const RUNS = Math.ceil(3 * Number(process.env.WAYWISE_RUNS ?? 1));
const MINE = ['......######', '......######', '............', '......######', '......######'];

/** Each arrives once and at its goal, in no more time than a sensible order takes. */
function expectSorted(scene, name?) {
  const { seconds, events } = fill(scene, scene.sensible);
  expect(isSorted(scene.crowd, scene.orders), `${name} after ${seconds} s`).toBe(true);
  expect(
    events.map(({ type, settledShort }) => settledShort ?? type),
    name,
  ).toEqual(scene.orders.map(() => 'arrived'));
}

describe.each(Object.keys(SHAPES))('a %s dead end', (shape) => {
  test.each(['outside', 'inside', 'reversed', 'anywhere'])('fills in a sensible time from a start %s', (start) => {
    for (let seed = FIRST; seed < FIRST + RUNS; seed++) {
      const random = new Random(`${shape} ${start}`.length * 1000 + seed);
      const options = {
        ...{ shape, start, map: ['grid', 'mesh', 'shrunk mesh'][seed % 3], count: 2 + random.int(19) },
        ...{ idlers: random.pick([0, 3]), spread: random.pick([0, 10]), isMixed: random.next() < 0.5 },
      };
      expectSorted(deadEnd(seed, options), JSON.stringify({ seed, ...options }));
    }
  });
});

test('twenty reverse their order in a full dead end', () => {
  expectSorted(deadEnd(1, { count: 20, start: 'reversed' }));
});

test.each([1, 2])('a passage with two mouths fills from both halls (%i)', (seed) => {
  expectSorted(deadEnd(seed, { count: 8, isThrough: true }));
});

test('those bound shallower wait outside, and nobody who has gone in comes out again', () => {
  const { crowd } = onGrid(MINE.map((row) => '.'.repeat(10) + row));
  const file = [0, 1, 2, 3, 4, 5].map((i) => walker(crowd, [10.5 - 2 * i, 2.5], [16.5 + i, 2.5], { radius: 0.4 }));
  const entered = [];
  run(crowd, 30, () => {
    entered.push(...file.filter((agent) => agent.position.x > 16.2 && !entered.includes(agent)));
    expect(entered.filter(({ position }) => position.x < 16)).toEqual([]);
  });
  expect(entered.map(({ id }) => id)).toEqual([5, 4, 3, 2, 1, 0]);
});

test('those who are in order at the far end are left in peace', () => {
  const { crowd } = onGrid(MINE);
  const [deepest] = [11.5, 10.5, 9.5, 8.5].map((x, i) =>
    walker(crowd, [x, 2.5], [[11.5, 8.5, 9.5, 10.5][i], 2.5], { radius: 0.4 }),
  );
  run(crowd, 30, () => expect(deepest.position.x).toBeGreaterThan(11.4));
  expect(statesOf(crowd)).toEqual(['arrived']);
});

test.each([1, 2, 3])('those who have arrived take up shuffled goals, given one by one (%i)', (seed) => {
  const scene = deadEnd(seed, { count: 6 });
  fill(scene, scene.sensible);
  const goals = new Random(seed).shuffle(scene.orders.map(({ goal }) => goal));
  const orders = scene.orders.map(({ id }, i) => ({ id, goal: goals[i], step: 45 * i }));
  fill({ ...scene, orders }, 60);
  expect(isSorted(scene.crowd, orders)).toBe(true);
});

test('an order that is repeated in every frame does not keep anybody from filing out', () => {
  const scene = deadEnd(1, { count: 6, start: 'reversed' });
  fill(scene, scene.sensible, () => {
    for (const agent of scene.crowd.agents) if (agent.state === 'moving') agent.moveTo(agent.goal);
  });
  expect(isSorted(scene.crowd, scene.orders)).toBe(true);
});

test('one who holds in a dead end leaves those beyond it stuck, and those before it in order', () => {
  const { crowd } = onGrid(MINE);
  walker(crowd, [9.5, 2.5], undefined, { radius: 0.4 }).hold();
  const [beyond, ...before] = [11.5, 6.5, 7.5, 8.5].map((x, i) =>
    walker(crowd, [0.5 + i, 0.5 + i], [x, 2.5], { radius: 0.4 }),
  );
  crowd.step(90);
  expect(beyond.state).toBe('stuck');
  expect(before.filter(({ position, goal }) => distance(position, goal) > 0.05).map(({ id }) => id)).toEqual([]);
});

test('sorting goes on when the dead end is dug further meanwhile', () => {
  const grid = Grid.fromRows(MINE.map((row) => `${row}###`));
  const crowd = new Crowd(new GridPathfinder(grid));
  const orders = [0, 1, 2, 3, 4, 5].map((i) => ({
    id: walker(crowd, [6.5 + i, 2.5], undefined, { radius: 0.4 }).id,
    goal: { x: 13.5 - i, y: 2.5 },
    step: 0,
  }));
  fill({ crowd, orders }, 60, (step) => step === 40 && [12, 13].forEach((x) => void grid.set({ x, y: 2 }, 'ground')));
  expect(isSorted(crowd, orders)).toBe(true);
});

test.each([
  ['on the storey above', { x: 9, y: 2, layer: 1 }],
  ['in the yard', { x: 2, y: 0 }],
])('sorting goes on under an edit in every frame %s', (_, cell) => {
  const grid = Grid.fromRows([MINE, MINE]);
  const crowd = new Crowd(new GridPathfinder(grid));
  const orders = [0, 1, 2, 3, 4, 5].map((i) => ({
    id: walker(crowd, [6.5 + i, 2.5], undefined, { radius: 0.4 }).id,
    goal: { x: 11.5 - i, y: 2.5 },
    step: 0,
  }));
  fill({ crowd, orders }, 30, (step) => grid.set(cell, step % 2 ? 'ground' : 'wall'));
  expect(isSorted(crowd, orders)).toBe(true);
});

test('dead ends side by side and on two storeys are sorted apart', () => {
  const floor = [...MINE, ...MINE];
  const grid = Grid.fromRows([floor, floor]);
  const crowd = new Crowd(new GridPathfinder(grid));
  const orders = Array.from({ length: 24 }, (_, i) => {
    const [x, y, layer] = [6.5 + (i % 6), i % 12 < 6 ? 2.5 : 7.5, Math.floor(i / 12)];
    return { id: walker(crowd, [x, y, layer], undefined, { radius: 0.4 }).id, goal: { x: 18 - x, y, layer }, step: 0 };
  });
  fill({ crowd, orders }, 30);
  expect(isSorted(crowd, orders)).toBe(true);
});

test.each(['grid', 'mesh'])('sorting on a %s is the same bit for bit through restores and rollbacks', (map) => {
  const make = () =>
    deadEnd(4, { map, shape: 'comb', count: 9, start: 'anywhere', idlers: 2, spread: 2, isMixed: true });
  const [plain, restored, rolled] = [make(), make(), make()];
  const rollback = new Rollback([rolled.crowd]);
  const { orders } = plain;
  fill(plain, plain.sensible, (step) => {
    // The survey takes the first few steps.
    if (step < 30 || step % 20 === 0) {
      restored.crowd = Crowd.restore(restored.finder, throughJson(restored.crowd.snapshot()));
      const frame = rollback.save();
      for (let ahead = 0; ahead < 5; ahead++) stepOn(rolled.crowd, orders, step + ahead);
      rollback.restore(frame);
    }
    for (const { crowd } of [restored, rolled]) stepOn(crowd, orders, step);
  });
  expect(isSorted(plain.crowd, orders)).toBe(true);
  expect(restored.crowd.snapshot()).toEqual(plain.crowd.snapshot());
  expect(rolled.crowd.snapshot()).toEqual(plain.crowd.snapshot());
});

test('one who settled beside a goal that was taken moves up when that is left free', () => {
  const { crowd } = onGrid(Array(5).fill('.'.repeat(12)));
  const first = walker(crowd, [5.5, 2.5], [6.5, 2.5]);
  const second = walker(crowd, [0.5, 2.5], [6.5, 2.5]);
  crowd.step(8);
  expect(second.settledShort).toBe(true);
  first.moveTo({ x: 11.5, y: 2.5 });
  for (let time = 0; time < 5; time += DT) crowd.step(DT);
  expect([second.state, second.settledShort]).toEqual(['arrived', false]);
  expect(distance(second.position, second.goal)).toBeLessThan(0.01);
});
