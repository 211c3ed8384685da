// Seeded worlds of boxes, and a search of their own that says where a body can go: a flood over a fine raster.
import { Grid, GridPathfinder, Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { MeshPathfinder, NavMesh } from 'waywise/navmesh';
import { box, DT } from './scenes.js';

const SIDE = 28;
const PITCH = 0.1;
const RISE = 3;

function paint(grid, [left, top, right, bottom], terrain) {
  for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) grid.set({ x, y }, terrain);
}

function gridTown(random) {
  const grid = new Grid({ width: SIDE, height: SIDE });
  const boxes = new Set();
  const build = () => {
    const [x, y] = [random.int(SIDE - 1), random.int(SIDE - 1)];
    const [long, short] = [2 + random.int(8), 1 + random.int(3)];
    const [width, depth] = random.int(2) ? [long, short] : [short, long];
    const added = [x, y, Math.min(SIDE, x + width), Math.min(SIDE, y + depth)];
    paint(grid, added, 'wall');
    boxes.add(added);
    return added;
  };
  const raze = (razed) => {
    boxes.delete(razed);
    paint(grid, razed, 'ground');
    for (const kept of boxes) paint(grid, kept, 'wall');
  };
  for (let i = 0; i < 18; i++) build();
  return { finder: new GridPathfinder(grid), width: SIDE, depth: SIDE, storeys: 1, boxes, build, raze };
}

/** Nine rooms, joined by passages that are one or two cells wide. What is built is a door that shuts one of them. */
function warren(random) {
  const [room, wall] = [6, 5];
  const boxes = new Set();
  const doors = [];
  for (let near = room; near < SIDE; near += room + wall) {
    for (let side = 0; side < SIDE; side += room + wall) {
      for (const isAcross of [false, true]) {
        const across = (from, to) => (isAcross ? [from, near, to, near + wall] : [near, from, near + wall, to]);
        const [start, width] = [side + 1 + random.int(room - 3), 1 + random.int(2)];
        boxes.add(across(side, start)).add(across(start + width, Math.min(SIDE, side + room + wall)));
        doors.push(across(start, start + width));
      }
    }
  }
  const grid = new Grid({ width: SIDE, height: SIDE });
  for (const each of boxes) paint(grid, each, 'wall');
  const mesh = random.int(2) ? NavMesh.fromGrid(grid) : undefined;
  const ids = new Map();
  const build = () => {
    const [door] = doors.splice(random.int(doors.length), 1);
    paint(grid, door, 'wall');
    ids.set(door, mesh?.addObstacle({ outline: box(...door) }));
    boxes.add(door);
    return door;
  };
  const raze = (door) => {
    paint(grid, door, 'ground');
    mesh?.removeShape(ids.get(door));
    boxes.delete(door);
  };
  const finder = mesh ? new MeshPathfinder(mesh) : new GridPathfinder(grid);
  return { finder, width: SIDE, depth: SIDE, storeys: 1, boxes, build, raze };
}

function meshTown(random) {
  const anyBox = () => {
    const [x, y, long, short] = [
      random.range(0, SIDE),
      random.range(0, SIDE),
      random.range(2, 9),
      random.range(0.2, 3),
    ];
    return random.int(2) ? [x, y, x + long, y + short] : [x, y, x + short, y + long];
  };
  const boxes = new Set(Array.from({ length: 18 }, anyBox));
  const holes = [...boxes].map((hole) => box(...hole));
  const mesh = NavMesh.fromOutlines({ outline: box(0, 0, SIDE, SIDE), holes, radius: random.pick([0, 0, 0.25]) });
  const ids = new Map();
  const build = () => {
    const added = anyBox();
    ids.set(added, mesh.addObstacle({ outline: box(...added) }));
    boxes.add(added);
    return added;
  };
  const raze = (razed) => {
    boxes.delete(razed);
    mesh.removeShape(ids.get(razed));
  };
  return { finder: new MeshPathfinder(mesh), width: SIDE, depth: SIDE, storeys: 1, boxes, build, raze };
}

/** Landings at both ends of two flights. Seen from above it is a ring, and each lap of it leads up one storey. */
function stairwell(random) {
  const [wide, long, gap, storeys] = [random.range(2, 3.5), random.range(3, 5), random.range(0.1, 0.6), 4];
  const [width, depth] = [2 * wide + long, 2 * wide + gap];
  const slab = (left, top, right, bottom, near, far = near) =>
    box(left, top, right, bottom).map((corner) => ({ ...corner, height: corner.x === left ? near : far }));
  const slabs = [];
  for (let z = 0; z < storeys * RISE; z += RISE) {
    slabs.push(slab(0, 0, wide, depth, z));
    if (z === (storeys - 1) * RISE) break;
    slabs.push(slab(wide, 0, wide + long, wide, z, z + RISE / 2), slab(wide + long, 0, width, depth, z + RISE / 2));
    slabs.push(slab(wide, wide + gap, wide + long, depth, z + RISE, z + RISE / 2));
  }
  const polygons = slabs.map((corners, i) => corners.map((_, k) => 4 * i + k));
  return {
    finder: new MeshPathfinder(NavMesh.fromPolygons(slabs.flat(), polygons)),
    ...{ width, depth, storeys, boxes: new Set([[wide, wide, wide + long, wide + gap]]) },
    /** Undefined where there is no floor. */
    heightAt(x, y, lap) {
      const along = Math.min(1, Math.max(0, (x - wide) / long)) / 2;
      const height = RISE * (lap + (y < wide + gap / 2 ? along : 1 - along));
      return height >= 0 && height <= (storeys - 1) * RISE ? height : undefined;
    },
    /** A step across the middle of the lower landing changes the lap. */
    lapsGained: (x, fromY, toY) => (x < wide + long / 2 ? +(toY < depth / 2) - +(fromY < depth / 2) : 0),
  };
}

export const TOWNS = { grid: gridTown, mesh: meshTown, warren, stairwell };

/** How far a point is from the nearest wall or parked body. */
function roomAt({ width, depth, boxes }, parked, { x, y, height = 0 }) {
  let room = Math.min(x, y, width - x, depth - y);
  for (const [left, top, right, bottom] of boxes) {
    const [dx, dy] = [Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom)];
    if (dx < room && dy < room) room = Math.min(room, Math.sqrt(dx * dx + dy * dy));
  }
  for (const { position, radius } of parked) {
    const [dx, dy] = [position.x - x, position.y - y];
    if (Math.abs((position.height ?? 0) - height) < RISE / 2)
      room = Math.min(room, Math.sqrt(dx * dx + dy * dy) - radius);
  }
  return room;
}

/** Returns a function that says whether a disc can get from near one point to near another. */
export function oracle(town, parked) {
  const [columns, rows, laps] = [
    Math.ceil(town.width / PITCH),
    Math.ceil(town.depth / PITCH),
    town.heightAt ? town.storeys + 1 : 1,
  ];
  const xOf = (node) => ((node % columns) + 0.5) * PITCH;
  const yOf = (node) => ((Math.floor(node / columns) % rows) + 0.5) * PITCH;
  const heights = Float64Array.from({ length: columns * rows * laps }, (_, node) =>
    town.heightAt ? town.heightAt(xOf(node), yOf(node), Math.floor(node / columns / rows) - 1) : 0,
  );
  const rooms = heights.map((height, node) =>
    height >= 0 ? roomAt(town, parked, { x: xOf(node), y: yOf(node), height }) : 0,
  );
  const labelsFor = (radius) => {
    const labels = new Int32Array(rooms.length);
    for (let seed = 0; seed < rooms.length; seed++) {
      if (labels[seed] || rooms[seed] < radius) continue;
      labels[seed] = seed + 1;
      for (const open = [seed]; open.length > 0; ) {
        const node = open.pop();
        for (const step of [1, -1, columns, -columns]) {
          const next = node + step + columns * rows * (town.lapsGained?.(xOf(node), yOf(node), yOf(node + step)) ?? 0);
          if (!(rooms[next] >= radius) || labels[next]) continue;
          labels[next] = seed + 1;
          open.push(next);
        }
      }
    }
    return labels;
  };
  const known = new Map();
  return (from, to, radius) => {
    const labels = known.get(radius) ?? known.set(radius, labelsFor(radius)).get(radius);
    const labelsNear = ({ x, y, height = 0 }) =>
      Array.from({ length: 25 * laps }, (_, i) => {
        const [column, row] = [
          Math.floor(x / PITCH) + (i % 5) - 2,
          Math.floor(y / PITCH) + (Math.floor(i / 5) % 5) - 2,
        ];
        const node = column + columns * (row + rows * Math.floor(i / 25));
        return Math.abs(heights[node] - height) < 1 && labels[node];
      }).filter(Boolean);
    return labelsNear(from).some((label) => labelsNear(to).includes(label));
  };
}

/** Plays a town with default settings, and says what became of each walker and what should have. */
export function soak(kind, seed, { count = kind === 'stairwell' ? 8 : 24, seconds = 150, eachStep } = {}) {
  const random = new Random(seed);
  const town = TOWNS[kind](random);
  const crowd = new Crowd(town.finder, { seed });
  const taken = { starts: [], goals: [] };
  const freePlace = (radius, ...lists) => {
    for (;;) {
      const [x, y] = [random.range(0, town.width), random.range(0, town.depth)];
      const position = town.heightAt
        ? { x, y, height: town.heightAt(x, y, random.int(town.storeys + 1) - 1) }
        : { x, y };
      if ((town.heightAt && position.height === undefined) || roomAt(town, lists.flat(), position) < radius + 0.3)
        continue;
      for (const list of lists) list.push({ position, radius });
      return position;
    }
  };

  // Parked bodies stand alone, in rows and in cups. Half of them are told to hold.
  const parked = [];
  for (let group = 0; group < (town.heightAt ? 3 : 7); group++) {
    const radius = random.range(0.3, 0.6);
    const [length, bend] = town.heightAt
      ? [1, 0]
      : random.pick([
          [1, 0],
          [5, 0],
          [7, 0.55],
        ]);
    let [position, angle] = [freePlace(radius, taken.starts, taken.goals), random.range(0, 7)];
    for (let i = 0; i < length && roomAt(town, [], position) > radius; i++, angle += bend) {
      const holds = group % 2 === 0;
      parked.push(crowd.add({ position, radius, maxSpeed: holds ? 3 : 0 }));
      if (holds) parked.at(-1).hold();
      for (const list of Object.values(taken)) list.push({ position, radius });
      position = {
        ...position,
        x: position.x + 2.2 * radius * Math.cos(angle),
        y: position.y + 2.2 * radius * Math.sin(angle),
      };
      if (roomAt(town, parked, position) < radius) break;
    }
  }
  const walkers = Array.from({ length: count }, () => {
    const radius = random.pick([0.25, 0.4, 0.4, town.heightAt ? 0.55 : 0.8]);
    const agent = crowd.add({ position: freePlace(radius, taken.starts), radius, maxSpeed: random.range(2, 4) });
    const goal = freePlace(radius, taken.goals);
    agent.moveTo(goal);
    return { agent, goal };
  });

  const built = [];
  for (let step = 0; step < 90; step++) {
    if (step % 15 === 0 && town.build) built.push(town.build());
    if (step % 40 === 39 && town.build) town.raze(built.shift());
    crowd.step(DT);
  }
  const hasWay = oracle(
    town,
    parked.map(({ position, radius }) => ({ position, radius })),
  );
  const wanted = walkers.map(({ agent: { position, radius, state }, goal }) => {
    if (state === 'arrived') return 'either';
    if (hasWay(position, goal, radius + 0.1)) return 'arrives';
    // The flood knows nothing of a body that a building has only just squeezed.
    const isTight = roomAt(town, parked, goal) < radius + 0.1 || roomAt(town, parked, position) < radius - 0.01;
    return isTight || hasWay(position, goal, radius - 0.15) ? 'either' : 'gives up';
  });
  const isBusy = ({ agent }, i) => agent.state === 'moving' || (wanted[i] === 'arrives' && agent.state !== 'arrived');
  const outcomes = walkers.map(({ agent, goal }, i) => ({
    agent,
    goal,
    wanted: wanted[i],
    events: [],
    miss: Infinity,
  }));
  let deepest = 0;
  let time = 0;
  for (; time < seconds && walkers.some(isBusy); time += DT) {
    for (const { type, agent } of crowd.step(DT)) {
      const outcome = outcomes.find((each) => each.agent === agent);
      const { x, y, height = 0 } = agent.position;
      outcome.events.push(type);
      if (type === 'arrived')
        outcome.miss = Math.hypot(x - outcome.goal.x, y - outcome.goal.y, height - (outcome.goal.height ?? 0));
    }
    for (const { agent } of outcomes.filter(({ wanted }) => wanted === 'arrives')) {
      if (time > 1) deepest = Math.max(deepest, agent.radius - roomAt(town, [], agent.position));
    }
    eachStep?.(time, outcomes, crowd, town);
  }
  return { outcomes, deepest, time, town, crowd };
}
