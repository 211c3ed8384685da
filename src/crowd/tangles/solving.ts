// Solves a tangle, a little in each slice. The search that plans units together on a grid makes short plans but may lose
// its way. Swapping goes on from the nearest that it has come.
import { Lacam } from '../../mapf/lacam.js';
import type { Route, Task } from '../../mapf/task.js';
import type { Steps } from '../../path/preparable.js';
import type { Survey } from '../passages/survey.js';
import { taskOf } from './placing.js';
import { boardAfter, planOf, stepsOf } from './plans.js';
import { roadmapOf } from './roadmap.js';
import { type Schedule, scheduleOf } from './schedule.js';
import { swapIntoPlace } from './swapping.js';
import type { Tangle } from './tangle.js';

/** The work after which a search makes do with the nearest that it has come. */
const MOST_WORK = 1_000_000;
/** The work that is spent on shortening a plan, for each step that it may be too long. */
const WORK_PER_DELAY = 2000;
const PORTION = 1000;
/** A search that takes long has mostly lost its way. The first gets this much work, and each next one so many times more. */
const FIRST_ATTEMPT = 100_000;
const GROWTH = 1.3;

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

function* searchFor(survey: Survey, tangle: Tangle): Steps<Outcome> {
  const roadmap = yield* roadmapOf(survey, tangle);
  const task = yield* taskOf(roadmap, tangle);
  if (!task) return 'unsolvable';
  const search = new Lacam(task);
  const whole = yield* shortestFound(search, task);
  if (whole === 'deadlock') return 'unsolvable';
  const board = yield* boardAfter(task, search.nearestPlan());
  const beginning = yield* planOf(task, board);
  yield* swapIntoPlace(board, task.goals);
  const swapped = yield* planOf(task, board);
  const searched = whole ? yield* planOf(task, yield* boardAfter(task, whole)) : beginning;
  const isBetter = (swapped.stepsLeft - searched.stepsLeft || swapped.steps - searched.steps) < 0;
  const plan = isBetter && swapped.steps <= (tangle.mostSteps ?? Infinity) ? swapped : searched;
  return yield* scheduleOf(roadmap, task, plan);
}

/** Plans vary much with their ties, and a step takes far longer to walk than to plan. So a long one is tried again. */
function* shortestFound(search: Lacam, { starts, distances, budget }: Task): Steps<Route[] | 'deadlock' | undefined> {
  const least = Math.max(...distances.map((toGoal, piece) => toGoal[starts[piece]]));
  let best: Route[] | undefined;
  let [limit, attempt] = [MOST_WORK, FIRST_ATTEMPT];
  for (let work = 0, startedAt = 0; work < limit; work += PORTION) {
    budget.left += PORTION;
    const found = search.run();
    if (found === 'deadlock') return found;
    if (found !== 'over-limit' && (!best || stepsOf(found) < stepsOf(best))) {
      best = found;
      limit = Math.min(limit, WORK_PER_DELAY * (stepsOf(best) - least));
    }
    if (found !== 'over-limit' || work - startedAt > attempt) {
      if (!best) attempt *= GROWTH;
      [startedAt, budget.left] = [work, 0];
      search.restart();
    }
    yield PORTION;
  }
  return best;
}
