// Solves a tangle with the search that plans units together on a grid, a little in each slice.
import { Lacam } from '../../mapf/lacam.js';
import type { Route } from '../../mapf/task.js';
import type { Steps } from '../../path/preparable.js';
import type { Survey } from '../passages/survey.js';
import { taskOf } from './placing.js';
import { roadmapOf } from './roadmap.js';
import { type Schedule, scheduleOf, stepsOf } from './schedule.js';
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

/** Plans vary much with their ties, and a step takes far longer to walk than to plan. So a long one is tried again. */
function* searchFor(survey: Survey, tangle: Tangle): Steps<Outcome> {
  const roadmap = yield* roadmapOf(survey, tangle);
  const task = yield* taskOf(roadmap, tangle);
  if (!task) return 'unsolvable';
  const { starts, distances, budget } = task;
  const least = Math.max(...distances.map((toGoal, piece) => toGoal[starts[piece]]));
  const search = new Lacam(task);
  let best: Route[] | undefined;
  let limit = MOST_WORK * tangle.effort;
  let attempt = FIRST_ATTEMPT * tangle.effort * tangle.effort;
  for (let work = 0, startedAt = 0; work < limit; work += PORTION) {
    budget.left += PORTION;
    const found = search.run();
    if (found === 'deadlock') return 'unsolvable';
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
  return scheduleOf(roadmap, task, best ?? search.nearestPlan());
}
