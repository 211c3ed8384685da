// Who is in an agent's way, as discs for a search to go round.
import { distance, type Point } from '../../core/point.js';
import type { Disc } from '../../path/contract.js';
import type { AgentTable } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import type { Blocker } from '../state/records.js';
import type { Corridor } from './corridor.js';
import { comesWithin, pointAlong, pointsAhead, someLeg } from './following.js';

/** In radii: how far ahead those in the way are looked for. */
export const LOOK_AHEAD = 6;
/** The least time between two searches that the game did not ask for. */
export const RETRY_SECONDS = 1;
/** The most that are gathered at once, and that one search is told of. */
const MOST_GATHERED = 128;
const MOST_REMEMBERED = 512;
/** In radii: the gap below which two bodies count as one barrier. */
const BARRIER_GAP = 3;
/** The work that looking round one body counts as, and a test of a leg against one. */
const WORK_PER_BODY = 4;
const WORK_PER_TEST = 0.05;

export function blockerOf(agents: AgentTable, row: number, until?: number): Blocker {
  const blocker = { id: agents.id[row], center: agents.place(row), radius: agents.radius[row] };
  return until === undefined ? blocker : { ...blocker, until };
}

/** Whether a disc ahead may be in a body's way along a line. The line may hug a wall, which keeps the body a radius off it. */
export function brushes(from: Point, to: Point, radius: number, disc: Disc): boolean {
  const isAhead = (disc.center.x - from.x) * (to.x - from.x) + (disc.center.y - from.y) * (to.y - from.y) > 0;
  return isAhead && comesWithin(from, to, disc.center, 2 * radius + disc.radius, radius + disc.radius);
}

/** Whether an agent touches a disc. At a corner, even one beside it can be in its way. */
export function touches(agents: AgentTable, row: number, { center, radius }: Disc): boolean {
  return agents.distanceTo(row, center) < radius + 1.1 * agents.radius[row];
}

/** Whether a blocker is still as it was. */
export function stillBlocks({ agents, time }: CrowdState, { id, center, radius, until, isCaged }: Blocker): boolean {
  if (until !== undefined) return time < until;
  const row = agents.rowOf(id);
  if (row === undefined || agents.radius[row] !== radius) return false;
  if (isCaged) return agents.isStanding(row) || agents.errand[row] !== undefined;
  return agents.isStanding(row) && agents.distanceTo(row, center) <= radius / 2;
}

/** Whether a blocker is one who stands, and will not make way for the agent. */
export function standsFirm(crowd: CrowdState, row: number, { id, until, isCaged }: Blocker): boolean {
  const other = crowd.agents.rowOf(id);
  return until === undefined && other !== undefined && (isCaged ?? !crowd.givesWay(other, row));
}

/** Forgets those who are no longer in the way. Where one of them had stood, there may now be a better way. */
export function watchBlockers(crowd: CrowdState, row: number): void {
  const { agents } = crowd;
  const counts = (blocker: Blocker) =>
    stillBlocks(crowd, blocker) && (!agents.isCutOff[row] || standsFirm(crowd, row, blocker));
  const blockers = agents.blockers[row] ?? [];
  const gone = blockers.filter((blocker) => !counts(blocker));
  if (gone.length > 0) agents.blockers[row] = gone.length < blockers.length ? blockers.filter(counts) : undefined;
  const hasWayOpened = gone.some(({ until }) => until === undefined);
  if (hasWayOpened) agents.refreshAt[row] = Math.min(agents.refreshAt[row], agents.requestedAt[row] + RETRY_SECONDS);
}

/** Some new blockers, and those of the agent's present ones that still count. */
export function withRemembered(crowd: CrowdState, row: number, added: readonly Blocker[] = []) {
  const { agents } = crowd;
  const ids = new Set(added.map(({ id }) => id));
  const known = agents.blockers[row]?.filter((blocker) => stillBlocks(crowd, blocker)) ?? [];
  const caged = known.filter(({ isCaged }) => isCaged).map(({ id }) => id);
  const marked = added.map(
    (blocker): Blocker => (caged.includes(blocker.id) && !blocker.until ? { ...blocker, isCaged: true } : blocker),
  );
  const kept = known.filter(({ id }) => !ids.has(id)).map((blocker) => clearOf(agents, row, blocker));
  const all = [...marked, ...kept].slice(0, MOST_REMEMBERED);
  return all.length > 0 ? all : undefined;
}

/** A blocker as it stands now, if the agent has pushed into the place where it was. A search could not start there. */
function clearOf(agents: AgentTable, row: number, blocker: Blocker): Blocker {
  const isEntered = agents.distanceTo(row, blocker.center) < blocker.radius + agents.radius[row];
  const other = isEntered && !blocker.until ? agents.rowOf(blocker.id) : undefined;
  return other === undefined ? blocker : { ...blocker, center: agents.place(other) };
}

/** The accepted agents that are joined to the first ones by gaps that are too narrow to be sure of. */
export function barrierOf(
  crowd: CrowdState,
  row: number,
  first: readonly number[],
  accept: (other: number) => boolean,
) {
  const { agents, near } = crowd;
  const barrier = new Set(first);
  for (const member of barrier) {
    if (barrier.size >= MOST_GATHERED) break;
    crowd.spareWork -= WORK_PER_BODY;
    const gap = agents.radius[member] + (BARRIER_GAP - 1) * agents.radius[row];
    for (const other of near.around(row, agents.place(member), gap)) if (accept(other)) barrier.add(other);
  }
  return [...barrier];
}

/** The accepted agents that stand on the next stretch of the corridor. */
export function inTheWay(
  crowd: CrowdState,
  row: number,
  corridor: Corridor,
  length: number,
  accept: (other: number) => boolean,
) {
  const { agents, near } = crowd;
  const radius = agents.radius[row];
  const stretch = cutShort(pointsAhead(agents, row, corridor, 8), length);
  const around = near.around(row, stretch[0], length);
  crowd.spareWork -= WORK_PER_BODY + WORK_PER_TEST * around.length * stretch.length;
  return around.filter((other) => {
    if (!accept(other)) return false;
    const disc = blockerOf(agents, other);
    return (
      (agents.isStanding(other) && touches(agents, row, disc)) ||
      stretch.some((to, i) => i > 0 && brushes(stretch[i - 1], to, radius, disc))
    );
  });
}

/** Those who cannot be moved and stand anywhere on the rest of the corridor, unless its search knew of them. */
export function fixedOnCorridor(crowd: CrowdState, row: number, corridor: Corridor): number[] {
  const { agents, near } = crowd;
  const { min, max } = corridor.bounds;
  const radius = agents.radius[row];
  const known = new Set(agents.blockers[row]?.filter((blocker) => stillBlocks(crowd, blocker)).map(({ id }) => id));
  crowd.spareWork -= WORK_PER_TEST * crowd.fixed.length;
  return crowd.fixed.filter((other) => {
    const [x, y, reach] = [agents.x[other], agents.y[other], agents.radius[other] + 2 * radius];
    if (x + reach < min.x || x - reach > max.x || y + reach < min.y || y - reach > max.y) return false;
    if (other === row || known.has(agents.id[other]) || crowd.givesWay(other, row)) return false;
    crowd.spareWork -= WORK_PER_TEST * (corridor.last + 4);
    const disc = blockerOf(agents, other);
    const isHit = someLeg(agents, row, (from, to, isLink) => !isLink && brushes(from, to, radius, disc));
    return isHit && near.meets(row, disc.center, other);
  });
}

/** The start of a line, up to a length. */
export function cutShort(points: readonly Point[], length: number): Point[] {
  let left = length;
  for (let i = 1; i < points.length; i++) {
    const leg = distance(points[i - 1], points[i]);
    if (leg > left) return [...points.slice(0, i), pointAlong(points[i - 1], points[i], left)];
    left -= leg;
  }
  return [...points];
}
