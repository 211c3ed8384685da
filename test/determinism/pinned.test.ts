import { expect, test } from 'vitest';
import { lacksJsc, runOnJsc } from '../support/jsc.js';
import { play } from './mixed-game.js';

// A commit that means to change these says so.
const PINNED = {
  routesOnGrid: '0cce2b6b',

  routesOnGraph: '93142e28',

  crowdOnMesh: '7c7d8f54',

  skirmish: 'a2c346cf',
};

test('a mixed game has the pinned hash on V8', () => {
  expect(play()).toEqual(PINNED);
});

test.skipIf(lacksJsc)('it has the same on JavaScriptCore', () => {
  const script = "import { play } from './mixed-game.js'; print(JSON.stringify(play()));";
  expect(runOnJsc('test/determinism', script)).toEqual(PINNED);
});
