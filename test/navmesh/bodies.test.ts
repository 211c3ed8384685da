import { describe, expect, test } from 'vitest';
import { Grid, GridPathfinder, inWorldUnits, Random } from 'waywise';
import { MeshPathfinder, NavMesh } from 'waywise/navmesh';
import { forSeeds } from '../support/seeds.js';
import { BusyWorld, KINDS } from './busy-world.js';
import { at, box, CellWorld, gap, gapToSegment, randomRows, TriangleWorld } from './oracle.js';
import { finderOfRows, hall, twoStoreys, up } from './scenes.js';

const [west, east] = [at(1, 5), at(9, 5)];
const ringOf = ({ center, radius }) =>
  Array.from({ length: 24 }, (_, i) =>
    at(center.x + radius * Math.cos((i * Math.PI) / 12), center.y + radius * Math.sin((i * Math.PI) / 12)),
  );

describe('a radius', () => {
  const doorway = (width, clearance = 0) =>
    new MeshPathfinder(
      NavMesh.fromOutlines({
        outline: box(0, 0, 10, 10),
        holes: [box(4, 0, 5, 5), box(4, 5 + width, 5, 8)],
        radius: clearance,
      }),
    );

  test.each([0, 0.1])('fits a gap of just its width and no less, at a clearance of %d', (clearance) => {
    const finder = doorway(0.5, clearance);
    const [from, to] = [at(1, 5.25), at(9, 5.25)];
    const [fitting, wide] = [0.25, 0.26].map((radius) => finder.findPath(from, to, { radius }).path);
    expect([fitting.cost, wide.cost > 9]).toEqual([8, true]);
    expect([0.25, 0.26].map((radius) => finder.canWalkStraight(from, to, radius))).toEqual([true, false]);
    expect([finder.blockedLeg(fitting, 0, 0.26), finder.blockedLeg(wide, 0, 0.26)]).toEqual([0, undefined]);
    expect(finder.findPath(from, to, { radius: 1.1 }).reason).toBe('unreachable');
    expect(finder.findPath(from, to, { radius: 1.1, partial: true }).path.points.at(-1).x).toBeLessThan(4.1);
  });

  test('tells the two sides of a wall of no thickness apart', () => {
    const grid = Grid.fromRows(['.......', '.......', '.......', '.......']);
    for (const x of [2, 3, 4]) grid.setThinWall(at(x, 0), at(x, 1), true);
    const finder = new MeshPathfinder(NavMesh.fromGrid(grid));
    finder.mesh.addObstacle({ outline: box(3, 1, 4, 4) });
    expect([0.5, 0.6].map((radius) => finder.findPath(at(1, 2), at(6, 2), { radius }).status)).toEqual([
      'found',
      'none',
    ]);
    finder.mesh.removeShape(0);
    const { points } = finder.findPath(at(1, 0.7), at(6, 0.7), { radius: 0.6 }).path;
    expect(Math.max(...points.map(({ y }) => y))).toBeCloseTo(1.6, 9);
  });

  test('passes the mouths of alleys that are too narrow for it', () => {
    const finder = finderOfRows('......./......./..#.#../#######');
    const { points } = finder.findPath(at(1, 2.1), at(6, 2.1), { radius: 0.8 }).path;
    expect(Math.min(...points.map(({ y }) => y))).toBeCloseTo(1.2, 9);
  });

  test('goes round a corner on a circle, at the cost of that', () => {
    const finder = finderOfRows('......../......../####..../####..../####....');
    const [from, to] = [at(1, 1.5), at(4.5, 4)];
    const { path, exact } = finder.findPath(from, to, { radius: 0.5 });
    expect([path.cost, path.length, exact]).toEqual([expect.closeTo(5 + Math.PI / 4, 1), path.cost, false]);
    expect(finder.findPath(from, to, { radius: 0.5, maxCost: 5.5 }).reason).toBe('over-limit');
    expect(finder.findPath(from, to, { radius: 0.5, maxCost: 5.5, partial: true }).path.length).toBeCloseTo(5.5, 9);
  });

  test('is blocked deep in an alley and can leave its mouth, as on a grid', () => {
    const grid = Grid.fromRows(['......', '......', '......', '##.###', '##.###', '##.###']);
    for (const finder of [new MeshPathfinder(NavMesh.fromGrid(grid)), inWorldUnits(new GridPathfinder(grid))]) {
      const [open, mouth, deep] = [at(4.5, 1.5), at(2.5, finder instanceof MeshPathfinder ? 3.3 : 2.9), at(2.5, 5.5)];
      const outcome = (from, to, options?) => {
        const { path, reason } = finder.findPath(from, to, { radius: 0.7, ...options });
        if (path) expect(finder.blockedLeg(path, 0, 0.7)).toBeUndefined();
        return reason ?? [path.points[0], path.points.at(-1)];
      };
      expect([outcome(deep, open), outcome(open, deep)]).toEqual(['blocked-start', 'blocked-goal']);
      expect([outcome(mouth, open), outcome(open, mouth)]).toEqual([
        [mouth, open],
        [open, mouth],
      ]);
      expect(outcome(deep, open, { snap: 4 })[0].y).toBeLessThan(3);
      expect(outcome(open, deep, { partial: true })).toBe('blocked-goal');
    }
  });

  test.each(KINDS)('stays clear of every wall but for a short step at an end, among shapes and areas: %s', (kind) => {
    forSeeds(6, (random) => {
      const world = new BusyWorld(random, kind, { areas: random.int(2) === 0, hilly: random.int(2) === 0 });
      for (let i = 0; i < 12; i++) world.edit()(world.mesh);
      const [finder, walls] = [new MeshPathfinder(world.mesh), world.mesh.walls()];
      for (const { id } of world.mesh.links) world.mesh.removeLink(id);
      for (let query = 0; query < 8; query++) {
        const radius = random.pick([0.2, 0.5, random.range(0.15, 0.8)]);
        const points = finder.findPath(world.point(), world.point(), { radius }).path?.points ?? [];
        const isStep = (a, b) =>
          [points[0], points.at(-1)].some((end) => Math.max(gap(a, end), gap(b, end)) < 1.51 * radius);
        for (const [i, b] of points.slice(1).entries()) {
          const a = points[i];
          const gaps = walls.flatMap(({ from, to }) =>
            [a, b].map((end) => gapToSegment(end, from, to)).concat(gapToSegment(from, a, b)),
          );
          if (!isStep(a, b)) expect(Math.min(...gaps)).toBeGreaterThan(0.998 * (radius - finder.clearance));
        }
      }
    });
  });

  test('heeds an obstacle that narrows a gap, until it is moved', () => {
    const finder = doorway(2);
    const isThrough = () => finder.findPath(west, east, { radius: 0.9 }).path.points.every(({ y }) => y < 7);
    expect(isThrough()).toBe(true);
    const crate = finder.mesh.addObstacle({ outline: box(4, 6.5, 5, 7) });
    expect(isThrough()).toBe(false);
    finder.mesh.moveShape(crate, { outline: box(4, 6.9, 5, 7) });
    expect(isThrough()).toBe(true);
  });

  test('reaches just what a mesh that was shrunk for it does, with avoided discs as holes', () => {
    let [reached, barred] = [0, 0];
    forSeeds(40, (random) => {
      const cells = new CellWorld(randomRows(random.int(1e6)));
      const world = random.int(2)
        ? new TriangleWorld(random)
        : { outline: box(0, 0, cells.rows[0].length, cells.rows.length), holes: cells.cells('#') };
      const { outline, holes } = world;
      const radius = random.range(0.2, 0.9);
      const anywhere = () => at(random.range(0, outline[2].x), random.range(0, outline[2].y));
      const finder = new MeshPathfinder(NavMesh.fromOutlines({ outline, holes }));
      const avoid = Array.from({ length: random.pick([0, 6]) }, () => ({
        center: anywhere(),
        radius: random.range(0.1, 0.6),
      })).filter(({ center }) => finder.nearestOpen(center, 0));
      const [tight, loose] = [1.04, 0.96].map(
        (factor) =>
          new MeshPathfinder(
            NavMesh.fromOutlines({ outline, holes: [...holes, ...avoid.map(ringOf)], radius: radius * factor }),
          ),
      );
      for (let query = 0; query < 8; query++) {
        const [from, to] = [0, 1].map(() => tight.nearestOpen(anywhere()));
        if (!from || tight.isReachable(from, to) !== loose.isReachable(from, to)) continue;
        const { path } = finder.findPath(from, to, { radius, avoid });
        expect(path !== undefined).toBe(tight.isReachable(from, to));
        if (!path) barred += +finder.isReachable(from, to);
        if (!path) continue;
        reached++;
        expect(path.cost).toBeLessThanOrEqual(tight.findPath(from, to).path.cost + radius);
        expect(finder.blockedLeg(path, 0, radius)).toBeUndefined();
        for (const [i, end] of path.points.slice(1).entries()) {
          for (const disc of avoid)
            expect(gapToSegment(disc.center, path.points[i], end)).toBeGreaterThan(disc.radius + radius - 1e-6);
        }
      }
    });
    expect([reached > 50, barred > 5]).toEqual([true, true]);
  });
});

test('a mesh from a grid with a radius is the one from its outlines, with its areas, layers and thin walls', () => {
  forSeeds(12, (random) => {
    const world = new CellWorld(randomRows(random.int(1e6)));
    const radius = random.range(0.1, 0.7);
    const grid = Grid.fromRows(
      world.rows.map((row) => row.replace(/\./g, () => random.pick(['.', '.', 'm']))),
      { legend: { m: 'mud' } },
    );
    const meshes = [
      NavMesh.fromGrid(grid, { radius }),
      NavMesh.fromOutlines({ outline: box(0, 0, grid.width, grid.height), holes: world.cells('#'), radius }),
    ];
    const [own, outlined] = meshes.map((mesh) => new MeshPathfinder(mesh));
    expect(own.clearance).toBe(radius);
    for (let query = 0; query < 6; query++) {
      const [from, to] = [0, 1].map(() => at(random.range(0, grid.width), random.range(0, grid.height)));
      expect(own.findPath(from, to).path?.cost ?? -1).toBeCloseTo(outlined.findPath(from, to).path?.cost ?? -1, 6);
      if (own.nearestOpen(from, 0)) expect(own.areaAt(from)).toBe(grid.get(grid.toCell(from)));
    }
  });
  const grid = new Grid({ width: 4, height: 3, layers: 2 });
  for (const y of [0, 1]) grid.setThinWall(at(1, y), at(2, y), true);
  const reaches = (radius, layer) =>
    new MeshPathfinder(NavMesh.fromGrid(grid, { radius })).isReachable({ x: 1, y: 1, layer }, { x: 3, y: 1, layer });
  expect([reaches(0.4, 0), reaches(0.6, 0), reaches(0.6, 1), reaches(9, 1)]).toEqual([true, false, true, false]);
});

describe('avoided discs', () => {
  test('that half cover corners leave a wide body clear of both, and make it loop round neither', () => {
    const check = (random) => {
      const holes = Array.from({ length: 9 }, (_, i) => {
        const [x, y] = [i % 3, Math.floor(i / 3)].map((index) => 2 + 6 * index + random.range(0, 1.5));
        return box(x, y, x + random.range(0.2, 3.5), y + random.range(0.2, 3.5));
      });
      const finder = new MeshPathfinder(NavMesh.fromOutlines({ outline: box(-3, -3, 25, 25), holes }));
      const [radius, from, to] = [random.range(0.3, 0.9), at(-2, random.range(1, 21)), at(24, random.range(1, 21))];
      const near = (value) => value + random.range(-2, 2) * radius;
      const corners = finder.findPath(from, to).path.points.slice(1, -1);
      const avoid = [...corners, ...corners]
        .map(({ x, y }) => ({ center: at(near(x), near(y)), radius: radius * random.range(0.5, 2) }))
        .filter((disc) => finder.nearestOpen(disc.center, 0) && gap(disc.center, from) > disc.radius + radius)
        .filter((disc) => gap(disc.center, to) > disc.radius + radius);
      const { points } = finder.findPath(from, to, { radius, avoid }).path;
      const solids = [...avoid, ...holes.flat().map((center) => ({ center, radius: 0 }))];
      const legs = points.slice(1).map((end, i) => [points[i], end]);
      const room = legs.flatMap((leg) => solids.map((solid) => gapToSegment(solid.center, ...leg) - solid.radius));
      expect(Math.min(...room)).toBeGreaterThan(radius - 1e-6);
      const headings = legs.map(([a, b]) => Math.atan2(b.y - a.y, b.x - a.x));
      const turns = headings.slice(1).map((heading, i) => Math.asin(Math.sin(heading - headings[i])));
      expect(Math.abs(turns.reduce((sum, turn) => sum + turn, 0))).toBeLessThan(1.5 * Math.PI);
    };
    forSeeds(400, check);
    check(new Random(465164366)); // between two discs, the point's route turns away from a corner that it touches
  });

  const disc = { center: at(5, 5), radius: 1 };

  test('can be left by a start that overlaps one', () => {
    const { path } = new MeshPathfinder(hall()).findPath(at(4.2, 5), east, { radius: 0.5, avoid: [disc] });
    expect(path.cost).toBeGreaterThan(5);
  });

  test('block a goal, and a partial path stops beside them', () => {
    const finder = new MeshPathfinder(hall());
    const options = { radius: 0.5, avoid: [disc] };
    expect(finder.findPath(west, at(5, 5.2), options).reason).toBe('blocked-goal');
    expect(
      gap(finder.findPath(west, at(5, 5.2), { ...options, partial: true }).path.points.at(-1), at(5, 6.5)),
    ).toBeLessThan(1e-9);
  });

  test('count on their own storey only', () => {
    const finder = new MeshPathfinder(twoStoreys());
    const costs = [0, 3].map(
      (height) =>
        finder.findPath(up(4.5, 2, 0), up(9.5, 2, 0), { avoid: [{ center: up(7, 2, height), radius: 1 }] }).path.cost,
    );
    expect([costs[0] > 5.3, costs[1]]).toEqual([true, 5]);
  });
});

describe('a character controller', () => {
  const finder = finderOfRows('...../..#../.....');

  test('casts a ray to the first wall', () => {
    expect(finder.raycast(at(0.5, 1.5), at(9, 1.5))).toEqual({ point: at(2, 1.5), normal: at(-1, 0), distance: 1.5 });
    expect(finder.raycast(at(0.5, 1), at(4.5, 1))).toBeUndefined();
    expect(finder.raycast(at(2.5, 1.5), at(4, 1.5)).distance).toBe(0);
    expect(new MeshPathfinder(twoStoreys()).raycast(up(2, 5, 0), at(20, 5)).point).toEqual(up(10, 5, 3));
  });

  test('slides along walls, round their ends, and into corners', () => {
    expect(finder.slide(at(1.5, 1.2), at(2.4, 1.8))).toEqual(at(2, 1.8));
    expect(finder.slide(at(1.8, 1.5), at(2.4, 2.1))).toEqual(at(2.4, 2.1));
    expect(finder.slide(at(4, 2.5), at(9, 9))).toEqual(at(5, 3));
  });

  test('agrees with a plain model of cells, and never leaves open ground', () => {
    forSeeds(30, (random) => {
      const world = new CellWorld(randomRows(random.int(1e6)));
      const walker = finderOfRows(world.rows.join('/'));
      for (let i = 0, from = world.pick(random); i < 20; i++) {
        const to = random.int(2) ? world.pick(random) : at(from.x + random.range(-2, 2), from.y + random.range(-2, 2));
        const hit = walker.raycast(from, to);
        expect(hit === undefined).toBe(world.sees(from, to));
        if (hit)
          expect(world.isOpen(at(hit.point.x + hit.normal.x * 1e-6, hit.point.y + hit.normal.y * 1e-6))).toBe(true);
        const end = walker.slide(from, to);
        expect(gap(end, to)).toBeLessThanOrEqual(gap(hit?.point ?? to, to) + 1e-9);
        if (world.isPinch(end)) continue;
        expect(walker.isReachable(from, end)).toBe(true);
        from = end;
      }
    });
  });
});
