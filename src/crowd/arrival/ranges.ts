// Those who are sent to within a range of one target share out the room there. Each keeps a spot for itself, on rings that
// pack as many as will fit. The first to come go as deep as is needed to leave room for all who follow.
import { distance, type Point } from '../../core/point.js';
import { makePath } from '../../path/path.js';
import type { Query } from '../../path/query.js';
import { isHeldUp } from '../avoidance/progress.js';
import { blockerOf } from '../corridor/blockers.js';
import { Corridor } from '../corridor/corridor.js';
import { adopt } from '../corridor/routing.js';
import { sidestep } from '../corridor/sidestep.js';
import { footingAt } from '../ground.js';
import type { AgentTable } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import type { Blocker } from '../state/records.js';
import { endOf, isInRange, settle, takersOfEnd } from './arrival.js';
import { angleOf, clearanceAmong, MOST_ON_RING, ringSpots, SPACING, spotsBeside } from './spots.js';

/** In radii: from how far an agent chooses its spot. */
const NOTICE = 20;
/** Of a wide range, an agent considers so many rings. */
const MOST_RINGS = 12;
/** Where the rings are full, it looks for a gap beside so many of the nearest. */
const MOST_BESIDE = 96;
/** How many spots a way is sought to at once. */
const MOST_TRIED = 6;
/** How often one who settled short may push in again, so that a full range comes to rest. */
const MOST_PUSHES = 3;
/** A factor on the room that is left for those who follow, since some will stop between two spots. */
const WASTE = 1.2;
/** The cosine of the angle within which others come from the same side. */
const SAME_SIDE = 0.7;
const RETRY_SECONDS = 1;
/** Those who found no room look again so often between them, which leaves spare work for the rest of the crowd. */
const SEEKS_A_SECOND = 8;
/** How long one tries in vain to get to its spot, if it is in range already and if it is kept out. */
const SPOT_SECONDS = 1.5;
const BARRED_SECONDS = 6;
/** In seconds of walking: how near the rim one who has no spot stops, so as not to take another's. */
const STOP_SECONDS = 0.25;
/** The work that a question to the map counts as, placing a body or a spot among the claims, and a glance at a body. */
const WORK_PER_CHECK = 3;
const WORK_PER_BODY = 2;
const WORK_PER_TEST = 0.03;

/** Keeps an agent heading for a free spot in its range. False if it has none, and gathers as round a point. */
export function shareRange(crowd: CrowdState, row: number, corridor: Corridor, query: Query): boolean {
  const { agents, time } = crowd;
  const radius = agents.radius[row];
  const isUnderway = agents.isUnderway(row);
  const isHindered = agents.hasSpot[row]
    ? time - agents.gainedAt[row] > SPOT_SECONDS
    : isHeldUp(agents, row) || !isUnderway;
  if (isHindered && isInRange(agents, row)) {
    settle(crowd, row, corridor);
    return true;
  }
  const toRim = agents.distanceTo(row, query.targets[0]) - query.range;
  // Others may have settled in its way since it chose its spot.
  const isBarred = isUnderway && toRim < NOTICE * radius && time - agents.gainedAt[row] > BARRED_SECONDS;
  if (agents.hasSpot[row] && isBarred) {
    if (++agents.pushes[row] > MOST_PUSHES) {
      settle(crowd, row, corridor);
      return true;
    }
  } else if (agents.hasSpot[row] && takersOfEnd(crowd, row, corridor).length === 0) return true;
  agents.hasSpot[row] = 0;
  const isAtHand = toRim <= NOTICE * radius && (!isUnderway || corridor.last === agents.next[row]);
  const isNear = isAtHand || (isUnderway && agents.lengthLeft(row) <= NOTICE * radius);
  if (isNear && time >= agents.seekAt[row]) {
    if (crowd.spareWork <= 0) return true;
    agents.hasSpot[row] = +takeSpot(crowd, row, corridor, query);
    if (agents.hasSpot[row]) return true;
    agents.seekAt[row] = time + Math.max(RETRY_SECONDS, countLeftOut(crowd, query) / SEEKS_A_SECOND);
  }
  const isAtRim = toRim < 2 * radius + agents.mobility[row] * STOP_SECONDS;
  if (isNear && isAtRim && !agents.isShort[row]) settle(crowd, row, corridor);
  return false;
}

/** How many have settled short of a range. */
function countLeftOut(crowd: CrowdState, { targets: [target], range }: Query): number {
  const { agents } = crowd;
  crowd.spareWork -= WORK_PER_TEST * agents.count;
  let count = 0;
  for (let row = 0; row < agents.count; row++) {
    const its = agents.isShort[row] ? agents.query[row] : undefined;
    if (its?.range && distance(its.targets[0], target) < range) count++;
  }
  return count;
}

/** One who stopped between two spots takes up both. It moves to one of them if somebody beside it has found no room. */
export function closeUp(crowd: CrowdState, row: number, corridor: Corridor, query: Query): void {
  const { agents, near, time } = crowd;
  if (agents.hasSpot[row] || agents.pushes[row] >= MOST_PUSHES || time < agents.seekAt[row] || crowd.spareWork <= 0)
    return;
  agents.seekAt[row] = time + RETRY_SECONDS;
  const around = near.around(row, agents.place(row), NOTICE * agents.radius[row]);
  crowd.spareWork -= WORK_PER_TEST * 8 * around.length;
  if (!around.some((other) => agents.isShort[other] && agents.query[other]?.range)) return;
  agents.pushes[row]++;
  agents.hasSpot[row] = +takeSpot(crowd, row, corridor, query);
}

/** Finds a free spot and a way to it, and says whether there was one. */
function takeSpot(crowd: CrowdState, row: number, corridor: Corridor, { targets: [target], range }: Query): boolean {
  const { agents, near } = crowd;
  const radius = agents.radius[row];
  const end = endOf(agents, row, corridor);
  const others = near.around(row, corridor.end, Math.min(2 * range, MOST_ON_RING * radius) + 2 * NOTICE * radius);
  const standing = others.filter((other) => agents.isStanding(other) && !agents.hasSpot[other]);
  const bodies = standing.map((other) => blockerOf(agents, other));
  const kept = others.filter((other) => agents.hasSpot[other]).map((other) => spotOf(agents, other));
  const claims = [...kept, ...bodies].filter((claim) => distance(claim.center, target) < range + radius + claim.radius);
  crowd.spareWork -= WORK_PER_BODY * others.length;
  const isClear = clearanceAmong(claims, radius);
  const demand = agents.isUnderway(row) ? demandFor(crowd, row, target) : 1;
  const onRim = claims.find(({ center }) => distance(center, target) > range - radius)?.center;
  const isEndFree = !agents.isShort[row] && isInRange(agents, row, end) && isClear(end);
  if (isEndFree && demand === 1 && !onRim) return true;

  const center = { ...corridor.end, x: target.x, y: target.y };
  const rise = (target.height ?? center.height ?? 0) - (center.height ?? target.height ?? 0);
  const rim = Math.sqrt(Math.max(0, range * range - rise * rise)) - (SPACING - 1) * radius;
  const place = agents.place(row);
  const usable = (spots: readonly Point[]) => {
    crowd.spareWork -= WORK_PER_BODY * spots.length;
    const found: Point[] = [];
    for (const spot of spots.filter(isClear).sort((a, b) => distance(place, a) - distance(place, b))) {
      if (found.length >= demand + MOST_TRIED) break;
      crowd.spareWork -= WORK_PER_CHECK;
      const footing = footingAt(agents, row, spot);
      if (footing && isInRange(agents, row, footing)) found.push(footing);
    }
    return found;
  };
  const rings = Array.from({ length: MOST_RINGS }, (_, ring) => rim - ring * 2 * SPACING * radius).filter(
    (reach) => reach >= 0,
  );
  const start = onRim ? angleOf(center, onRim) : 0;
  let free = usable(rings.flatMap((reach, ring) => ringSpots(center, reach, radius, ring === 0 ? start : 0, end)));
  if (free.length === 0) {
    const nearest = claims
      .toSorted((a, b) => distance(place, a.center) - distance(place, b.center))
      .slice(0, MOST_BESIDE);
    free = usable(nearest.flatMap((claim) => spotsBeside(claim, center, rim, radius)));
  }
  const needed = free.slice(0, Math.ceil(demand));
  const choices = needed.length > 1 ? [needed.slice(-1), free] : [free];

  // Where there is no way round all who stand, it pushes past those who give way.
  const unmoved = bodies.filter((_, i) => !crowd.givesWay(standing[i], row));
  const present = [
    ...bodies,
    ...others
      .filter((other) => agents.hasSpot[other] && agents.isStanding(other))
      .map((other) => blockerOf(agents, other)),
  ];
  const mayPush = !agents.isShort[row] || agents.pushes[row] < MOST_PUSHES;
  for (const spots of choices) {
    for (const blockers of mayPush ? [present, unmoved] : [present]) {
      const points = spots.length > 0 ? sidestep(crowd, row, spots.slice(0, MOST_TRIED), blockers) : undefined;
      if (!points) continue;
      if (blockers === unmoved && agents.isShort[row]) agents.pushes[row]++;
      adopt(crowd, row, new Corridor(makePath(points, makePath(points, 0).length * corridor.rate)));
      return true;
    }
  }
  return isEndFree;
}

/** How many spots of its own size those need who come to the same target from its side and have none, itself included. */
function demandFor(crowd: CrowdState, row: number, target: Point): number {
  const { agents } = crowd;
  const { radius } = agents;
  crowd.spareWork -= WORK_PER_TEST * agents.count;
  const [ownX, ownY] = [agents.x[row] - target.x, agents.y[row] - target.y];
  let demand = 1;
  for (let other = 0; other < agents.count; other++) {
    const query = agents.isUnderway(other) && !agents.hasSpot[other] && other !== row ? agents.query[other] : undefined;
    if (!query?.range || distance(query.targets[0], target) > radius[row]) continue;
    const [dx, dy] = [agents.x[other] - target.x, agents.y[other] - target.y];
    if (dx * ownX + dy * ownY < SAME_SIDE * Math.sqrt((dx * dx + dy * dy) * (ownX * ownX + ownY * ownY))) continue;
    // Those with a longer reach stand further out.
    if (query.range <= (agents.query[row]?.range ?? 0) + radius[row])
      demand += (radius[other] * radius[other]) / (radius[row] * radius[row]);
  }
  return 1 + WASTE * (demand - 1);
}

function spotOf(agents: AgentTable, row: number): Blocker {
  return { ...blockerOf(agents, row), center: agents.corridor[row]?.end ?? agents.place(row) };
}
