// The rule that finishes a joint plan, on bare graphs. Goals come from a random walk, so that every puzzle has a solution.
import { expect, test } from 'vitest';
import { Random } from 'waywise';
import { Board } from '../../src/crowd/tangles/board.js';
import { planOf } from '../../src/crowd/tangles/plans.js';
import { swapIntoPlace } from '../../src/crowd/tangles/swapping.js';
import { Floor } from '../../src/mapf/floor.js';

const FIRST = Number(process.env.WAYWISE_SEED ?? 1);
const RUNS = Math.ceil(400 * Number(process.env.WAYWISE_RUNS ?? 1));

/** A tree with so many more edges, and at least so many spots that are free. */
function puzzle(random, loops, leastFree) {
  const neighbours = Array.from({ length: 6 + random.int(10) }, () => []);
  const join = (a, b) => {
    if (a === b || neighbours[a].includes(b)) return;
    neighbours[a].push(b);
    neighbours[b].push(a);
  };
  const size = neighbours.length;
  // It begins with a fork, since nobody can change places on a bare ring.
  for (let spot = 1; spot < size; spot++) join(spot, spot < 4 ? 0 : random.next() < 0.55 ? spot - 1 : random.int(spot));
  for (let i = 0; i < loops; i++) join(random.int(size), random.int(size));
  const starts = random.shuffle([...neighbours.keys()]).slice(0, Math.max(2, size - leastFree - random.int(4)));
  const goals = [...starts];
  for (let i = 0; i < 3000; i++) {
    const piece = random.int(goals.length);
    const next = random.pick(neighbours[goals[piece]]);
    if (!goals.includes(next)) goals[piece] = next;
  }
  return { neighbours, starts, goals };
}

function finish(steps) {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

/** Where the pieces end up. Each move must be a step on to a free spot. */
function solve({ neighbours, starts, goals }) {
  const sources = neighbours.flatMap((list, spot) => list.map(() => spot));
  const floor = new Floor(neighbours.length, { sources, targets: neighbours.flat() });
  const board = new Board(floor, Int32Array.from(starts));
  finish(swapIntoPlace(board, Int32Array.from(goals)));
  const spots = [...starts];
  for (const { piece, to } of finish(planOf({ floor, starts, distances: [] }, board)).moves) {
    if (spots.includes(to) || !neighbours[spots[piece]].includes(to)) return 'a move that cannot be made';
    spots[piece] = to;
  }
  return spots;
}

test.each([
  ['a tree, however full', 0, 1],
  ['a graph with a loop and three free spots', 1, 3],
  ['a graph with several loops and three free spots', 4, 3],
])('swapping solves whatever can be solved on %s', (_, loops, leastFree) => {
  for (let seed = FIRST; seed < FIRST + RUNS; seed++) {
    const posed = puzzle(new Random(seed), loops, leastFree);
    expect(solve(posed), `seed ${seed}`).toEqual(posed.goals);
  }
});

test('those who can change places do, beside two who cannot', () => {
  // A fork at one end of a passage, and a pair at the other that no free spots can bring there.
  const neighbours = [[2], [2], [0, 1, 3], [2, 4], [3, 5], [4, 6], [5]];
  expect(solve({ neighbours, starts: [0, 1, 4, 5, 6], goals: [1, 0, 4, 6, 5] })).toEqual([1, 0, 4, 5, 6]);
});
