import { describe, expect, test } from 'vitest';
import { distance, Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { doorway, runDoorway } from '../../bench/scenes/doorway.js';
import { DT, depthInWalls, onGrid, run, statesOf, walker, yard } from './scenes.js';

describe('known faults', () => {
  test('C1: two who meet head-on pass each other, the same way every time', () => {
    const [first, second] = [0, 1].map(() => {
      const crowd = new Crowd(yard());
      for (const x of [-5, 5]) walker(crowd, [x, 0], [-x, 0], { radius: 0.5, maxSpeed: 1 });
      const { seconds, gap } = run(crowd, 15);
      return { seconds, gap, states: statesOf(crowd) };
    });
    expect(first.states).toEqual(['arrived']);
    expect(first.gap).toBeGreaterThanOrEqual(0);
    expect(second).toEqual(first);
  });

  test('C3: a disc in the way is passed, whether it is a hole or an agent that cannot move', () => {
    const disc = Array.from({ length: 32 }, (_, i) => ({
      x: Math.cos((i * Math.PI) / 16),
      y: Math.sin((i * Math.PI) / 16),
    }));
    const [holed, peopled] = [new Crowd(yard([disc])), new Crowd(yard())];
    const post = walker(peopled, [0, 0], undefined, { radius: 1, maxSpeed: 0 });
    for (const crowd of [holed, peopled]) {
      const agent = walker(crowd, [-5, 0], [5, 0]);
      run(crowd, 8, () => expect(distance(agent.position, post.position)).toBeGreaterThan(1.29));
      expect(agent.state).toBe('arrived');
    }
    expect(post.position).toEqual({ x: 0, y: 0 });
  });

  test.each([2, 100])('C4: %i agents spawned on one spot part', (count) => {
    const crowd = new Crowd(yard());
    for (let i = 0; i < count; i++) walker(crowd, [0, 0]);
    crowd.step(count === 2 ? 1 : 8);
    expect(run(crowd, DT).gap).toBeGreaterThan(-1e-3);
  });

  test('a very long frame neither tunnels nor overshoots', () => {
    const { crowd, grid } = onGrid(['...#...', '...#...', '.......']);
    const [runner, sent] = [
      walker(crowd, [0.5, 0.5], undefined, { maxSpeed: 600 }),
      walker(crowd, [0.5, 2.5], [6.5, 0.5]),
    ];
    runner.steer({ x: 600, y: 0 });
    crowd.step(1e9);
    expect(runner.position.x).toBeLessThan(3);
    expect(depthInWalls(grid, runner)).toBeLessThan(0.002);
    expect(distance(sent.position, { x: 6.5, y: 0.5 })).toBeLessThan(1e-6);
  });
});

test.each([
  ['mesh', 1, 12],
  ['shrunk mesh', 2, 1.5],
  ['grid', 3, 19],
])(
  'the doorway clears within a minute on a %s',
  (map, seed, doorAt) => {
    const { seconds, nearest, deepest, stuck } = runDoorway(doorway({ map, seed, doorAt }));
    expect(seconds).toBeLessThan(60);
    expect(nearest).toBeGreaterThanOrEqual(0.6);
    expect(deepest).toBeLessThan(0.002);
    expect(stuck).toBe(0);
  },
  30_000,
);

describe('narrow places', () => {
  const ROOMS = Array.from({ length: 5 }, (_, y) => `.....${(y === 2 ? '.' : '#').repeat(6)}.....`);

  test('two files take turns in a corridor that is one body wide', () => {
    const { crowd } = onGrid(ROOMS);
    for (let y = 0.5; y < 5; y++) for (const x of [1.5, 14.5]) walker(crowd, [x, y], [16 - x, y]);
    expect(run(crowd, 40).gap).toBeGreaterThanOrEqual(0);
    expect(statesOf(crowd)).toEqual(['arrived']);
  });

  test('one who has arrived in a corridor makes way and goes back', () => {
    const { crowd } = onGrid(ROOMS);
    const [guard, passer] = [walker(crowd, [9.5, 2.5], [9.5, 2.5]), walker(crowd, [1.5, 2.5], [14.5, 0.5])];
    run(crowd, 20);
    crowd.step(5);
    expect([guard.state, passer.state]).toEqual(['arrived', 'arrived']);
    expect(distance(guard.position, { x: 9.5, y: 2.5 })).toBeLessThan(1e-3);
  });

  test('one who is pushed into a dead end gets its turn', () => {
    const { crowd } = onGrid(['...####', '.......', '...####']);
    const [inner, outer] = [walker(crowd, [6.5, 1.5], [0.5, 0.5]), walker(crowd, [5.5, 1.5], [6.5, 1.5])];
    run(crowd, 25);
    expect([inner.state, outer.state]).toEqual(['arrived', 'arrived']);
  });

  test('two who can never pass each other both say so within 25 seconds', () => {
    const { crowd } = onGrid(['......']);
    for (const x of [0.5, 5.5]) walker(crowd, [x, 0.5], [6 - x, 0.5]);
    expect(crowd.step(25).map(({ type }) => type)).toEqual(['stuck', 'stuck']);
  });

  test.each([
    ['a niche', ['.........', '####.####']],
    ['a niche between bends', ['..#####..', '#.#####.#', '#.......#', '####.####']],
  ])('two who fill a passage pass each other at %s', (_, rows) => {
    const { crowd } = onGrid(rows);
    for (const x of [0.5, 8.5]) walker(crowd, [x, 0.5], [9 - x, 0.5], { radius: 0.48 });
    const { gap, events } = run(crowd, 40);
    expect(events.map(({ type }) => type)).toEqual(['arrived', 'arrived']);
    expect(gap).toBeGreaterThanOrEqual(0);
  });

  test.each([20, 30])('two who meet in a passage of %i cells with no niche are stuck once, and stay so', (length) => {
    const { crowd } = onGrid(['.'.repeat(length)]);
    for (const x of [0.5, length - 0.5]) walker(crowd, [x, 0.5], [length - x, 0.5], { radius: 0.4 });
    expect(crowd.step(120).map(({ type }) => type)).toEqual(['stuck', 'stuck']);
  });

  test('two who push each other to and fro round bends say that they are stuck', () => {
    const { crowd } = onGrid(['##...', '##.#.', '...#.']);
    const ends = [
      [0.5, 2.5],
      [4.5, 2.5],
    ];
    for (const i of [0, 1]) walker(crowd, ends[i], ends[1 - i], { radius: 0.48 });
    expect(crowd.step(40).map(({ type }) => type)).toEqual(['stuck', 'stuck']);
    expect([crowd.step(60), statesOf(crowd)]).toEqual([[], ['stuck']]);
  });

  test('files that are slow to brake and start still take turns in a corridor', () => {
    const { crowd } = onGrid(ROOMS);
    const body = { radius: 0.4, maxSpeed: 3, maxAcceleration: 4 };
    for (const y of [0.5, 2.5, 4.5]) for (const x of [1.5, 14.5]) walker(crowd, [x, y], [16 - x, y], body);
    expect(run(crowd, 30).events.map(({ type }) => type)).toEqual(Array(6).fill('arrived'));
  });

  test('a long wait in a queue that moves is not reported as being stuck', () => {
    const { crowd } = onGrid(ROOMS);
    for (let i = 0; i < 20; i++) {
      const [x, y] = [0.5 + Math.floor(i / 5), 0.5 + (i % 5)];
      walker(crowd, [x, y], [16 - (4 - x), y], { radius: 0.4, maxSpeed: 0.7 });
    }
    const { seconds, events } = run(crowd, 90);
    expect(seconds).toBeGreaterThan(30);
    expect(events.map(({ type }) => type)).toEqual(Array(20).fill('arrived'));
  });

  test('a body fits a passage of its own width, and reports a narrower one', () => {
    const outcomes = [0.5, 0.6].map((radius) => {
      const { crowd } = onGrid(ROOMS);
      const agent = walker(crowd, [1.5, 0.7], [14.5, 4], { radius });
      return [run(crowd, 15).events.map(({ type }) => type), agent.state];
    });
    expect(outcomes).toEqual([
      [['arrived'], 'arrived'],
      [['no-route'], 'no-route'],
    ]);
  });

  test('two packed teams of mixed sizes swap ends of a winding corridor', () => {
    const rows = [
      '......##......##......',
      '......##......##......',
      '......##..##..##......',
      '..........##..........',
      '..........##..........',
    ];
    const { crowd, grid } = onGrid(rows);
    const random = new Random(1);
    for (let i = 0; i < 25; i++) {
      const [x, y] = [0.5 + (i % 5), 0.5 + Math.floor(i / 5)];
      for (const from of [x, 22 - x]) {
        walker(crowd, [from, y], [22 - from, y], { radius: random.range(0.25, 0.4), maxSpeed: random.range(2, 4) });
      }
    }
    let deepest = 0;
    const { gap } = run(crowd, 120, () => {
      for (const agent of crowd.agents) deepest = Math.max(deepest, depthInWalls(grid, agent));
    });
    expect(statesOf(crowd)).toEqual(['arrived']);
    expect(gap).toBeGreaterThanOrEqual(0);
    expect(deepest).toBeLessThan(0.0021);
  }, 30_000);
});

describe('goals that are taken', () => {
  test('an agent stops beside one who stands on its goal, and leaves it there', () => {
    const crowd = new Crowd(yard());
    const [holder, comer] = [walker(crowd, [0, 0]), walker(crowd, [-8, 0], [0, 0])];
    run(crowd, 10);
    expect(comer.state).toBe('arrived');
    expect(distance(comer.position, { x: 0, y: 0 })).toBeLessThan(0.9);
    expect(distance(holder.position, { x: 0, y: 0 })).toBeLessThan(0.3);
  });

  test('forty sent to one point gather closely round it and come to rest', () => {
    const crowd = new Crowd(yard());
    for (let i = 0; i < 40; i++) walker(crowd, [-15 + (i % 5), Math.floor(i / 5)], [0, 0]);
    expect(run(crowd, 20).gap).toBeGreaterThanOrEqual(0);
    crowd.step(5);
    expect(statesOf(crowd)).toEqual(['arrived']);
    expect(Math.max(...crowd.agents.map(({ position }) => Math.hypot(position.x, position.y)))).toBeLessThan(3.5);
    expect(Math.max(...crowd.agents.map(({ velocity }) => Math.hypot(velocity.x, velocity.y)))).toBeLessThan(1e-3);
  });

  test('a gathering in a winding passage extends round its corners', () => {
    const { crowd } = onGrid(['.......#...', '.......#.#.', '.........#.']);
    for (let i = 0; i < 18; i++) walker(crowd, [0.5 + (i % 6), 0.5 + Math.floor(i / 6)], [10.5, 2.5]);
    run(crowd, 40);
    expect(statesOf(crowd)).toEqual(['arrived']);
  });
});

test('only the groups that are paired step through each other', () => {
  const gapBetween = (groups) => {
    const crowd = new Crowd(yard(), { passThrough: [['ghost', 'red']] });
    for (const [i, x] of [-3, 3].entries()) walker(crowd, [x, 0], [-x, 0], { group: groups[i] });
    return run(crowd, 6).gap;
  };
  expect(gapBetween(['red', 'ghost'])).toBeCloseTo(-0.6);
  for (const groups of [
    ['red', 'red'],
    ['ghost', 'blue'],
    ['ghost', undefined],
  ]) {
    expect(gapBetween(groups)).toBeGreaterThanOrEqual(0);
  }
});
