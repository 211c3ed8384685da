// Throngs that meet in a lane, where nobody can pass.
import { expect, test } from 'vitest';
import { Crowd, Horde, Squad } from 'waywise/crowd';
import { Rollback } from 'waywise/rollback';
import { throughJson } from '../support/json.js';
import { fill, isSorted, stepOn } from './dead-ends.js';
import { halls, playHalls } from './halls.js';
import { lane, windingLane } from './lanes.js';
import { statesOf } from './scenes.js';

const SMALL = { count: 8, length: 16, bends: 2 };

function expectThrough(scene, seconds, eachStep?) {
  const { events } = fill(scene, seconds, eachStep);
  expect(isSorted(scene.crowd, scene.orders)).toBe(true);
  expect(events.filter(({ type }) => type !== 'arrived')).toEqual([]);
}

test.each([
  ['with bends', { count: 30, bends: 4 }],
  ['on a mesh', { count: 12, bends: 2, map: 'mesh' }],
  ['with niches, in mixed sizes and speeds', { count: 16, bends: 2, niches: 3, isMixed: true }],
])('two throngs get through a lane %s, and none is ever stuck', (_, options) => {
  expectThrough(lane(3, options), 200);
});

test.each([
  ['one is shoved past the point that it heads for', 3],
  ['two are wedged abreast in a bend', 41],
  ['two are wedged abreast in a bend', 121],
  ['two are wedged abreast in its mouth', 297],
  ['two keep giving way to each other at its mouth', 324],
])('a file of mixed sizes keeps moving through a winding lane where %s (%i)', (_, seed) => {
  expectThrough(windingLane(seed), 50);
});

test('a stream that never ends lets the other have a turn', () => {
  const scene = lane(1, { count: 8, length: 24 });
  const [east, west] = [scene.orders.slice(0, 8), scene.orders.slice(8)];
  const { crowd } = scene;
  // They set out late, so that the stream has got further.
  for (const order of west) order.step = 90;
  const stream = east.map(({ id }) => crowd.get(id));
  fill({ crowd, orders: west }, 100, (step) => {
    if (step % 20 !== 0) return;
    const agent = stream.pop() ?? crowd.add({ position: { x: 20, y: 13.5 }, radius: 0.4, maxSpeed: 3 });
    agent.moveTo({ x: 75.5, y: 0.5 });
    for (const through of crowd.agents.filter(({ goal, position }) => goal?.x === 75.5 && position.x > 60))
      crowd.remove(through);
  });
  expect(isSorted(crowd, west)).toBe(true);
});

const SENDERS = {
  squad: (crowd, agents, goal) => new Squad(crowd, agents).moveTo(goal),
  horde(crowd, agents, goal) {
    const horde = new Horde(crowd);
    for (const agent of agents) horde.add(agent);
    horde.chase(goal);
  },
  throng: (_, agents, goal) => agents.map((agent) => agent.moveTo(goal)),
};

test.each([
  ['squad', 'squad', 17, { bends: 4, length: 40 }],
  ['squad', 'throng', 5, { bends: 4, length: 40 }],
  ['horde', 'horde', 129, { length: 16 }],
  ['squad', 'horde', 2, { bends: 2, length: 16, isMixed: true }],
])('a %s and a %s get past each other in a lane, while the map is edited', (one, other, seed, options) => {
  const { crowd, grid } = lane(seed, { count: 10, ...options });
  const [east, west] = [crowd.agents.slice(0, 10), crowd.agents.slice(10)];
  SENDERS[one](crowd, east, { x: grid.width - 13, y: 13 });
  SENDERS[other](crowd, west, { x: 13, y: 13 });
  const events = [];
  for (let second = 0; second < 200 && statesOf(crowd).join() !== 'arrived'; second++) {
    grid.set({ x: 3, y: 0 }, second % 2 ? 'ground' : 'wall');
    events.push(...crowd.step(1));
  }
  expect(new Set(events.map(({ type }) => type))).toEqual(new Set(['arrived']));
  expect(crowd.agents.filter(({ position }) => position.x > grid.width / 2)).toEqual(east);
});

test('taking turns in a lane is the same bit for bit through restores and rollbacks', () => {
  const [plain, restored, rolled] = [0, 1, 2].map(() => lane(1, SMALL));
  const rollback = new Rollback([rolled.crowd]);
  const { orders } = plain;
  const entries = new Set();
  expectThrough(plain, 100, (step) => {
    if (step % 45 === 0) {
      const snapshot = throughJson(restored.crowd.snapshot());
      for (const bars of snapshot.gates?.columns.bars ?? []) if (bars.length === 2) entries.add(bars[0].from.x < 34);
      restored.crowd = Crowd.restore(restored.finder, snapshot);
      const frame = rollback.save();
      for (let ahead = 0; ahead < 20; ahead++) stepOn(rolled.crowd, orders, step + ahead);
      rollback.restore(frame);
    }
    for (const { crowd } of [restored, rolled]) stepOn(crowd, orders, step);
  });
  expect(entries.size).toBe(2);
  expect(restored.crowd.snapshot()).toEqual(plain.crowd.snapshot());
  expect(rolled.crowd.snapshot()).toEqual(plain.crowd.snapshot());
});

test('mixed bodies get through lanes on two storeys and to goals in them, with an edit in every frame and restores', () => {
  const scene = halls(26, 5);
  expect(playHalls(scene, 300).filter(({ type }) => type === 'stuck')).toEqual([]);
  scene.crowd.step(40); // for those who go back to their goals
  expect(isSorted(scene.crowd, scene.orders)).toBe(true);
});

test.each([
  ['one who is sent back against it keeps no gate alive', 69],
  ['those who go round it remember that after making room', 113],
])('where one of a higher priority has parked in a lane, all come to rest: %s', (_, seed) => {
  const scene = halls(seed, 0);
  playHalls(scene, 300);
  expect(statesOf(scene.crowd)).not.toContain('moving');
});

test('a damaged gate is refused', () => {
  const scene = lane(1, SMALL);
  fill(scene, 15);
  for (const damage of [
    ({ bars }) => bars[0].splice(0),
    ({ bars }) => bars.fill(null),
    ({ bars }) => delete bars[0][0].to,
  ]) {
    const snapshot = throughJson(scene.crowd.snapshot());
    damage(snapshot.gates.columns);
    expect(() => Crowd.restore(scene.finder, snapshot), String(damage)).toThrow(/bars/);
  }
});
