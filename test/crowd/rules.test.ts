import { describe, expect, test } from 'vitest';
import { distance, Graph, GraphPathfinder, Grid, GridPathfinder, Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { MeshPathfinder, NavMesh } from 'waywise/navmesh';
import { expectRefusal } from '../support/errors.js';
import { throughJson } from '../support/json.js';
import { box, DT, onGrid, run, statesOf, walker, yard } from './scenes.js';

const ROOMS = ['...#####...', '...........', '...#####...'];

describe('unit rules', () => {
  test('one who holds is not moved by a stream, and walks again at its next order', () => {
    const crowd = new Crowd(yard());
    const guard = walker(crowd, [0, 0], [5, 5]);
    expect([guard.hold(), guard.state, guard.goal]).toEqual([2, 'holding', undefined]);
    for (let i = 0; i < 20; i++) walker(crowd, [-9 + (i >> 2), (i & 3) - 1.5], [5 + (i >> 2), (i & 3) - 1.5]);
    run(crowd, 20);
    expect([guard.position, statesOf(crowd)]).toEqual([{ x: 0, y: 0 }, ['holding', 'arrived']]);
    guard.moveTo({ x: 0, y: 3 });
    run(crowd, 5);
    expect(guard.position.y).toBeCloseTo(3);
  });

  test.each([0, 1])('in a passage, the one with priority goes straight through, whichever it is: %i', (chief) => {
    const { crowd } = onGrid(ROOMS);
    const agents = [0.5, 10.5].map((x, i) =>
      walker(crowd, [x, 1.5], [11 - x, 1.5], { radius: 0.4, priority: +(i === chief) }),
    );
    const { events } = run(crowd, 30);
    expect(events.map(({ type, agent }) => [type, agent])).toEqual([
      ['arrived', agents[chief]],
      ['arrived', agents[1 - chief]],
    ]);
  });

  test('in the open, the one with priority keeps its line', () => {
    const crowd = new Crowd(yard());
    const chief = walker(crowd, [-5, 0], [5, 0], { priority: 1 });
    for (const y of [-0.8, 0.05, 0.9]) walker(crowd, [5, y], [-5, y]);
    run(crowd, 15, () => expect(Math.abs(chief.position.y)).toBeLessThan(0.05));
    expect(statesOf(crowd)).toEqual(['arrived']);
  });

  test.each([
    ['a friend', { group: 'red' }, true],
    ['an enemy', { group: 'blue' }, false],
    ['one with more priority', { group: 'red', priority: 1 }, false],
  ])('%s who stands in a passage is shoved, by a walker or a player: %j %s', (_, rules, isShoved) => {
    for (const order of [(agent) => agent.moveTo({ x: 10.5, y: 1.5 }), (agent) => agent.steer({ x: 2, y: 0 })]) {
      const { crowd } = onGrid(ROOMS, { hostile: [['red', 'blue']] });
      const standing = walker(crowd, [5.5, 1.5], undefined, { radius: 0.4, ...rules });
      order(walker(crowd, [0.5, 1.5], undefined, { radius: 0.4, group: 'red' }));
      crowd.step(20);
      expect(distance(standing.position, { x: 5.5, y: 1.5 }) > 0).toBe(isShoved);
    }
  });

  test('hostile groups pass through each other in the open', () => {
    const crowd = new Crowd(yard(), { hostile: [['red', 'blue']] });
    for (let i = 0; i < 20; i++) {
      const [x, y] = [5 + (i >> 2), i & 3];
      walker(crowd, [x, y], [-x, y], { group: 'red' });
      walker(crowd, [-x, y], [x, y], { group: 'blue' });
    }
    expect(run(crowd, 40).gap).toBeGreaterThanOrEqual(0);
    expect(statesOf(crowd)).toEqual(['arrived']);
  });

  test('data is kept as it is, and saved if it is plain', () => {
    const crowd = new Crowd(yard());
    const [record, sprite] = [{ name: 'Ash', loot: [1, 2] }, { parent: new Map() }];
    const agents = [record, sprite].map((data, i) => walker(crowd, [i, 0], undefined, { data }));
    expect(agents[0].data).toBe(record);
    expect(Crowd.restore(yard(), throughJson(crowd.snapshot())).agents.map(({ data }) => data)).toEqual([
      record,
      undefined,
    ]);
    crowd.remove(agents[0]);
    expect([agents[0].data, agents[0].position, agents[1].position]).toEqual([record, { x: 0, y: 0 }, { x: 1, y: 0 }]);
  });

  test('bad rules are refused by name', () => {
    const crowd = new Crowd(yard());
    const agent = walker(crowd, [0, 0]);
    for (const [name, bad] of [
      ['height', 0],
      ['priority', Number.NaN],
      ['speeds', { mud: 0 }],
      ['radius', -1],
    ]) {
      expectRefusal(() => walker(crowd, [1, 1], undefined, { [name]: bad }), new RegExp(`^agent.${name}`));
      expectRefusal(() => Object.assign(agent, { [name]: bad }), new RegExp(`^${name}`));
    }
    expectRefusal(() => new Crowd(yard(), { linkCapacity: { ladder: 0 } }), /linkCapacity.ladder/);
    expectRefusal(() => new Crowd(yard(), { hostile: [['red']] }), /pair of groups/);
    expect(crowd.agents).toEqual([agent]);
  });
});

describe('pushes', () => {
  test('neither a player nor those whom it shoves go against a one-way cell', () => {
    const { crowd, grid } = onGrid(['........']);
    grid.setOneWay({ x: 3, y: 0 }, 'east');
    const [idle, player] = [4.5, 7.5].map((x) => walker(crowd, [x, 0.5], undefined, { radius: 0.4 }));
    player.steer({ x: -2, y: 0 });
    crowd.step(10);
    expect(idle.position.x).toBeCloseTo(4, 2);
    crowd.remove(idle);
    player.teleport({ x: 0.5, y: 0.5 });
    player.steer({ x: 2, y: 0 });
    crowd.step(10);
    expect(player.position.x).toBeGreaterThan(7);
  });

  test('nobody gives way through an exit by which it cannot return', () => {
    const { crowd, grid } = onGrid(['####.....###', '######.#####', '............', '###.########']);
    grid.setOneWay({ x: 6, y: 1 }, 'north');
    for (const x of [0.5, 11.5]) walker(crowd, [x, 2.5], [12 - x, 2.5], { radius: 0.4 });
    run(crowd, 40);
    expect(statesOf(crowd)).toEqual(['arrived']);
  });

  test.each([0.3, 0.4, 0.45])('nor makes room through one where there is no other niche (radius %d)', (radius) => {
    const { crowd, grid } = onGrid(['####.....###', '######.#####', '............']);
    grid.setOneWay({ x: 6, y: 1 }, 'north');
    for (const x of [1.5, 10.5]) walker(crowd, [x, 2.5], [12 - x, 2.5], { radius });
    crowd.step(60);
    expect(crowd.agents.filter(({ position }) => position.y < 2)).toEqual([]);
  });

  test('a busy pavement keeps everybody off the road beside it', () => {
    const { crowd, grid } = onGrid(['9'.repeat(20), '.'.repeat(20), '.'.repeat(20), '9'.repeat(20)]);
    const random = new Random(1);
    const send = (agent) => agent.moveTo({ x: random.range(0.5, 19.5), y: random.range(1.2, 2.8) });
    for (let i = 0; i < 16; i++) send(walker(crowd, [i + 0.5, 1.5 + (i % 2)]));
    let [errands, onRoad] = [0, 0];
    for (let step = 0; step < 900; step++) {
      for (const { agent } of crowd.step(DT)) errands += +Boolean(send(agent));
      onRoad += crowd.agents.filter(({ position }) => grid.get(grid.toCell(position)) !== 'ground').length;
    }
    expect(errands).toBeGreaterThan(60);
    expect(onRoad).toBe(0);
  });

  test.each([1, 2])('a throng keeps to a crossing whose corners its routes touch (%i)', (seed) => {
    const [pavement, road] = ['.'.repeat(24), `${'r'.repeat(11)}..${'r'.repeat(11)}`];
    const grid = Grid.fromRows([pavement, road, road, pavement], { legend: { r: 'road' }, costs: { road: 21 } });
    const crowd = new Crowd(new GridPathfinder(grid), { seed });
    const random = new Random(seed);
    const sideOf = ({ position }) => (position.y < 1 ? 0.5 : position.y > 3 ? 3.5 : undefined);
    const send = (agent) => agent.moveTo({ x: random.range(0.5, 23.5), y: 4 - (sideOf(agent) ?? 0.5) });
    for (let i = 0; i < 20; i++)
      send(walker(crowd, [i + 2.5, i % 2 ? 0.5 : 3.5], undefined, { radius: 0.25, maxSpeed: 2.5 }));
    let [errands, onRoad, midRoad] = [0, 0, 0];
    for (let step = 0; step < 1800; step++) {
      for (const { agent } of crowd.step(DT)) errands += +Boolean(send(agent));
      const off = crowd.agents.filter(({ position }) => grid.get(grid.toCell(position)) === 'road');
      onRoad += off.length;
      midRoad += off.filter(
        ({ position }) => Math.abs(position.y - 2) < 0.25 && Math.abs(position.x - 12) > 1.25,
      ).length;
    }
    expect(errands).toBeGreaterThan(80);
    expect(midRoad).toBe(0);
    expect(onRoad / (20 * 1800)).toBeLessThan(0.01);
  });

  test('one who had to step on a road goes back to its own side, though crossing is cheaper from there', () => {
    const road = `${'r'.repeat(39)}.`;
    const rows = ['.'.repeat(40), road, road, '.'.repeat(40)];
    const grid = Grid.fromRows(rows, { legend: { r: 'road' }, costs: { road: 50 } });
    const crowd = new Crowd(new GridPathfinder(grid));
    const agent = walker(crowd, [1.5, 0.5], [1.5, 3.5], { radius: 0.49 });
    walker(crowd, [6.5, 0.5], [0.5, 0.5], { radius: 0.49, priority: 1 });
    let furthestOff = 0;
    run(crowd, 90, () => {
      if (agent.position.x < 38 && agent.position.y < 3) furthestOff = Math.max(furthestOff, agent.position.y - 1);
    });
    expect(statesOf(crowd)).toEqual(['arrived']);
    expect(furthestOff).toBeGreaterThan(0);
    expect(furthestOff).toBeLessThan(1);
  });

  test.each([0.4, 0.45, 0.49])(
    'with no other choice, one steps on dear ground to let another by (radius %d)',
    (radius) => {
      const { crowd } = onGrid(['9'.repeat(12), '.'.repeat(12)]);
      for (const x of [0.5, 11.5]) walker(crowd, [x, 1.5], [12 - x, 1.5], { radius });
      run(crowd, 18);
      expect(statesOf(crowd)).toEqual(['arrived']);
    },
  );

  test('a crate that is dropped on an agent never moves it through a wall', () => {
    const random = new Random(2);
    for (let trial = 0; trial < 20; trial++) {
      const mesh = NavMesh.fromOutlines({ outline: box(0, 0, 20, 20), holes: [box(10, -1, 10.2, 21)] });
      const crowd = new Crowd(new MeshPathfinder(mesh));
      const agent = walker(crowd, [random.range(9, 9.7), 10]);
      const size = random.range(1.1, 6);
      mesh.addObstacle({ outline: box(10 - size, 10 - size, 10, 10 + size) });
      crowd.step(1);
      const { x, y } = agent.position;
      expect([x < 10, x < 10 - size || Math.abs(y - 10) > size]).toEqual([true, true]);
    }
  });
});

describe('storeys', () => {
  const floors = (...heights) => {
    const corners = heights.flatMap((height) => box(0, 0, 20, 20).map((corner) => ({ ...corner, height })));
    return new MeshPathfinder(
      NavMesh.fromPolygons(
        corners,
        heights.map((_, i) => [0, 1, 2, 3].map((k) => 4 * i + k)),
      ),
    );
  };

  test.each([
    [1.2, undefined, false],
    [4, undefined, false],
    [1.2, 2.9, false],
    [0.4, 3.5, true],
  ])('a body of radius %f and height %s is in the way of one 3 above it: %s', (radius, height, isInTheWay) => {
    const crowd = new Crowd(floors(0, 3));
    crowd.add({ position: { x: 10, y: 10, height: 0 }, radius, height, maxSpeed: 0 });
    const above = crowd.add({ position: { x: 2, y: 10.2, height: 3 }, radius: 0.4, maxSpeed: 3 });
    above.moveTo({ x: 18, y: 10.2, height: 3 });
    let swerve = 0;
    run(crowd, 10, () => {
      swerve = Math.max(swerve, Math.abs(above.position.y - 10.2));
    });
    expect([above.state, swerve > 1e-9]).toEqual(['arrived', isInTheWay]);
  });

  test('on a graph the height follows the edges', () => {
    const graph = new Graph();
    const nodes = [
      [0, 0, 0],
      [10, 0, 5],
      [10, 10, 1],
    ].map(([x, y, height]) => graph.addNode({ x, y, height }));
    for (const i of [0, 1]) graph.addEdge(nodes[i], nodes[i + 1]);
    const crowd = new Crowd(new GraphPathfinder(graph));
    const agent = crowd.add({ position: graph.position(nodes[0]), radius: 0.3, maxSpeed: 3 });
    agent.moveTo(graph.position(nodes[2]));
    run(crowd, 15, () => {
      const { x, y, height } = agent.position;
      expect(Math.abs(height - (x / 2 - 0.4 * y))).toBeLessThan(0.2);
    });
    expect(agent.position).toEqual({ x: expect.closeTo(10), y: expect.closeTo(10), height: expect.closeTo(1) });
  });
});

describe('off-mesh links', () => {
  const [FOOT, TOP] = [0, 12].map((height) => ({ x: 5, y: 5, height }));
  function tower(count, options = {}, link = {}) {
    const corners = [0, 12].flatMap((height) => box(0, 0, 10, 10).map((corner) => ({ ...corner, height })));
    const mesh = NavMesh.fromPolygons(corners, [
      [0, 1, 2, 3],
      [4, 5, 6, 7],
    ]);
    mesh.link(FOOT, TOP, { tag: 'ladder', ...link });
    const finder = new MeshPathfinder(mesh);
    const crowd = new Crowd(finder, options);
    for (let i = 0; i < count; i++) {
      const height = i % 3 === 2 ? 12 : 0;
      crowd
        .add({ position: { x: 4, y: 5 + i / 2, height }, radius: 0.2, maxSpeed: 2 })
        .moveTo({ x: 8, y: 1 + i, height: 12 - height });
    }
    return { crowd, finder, agent: crowd.agents[0] };
  }

  test.each([{}, { cost: 1 }, { cost: 100 }])(
    'a ladder takes the time of its length, whatever it costs: %j',
    (link) => {
      const { crowd, agent } = tower(1, {}, link);
      const [event] = crowd.step(0.6);
      expect(event.link).toMatchObject({ tag: 'ladder', from: { x: expect.closeTo(5, 0), height: 0 }, to: TOP });
      crowd.step(3);
      expect([agent.linkProgress, agent.position.height]).toEqual([expect.closeTo(0.5, 1), expect.closeTo(6, 0)]);
      crowd.step(3.1);
      expect([agent.link, agent.linkProgress, agent.position.height]).toEqual([undefined, undefined, 12]);
    },
  );

  test('a game takes a crossing over, moves it on, saves it and finishes it', () => {
    const { crowd, finder, agent } = tower(1);
    expectRefusal(() => agent.finishLink(), /no link/, 'invalid-state');
    crowd.step(0.6);
    agent.takeOverLink();
    expect(crowd.step(30)).toEqual([]);
    agent.linkProgress = 0.25;
    const copy = Crowd.restore(finder, throughJson(crowd.snapshot()));
    copy.step(30);
    expect([copy.agents[0].state, copy.agents[0].position.height]).toEqual(['moving', 3]);
    copy.agents[0].finishLink();
    expect(copy.agents[0].position).toEqual(TOP);
    expect(copy.step(5).map(({ type }) => type)).toEqual(['arrived']);
  });

  test.each([1, 2])('a capacity of %i is kept from both ends, and those who wait are not stuck', (ladder) => {
    const { crowd } = tower(8, { linkCapacity: { ladder } });
    let most = 0;
    const types = [];
    for (let step = 0; step < 70 / DT; step++) {
      types.push(...crowd.step(DT).map(({ type }) => type));
      most = Math.max(most, crowd.agents.filter(({ link }) => link).length);
    }
    expect([most, types.sort()]).toEqual([ladder, [...Array(8).fill('arrived'), ...Array(8).fill('link')]]);
  });

  test('stairs between the layers of a grid take as long as walking what they cost', () => {
    const grid = Grid.fromRows([['....'], ['....']], { layout: { cellWidth: 32, cellHeight: 32 } });
    grid.link({ x: 2, y: 0, layer: 0 }, { x: 2, y: 0, layer: 1 }, { cost: 4 });
    const crowd = new Crowd(new GridPathfinder(grid));
    walker(crowd, [16, 16, 0], [16, 16, 1], { radius: 10, maxSpeed: 64 });
    expect(run(crowd, 10).seconds).toBeCloseTo(4, 0);
  });
});
