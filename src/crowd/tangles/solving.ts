// Solves a tangle with the search that plans units together on a grid, a little in each slice.
import { Random } from '../../core/random.js';
import { cheapestMatching } from '../../mapf/assign-goals.js';
import { NEVER, NONE } from '../../mapf/floor.js';
import { Lacam } from '../../mapf/lacam.js';
import type { Route, Task } from '../../mapf/task.js';
import type { Steps } from '../../path/preparable.js';
import type { Survey } from '../passages/survey.js';
import { type Roadmap, roadmapOf, WORK_PER_NODE } from './roadmap.js';
import { type Schedule, scheduleOf, stepsOf } from './schedule.js';
import type { Tangle } from './tangle.js';

/** The work after which a search makes do with the nearest that it has come. */
const MOST_WORK = 1_000_000;
/** The work that is spent on shortening a plan, for each step that it may be too long. */
const WORK_PER_DELAY = 2000;
const PORTION = 1000;
/** In radii: how far a lone piece may be from its spot. Each other piece adds one. */
const SPREAD = 8;

type Outcome = Schedule | 'unsolvable';

/** A search under way. Its state follows from its tangle and the work that it has had, so that it need not be saved. */
interface Search {
  readonly steps: Steps<Outcome>;
  work: number;
  outcome?: Outcome;
}

const searches = /* @__PURE__ */ new WeakMap<Tangle, Search>();

/** What comes of a tangle with so much work in all. Undefined if that is not enough to tell. */
export function solve(survey: Survey, tangle: Tangle, work: number): Outcome | undefined {
  const search = searches.get(tangle) ?? { steps: searchFor(survey, tangle), work: 0 };
  searches.set(tangle, search);
  while (!search.outcome && search.work < work) {
    const step = search.steps.next();
    if (step.done) search.outcome = step.value;
    else search.work += step.value;
  }
  // After a rollback, it may be further than it should yet be.
  return search.work < work ? search.outcome : undefined;
}

/** Plans vary much with their ties, and a step takes far longer to walk than to plan. So a long one is tried again. */
function* searchFor(survey: Survey, tangle: Tangle): Steps<Outcome> {
  const roadmap = yield* roadmapOf(survey, tangle);
  const task = yield* taskOf(roadmap, tangle);
  if (!task) return 'unsolvable';
  const { starts, distances, budget } = task;
  const least = Math.max(...distances.map((toGoal, piece) => toGoal[starts[piece]]));
  let best: Route[] | undefined;
  let search = new Lacam(task);
  for (let work = 0; work < (best ? Math.min(MOST_WORK, WORK_PER_DELAY * (stepsOf(best) - least)) : MOST_WORK); ) {
    budget.left += PORTION;
    const found = search.run();
    if (found === 'deadlock') return 'unsolvable';
    if (found !== 'over-limit') {
      if (!best || stepsOf(found) < stepsOf(best)) best = found;
      [budget.left, search] = [0, new Lacam(task)];
    }
    work += PORTION;
    yield PORTION;
  }
  return scheduleOf(roadmap, task, best ?? search.nearestPlan());
}

/** Gives each piece a spot of its own to start from, and one to end on. */
function* taskOf(roadmap: Roadmap, { pieces, radius, posedAt }: Tangle): Steps<Task | undefined> {
  const { network, floor, spots } = roadmap;
  const costs = new Float64Array(pieces.length * floor.size);
  const nearest: number[] = [];
  for (const [piece, start] of roadmap.starts.entries()) {
    const lengths = network.lengthsFrom(start, (SPREAD + pieces.length) * radius);
    // Squares keep a packed file in its order when it spreads out.
    for (const [spot, node] of spots.entries()) {
      const length = lengths.get(node) ?? Infinity;
      costs[piece * floor.size + spot] = length * length;
    }
    const goal = roadmap.goals[piece];
    const around = goal === undefined ? [] : [...network.lengthsFrom(goal, SPREAD * radius).keys()];
    nearest.push(spots.indexOf(around.find((node) => spots.includes(node)) ?? NONE));
    yield WORK_PER_NODE * (lengths.size + around.length) + floor.size;
  }
  const matched = cheapestMatching(costs, pieces.length, floor.size, { left: Infinity });
  if (!matched) return undefined;
  const starts = Int32Array.from(matched);
  const fromStart = matched.map((start) => floor.distancesTo(start));
  const wanted = nearest.map((spot, piece) => (fromStart[piece][spot] < NEVER ? spot : NONE));
  const claimOf = (piece: number) => fromStart[piece][wanted[piece]] ?? NEVER;
  const goals = new Int32Array(pieces.length).fill(NONE);
  for (const piece of [...pieces.keys()].sort((a, b) => claimOf(a) - claimOf(b))) {
    // Of those who want the same spot, the later ones queue up on their way there.
    const toWanted = wanted[piece] === NONE ? fromStart[piece] : floor.distancesTo(wanted[piece]);
    let least = Infinity;
    for (const [spot, steps] of toWanted.entries()) {
      const cost = 2 * steps + fromStart[piece][spot];
      if (cost < least && steps < NEVER && !goals.includes(spot)) [goals[piece], least] = [spot, cost];
    }
    yield floor.size;
  }
  const distances = Array.from(goals, (goal) => floor.distancesTo(goal));
  return { floor, starts, goals, distances, random: new Random(posedAt), budget: { left: 0 }, isOneByOne: true };
}
