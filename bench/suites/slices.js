import { Grid, GridPathfinder, inWorldUnits, Random } from 'waywise';
import { MeshPathfinder, NavMesh } from 'waywise/navmesh';
import { figure, mean, percentile, time } from '../measure.js';

const SIDE = 128;
const BUDGET = 100;
const RUNS = 3;

const at = (x, y) => ({ x, y });
const box = (x, y, width, depth) => [at(x, y), at(x + width, y), at(x + width, y + depth), at(x, y + depth)];
const blocks = (random) =>
  Array.from({ length: (SIDE * SIDE) / 60 }, () => [
    3 + random.int(SIDE - 10),
    3 + random.int(SIDE - 10),
    1 + random.int(4),
    1 + random.int(4),
  ]);

function onGrid(random, radius) {
  const grid = new Grid({ width: SIDE, height: SIDE });
  for (const [x, y, width, depth] of blocks(random))
    for (let i = 0; i < width * depth; i++) grid.set(at(x + (i % width), y + Math.floor(i / width)), 'wall');
  const finder = inWorldUnits(new GridPathfinder(grid));
  finder.prepareFor(radius);
  const edit = (cell = at(random.int(SIDE), random.int(SIDE))) => grid.set(cell, grid.isOpen(cell) ? 'wall' : 'ground');
  return { finder, edit };
}

function onMesh(random) {
  const holes = blocks(random).map(([x, y, width, depth]) => box(x + random.next(), y + random.next(), width, depth));
  const mesh = NavMesh.fromOutlines({ outline: box(0, 0, SIDE, SIDE), holes });
  const crates = [];
  const edit = () => {
    if (crates.length > 10 && random.next() < 0.5) mesh.removeShape(crates.shift());
    else crates.push(mesh.addObstacle({ outline: box(random.range(0, SIDE), random.range(0, SIDE), 1, 1) }));
  };
  return { finder: new MeshPathfinder(mesh), edit };
}

function stepThrough(search, beforeStep) {
  const steps = [];
  let result;
  while (!result) {
    beforeStep();
    const before = search.work;
    const milliseconds = time(() => {
      result = search.step(BUDGET);
    });
    steps.push({ milliseconds, work: search.work - before });
  }
  return { result, steps };
}

/** One search on the still map, and then one with an edit before every step. */
function trial(makeMap, seed, radius, discs) {
  const random = new Random(seed);
  const { finder, edit } = makeMap(random, radius);
  const disc = () => ({ center: at(random.range(8, SIDE - 12), random.range(8, SIDE - 12)), radius: 0.6 });
  const options = { radius, snap: 3, avoid: Array.from({ length: discs }, disc) };
  const query = [at(1.5, 1.5), at(SIDE - 1.5, SIDE - 1.5 - random.int(40)), options];
  const still = stepThrough(finder.search(...query), () => {}).steps.length;
  const search = finder.search(...query);
  const { result, steps } = stepThrough(search, edit);
  // A wide body's route on a mesh is never exact, so only the snapshot tells whether edits outran its search.
  const isOutrun = finder.mesh ? search.snapshot().outruns > 0 : !result.exact;
  const fresh = finder.findPath(...query).path?.cost ?? 0;
  const isWalkable = !result.path || finder.blockedLeg(result.path, 0, radius) === undefined;
  if (!isWalkable || (!isOutrun && Math.abs((result.path?.cost ?? 0) - fresh) > 1e-6))
    throw new Error(`the search of seed ${seed} gave a wrong route`);
  return { still, steps, isOutrun };
}

function measure(seeds, makeMap, radius, discs) {
  const trials = Array.from({ length: seeds }, (_, seed) => {
    const runs = Array.from({ length: RUNS }, () => trial(makeMap, seed, radius, discs));
    const quickest = (_, step) => Math.min(...runs.map(({ steps }) => steps[step].milliseconds));
    return { ...runs[0], times: runs[0].steps.map(quickest) };
  });
  const times = trials.flatMap((one) => one.times);
  return [
    `${figure(mean(trials.map(({ still }) => still)))}, ${figure(mean(trials.map(({ steps }) => steps.length)))}`,
    Math.max(...trials.flatMap(({ steps }) => steps.map(({ work }) => work))),
    `${figure(percentile(times, 0.5))}, ${figure(percentile(times, 1))}`,
    `${trials.filter(({ isOutrun }) => isOutrun).length} of ${seeds}`,
  ];
}

export function run({ quick }) {
  const seeds = quick ? 5 : 40;
  const bodies = [
    ['a point', 0, 0],
    ['radius 0.8', 0.8, 0],
    ['radius 0.4, 40 discs', 0.4, 40],
  ];
  const rows = Object.entries({ Grid: onGrid, Mesh: onMesh }).flatMap(([map, makeMap]) =>
    bodies.map(([body, ...settings]) => [`${map}, ${body}`, ...measure(seeds, makeMap, ...settings)]),
  );
  return [
    {
      title: 'One search with an edit in every frame',
      method:
        `From corner to corner of ${seeds} maps, ${SIDE} wide and strewn with blocks, at a budget of only ${BUDGET}. Before ` +
        'each step a random cell flips, or a crate comes or goes. A step includes taking in that edit, and its time is the ' +
        `quickest of ${RUNS} runs.`,
      columns: ['Search', 'Frames: still, edited', 'Most work in a step', 'Step in ms: median, worst', 'Outrun'],
      rows,
    },
  ];
}
