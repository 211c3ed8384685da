// Puts the pieces of a tangle on its roadmap.
import type { Point } from '../../core/point.js';
import { Random } from '../../core/random.js';
import { shareAlong } from '../../core/segment.js';
import { cheapestMatching } from '../../mapf/assign-goals.js';
import { NEVER, NONE } from '../../mapf/floor.js';
import type { Task } from '../../mapf/task.js';
import type { Steps } from '../../path/preparable.js';
import type { Roadmap } from './roadmap.js';
import type { Tangle } from './tangle.js';

/** In radii: how far a place may be from the nearest spot. */
const FURTHEST = 8;
/** In squared steps: the most by which a spot is made dearer to start from, for each rise in effort. */
const TOLL = 3;
/** About what swapping gains in a step. It takes over where the search gains less. */
const WORTH_OF_STEP = 0.5;

/** Gives each piece a spot of its own to start from, and one to end on. Undefined if there are too few. */
export function* taskOf(roadmap: Roadmap, { pieces, radius, posedAt, effort }: Tangle): Steps<Task | undefined> {
  const { floor } = roadmap;
  const random = new Random(posedAt);
  // The nearest spots may be out of reach in a crush. So once a plan has failed, others are tried.
  const tolls = Array.from({ length: floor.size }, () => (effort - 1) * TOLL * random.next());
  const costs = new Float64Array(pieces.length * floor.size);
  for (const [piece, start] of roadmap.starts.entries()) {
    const steps = stepsFrom(roadmap, spotNear(roadmap, start, radius), pieces[piece].from.point);
    // Squares keep a packed file in its order when it spreads out.
    for (const [spot, count] of steps.entries()) costs[piece * floor.size + spot] = count * count + tolls[spot];
    yield 8 * floor.size;
  }
  const matched = cheapestMatching(costs, pieces.length, floor.size, { left: Infinity });
  if (!matched) return undefined;
  const fromStart = matched.map((start) => floor.distancesTo(start));
  const wanted = roadmap.goals.map((node, piece) => {
    const spot = node === undefined ? NONE : spotNear(roadmap, node, radius);
    return fromStart[piece][spot] < NEVER ? spot : NONE;
  });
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
  const [starts, distances] = [Int32Array.from(matched), Array.from(goals, (goal) => floor.distancesTo(goal))];
  const rules = { isOneByOne: true, worthOfStep: WORTH_OF_STEP };
  return { floor, starts, goals, distances, random, budget: { left: 0 }, ...rules };
}

function spotNear({ network, spots }: Roadmap, node: number, radius: number): number {
  const around = [...network.lengthsFrom(node, FURTHEST * radius).keys()];
  return spots.indexOf(around.find((other) => spots.includes(other)) ?? NONE);
}

/** The steps to each spot from a place beside one, to a fraction. */
function stepsFrom({ network, floor, spots }: Roadmap, spot: number, place: Point): Float64Array {
  const steps = new Float64Array(floor.size).fill(Infinity);
  let aside = 0;
  for (const next of floor.exits.spots.subarray(floor.exits.starts[spot], floor.exits.starts[spot + 1])) {
    const [from, to] = [network.points[spots[spot]], network.points[spots[next]]];
    const share = shareAlong(from, to, place);
    aside = Math.max(aside, share);
    for (const [other, onward] of floor.distancesTo(next).entries()) {
      if (onward < NEVER) steps[other] = Math.min(steps[other], 1 - share + onward);
    }
  }
  steps[spot] = aside;
  return steps;
}
