import { expect, test } from 'vitest';
import { distance } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { throughJson } from '../support/json.js';
import { cage } from './cages.js';
import { DT, onGrid, run, walker } from './scenes.js';

const FIRST = Number(process.env.WAYWISE_SEED ?? 1);
const SEEDS = Array.from({ length: Math.ceil(6 * Number(process.env.WAYWISE_RUNS ?? 1)) }, (_, i) => FIRST + i);
/** In these, pushing alone wedges the giant in a door, or a walker in a corner behind it. */
const TIGHT = [12, 13, 29, 36, 66, 77, 106, 239, 312, 510, 714, 1206, 1416, 1459, 2522, 3169, 5110, 6666, 6864];

test.each([...SEEDS, ...TIGHT])('whoever fits past a caged giant arrives, and the others say so (%i)', (seed) => {
  for (const { agent, fits, events } of cage(seed).outcomes) {
    if (fits) expect(events, `agent ${agent.id}`).toEqual(['arrived']);
    else expect(['stuck', 'arrived'], `agent ${agent.id}`).toContain(agent.state);
  }
});

/** The giant leaves a gap of 0.6 at most. */
function stall() {
  const scene = onGrid(['....######....', '....#....#....', '..............', '....######....']);
  const giant = walker(scene.crowd, [7, 2], [7, 2], { radius: 0.7 });
  const wide = walker(scene.crowd, [2.5, 2.5], [12.5, 0.5], { radius: 0.4 });
  const slim = walker(scene.crowd, [0.5, 2.5], [12.5, 3.5], { radius: 0.25 });
  const { events } = run(scene.crowd, 40);
  const eventsOf = (agent) => events.filter((event) => event.agent === agent).map(({ type }) => type);
  return { ...scene, giant, wide, slim, eventsOf };
}

test('one who is too wide lets a slimmer one by, and the giant goes back to its goal', () => {
  const { giant, wide, slim, eventsOf } = stall();
  expect([giant, wide, slim].map(eventsOf)).toEqual([['arrived'], ['stuck'], ['arrived']]);
  expect(distance(giant.position, { x: 7, y: 2 })).toBeLessThan(0.05);
});

test.each([
  ['is removed', ({ crowd, giant }) => crowd.remove(giant)],
  ['shrinks', ({ giant }) => Object.assign(giant, { radius: 0.45 })],
  ['gets a recess to stand in', ({ grid }) => [6, 7].map((x) => grid.set({ x, y: 0 }, 'ground'))],
])('one who is stuck at a cage goes on when the giant %s', (_, change) => {
  const scene = stall();
  change(scene);
  run(scene.crowd, 60);
  expect(scene.wide.state).toBe('arrived');
});

test('a crowd that is restored in any step of clearing a cage goes on alike', () => {
  let copy: Crowd;
  let steps = 0;
  cage(1416, {
    seconds: 12,
    eachStep(_time, _outcomes, crowd, { finder }) {
      const saved = throughJson(crowd.snapshot());
      copy?.step(DT);
      if (copy) expect(JSON.stringify(copy.snapshot())).toBe(JSON.stringify(saved));
      copy = Crowd.restore(finder, saved);
      steps++;
    },
  });
  expect(steps).toBeGreaterThan(10 / DT);
});

test('those who fit neither of two cages do not try each in turn for good', () => {
  const rows = ['....######....', '....#....#....', '..............', '....######....'];
  const { crowd } = onGrid([...rows, ...rows]);
  for (const y of [2, 6]) walker(crowd, [7, y], undefined, { radius: 0.7 });
  const wide = [1, 2, 3, 5].map((y) => walker(crowd, [1.5, y], [12.5, y], { radius: 0.4 }));
  crowd.step(90);
  expect(wide.map(({ state }) => state)).toEqual(Array(4).fill('stuck'));
  expect(crowd.step(30)).toEqual([]);
});
