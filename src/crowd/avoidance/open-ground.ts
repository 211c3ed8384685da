// Where one who has to make room can go, and whom it must go round on the way.
import type { Point } from '../../core/point.js';
import type { Disc } from '../../path/contract.js';
import { comesWithin } from '../corridor/following.js';
import { hasRoomAt, ringRound, standingRoom } from '../ground.js';
import type { CrowdState } from '../state/crowd-state.js';

/** Open ground is looked for on so many rings, each this much wider than the last, until so many places are found. */
const RINGS = 12;
const WIDER = 1.3;
const ENOUGH = 12;
/** The work that trying one place counts as. */
const WORK_PER_PLACE = 5;
/** In radii: how far round it those who stand firm are looked for. So many of them are gone round. */
const FIRM_REACH = 30;
const MOST_FIRM = 32;

/**
 * Free places near some agents, off the comer's way, where there is room for it to pass any of them. Where all is
 * narrow, they are places so far off that the way there may pass a side passage.
 */
export function openGround(
  crowd: CrowdState,
  rows: readonly number[],
  comer: number,
  way: readonly Point[],
  accept?: (place: Point) => boolean,
): Point[] {
  const { agents, near } = crowd;
  const row = rows.reduce((widest, other) => (agents.radius[other] > agents.radius[widest] ? other : widest));
  const radii = agents.radius[row] + agents.radius[comer];
  // A pocket may have no such place. So every other time that one asks in vain, any that is off its way will do.
  const gap = agents.vainAsks[comer] > 1 && agents.vainAsks[comer] % 2 === 0 ? 0 : agents.radius[comer];
  const margin = agents.wallMargin[row] + gap;
  const [roomy, narrow]: Point[][] = [[], []];
  // The nearest places may all lie beyond a wall, or beyond those who stand firm.
  const enough = ENOUGH * Math.max(1, agents.vainAsks[comer]);
  for (let ring = 0, reach = 2 * radii; ring < RINGS && roomy.length < enough; ring++, reach *= WIDER) {
    for (const probe of ringRound(agents.place(row), reach)) {
      crowd.spareWork -= WORK_PER_PLACE;
      const ground = agents.finder[row].nearestOpen(probe, agents.hasHeight[row] ? reach : radii);
      const center = ground && standingRoom(agents, row, ground, margin);
      if (!center || accept?.(center) === false || near.around(row, center, gap).length > 0) continue;
      if (way.some((to, i) => i > 0 && comesWithin(way[i - 1], to, center, radii, radii))) continue;
      if (hasRoomAt(agents, row, center, margin)) roomy.push(center);
      else if (ring >= RINGS / 2 && narrow.length < ENOUGH) narrow.push(center);
    }
  }
  return [...roomy, ...narrow.slice(0, roomy.length > 0 ? 0 : ENOUGH)];
}

/** The nearest of those who stand round an agent and will not make way for it. */
export function firmAround(crowd: CrowdState, row: number): Disc[] {
  const { agents, near } = crowd;
  return near
    .around(row, agents.place(row), FIRM_REACH * agents.radius[row])
    .filter((other) => agents.isStanding(other) && !crowd.givesWay(other, row))
    .map((other) => ({ center: agents.place(other), radius: agents.radius[other] }))
    .sort((a, b) => agents.distanceTo(row, a.center) - agents.distanceTo(row, b.center))
    .slice(0, MOST_FIRM);
}
