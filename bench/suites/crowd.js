// The cost of a crowd's step beside recast-navigation's, its worst steps, and the doorway.
import { init, NavMeshQuery, Crowd as RecastCrowd } from 'recast-navigation';
import { generateSoloNavMesh } from 'recast-navigation/generators';
import { Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { MeshPathfinder, NavMesh } from 'waywise/navmesh';
import { figure, mean, percentile, race, time } from '../measure.js';
import { army, readLevel, rivalsOn, strategyMap } from '../scenes/crowds.js';
import { doorway, HALL, runDoorway } from '../scenes/doorway.js';

const { radius, speed, dt } = HALL;
const SQUARE_METRES_EACH = { 'spread out': 10, dense: 1.25 };
const GIANT = 20 * radius;
const WARM_UP_STEPS = 45;
const STEPS_PER_ROUND = 15;

/** Agents on a jittered lattice that fills a square yard, each bound for the place of another. */
function yard(count, area) {
  const random = new Random(1);
  const columns = Math.ceil(Math.sqrt(count));
  const spacing = Math.sqrt(area);
  const along = (index) => 1 + (index + 0.5) * spacing + random.range(-0.5, 0.5) * (spacing - 2.2 * radius);
  const starts = Array.from({ length: count }, (_, i) => ({
    x: along(i % columns),
    y: along(Math.floor(i / columns)),
  }));
  return { side: columns * spacing + 2, starts, goals: random.shuffle([...starts]) };
}

function ours({ side, starts, goals }, hasGiant = false) {
  // The giant starts beside the others, and wades in among them.
  const width = side + (hasGiant ? 2 * GIANT + 1 : 0);
  const outline = [0, width, width, 0].map((x, i) => ({ x, y: i < 2 ? 0 : side }));
  const crowd = new Crowd(new MeshPathfinder(NavMesh.fromOutlines({ outline, radius })));
  for (const [i, position] of starts.entries()) crowd.add({ position, radius, maxSpeed: speed }).moveTo(goals[i]);
  const { agents } = crowd;
  const waiting = () => agents.filter(({ state, route }) => state === 'moving' && route.length === 0).length;
  const giant = { position: { x: side + GIANT, y: side / 2 }, radius: GIANT, maxSpeed: speed };
  if (hasGiant) crowd.add(giant).moveTo({ x: GIANT + 1, y: side / 2 });
  return { step: () => crowd.step(dt), positions: () => agents.map((agent) => agent.position), waiting };
}

function recast({ side, starts, goals }) {
  const corners = [0, 0, 0, side, 0, 0, side, 0, side, 0, 0, side];
  const { navMesh } = generateSoloNavMesh(corners, [0, 2, 1, 0, 3, 2], { cs: radius, ch: 0.2, walkableRadius: 1 });
  const query = new NavMeshQuery(navMesh);
  const onMesh = ({ x, y }) => query.findClosestPoint({ x, y: 0, z: y }).point;
  const crowd = new RecastCrowd(navMesh, { maxAgents: starts.length, maxAgentRadius: radius });
  const agents = starts.map((start, i) => {
    const agent = crowd.addAgent(onMesh(start), { radius, height: 1.8, maxSpeed: speed });
    agent.requestMoveTarget(onMesh(goals[i]));
    return agent;
  });
  return {
    step: () => crowd.update(dt),
    positions: () => agents.map((agent) => agent.position()).map(({ x, z }) => ({ x, y: z })),
  };
}

function nearestPair(positions) {
  const sorted = positions.toSorted((a, b) => a.x - b.x);
  let nearest = Infinity;
  for (const [i, { x, y }] of sorted.entries()) {
    for (let j = i + 1; j < sorted.length && sorted[j].x - x < nearest; j++) {
      nearest = Math.min(nearest, Math.hypot(sorted[j].x - x, sorted[j].y - y));
    }
  }
  return nearest;
}

/** Checks that a crowd has been walking, so that its time means something. */
function requireProgress(name, { starts, goals }, positions) {
  const left = (from) => from.reduce((sum, { x, y }, i) => sum + Math.hypot(x - goals[i].x, y - goals[i].y), 0);
  if (left(starts) - left(positions) < 0.5 * starts.length) throw new Error(`${name}'s agents did not get going`);
}

function stepTable(quick) {
  const rows = Object.entries(SQUARE_METRES_EACH).map(([density, area]) => {
    const [small, large] = [yard(1000, area), yard(quick ? 2000 : 10_000, area)];
    const crowds = { waywise: ours(small), recast: recast(small), large: ours(large), giant: ours(large, true) };
    const stepping = (crowd, steps) => () => {
      for (let i = 0; i < steps; i++) crowd.step();
    };
    for (const crowd of Object.values(crowds)) stepping(crowd, WARM_UP_STEPS)();
    if (crowds.large.waiting() > 0) throw new Error('some of the large crowd have no route yet');
    const contenders = Object.entries(crowds).map(([name, crowd]) => [name, stepping(crowd, STEPS_PER_ROUND)]);
    const best = race(Object.fromEntries(contenders), quick ? 3 : 8);
    for (const [name, crowd] of Object.entries(crowds)) {
      requireProgress(name, ['large', 'giant'].includes(name) ? large : small, crowd.positions());
      if (name !== 'recast' && nearestPair(crowd.positions()) < 2 * radius) throw new Error('two agents overlap');
    }
    return [
      density,
      figure(best.waywise / STEPS_PER_ROUND),
      figure(best.recast / STEPS_PER_ROUND),
      `${figure(best.recast / best.waywise)}×`,
      `${figure(best.large / best.waywise)}×`,
      `${figure(best.giant / best.large)}×`,
      `${nearestPair(crowds.waywise.positions()).toFixed(2)} / ${nearestPair(crowds.recast.positions()).toFixed(2)}`,
    ];
  });
  return {
    title: 'One step of 1,000 agents',
    method:
      'Agents of radius 0.3 cross an open yard in all directions, with 10 m² each when spread out and 1.25 m² when dense. ' +
      'Both crowds have their default settings. The large crowd has the same density, and the giant is 20 times as wide as the rest.',
    columns: [
      'Crowd',
      'Waywise, ms',
      'recast-navigation, ms',
      'Speed-up',
      `Cost of ${quick ? '2,000' : '10,000'}`,
      'The same with a giant',
      'Nearest centres at the end, Waywise / recast',
    ],
    rows,
  };
}

/** The time of each step of a scene that plays the same every time: the least of some plays, which drops the machine's noise. */
function stepTimes(plays) {
  return plays[0].map((_, step) => Math.min(...plays.map((times) => times[step])));
}

function worstStepTable(data, quick) {
  const map = strategyMap(data);
  const play = () => {
    const { crowd, order, build } = army(map, 1000);
    order();
    return Array.from({ length: quick ? 300 : 1200 }, (_, frame) => {
      if (frame % 10 === 5) build();
      return time(() => crowd.step(1 / 60));
    });
  };
  const busy = stepTimes(Array.from({ length: quick ? 3 : 8 }, play));

  const playFarEdits = () => {
    const { crowd, grid, order } = army(map, 1000);
    order();
    while (crowd.agents.some(({ state, route }) => state === 'moving' && route.length === 0)) crowd.step(1 / 60);
    return Array.from({ length: 400 }, (_, frame) => {
      if (frame % 10 === 0) grid.set({ x: 0, y: 0 }, frame % 20 === 0 ? 'ground' : 'wall');
      return time(() => crowd.step(1 / 60));
    });
  };
  const calm = stepTimes(Array.from({ length: quick ? 2 : 8 }, playFarEdits));
  const [edited, usual] = [true, false].map((isEdited) => calm.filter((_, frame) => (frame % 10 === 0) === isEdited));
  const median = (times) => percentile(times, 0.5);
  const row = (name, step, usual) => [name, figure(step), figure(usual), `${figure(step / usual)}×`];
  return {
    title: 'The worst steps of an army',
    method:
      `1,000 agents on ${map.name} are all ordered across the map in one frame, with default settings, at 60 steps a second. ` +
      'In the first row a building goes up every ten frames. In the second, a cell in a far corner is opened and shut. ' +
      'Each step counts with its least time in several equal plays.',
    columns: ['Step', 'ms', 'Median step, ms', 'Ratio'],
    rows: [
      row('The worst', Math.max(...busy), median(busy)),
      row('After a far edit, median', median(edited), median(usual)),
    ],
  };
}

async function levelTable(data, quick) {
  const rows = [];
  for (const name of ['dungeon.obj', 'nav_test.obj']) {
    const rivals = await rivalsOn(readLevel(data, name), 200);
    const plays = { waywise: [], recast: [] };
    const arrived = {};
    for (let round = 0; round < (quick ? 3 : 6); round++) {
      for (const [rival, make] of Object.entries(rivals)) {
        const crowd = make();
        plays[rival].push(Array.from({ length: 600 }, () => time(() => crowd.step(dt))));
        arrived[rival] = crowd.arrived();
      }
    }
    const [own, theirs] = [stepTimes(plays.waywise), stepTimes(plays.recast)];
    const both = (of) => `${figure(of(own))} / ${figure(of(theirs))}`;
    rows.push([name, both(mean), both((times) => Math.max(...times)), `${arrived.waywise} / ${arrived.recast}`]);
  }
  return {
    title: '200 agents on baked levels',
    method:
      "Each library bakes Recast's sample levels for a radius of 0.4, and its crowd runs the same 200 errands for 20 s at " +
      '30 steps a second, all ordered in the first. Each step counts with its least time in several equal plays. ' +
      'Every cell is Waywise / recast-navigation.',
    columns: ['Level', 'Mean step, ms', 'Worst step, ms', 'At their goals by then'],
    rows,
  };
}

function doorwayTable(quick) {
  const runs = quick ? 1 : 10;
  const rows = ['mesh', 'shrunk mesh', 'grid'].map((map) => {
    const outcomes = Array.from({ length: runs }, (_, i) =>
      runDoorway(doorway({ map, seed: i + 1, doorAt: 2 + 2.2 * i })),
    );
    const all = (key) => outcomes.map((outcome) => outcome[key]);
    const [slowest, nearest, deepest] = [
      Math.max(...all('seconds')),
      Math.min(...all('nearest')),
      Math.max(...all('deepest')),
    ];
    if (slowest > 90 || nearest < 0.54 || deepest > 0.05) throw new Error(`the doorway failed on the ${map}`);
    return [map, figure(mean(all('seconds'))), figure(slowest), nearest.toFixed(3), deepest.toFixed(3)];
  });
  return {
    title: 'The doorway',
    method:
      `50 agents a side swap rooms through one door of 2.4 m (2 m on the grid), over ${runs} seeds and door positions. ` +
      'The seconds are game time until all have arrived, and the radius is 0.3.',
    columns: ['Map', 'Mean seconds', 'Slowest', 'Nearest centres', 'Deepest in a wall'],
    rows,
  };
}

export async function run({ data, quick }) {
  await init();
  const levels = data ? [await levelTable(data, quick)] : [];
  return [stepTable(quick), worstStepTable(data, quick), ...levels, doorwayTable(quick)];
}
