// Those who walk into a cage take up spots on which its body might stand aside. So they go out, and each asks from there.
import { distance, type Point } from '../../core/point.js';
import { blockerOf, RETRY_SECONDS, withRemembered } from '../corridor/blockers.js';
import { cutOff } from '../corridor/routing.js';
import { takesOrders } from '../passages/members.js';
import { STUCK } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { type Blocker, LEAVING_CAGE } from '../state/records.js';
import { type Cage, cageOf, reaches } from './cage.js';
import { sendOnErrand } from './making-room.js';
import { openGround } from './open-ground.js';

/** In radii: how far out of the cage one waits, and how far round the caged one those who leave are looked for. */
const OUTSIDE = 3;
const AROUND = 8;
/** How often one leaves a cage without getting further. */
const MOST_LEAVINGS = 8;

/** For a comer who has just been cut off by one who is caged. */
export function clearCage(crowd: CrowdState, row: number, comer: number): void {
  const { agents } = crowd;
  if (!agents.awaitsTurn[comer]) agents.gainedAt[comer] = crowd.time;
  agents.awaitsTurn[comer] = 1;
  const cage = agents.errand[row]?.isAside || agents.errand[comer] ? undefined : cageOf(crowd, row);
  if (!cage) return;
  const body = blockerOf(agents, row);
  const walkers = walkersIn(crowd, row, cage).filter(
    (one) => !agents.errand[one] && agents.vainAsks[one] < MOST_LEAVINGS,
  );
  const gap = body.radius + OUTSIDE * Math.max(...walkers.map((walker) => agents.radius[walker]));
  const places =
    walkers.length > 0 ? openGround(crowd, walkers, walkers[0], [], (place) => !reaches(cage, place, gap)) : [];
  for (const walker of walkers) {
    agents.vainAsks[walker]++;
    if (places.length === 0) continue;
    cutOff(crowd, walker, withRemembered(crowd, walker, [{ ...body, isCaged: true }]) ?? []);
    agents.awaitsTurn[walker] = 1;
    // The nearest way out may be one that it does not fit, so every other time it keeps to its own side.
    const own = agents.vainAsks[walker] % 2 === 0 ? onSideOf(body.center, agents.place(walker), places) : [];
    sendOnErrand(crowd, walker, LEAVING_CAGE, { anyOf: own.length > 0 ? own : places }, [body]);
  }
}

function onSideOf(center: Point, { x, y }: Point, places: readonly Point[]): Point[] {
  return places.filter((place) => (place.x - x) * (x - center.x) + (place.y - y) * (y - center.y) > 0);
}

export function walkersIn(crowd: CrowdState, row: number, cage: Cage): number[] {
  const { agents, near, time } = crowd;
  const [place, radius] = [agents.place(row), agents.radius[row]];
  const span = Math.max(...cage.cells.map((cell) => distance(cell, place)));
  return near.around(row, place, span).filter((other) => {
    const isWalker = agents.isUnderway(other) && takesOrders(agents, other, time) && !crowd.isPlanned(other);
    return (
      isWalker && agents.radius[other] < radius && reaches(cage, agents.place(other), radius + agents.radius[other])
    );
  });
}

/** One who is cut off at a cage that is being cleared, or serves another, only waits for its turn. Says whether it does. */
export function awaitTurnAtCage(crowd: CrowdState, row: number): boolean {
  const { agents, time } = crowd;
  const isBusy = (blocker: Blocker) => {
    const caged = blocker.radius > agents.radius[row] ? agents.rowOf(blocker.id) : undefined;
    return caged !== undefined && (agents.errand[caged]?.isAside || isBeingCleared(crowd, row, blocker));
  };
  if (!agents.blockers[row]?.some(isBusy)) return false;
  if (agents.state[row] !== STUCK) agents.gainedAt[row] = time;
  agents.refreshAt[row] = Math.min(agents.refreshAt[row], time + RETRY_SECONDS);
  return true;
}

export function isBeingCleared(
  { agents, near }: CrowdState,
  row: number,
  { center, radius, isCaged }: Blocker,
): boolean {
  const leaves = (other: number) => agents.errandFor(other) === LEAVING_CAGE;
  return isCaged === true && !agents.errand[row] && near.around(row, center, AROUND * radius).some(leaves);
}
