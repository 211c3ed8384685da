// A giant is walled in in a chamber whose two doors are too narrow for it, and the only way for the others leads through.
import { Grid, GridPathfinder, Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { MeshPathfinder, NavMesh } from 'waywise/navmesh';
import { DT } from './scenes.js';
import { oracle } from './towns.js';

const [YARD, DEPTH, TOP] = [5, 8, 2];

function chamber(random) {
  const [wide, deep] = [2 + random.int(3), 2 + random.int(2)];
  const [left, right, width] = [YARD + 1, YARD + 1 + wide, 2 * YARD + 2 + wide];
  const boxes = [
    [left, 0, right, TOP],
    [left, TOP + deep, right, DEPTH],
  ];
  for (const x of [left - 1, right]) {
    const door = TOP + random.int(deep);
    boxes.push([x, 0, x + 1, door], [x, door + 1, x + 1, DEPTH]);
  }
  const isWall = (x, y) => boxes.some((box) => x >= box[0] && y >= box[1] && x < box[2] && y < box[3]);
  const rowAt = (y) => Array.from({ length: width }, (_, x) => (isWall(x, y) ? '#' : '.')).join('');
  const grid = Grid.fromRows(Array.from({ length: DEPTH }, (_, y) => rowAt(y)));
  const finder = random.int(2) ? new GridPathfinder(grid) : new MeshPathfinder(NavMesh.fromGrid(grid));
  return { finder, width, depth: DEPTH, boxes, inside: [left, TOP, right, TOP + deep] };
}

/** Plays a cage with default settings. A walker `fits` if it has a way with the giant in one of the chamber's corners. */
export function cage(seed, { seconds = 120, eachStep } = {}) {
  const random = new Random(seed);
  const town = chamber(random);
  const crowd = new Crowd(town.finder, { seed });
  const radius = random.range(0.6, 0.95);
  const [left, top, right, bottom] = town.inside.map((side, i) => side + (i < 2 ? radius : -radius));
  const giant = crowd.add({
    position: { x: random.range(left, right), y: random.range(top, bottom) },
    radius,
    maxSpeed: 2,
  });
  const order = random.pick([undefined, giant.position, { x: 2, y: 4 }]);
  if (order) giant.moveTo(order);
  const corners = [left, right].flatMap((x) =>
    [top, bottom].map((y) => oracle(town, [{ position: { x, y }, radius }])),
  );

  const [starts, goals] = [0, 1].map(() => random.shuffle([1, 2.2, 3.4, 4.6, 5.8, 7]));
  const outcomes = starts.slice(0, 1 + random.int(6)).map((y, i) => {
    const [from, to] = random.shuffle([1.5, town.width - 1.5]);
    const body = { radius: random.pick([0.2, 0.25, 0.3, 0.4]), maxSpeed: random.range(2, 4) };
    const [agent, goal] = [crowd.add({ position: { x: from, y }, ...body }), { x: to, y: goals[i] }];
    agent.moveTo(goal);
    return { agent, fits: corners.some((hasWay) => hasWay(agent.position, goal, agent.radius + 0.02)), events: [] };
  });
  const isBusy = ({ agent, fits }) => agent.state === 'moving' || (fits && agent.state !== 'arrived');
  let time = 0;
  for (; time < seconds && outcomes.some(isBusy); time += DT) {
    for (const { type, agent } of crowd.step(DT)) outcomes.find((each) => each.agent === agent)?.events.push(type);
    eachStep?.(time, outcomes, crowd, town);
  }
  return { outcomes, time, giant };
}
