import { describe, expect, test } from 'vitest';
import { Grid, GridPathfinder, inWorldUnits, Random } from 'waywise';
import { MeshPathfinder, NavMesh } from 'waywise/navmesh';
import { expectSameCost } from '../grid/oracle.js';
import { at, box, gapToSegment } from '../navmesh/oracle.js';
import { throughJson } from '../support/json.js';
import { forSeeds } from '../support/seeds.js';

const BUDGET = 100;
/** The most that a piece of work which is not split may add. */
const SLACK = 60;

/** Steps a search to its end. `between` may edit the map, and may give a copy of the search that must then go alike. */
function run(search, between = (_step) => undefined, budget = BUDGET) {
  let most = 0;
  for (let steps = 1; steps < 10_000; steps++) {
    const twin = between(steps);
    const before = search.work;
    const result = search.step(budget);
    if (twin) expect([twin.step(budget), twin.snapshot()]).toEqual([result, search.snapshot()]);
    most = Math.max(most, search.work - before);
    if (result) return { result, steps, most };
  }
  throw new Error('the search was starved');
}

const blocks = (random, side) =>
  Array.from({ length: (side * side) / 60 }, () => [
    3 + random.int(side - 10),
    3 + random.int(side - 10),
    1 + random.int(4),
    1 + random.int(4),
  ]);

function gridOfBlocks(random, side, shape = 'square') {
  const grid = new Grid({ width: side, height: side, layout: { shape } });
  for (const [x, y, width, height] of blocks(random, side))
    for (let i = 0; i < width * height; i++) grid.set(at(x + (i % width), y + Math.floor(i / width)), 'wall');
  const finderOf = (map) => {
    const finder = inWorldUnits(new GridPathfinder(map));
    for (const radius of [0.4, 0.8]) finder.prepareFor(radius);
    return finder;
  };
  return {
    finder: finderOf(grid),
    copy: () => finderOf(Grid.restore(grid.snapshot())),
    point: (x, y) => grid.toWorld(at(Math.floor(x), Math.floor(y))),
    edit(cell = at(random.int(side), random.int(side))) {
      grid.set(cell, grid.isOpen(cell) ? 'wall' : 'ground');
    },
  };
}

function meshOfBlocks(random, side) {
  const holes = blocks(random, side).map(([x, y, width, height]) =>
    box(x + random.next(), y, x + width + 1, y + height),
  );
  const mesh = NavMesh.fromOutlines({ outline: box(0, 0, side, side), holes });
  const crates = [];
  return {
    finder: new MeshPathfinder(mesh),
    copy: () => new MeshPathfinder(NavMesh.restore(mesh.snapshot())),
    point: at,
    edit(x = random.range(0, side), y = random.range(0, side)) {
      if (crates.length > 10 && random.next() < 0.5) mesh.removeShape(crates.shift());
      else crates.push(mesh.addObstacle({ outline: box(x, y, x + 1, y + 1) }));
    },
  };
}

describe.each([
  ['squares', gridOfBlocks],
  ['hexagons', (random, side) => gridOfBlocks(random, side, 'hexagonal')],
  ['a mesh', meshOfBlocks],
])('on %s, with an edit in every frame', (_, makeMap) => {
  test.each([
    ['a wide body', () => ({ radius: 0.8 })],
    ['a body among discs', (disc) => ({ radius: 0.4, avoid: Array.from({ length: 20 }, disc) })],
    ['a wide body that cannot afford its goal', () => ({ radius: 0.8, maxCost: 30, partial: true })],
  ])('%s keeps the budget, goes on alike from a snapshot, and gets what a fresh search gives', (_, optionsOf) => {
    let compared = 0;
    forSeeds(5, (random) => {
      const { finder, copy, point, edit } = makeMap(random, 56);
      const disc = () => ({ center: point(random.range(8, 44), random.range(8, 44)), radius: 0.6 });
      const options = { snap: 3, ...optionsOf(disc) };
      const query = [point(1, 1), point(54, 50), options];
      const search = finder.search(...query);
      const { result, most } = run(search, (step) => {
        edit();
        return random.next() < 2 / (4 + step) ? copy().restoreSearch(throughJson(search.snapshot())) : undefined;
      });
      expect(most).toBeLessThan(BUDGET + SLACK);
      if (result.path) expect(finder.blockedLeg(result.path, 0, options.radius)).toBeUndefined();
      // A wide body's route on a mesh is never exact, so only the snapshot tells whether edits outran its search.
      if (search.snapshot().outruns > 0 || (!result.exact && !finder.mesh)) return;
      const fresh = copy().findPath(...query);
      expect(result.status).toBe(fresh.status);
      if (result.status === 'found') expectSameCost(result.path.cost, fresh.path.cost);
      compared++;
    });
    expect(compared).toBeGreaterThan(2);
  });
});

describe('work that grows with the map or the query is spread over steps', () => {
  const worldOf = (grid) => inWorldUnits(new GridPathfinder(grid));
  const corridor = () => worldOf(Grid.fromRows(Array.from({ length: 3 }, () => '.'.repeat(900))));
  const discs = Array.from({ length: 144 }, (_, i) => ({ center: at(9 + 4 * (i % 12), 9 + i / 3), radius: 0.5 }));
  const hall = (posts) => new MeshPathfinder(NavMesh.fromOutlines({ outline: box(0, 0, 604, 604), holes: posts }));
  const post = (x, y) => box(x, y, x + 0.5, y + 0.5);
  const rows = (count, make) => Array.from({ length: count }, (_, i) => make(i));

  test.each([
    ['the groundwork of a large grid', () => worldOf(new Grid({ width: 300, height: 300 })), at(9, 9), at(20, 9), 1.4],
    ['one long leg between two walls', corridor, at(2, 1.5), at(897, 1.5), 1.4],
    ['many discs', () => worldOf(new Grid({ width: 64, height: 64 })), at(2, 2), at(61, 60), 0.4, discs],
    [
      'one long leg along a row of posts',
      () => hall(rows(300, (i) => post(2 + 2 * i, 2))),
      at(1, 1.1),
      at(603, 1.1),
      0.45,
    ],
    [
      'a face with hundreds of corners beside it',
      () => hall(rows(600, (i) => (i % 2 ? post(1.2, 1 + i) : post(4 + i, 1.2)))),
      at(0.6, 300),
      at(300, 0.6),
      0.45,
    ],
  ])('%s', (_, makeFinder, from, to, radius, avoid = []) => {
    const finder = makeFinder();
    const search = finder.search(from, to, { radius, avoid });
    const restored = (step) => step === 3 && makeFinder().restoreSearch(throughJson(search.snapshot()));
    const cold = run(search, restored);
    expect([cold.steps > 5, cold.most < BUDGET + SLACK]).toEqual([true, true]);
    expect(cold.result).toEqual(finder.findPath(from, to, { radius, avoid }));
    expect(run(finder.search(from, to, { radius, avoid }))).toEqual(cold);
  });
});

test('a line that edits spoil faster than the budget draws it is still finished, a little at a time, and keeps clear', () => {
  const rows = Array.from({ length: 303 }, (_, y) => (y % 3 < 2 || y > 300 ? '......' : y % 2 ? '..####' : '####..'));
  const finder = new MeshPathfinder(NavMesh.fromGrid(Grid.fromRows(rows)));
  const query = [at(1, 1), at(3, 302), { radius: 0.4 }];
  const calm = finder.search(...query);
  run(calm);
  const random = new Random(1);
  let outline = box(2.5, 3, 2.7, 3.3);
  const crate = finder.mesh.addObstacle({ outline });
  const { result, most } = run(finder.search(...query), () => {
    const y = 3 * random.int(100) + 3;
    outline = box(2.5, y, 2.7, y + 0.7);
    finder.mesh.moveShape(crate, { outline });
  });
  expect(most).toBeLessThan(calm.work / 5);
  const { points } = result.path;
  const room = points.slice(1).flatMap((to, i) => outline.map((corner) => gapToSegment(corner, points[i], to)));
  expect([result.status, Math.min(...room) > 0.4 - 1e-6]).toEqual(['found', true]);
});

describe('a partial path on a mesh', () => {
  test('under a cost limit looks only where it could come nearer, and is repaired under edits', () => {
    let inexact = 0;
    forSeeds(20, (random) => {
      const { finder, copy, edit } = meshOfBlocks(random, 80);
      const query = [at(1, 1), at(78, 78), { maxCost: 70, partial: true, snap: 3 }];
      const { result, steps } = run(finder.search(...query), () => edit());
      const gapOf = ({ path }) => Math.hypot(path.points.at(-1).x - 78, path.points.at(-1).y - 78);
      expect([result.status, finder.blockedLeg(result.path), steps < 200]).toEqual(['partial', undefined, true]);
      if (result.exact) expectSameCost(gapOf(result), gapOf(copy().findPath(...query)));
      else inexact++;
    });
    expect(inexact).toBeLessThan(2);
  });

  test('becomes a whole one if a door opens while it looks for the nearest place', () => {
    const holes = Array.from({ length: 36 }, (_, i) => box(2 + 3 * (i % 6), 2 + i / 2, 3 + 3 * (i % 6), 2.4 + i / 2));
    const wall = [box(22, -1, 23, 10), box(22, 12, 23, 25)];
    const mesh = NavMesh.fromOutlines({ outline: box(0, 0, 30, 24), holes: [...holes, ...wall] });
    const door = mesh.addDoor({ outline: box(22, 10, 23, 11.5), open: false });
    const query = [at(1, 1), at(28, 11), { radius: 0.3, partial: true }];
    const finder = new MeshPathfinder(mesh);
    const shut = run(finder.search(...query));
    const late = run(finder.search(...query), (step) => mesh.setDoorOpen(door, step >= 0.75 * shut.steps));
    expect([shut.steps > 8, shut.result.status, late.result.status]).toEqual([true, 'partial', 'found']);
  });

  test('ends even if edits make new corners faster than it can come to them', () => {
    const random = new Random(2);
    const { finder, edit } = meshOfBlocks(random, 40);
    finder.mesh.setCost('mud', 3);
    for (const [x, y] of blocks(random, 40).slice(0, 10))
      finder.mesh.addArea({ outline: box(x, y, x + 6, y + 6), area: 'mud' });
    for (const outline of [box(34, 34, 35, 38.5), box(34, 34, 41, 35)]) finder.mesh.addObstacle({ outline });
    const { result } = run(
      finder.search(at(1.5, 1.5), at(38, 38), { radius: 0.9, partial: true, snap: 9 }),
      () => edit(),
      40,
    );
    expect([result.status, result.exact, finder.blockedLeg(result.path, 0, 0.9)]).toEqual([
      'partial',
      false,
      undefined,
    ]);
  });
});
