import { describe, expect, test } from 'vitest';
import {
  ChunkedGrid,
  CostOverlay,
  FlowField,
  FogOfWar,
  fieldOfView,
  GridPathfinder,
  InfluenceMap,
  inWorldUnits,
  lineOfSight,
  movementRange,
  pathCost,
  Rooms,
  smoothPath,
} from 'waywise';
import { cellsWithin, line, ZonesOfControl } from 'waywise/tactics';
import { throughJson } from '../support/json.js';
import { forSeeds } from '../support/seeds.js';
import { gist, randomRules, Twins } from './twins.js';

/** A query on the plain grid, and the same on the world. */
function randomQuery(twins) {
  const { random } = twins;
  const [from, to, other, kind] = [twins.cell(), twins.cell(), twins.cell(), random.int(6)];
  const options = { partial: random.next() < 0.3, ...(random.next() < 0.15 && { maxCost: 3 * twins.size }) };
  const query = (at) => {
    const goal = kind === 0 ? { anyOf: [at(to), at(other)] } : kind === 1 ? { near: at(to), range: 2.3 } : at(to);
    return [at(from), goal, options];
  };
  return [query((cell) => cell), query((cell) => twins.toWorld(cell))];
}

describe('a chunked grid against a plain one with the same cells', () => {
  test('has the same cheapest routes and regions, as chunks come, go and are edited', () => {
    forSeeds(5, (random) => {
      const twins = new Twins(random);
      const rules = randomRules(random);
      const maps = [twins.grid, twins.world];
      const overlays = random.next() < 0.3 ? maps.map((map) => [new CostOverlay(map)]) : [[], []];
      const [plain, chunked] = maps.map((map, i) => new GridPathfinder(map, { ...rules, overlays: overlays[i] }));
      for (let round = 0; round < 25; round++) {
        for (let changes = random.int(4); changes > 0; changes--) twins.change();
        const [cell, cost] = [twins.cell(), random.pick([0, 2, Infinity])];
        overlays[0][0]?.set(cell, cost);
        overlays[1][0]?.set(twins.toWorld(cell), cost);
        const [onGrid, inWorld] = randomQuery(twins);
        const result = chunked.findPath(...inWorld);
        expect(gist(result)).toEqual(gist(plain.findPath(...onGrid)));
        if (result.path) expect(pathCost(chunked, result.path)).toBeCloseTo(result.path.cost, 6);
        const region = (finder, at) => (finder.isOpen(at) ? finder.cellsOfRegion(finder.regionOf(at)) : []);
        if (round % 8 > 0) continue;
        expect(region(chunked, inWorld[0]).map((at) => twins.toGrid(at))).toEqual(region(plain, onGrid[0]));
        expect(movementRange(chunked, inWorld[0], 6).length).toBe(movementRange(plain, onGrid[0], 6).length);
        expect(twins.world.thinWalls.map((pair) => pair.map((at) => twins.toGrid(at)))).toEqual(twins.grid.thinWalls);
      }
    });
  });

  test('gives the same answers to searches in slices, which a restored world continues exactly', () => {
    forSeeds(5, (random) => {
      const twins = new Twins(random);
      const rules = randomRules(random);
      const plain = new GridPathfinder(twins.grid, rules);
      let finder = new GridPathfinder(twins.world, rules);
      for (let round = 0; round < 6; round++) {
        const [onGrid, inWorld] = randomQuery(twins);
        let search = finder.search(...inWorld);
        let result = search.step(1 + random.int(8));
        for (let slice = 0; !result; slice++) {
          for (let changes = slice < 8 ? random.int(3) : 0; changes > 0; changes--) twins.change();
          const [work, before] = [1 + random.int(slice < 8 ? 8 : 500), search];
          if (random.next() < 0.2) {
            twins.world = ChunkedGrid.restore(throughJson(twins.world.snapshot()));
            finder = new GridPathfinder(twins.world, rules);
            search = finder.restoreSearch(throughJson(search.snapshot()));
          }
          result = search.step(work);
          if (search !== before) expect([result, search.snapshot()]).toEqual([before.step(work), before.snapshot()]);
        }
        expect(result.exact).toBe(true);
        expect(gist(result)).toEqual(gist(plain.findPath(...onGrid)));
        if (result.path) expect(pathCost(finder, result.path)).toBeCloseTo(result.path.cost, 6);
      }
    });
  });

  test('has the same flow fields', () => {
    forSeeds(3, (random) => {
      const twins = new Twins(random);
      const [rules, goal] = [randomRules(random), twins.cell()];
      const plain = new FlowField(new GridPathfinder(twins.grid, rules), goal);
      let field = new FlowField(new GridPathfinder(twins.world, rules), twins.toWorld(goal));
      for (let round = 0; round < 25; round++) {
        for (let changes = random.int(3); changes > 0; changes--) twins.change();
        field.step(random.int(30));
        if (random.next() < 0.1) {
          twins.world = ChunkedGrid.restore(throughJson(twins.world.snapshot()));
          field = FlowField.restore(new GridPathfinder(twins.world, rules), throughJson(field.snapshot()));
        }
        const cell = twins.cell();
        expect(field.cost(twins.toWorld(cell))).toBe(plain.cost(cell));
        expect(field.pathFrom(twins.toWorld(cell))?.length).toBe(plain.pathFrom(cell)?.length);
      }
    });
  });

  test('has the same lines of sight, fields of view and rooms, and smooths a path alike', () => {
    forSeeds(3, (random) => {
      const twins = new Twins(random, { unloaded: undefined });
      const { grid, world } = twins;
      const [plain, chunked] = [grid, world].map((map) => new GridPathfinder(map));
      const [plainRooms, rooms] = [plain, chunked].map((finder) => new Rooms(finder, { splitAt: ['mud'] }));
      const onGrid = (cells) => cells.map((cell) => twins.toGrid(cell));
      for (let round = 0; round < 12; round++) {
        twins.change();
        const [from, to, radius] = [twins.cell(), twins.cell(), 1 + random.int(9)];
        if (!twins.isLoaded(from) || !twins.isLoaded(to)) continue;
        const [eye, target] = [twins.toWorld(from), twins.toWorld(to)];
        expect(lineOfSight(world, eye, target)).toBe(lineOfSight(grid, from, to));
        const seen = fieldOfView(grid, from, radius).filter((cell) => twins.isLoaded(cell));
        expect(onGrid(fieldOfView(world, eye, radius))).toEqual(seen);
        const roomAt = (own, cell) => (own.roomOf(cell) === undefined ? [] : own.cellsOf(own.roomOf(cell)));
        expect(onGrid(roomAt(rooms, eye))).toEqual(roomAt(plainRooms, from));
        const { path } = chunked.findPath(eye, target);
        if (!path || path.links.length > 0) continue;
        const smoothed = smoothPath(plain, { ...path, points: onGrid(path.points) });
        expect(onGrid(smoothPath(chunked, path).points)).toEqual(smoothed.points);
      }
    });
  });

  test('has the same rings, lines, zones of control and spread of influence', () => {
    forSeeds(3, (random) => {
      const twins = new Twins(random, { unloaded: undefined });
      const [from, to, enemy] = [twins.cell(), twins.cell(), twins.cell()].map((cell) => ({ ...cell, layer: 0 }));
      for (const cell of [from, to, enemy]) twins.load(twins.chunkOf(cell));
      const answersOn = (map, there, back) => {
        const isThere = (cell) => twins.isLoaded(back(cell));
        const zones = new ZonesOfControl(new GridPathfinder(map), [there(enemy)]);
        const danger = new InfluenceMap(map);
        danger.spread(there(from), { strength: 5, radius: 6 });
        return [
          cellsWithin(map, there(from), 3).filter(isThere).map(back),
          line(map, there(from), there(to)).filter(isThere).map(back),
          zones.findMove(there(from), there(to))?.cost.toFixed(6),
          danger.entries().map(({ cell, cost }) => [back(cell), cost.toFixed(6)]),
        ];
      };
      const same = (cell) => cell;
      const inWorld = answersOn(twins.world, twins.toWorld.bind(twins), twins.toGrid.bind(twins));
      expect(inWorld).toEqual(answersOn(twins.grid, same, same));
    });
  });

  test('has a fog that knows the same cells, and still knows them when their chunk is back', () => {
    forSeeds(3, (random) => {
      const twins = new Twins(random, { unloaded: undefined });
      const [plain, fog] = [twins.grid, twins.world].map((map) => new FogOfWar(map));
      const seen = [];
      for (let round = 0; round < 20; round++) {
        twins.change();
        const from = twins.cell();
        if (!twins.isLoaded(from)) continue;
        const cells = fieldOfView(twins.grid, from, 4).filter((cell) => twins.isLoaded(cell));
        plain.revealCells(cells);
        fog.reveal(twins.toWorld(from), 4);
        seen.push(...cells);
      }
      const restored = FogOfWar.restore(twins.world, throughJson(fog.snapshot()));
      for (const cell of [...seen, ...Array.from({ length: 30 }, () => twins.cell())]) {
        if (!twins.isLoaded(cell)) twins.load(twins.chunkOf(cell));
        const known = [fog, restored].map(({ map }) => map.get(twins.toWorld(cell)));
        expect(known).toEqual([plain.map.get(cell), plain.map.get(cell)]);
      }
    });
  });

  test('lets the same bodies through, round the same discs, and has the same walls', () => {
    forSeeds(3, (random) => {
      const twins = new Twins(random, { far: 50 });
      const rules = { ...randomRules(random), size: 1 };
      const [plain, chunked] = [twins.grid, twins.world].map((map) => inWorldUnits(new GridPathfinder(map, rules)));
      const radius = random.pick([0.3, 0.7, 1.2]);
      // Off the centres of cells, so that no distances tie.
      const place = (cell) => {
        const center = twins.grid.toWorld(cell);
        return { ...center, x: center.x + 0.0731, y: center.y + 0.0419 };
      };
      for (let round = 0; round < 12; round++) {
        for (let changes = random.int(4); changes > 0; changes--) twins.change();
        const [from, to, center] = [place(twins.cell()), place(twins.cell()), place(twins.cell())];
        const options = {
          radius,
          partial: random.next() < 0.3,
          avoid: random.next() < 0.3 ? [{ center, radius: 1 }] : [],
        };
        const search = chunked.search(from, to, options);
        let result = search.step(4);
        if (!result) twins.change();
        result ??= search.step(Infinity);
        expect(gist(result)).toEqual(gist(plain.findPath(from, to, options)));
        expect(chunked.wallsNear(from, 3).length).toBe(plain.wallsNear(from, 3).length);
        expect(chunked.nearestOpen(center)?.x ?? 0).toBeCloseTo(plain.nearestOpen(center)?.x ?? 0, 6);
        expect(chunked.raycast(from, to)?.distance ?? 0).toBeCloseTo(plain.raycast(from, to)?.distance ?? 0, 6);
      }
    });
  });

  test("follows chunks that come and go while a body's discs are laid and its line is drawn, as a restored world does", () => {
    forSeeds(4, (random) => {
      const twins = new Twins(random, { far: 50 });
      const radius = random.pick([0.3, 0.7]);
      const finderOf = (map) => {
        const finder = inWorldUnits(new GridPathfinder(map));
        finder.prepareFor(radius);
        return finder;
      };
      const [plain, chunked] = [twins.grid, twins.world].map(finderOf);
      const place = () => {
        const center = twins.grid.toWorld(twins.cell());
        return { ...center, x: center.x + 0.0731, y: center.y + 0.0419 };
      };
      for (let round = 0; round < 3; round++) {
        const avoid = Array.from({ length: 4 }, () => ({ center: place(), radius: 0.6 }));
        const query = [place(), place(), { radius, avoid, partial: true }];
        const search = chunked.search(...query);
        let result;
        for (let step = 0; !result; step++) {
          if (step < 40 && random.next() < 0.4) twins.change();
          const twin =
            random.next() < 0.1 &&
            finderOf(ChunkedGrid.restore(twins.world.snapshot())).restoreSearch(throughJson(search.snapshot()));
          result = search.step(25);
          if (twin) expect([twin.step(25), twin.snapshot()]).toEqual([result, search.snapshot()]);
        }
        expect(gist(result)).toEqual(gist(plain.findPath(...query)));
      }
    });
  });
});
