// One who stands in a dead end or a narrow gap, or is locked with another in a passage, cannot be pushed out of the way.
// So it is sent on an errand to the nearest open ground, with the right of way. Its own order waits meanwhile.
import { distance, type Point } from '../../core/point.js';
import type { Disc, Goal, Path } from '../../path/contract.js';
import { readQuery } from '../../path/query.js';
import { comesBack } from '../arrival/arrival.js';
import { destinationOf, sharesGoal } from '../arrival/destinations.js';
import { blockerOf, brushes } from '../corridor/blockers.js';
import { Corridor } from '../corridor/corridor.js';
import { comesWithin, pointAlong, pointsAhead, someLeg } from '../corridor/following.js';
import { adopt, plan } from '../corridor/routing.js';
import { isSingleFileAt, startOf } from '../ground.js';
import { resumeOrder, suspendOrder } from '../orders.js';
import { type AgentTable, ARRIVED, MOVING, NONE, STEERED, STUCK } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import type { Blocker, Errand, Request } from '../state/records.js';
import { nichesAlong, stopGivingWay } from './giving-way.js';
import { firmAround, openGround } from './open-ground.js';
import { isWalking, restartProgress } from './progress.js';

/** The most that are asked at once. */
const MOST_ASKED = 8;
/** How often one asks without getting further. */
const MOST_VAIN_ASKS = 10;
/** In radii, and at the rate of the comer's corridor: the longest errand. */
const LONGEST = 200;
/** In its radii: the way round one who stands aside. */
const WAY_PAST = 4;
/** A factor on two radii: how near two ways come if they meet. */
const MEETS = 3;
/** How long one stands aside for a comer who is not walking. */
export const ASIDE_SECONDS = 6;
/** The seconds without a gain after which one asks again all the same. */
const LONGEST_WAIT = 30;
/** How often one leaves its goal for others who have arrived too, so that those who cannot all be at theirs come to rest. */
export const MOST_RETURNS = 8;
/** The same for those whom a joint plan has failed so often. */
const MOST_RESTS = 2;

/** Whether an agent may be asked, and is too near a wall or one who will not make way for the comer to get by. */
export function isPlug(crowd: CrowdState, row: number, comer: number): boolean {
  const { agents, near } = crowd;
  const isComrade = agents.party[row] !== NONE && agents.party[row] === agents.party[comer];
  const isBusy = isComrade || agents.isLed(row) || agents.state[row] === STEERED || agents.awaitsRoute(row);
  if (agents.errand[comer] && agents.returns[row] >= MOST_RETURNS) return false;
  const isSorted = crowd.isPlanned(row) || crowd.time < Math.min(agents.sortedUntil[row], agents.sortedUntil[comer]);
  if (isBusy || isSorted || !crowd.givesWay(row, comer) || sharesGoal(agents, comer, row)) return false;
  const gap = 2 * agents.radius[comer];
  const depth = agents.boundary(row)?.depth(agents.x[row], agents.y[row], agents.wallMargin[row] + gap) ?? 0;
  if (depth > 0 || agents.awaitsOpening(row)) return true;
  return near.around(row, agents.place(row), gap).some((other) => !crowd.givesWay(other, comer));
}

/** Has some agents search for a way to open ground, and go on as they were meanwhile. Returns those who are not to. */
export function askForRoom(crowd: CrowdState, comer: number, corridor: Corridor, rows: readonly number[]): number[] {
  const { agents } = crowd;
  const willing = rows.filter((row) => Math.min(agents.rests[row], agents.rests[comer]) < MOST_RESTS);
  const asks = willing.length > 0 && mayAsk(crowd, comer);
  const places = asks ? openGround(crowd, willing, comer, pointsAhead(agents, comer, corridor, 12)) : [];
  const asked = places.length > 0 ? willing.slice(0, MOST_ASKED) : [];
  for (const row of asked) seekRoom(crowd, row, comer, places, barsFor(agents, row, comer, corridor));
  return rows.filter((row) => !asked.includes(row));
}

/** Has an agent search for a way to any of some places, round the bars and those who stand firm. */
export function seekRoom(
  crowd: CrowdState,
  row: number,
  comer: number,
  places: readonly Point[],
  bars: readonly Disc[],
  purpose: 'room' | 'aside' = 'room',
): void {
  const { agents } = crowd;
  const radius = agents.radius[row];
  const avoid = [...(agents.query[row]?.avoid ?? []), ...bars, ...firmAround(crowd, row)];
  const maxCost = LONGEST * radius * (agents.corridor[comer]?.rate ?? 1);
  const query = readQuery(startOf(agents, row), { anyOf: places }, { radius, avoid, maxCost });
  crowd.searches.request(row, query, { purpose, comer: agents.id[comer] });
  agents.requestedAt[row] = crowd.time;
}

/** Counts a request. One who has asked again and again and got no further lets it be for a while, and so can be stuck. */
function mayAsk({ agents, time }: CrowdState, row: number): boolean {
  if (agents.errand[row]) return true;
  const left = agents.lengthLeft(row);
  if (left < agents.leftAtAsk[row] - agents.radius[row]) agents.vainAsks[row] = 0;
  agents.leftAtAsk[row] = Math.min(agents.leftAtAsk[row], left);
  return agents.vainAsks[row]++ < MOST_VAIN_ASKS || time - agents.gainedAt[row] > LONGEST_WAIT;
}

/** A walker must turn back. One who is to come back must not leave past the comer's goal, or the two would only change places. */
function barsFor(agents: AgentTable, row: number, comer: number, { end }: Corridor): Disc[] {
  if (agents.isStanding(row) && agents.state[row] !== ARRIVED) return [];
  const [place, from] = [agents.place(row), agents.place(comer)];
  const [apart, radii] = [distance(from, place), agents.radius[row] + agents.radius[comer]];
  const isPushedOnto = distance(place, end) < radii || distance(from, end) < apart;
  const beyond = isPushedOnto ? pointAlong(from, place, apart + radii) : end;
  const center = agents.isStanding(row) ? beyond : from;
  const radius = Math.min(agents.radius[comer], 0.99 * (distance(place, center) - agents.radius[row]));
  return radius > 0 ? [{ center, radius }] : [];
}

/** Whether the comer is off an agent's way, or can get off it somewhere. */
function canPass(crowd: CrowdState, row: number, comer: number, { points }: Path): boolean {
  const { agents } = crowd;
  const disc = blockerOf(agents, comer);
  if (!points.some((to, i) => i > 0 && brushes(points[i - 1], to, agents.radius[row], disc))) return true;
  return !nichesAlong(agents, comer, points, agents.radius[row] + disc.radius, LONGEST).next().done;
}

/** Whether a walk leads through a one-way cell or link, beyond which an agent could not get to its own goal. */
function strands(agents: AgentTable, row: number, { points, links }: Path): boolean {
  const [finder, goal] = [agents.finder[row], destinationOf(agents, row)];
  const canRetrace =
    links.length === 0 && points.every((to, i) => i === 0 || finder.canWalkStraight(to, points[i - 1]));
  return goal !== undefined && !canRetrace && finder.isReachable?.(points[points.length - 1], goal) === false;
}

/** Sets out on a way that was found to open ground, or to a spot in a cage. */
export function startErrand(crowd: CrowdState, row: number, request: Request, path: Path): void {
  const { agents, time } = crowd;
  const comer = agents.rowOf(request.comer ?? NONE);
  if (comer === undefined || agents.errand[comer]?.comer === agents.id[row]) return;
  const isAside = request.purpose === 'aside';
  if (!isAside && agents.isStanding(row) && !canPass(crowd, row, comer, path)) return;
  if (strands(agents, row, path)) return;
  const corridor = new Corridor(path);
  const ahead = agents.distanceTo(comer, agents.place(row)) + (agents.isStanding(row) ? 0 : corridor.lengthsLeft[0]);
  const beyond = isAside ? corridor.lengthsLeft[0] + WAY_PAST * agents.radius[row] : 0;
  const passedAt = agents.lengthLeft(comer) - ahead - beyond;
  agents.returns[row] = agents.errand[comer] ? Math.min(MOST_RETURNS, agents.returns[row] + 1) : 0;
  suspendOrder(crowd, row, { comer: agents.id[comer], passedAt, isAside });
  agents.query[row] = readQuery(agents.place(row), corridor.end, {});
  adopt(crowd, row, corridor);
  agents.heldSince[row] = Math.max(0, time - 1);
  agents.heldSince[comer] = time;
  agents.vainAsides[comer] += +isAside;
  stopGivingWay(agents, comer);
  // One who is stuck stays so until it gets further than it has been.
  if (agents.state[comer] !== STUCK) restartProgress(crowd, comer);
}

/** For an agent whose errand has come to a stop. One who has somewhere to be lets the comer by, and then goes there. */
export function finishErrand(crowd: CrowdState, row: number, errand: Errand): void {
  const { agents } = crowd;
  const comer = agents.rowOf(errand.comer);
  const isComing = comer !== undefined && agents.state[comer] === MOVING;
  const hasGoal = errand.state === ARRIVED || (errand.state === MOVING && !errand.blockers);
  const waits = errand.isAside ? staysAside(crowd, row, errand) : hasGoal && isComing && comesBy(agents, row, comer);
  if (waits && agents.state[row] === ARRIVED && agents.lengthLeft(comer as number) > errand.passedAt) return;
  // The ground that the comer gave up is to count as a gain again.
  if (isComing && agents.state[row] === ARRIVED) restartProgress(crowd, comer);
  endErrand(crowd, row);
}

/** Whether the comer's way still meets that of an agent's errand. It may have taken another since it asked. */
function comesBy(agents: AgentTable, row: number, comer: number): boolean {
  const points = agents.corridor[row]?.points;
  const reach = MEETS * (agents.radius[row] + agents.radius[comer]);
  if (!points || !agents.corridor[comer] || agents.errand[comer]) return true;
  return someLeg(agents, comer, (from, to) => points.some((point) => comesWithin(from, to, point, reach, reach)));
}

/** Whether the comer for whom an agent stands aside is still getting on. */
function staysAside({ agents, time }: CrowdState, row: number, errand: Errand): boolean {
  const comer = agents.rowOf(errand.comer);
  if (comer === undefined || agents.isStanding(comer) || !comesBy(agents, row, comer)) return false;
  return time - agents.requestedAt[row] < (isWalking(agents, comer) ? LONGEST_WAIT : ASIDE_SECONDS);
}

/** Whether another has arrived at a goal that an agent must get past, so that pushing it on would not help. */
export function mustBePassed(agents: AgentTable, row: number, other: number): boolean {
  const [own, its] = [agents.corridor[row], agents.corridor[other]];
  if (!own || !its || agents.errand[other] || !comesBack(agents, other)) return false;
  if (!isSingleFileAt(agents, row, other, its.end)) return false;
  const { x, y, radius } = agents;
  const isBefore = (its.end.x - own.end.x) * (x[other] - x[row]) + (its.end.y - own.end.y) * (y[other] - y[row]) < 0;
  const radii = radius[row] + radius[other];
  return isBefore || someLeg(agents, row, (from, to) => comesWithin(from, to, its.end, radii, radii));
}

/** Sends an agent to a goal for the sake of no one comer. The purpose stands in for that one's id. */
export function sendOnErrand(
  crowd: CrowdState,
  row: number,
  purpose: number,
  goal: Goal,
  blockers?: readonly Blocker[],
): void {
  const { agents } = crowd;
  const avoid = agents.orderedQuery(row)?.avoid;
  // One who is walking for that purpose already keeps its corridor until it has the new one.
  if (agents.errandFor(row) !== purpose || agents.state[row] !== MOVING) {
    suspendOrder(crowd, row, { comer: purpose, passedAt: 0 });
  }
  restartProgress(crowd, row);
  agents.query[row] = readQuery(agents.place(row), goal, { snap: 2 * agents.radius[row], avoid });
  if (blockers) agents.blockers[row] = blockers;
  plan(crowd, row);
}

/** Lets an agent take up its own order again, from where it is. */
export function endErrand(crowd: CrowdState, row: number): void {
  const errand = crowd.agents.errand[row];
  if (errand?.state === ARRIVED && errand.comer !== NONE) goBack(crowd, row);
  else resumeOrder(crowd, row);
}

/** Sends one who had arrived back to its goal. That is an errand too, so that it can ask for room in its turn. */
export function goBack(crowd: CrowdState, row: number): void {
  suspendOrder(crowd, row, { comer: NONE, passedAt: 0 });
  crowd.agents.query[row] = crowd.agents.orderedQuery(row);
  plan(crowd, row);
}
