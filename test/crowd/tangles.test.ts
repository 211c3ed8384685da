// Maps that are one body wide all over, where agents can change places only by a plan for them all.
import { describe, expect, test } from 'vitest';
import { distance, GridPathfinder, Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { MeshPathfinder, NavMesh } from 'waywise/navmesh';
import { Rollback } from 'waywise/rollback';
import { throughJson } from '../support/json.js';
import { deadEnd, fill, isSorted, stepOn } from './dead-ends.js';
import { burrow, maze } from './mazes.js';
import { box, DT, onGrid, run, statesOf, walker } from './scenes.js';

const FIRST = Number(process.env.WAYWISE_SEED ?? 1);
const seeds = (count) =>
  Array.from({ length: Math.ceil(count * Number(process.env.WAYWISE_RUNS ?? 1)) }, (_, i) => FIRST + i);
/** A small maze that pushing and giving way do not solve. */
const knot = (options = {}) => maze(2, { side: 13, count: 8, ...options });
const planOf = (crowd) => crowd.snapshot().passages.columns;

function expectUntangled(scene, seconds, name?) {
  const { events } = fill(scene, seconds);
  expect(isSorted(scene.crowd, scene.orders), name).toBe(true);
  expect(
    events.filter(({ type }) => type !== 'arrived'),
    name,
  ).toEqual([]);
}

/** Plays until a plan is being walked. */
function untilPlanned(scene) {
  for (let step = 0; !planOf(scene.crowd).schedule; ) {
    for (const end = step + 15; step < end; step++) stepOn(scene.crowd, scene.orders, step);
    expect(step * DT).toBeLessThan(60);
  }
  return { ...scene, orders: scene.orders.map((order) => ({ ...order, step: -1 })) };
}

/** Tries every arrangement that moving one unit at a time by one cell can reach. */
function isSolvable({ grid, journeys }) {
  const cells = grid.cellsOf('ground');
  const beside = cells.map((cell) => [...cells.keys()].filter((other) => distance(cell, cells[other]) === 1));
  const indexOf = (cell) => cells.findIndex((other) => distance(cell, other) === 0);
  const [start, goal] = ['from', 'to'].map((end) =>
    String.fromCharCode(...journeys.map((journey) => indexOf(journey[end]))),
  );
  const seen = new Set([start]);
  for (const state of seen) {
    for (let unit = 0; unit < state.length; unit++) {
      for (const next of beside[state.charCodeAt(unit)].map((cell) => String.fromCharCode(cell))) {
        if (!state.includes(next)) seen.add(state.slice(0, unit) + next + state.slice(unit + 1));
      }
    }
  }
  return seen.has(goal);
}

describe('a maze', () => {
  test.each([
    ['on a grid', {}],
    ['on a mesh', { map: 'mesh' }],
    ['on a shrunk mesh', { map: 'shrunk mesh' }],
    ['of mixed sizes and speeds, among idlers', { isMixed: true, idlers: 3, isAnywhere: true }],
    ['with loops and a room', { loops: 3, rooms: 1, count: 16 }],
    ['with little search budget', { searchBudget: 500 }],
  ])(
    'lets all through %s',
    (_, options) => {
      for (const seed of seeds(1)) expectUntangled(maze(seed + 1, { side: 15, ...options }), 300, `seed ${seed + 1}`);
    },
    600_000,
  );

  test.each([
    ['a fifth', 9, { count: 40 }],
    ['a third', 1, { side: 15, count: 32 }],
  ])('with %s of its cells taken lets all through', (_, seed, options) => {
    expectUntangled(maze(seed, options), 900);
  });

  test('that is too large for one survey lets all through', () => {
    expectUntangled(maze(3, { side: 31, count: 12 }), 400);
  });

  test('has room for a gathering among those who have other goals', () => {
    const scene = knot();
    const rally = scene.orders.slice(0, 3);
    for (const order of rally) order.goal = rally[0].goal;
    fill(scene, 120);
    expect(statesOf(scene.crowd)).toEqual(['arrived']);
    for (const { id, goal } of scene.orders) {
      const way = new GridPathfinder(scene.grid).findPath(
        ...[scene.crowd.get(id).position, goal].map((point) => scene.grid.toCell(point)),
      );
      expect(way.path.length).toBeLessThanOrEqual(id < 3 ? 3 : 0);
    }
  });

  test('is solved apart from one that lies right above it', () => {
    const [lower, upper] = [knot(), maze(5, { side: 13, count: 8 })];
    const squares = [lower, upper].flatMap(({ grid }, storey) =>
      grid
        .cellsOf('ground')
        .flatMap(({ x, y }) => box(x, y, x + 1, y + 1).map((corner) => ({ ...corner, height: 3 * storey }))),
    );
    squares.push(...box(0, 0, 13, 13).map((corner) => ({ ...corner, height: 6 })));
    const polygons = Array.from({ length: squares.length / 4 }, (_, i) => [0, 1, 2, 3].map((corner) => 4 * i + corner));
    const crowd = new Crowd(new MeshPathfinder(NavMesh.fromPolygons(squares, polygons)));
    const orders = [lower, upper].flatMap((scene, storey) =>
      scene.orders.map(({ id, goal }) => ({
        id: crowd.add({ position: { ...scene.crowd.get(id).position, height: 3 * storey }, radius: 0.4, maxSpeed: 3 })
          .id,
        goal: { ...goal, height: 3 * storey },
        step: 0,
      })),
    );
    // More than could ever be in one plan, on a third storey.
    for (let i = 0; i < 300; i++) {
      crowd.add({
        position: { x: 1 + (i % 20) / 2, y: 1 + Math.floor(i / 20) / 2, height: 6 },
        radius: 0.1,
        maxSpeed: 1,
      });
    }
    expectUntangled({ crowd, orders }, 150);
  });
});

test('a cramped puzzle is solved if moving cell by cell can solve it, and otherwise comes to rest', () => {
  const answers = new Set();
  for (const seed of seeds(16)) {
    const scene = burrow(seed, { size: 12, count: 3 });
    answers.add(isSolvable(scene));
    if (isSolvable(scene)) expectUntangled(scene, 60, `seed ${seed}`);
    else {
      fill(scene, 150);
      // One who is pushed back and gains new ground is on its way for a while.
      run(scene.crowd, 30);
      expect(statesOf(scene.crowd), `seed ${seed}`).not.toContain('moving');
    }
  }
  expect(answers.size).toBe(2);
}, 600_000);

test('so is one in which every place counts, with bodies nearly as wide as its passages', () => {
  const scene = burrow(179, { size: 16, count: 4, radius: 0.47 });
  fill(scene, 120);
  expect(isSorted(scene.crowd, scene.orders)).toBe(true);
});

test.each([
  [34, { size: 22, count: 12 }],
  [758, { size: 26, count: 11 }],
])('files that are wedged into each other at a junction line up for their plan (%i)', (seed, options) => {
  expectUntangled(burrow(seed, options), 150);
});

test('a file of mixed sizes that has arched in the bend of a full dead end comes loose', () => {
  expectUntangled(deadEnd(5140, { shape: 'bent', count: 19, start: 'reversed', isMixed: true }), 80);
});

describe('while a plan is walked', () => {
  test('the map may be edited in every frame, and a door be shut for a while', () => {
    const scene = untilPlanned(knot());
    const { grid, crowd, orders } = scene;
    const random = new Random(1);
    const door = grid
      .cellsOf('ground')
      .find(
        (cell) =>
          crowd.agents.every((agent) => distance(agent.position, grid.toWorld(cell)) > 2) &&
          cell.x % 2 === 0 &&
          cell.y > 4,
      );
    fill(scene, 200, (step) => {
      const post = { x: 2 + 2 * random.int(5), y: 2 + 2 * random.int(5) };
      for (const terrain of ['ground', 'wall']) grid.set(post, terrain);
      if (step === 0 || step === 300) grid.set(door, step === 0 ? 'wall' : 'ground');
    });
    expect(isSorted(crowd, orders)).toBe(true);
  });

  test.each([
    ['hold', (agent) => agent.hold(), 'holding'],
    ['stop', (agent) => agent.stop(), 'idle'],
  ])('%s is obeyed at once', (_, order, state) => {
    const { crowd } = untilPlanned(knot());
    crowd.step(1);
    const agent = crowd.agents.find(({ velocity }) => Math.hypot(velocity.x, velocity.y) > 2);
    const { position } = agent;
    order(agent);
    for (let step = 0; step < 3; step++) crowd.step(DT);
    expect(agent.state).toBe(state);
    // One who is idle coasts for a moment rather than be run into. At a walk, it would have gone 0.3.
    expect(distance(agent.position, position)).toBeLessThan(0.15);
  });

  test('agents may be removed, teleported, added and sent elsewhere', () => {
    const scene = untilPlanned(knot());
    const { crowd } = scene;
    const { id, goal: freed } = scene.orders.pop();
    const gone = crowd.get(id);
    const [first, second, third] = crowd.agents;
    const { position } = first;
    first.teleport(gone.position);
    first.moveTo(scene.orders[0].goal);
    crowd.remove(gone);
    crowd.add({ position, radius: 0.3, maxSpeed: 2 });
    second.maxSpeed = 1;
    third.moveTo(Object.assign(scene.orders[third.id].goal, freed));
    expectUntangled(scene, 200);
  });
});

test.each([
  ['holds', { maxSpeed: 0 }],
  ['has a higher priority', { priority: 1 }],
  ['is hostile', { group: 'red' }],
])('no plan moves one who %s', (_, rules) => {
  const rows = ['#.#####.###', '...........', '#####.#####'];
  const { crowd } = onGrid(rows, { hostile: [['red', 'blue']] });
  const guard = walker(crowd, [7.5, 0.5], undefined, rules);
  for (const x of [0.5, 1.5, 2.5, 3.5]) walker(crowd, [x + 7, 1.5], [11 - x, 1.5], { radius: 0.4, group: 'blue' });
  for (let step = 0; step < 60 / DT; step++) crowd.step(DT);
  expect(guard.position).toEqual({ x: 7.5, y: 0.5 });
  expect(crowd.agents.slice(1).map(({ position }) => Math.round(position.x * 10))).toEqual([105, 95, 85, 75]);
});

describe('a plan that is under way', () => {
  test.each(['grid', 'mesh'])('on a %s is the same bit for bit through restores and rollbacks', (map) => {
    const [plain, restored, rolled] = [0, 1, 2].map(() => knot({ map, searchBudget: 1000 }));
    const rollback = new Rollback([rolled.crowd]);
    const { orders } = plain;
    const stages = new Set();
    fill(plain, 120, (step) => {
      if (step % 25 === 0) {
        const { tangle, schedule } = planOf(restored.crowd);
        stages.add(schedule ? 'walked' : tangle ? 'searched for' : 'none');
        restored.crowd = Crowd.restore(restored.finder, throughJson(restored.crowd.snapshot()));
        const frame = rollback.save();
        for (let ahead = 0; ahead < 30; ahead++) stepOn(rolled.crowd, orders, step + ahead);
        rollback.restore(frame);
      }
      for (const { crowd } of [restored, rolled]) stepOn(crowd, orders, step);
    });
    expect(stages.size).toBe(3);
    expect(isSorted(plain.crowd, orders)).toBe(true);
    expect(restored.crowd.snapshot()).toEqual(plain.crowd.snapshot());
    expect(rolled.crowd.snapshot()).toEqual(plain.crowd.snapshot());
  });

  test('is refused if it is damaged', () => {
    const { crowd, finder } = untilPlanned(knot());
    for (const damage of [
      ({ tangle }) => Object.assign(tangle[0].pieces[0].from, { node: 400 }),
      ({ tangle }) => tangle[0].pieces.pop(),
      ({ schedule }) => schedule[0].visits[0].push([9999, -1, 0]),
      ({ schedule }) => schedule[0].visits[0].splice(0),
      ({ progress }) => progress[0].fill(9999),
      ({ progress }) => progress[0].pop(),
    ]) {
      const snapshot = throughJson(crowd.snapshot());
      damage(snapshot.passages.columns);
      expect(() => Crowd.restore(finder, snapshot), String(damage)).toThrow(/passages|schedule/);
    }
  });
});
