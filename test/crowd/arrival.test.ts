import { describe, expect, test } from 'vitest';
import { distance, Grid, GridPathfinder, Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { DT, onGrid, run, statesOf, walker, yard } from './scenes.js';

const ORIGIN = { x: 0, y: 0 };

describe('a rally point', () => {
  test.each([
    ['a building beside it', (x, y) => x >= 44 && x < 48 && y >= 18 && y < 22],
    ['a gate before it', (x, y) => x === 46 && (y < 19 || y > 21)],
  ])('with %s is still gathered round closely', (_, isWall) => {
    const grid = new Grid({ width: 70, height: 40 });
    const crowd = new Crowd(new GridPathfinder(grid));
    const goal = { x: 50.5, y: 20.5 };
    for (let i = 0; i < 100; i++)
      walker(crowd, [38 - 1.5 * (i >> 2), 19 + (i & 3)], [50.5, 20.5], { radius: 0.4, maxSpeed: 8 });
    crowd.step(0.5);
    for (let y = 0; y < 40; y++) for (let x = 0; x < 70; x++) if (isWall(x, y)) grid.set({ x, y }, 'wall');
    crowd.step(30);
    expect(statesOf(crowd)).toEqual(['arrived']);
    // Packed as tightly as discs can be, they would reach 4.2 from it.
    expect(Math.max(...crowd.agents.map(({ position }) => distance(position, goal)))).toBeLessThan(10);
  });

  test('one who settles short can be told from one at its goal', () => {
    const crowd = new Crowd(yard());
    const [first, second] = [walker(crowd, [2, 0], [0, 0]), walker(crowd, [-8, 0], [0, 0])];
    expect(crowd.step(10)).toEqual([
      { type: 'arrived', agent: first, order: 1 },
      { type: 'arrived', agent: second, order: 1, settledShort: true },
    ]);
    expect([first.settledShort, second.settledShort]).toEqual([false, true]);
    expect(distance(first.position, ORIGIN)).toBeLessThan(1e-3);
  });

  test('a free goal in the middle of a settled block is reached exactly', () => {
    const crowd = new Crowd(yard());
    for (let i = 0; i < 49; i++) {
      const place = [0.7 * ((i % 7) - 3), 0.7 * (Math.floor(i / 7) - 3)];
      if (i !== 24) walker(crowd, place, place);
    }
    const last = walker(crowd, [-9, 0.2], [0, 0]);
    crowd.step(25);
    expect([last.state, last.settledShort]).toEqual(['arrived', false]);
    expect(distance(last.position, ORIGIN)).toBeLessThan(0.01);
  });

  test.each([
    ['before', 1],
    ['after', 10],
  ])('one who has lost its route is moved off it, %s the other has come', (_, seconds) => {
    const crowd = new Crowd(yard());
    const [stranded, comer] = [walker(crowd, [0, 0]), walker(crowd, [-8, 0], [0, 0])];
    crowd.step(seconds);
    stranded.moveTo({ x: 99, y: 0 });
    const events = crowd.step(10).filter(({ agent }) => agent === comer);
    expect(events.filter(({ settledShort }) => settledShort)).toEqual([]);
    expect([stranded.state, comer.state, comer.settledShort]).toEqual(['no-route', 'arrived', false]);
    expect(distance(comer.position, ORIGIN)).toBeLessThan(0.01);
  });

  test('a parked agent in a door is no reason to settle, though the goal is taken', () => {
    const { crowd } = onGrid(['....#.......', '............', '....#.......']);
    for (const x of [4.5, 10.5]) walker(crowd, [x, 1.5], undefined, { maxSpeed: 0 });
    const agent = walker(crowd, [0.5, 1.5], [10.5, 1.5]);
    crowd.step(30);
    expect(agent.state).toBe('stuck');
  });
});

describe('a range', () => {
  /** Round a target of radius 1.4, a range of 2.3 has room for 17 of radius 0.4. */
  function attack(
    count,
    { holds = false, isReordered = false, placeOf = (i) => [-15 + (i % 5), Math.floor(i / 5)] } = {},
  ) {
    const crowd = new Crowd(yard());
    walker(crowd, [0, 0], undefined, { radius: 1.4, maxSpeed: 0 });
    const units = Array.from({ length: count }, (_, i) =>
      walker(crowd, placeOf(i), undefined, { radius: 0.4, maxSpeed: 4 }),
    );
    for (let step = 0; step < 600; step++) {
      for (const unit of units) {
        if (step === 0 || (isReordered && unit.state === 'moving')) unit.moveTo({ near: ORIGIN, range: 2.3 });
      }
      for (const { agent, settledShort } of crowd.step(DT)) if (holds && !settledShort) agent.hold();
    }
    const inRange = () => units.filter(({ position }) => distance(position, ORIGIN) <= 2.3 + 1e-6);
    return { crowd, units, inRange };
  }

  test.each([
    ['from one side', {}],
    ['who hold as they arrive', { holds: true }],
    ['who are ordered in every frame', { isReordered: true }],
    ['from all round', { placeOf: (i) => [(9 + (i % 4)) * Math.cos(i * 2.4), (9 + (i % 4)) * Math.sin(i * 2.4)] }],
  ])('that is nearly filled takes all, %s', (_, options) => {
    expect(attack(15, options).inRange()).toHaveLength(15);
  });

  test('those for whom there is no room settle short, and move up when room is made', () => {
    const { crowd, units, inRange } = attack(24);
    expect(units.map(({ state }) => state)).toEqual(Array(24).fill('arrived'));
    const front = inRange();
    expect(front.length).toBeGreaterThanOrEqual(16);
    expect(units.filter(({ settledShort }) => !settledShort)).toEqual(front);
    for (const fallen of front.slice(0, 12)) crowd.remove(fallen);
    crowd.step(10);
    expect(inRange().filter(({ removed }) => !removed)).toHaveLength(12);
  });

  test('a wide one takes a hundred of mixed sizes, though a wall cuts it in half', () => {
    const grid = new Grid({ width: 60, height: 30 });
    for (let y = 0; y < 30; y++) for (let x = 52; x < 60; x++) grid.set({ x, y }, 'wall');
    const crowd = new Crowd(new GridPathfinder(grid));
    const [random, target] = [new Random(1), { x: 50.5, y: 15.5 }];
    for (let i = 0; i < 100; i++) {
      const body = { radius: random.pick([0.3, 0.4, 0.5]), maxSpeed: 4 };
      walker(crowd, [20 + 1.2 * (i % 10), 10 + 1.2 * Math.floor(i / 10)], undefined, body).moveTo({
        near: target,
        range: 9,
      });
    }
    run(crowd, 30);
    crowd.step(3);
    expect(crowd.agents.filter(({ position }) => distance(position, target) > 9 + 1e-6).length).toBe(0);
  });
});
