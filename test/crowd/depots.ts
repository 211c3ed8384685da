// Two storeys of two halls each. The only ways across are two garages, in each of which a tank is walled in.
import { Grid, GridPathfinder, Random } from 'waywise';
import { Crowd } from 'waywise/crowd';
import { DT } from './scenes.js';

const [HALL, DEPTH, GARAGE, TANK] = [14, 18, 4, 0.65];
const WIDTH = 2 * HALL + GARAGE + 2;
/** A tank in a corner of its garage leaves a gap of 0.7. */
const WIDEST = 0.3;

function build(random) {
  const grid = new Grid({ width: WIDTH, height: DEPTH, layers: 2 });
  const garages = [0, 1].map((layer) => {
    const top = 4 + random.int(DEPTH - 9);
    const doors = [top + random.int(2), top + random.int(2)];
    for (let y = 0; y < DEPTH; y++) {
      for (let i = 0; i < GARAGE + 2; i++) {
        const isOpen = i % (GARAGE + 1) === 0 ? y === doors[Math.sign(i)] : y === top || y === top + 1;
        if (!isOpen) grid.set({ x: HALL + i, y, layer }, 'wall');
      }
    }
    return { x: WIDTH / 2, y: top + 1, layer };
  });
  for (const x of [2, WIDTH - 3]) for (const y of [2, DEPTH - 3]) grid.link({ x, y, layer: 0 }, { x, y, layer: 1 });
  return { grid, garages };
}

/** Sends a throng of mixed sizes across with default settings, while a crate is moved in every frame. */
export function depot(seed, { count = 40, seconds = 300, eachStep } = {}) {
  const random = new Random(seed);
  const { grid, garages } = build(random);
  const finder = new GridPathfinder(grid);
  const crowd = new Crowd(finder, { seed });
  for (const position of garages) crowd.add({ position, radius: TANK, maxSpeed: 2 });
  const placesFrom = (left) =>
    random.shuffle(
      Array.from({ length: 2 * 7 * 11 }, (_, i) => ({
        x: left + 1.3 * (i % 7),
        y: 2.5 + 1.3 * (Math.floor(i / 7) % 11),
        layer: Math.floor(i / 77),
      })),
    );
  const [starts, goals] = [0, 1].map(() => [placesFrom(1), placesFrom(WIDTH - 8.8)]);
  const outcomes = Array.from({ length: count }, (_, i) => {
    const body = { radius: random.pick([0.2, 0.2, 0.25, 0.3, 0.4]), maxSpeed: random.range(2, 4) };
    const agent = crowd.add({ position: starts[i % 2].pop(), ...body });
    agent.moveTo(goals[1 - (i % 2)].pop());
    return { agent, fits: body.radius <= WIDEST, events: [] };
  });
  const isBusy = ({ agent, fits }) => agent.state === 'moving' || (fits && agent.state !== 'arrived');
  let [time, crate] = [0, { x: 0, y: 0, layer: 0 }];
  for (; time < seconds && outcomes.some(isBusy); time += DT) {
    grid.set(crate, 'ground');
    crate = {
      x: random.int(HALL) + random.pick([0, WIDTH - HALL]),
      y: random.pick([0, DEPTH - 1]),
      layer: random.int(2),
    };
    grid.set(crate, 'wall');
    for (const { type, agent } of crowd.step(DT)) outcomes.find((each) => each.agent === agent)?.events.push(type);
    eachStep?.(time, outcomes, crowd, finder);
  }
  return { outcomes, time, crowd, garages, grid };
}
