import { expect, test } from 'vitest';
import { soak, TOWNS } from './towns.js';

const FIRST = Number(process.env.WAYWISE_SEED ?? 1);
const SEEDS = Array.from({ length: Math.ceil(2 * Number(process.env.WAYWISE_RUNS ?? 1)) }, (_, i) => FIRST + i);

test.each(Object.keys(TOWNS))(
  'in a random %s with mixed sizes and parked units, whoever has a way arrives, and whoever has none says so',
  (kind) => {
    let withWay = 0;
    for (const seed of SEEDS) {
      const { outcomes, deepest } = soak(kind, seed);
      expect(deepest).toBeLessThan(0.01);
      for (const { agent, wanted, events, miss } of outcomes) {
        const who = `seed ${seed}, agent ${agent.id}`;
        expect(agent.state, who).not.toBe('moving');
        if (wanted === 'gives up') expect(['stuck', 'no-route'], who).toContain(agent.state);
        if (wanted !== 'arrives') continue;
        withWay++;
        expect([agent.state, events.includes('stuck')], who).toEqual(['arrived', false]);
        expect(miss, who).toBeLessThan(agent.radius);
      }
    }
    expect(withWay).toBeGreaterThan(2 * SEEDS.length);
  },
  600_000,
);

test.each([118, 123])('one who comes round a newel to the storey below finds the walls there (%i)', (seed) => {
  expect(soak('stairwell', seed, { seconds: 5 }).deepest).toBeLessThan(0.01);
});

test('a route that passes one parked body on both sides, up a winding stair, is drawn', () => {
  expect(soak('stairwell', 41108).deepest).toBeLessThan(0.01);
});

test('one whose two ways are both shut by parked bodies does not try each in turn for good', () => {
  const { outcomes } = soak('warren', 41237, { seconds: 60 });
  expect(outcomes.filter(({ agent }) => agent.state === 'moving')).toEqual([]);
});

test.each([
  ['mesh', 1001],
  ['warren', 1015],
])('one who is wedged between parked bodies backs out, in %s %i', (kind, seed) => {
  const { outcomes } = soak(kind, seed, { seconds: 60 });
  expect(outcomes.filter(({ agent }) => agent.state === 'moving')).toEqual([]);
});

test.each([
  ['one who could not get back to its own goal stands on it', 'grid', 41025],
  ['one who could not get back to its own goal stands on it', 'mesh', 41038],
  ['somebody is held up on it in passing', 'grid', 41056],
  ['a building that is gone had stood beside it', 'mesh', 300230],
])('nobody settles far short of its goal because %s, in %s %i', (_, kind, seed) => {
  const outcomes = soak(kind, seed, { seconds: 60 }).outcomes.filter(({ wanted }) => wanted === 'arrives');
  expect(outcomes.filter(({ miss, agent }) => !(miss < agent.radius)).map(({ agent }) => agent.id)).toEqual([]);
});

test.each([
  ['wide bodies have goals in passages that slim ones pass in', 'warren', 5014],
  ['some only pass through a passage in which others have goals', 'grid', 6043],
  ['a caged body tries in vain to make way', 'grid', 41151],
  ['slim bodies enter a passage by a way that its survey for a wide one lacks', 'warren', 52156],
  ['parked bodies seem to shut a passage that a wide body gets through', 'warren', 52592],
  ['a plug is wedged between a wall and a parked body', 'warren', 52536],
  ['a plug is wedged between a corner and a parked body', 'warren', 52645],
  ['the only yard is full of parked bodies', 'warren', 7010],
  ['the open ground nearest to a plug lies beyond parked bodies', 'warren', 6012],
  ['wider ones are stuck in the gap beside a caged body', 'grid', 90049],
  ['a wider one who is shoved into a gap gives way there for good', 'grid', 300357],
  ['a plug can only back into a pocket that has no open ground', 'grid', 41249],
])('all with a way arrive where %s', (_, kind, seed) => {
  const outcomes = soak(kind, seed, { seconds: 60 }).outcomes.filter(({ wanted }) => wanted === 'arrives');
  expect(new Set(outcomes.map(({ agent, events }) => (events.includes('stuck') ? 'stuck' : agent.state)))).toEqual(
    new Set(['arrived']),
  );
});
