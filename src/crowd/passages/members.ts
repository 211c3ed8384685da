// Who has to do with a passage: those who are in it, are bound for it, or idle before its mouth.
import { distance } from '../../core/point.js';
import { comesBack } from '../arrival/arrival.js';
import { destinationOf, mayConcern } from '../arrival/destinations.js';
import { comesWithin, someLeg } from '../corridor/following.js';
import { type AgentTable, ARRIVED, MOVING, NONE, STEERED } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { FILING_OUT } from '../state/records.js';
import type { Passage, Station } from './passage.js';

export interface Member {
  readonly row: number;
  readonly at: Station;
  readonly isInside: boolean;
  /** Where it means to end up, if that is inside. */
  readonly goal: Station | undefined;
  /** Whether it has yet to get to its goal, and may. */
  isBound: boolean;
  /** Whether it is to go out to the yard. */
  leaves: boolean;
}

/** In radii: the ground before a mouth that is kept clear, and how near a mouth a corridor passes if it leads through. */
export const APRON = 5;
const THROUGH = 2.5;
/** In radii: one who has arrived and is pushed further than this has to find its way back like any other. */
const OFF_GOAL = 1.5;
/** The work that a glance at an agent counts as, and finding one in the passage for each stretch. */
export const WORK_PER_GLANCE = 0.05;
const WORK_PER_STRETCH = 0.1;

export function isFilingOut(agents: AgentTable, row: number): boolean {
  return agents.errandFor(row) === FILING_OUT;
}

/** Whether an agent cannot be sent anywhere. One whom its party leads can be, once a jam has got it a corridor. */
export function isUnruly(agents: AgentTable, row: number): boolean {
  return agents.isFixed(row) || agents.isLed(row) || agents.state[row] === STEERED;
}

/** Whether a passage has no say in when an agent goes in. A party fills its own slots. */
export function isUnsorted(agents: AgentTable, row: number): boolean {
  return isUnruly(agents, row) || agents.party[row] !== NONE;
}

/** Whether an agent can be given a part in a joint plan. One who chases something would outdate it at once. */
export function takesOrders(agents: AgentTable, row: number, time: number): boolean {
  return !isUnruly(agents, row) && agents.mobility[row] > 0 && time >= agents.chasesUntil[row];
}

/** Whether an agent can be sent out of another's way. */
export function yields({ agents, groups }: CrowdState, row: number, comer: number): boolean {
  if (isUnruly(agents, row) || agents.priority[row] > agents.priority[comer]) return false;
  return !groups.areHostile(agents.groupNumber[row], agents.groupNumber[comer]);
}

/** The members of a passage, from the outermost to the deepest. */
export function membersOf(crowd: CrowdState, passage: Passage): Member[] {
  const { agents } = crowd;
  const members: Member[] = [];
  crowd.spareWork -= WORK_PER_GLANCE * agents.count;
  for (let row = 0; row < agents.count; row++) {
    if (!mayConcern(agents, row, passage.bounds) || agents.crossing[row]) continue;
    const end = destinationOf(agents, row);
    const [finder, place, radius] = [agents.finder[row], agents.place(row), agents.radius[row]];
    const inside = passage.locate(finder, place, radius);
    const goal = end && passage.locate(finder, end, radius);
    crowd.spareWork -= WORK_PER_STRETCH * passage.size;
    const leaves = isFilingOut(agents, row) && (inside !== undefined || headsForYard(agents, row, passage));
    if (!inside && !goal && !leaves && (end || !isOnApron(agents, row, passage))) continue;
    const at = inside ?? approachOf(agents, row, passage, goal !== undefined || leaves);
    const isBound = end !== undefined && isAway(agents, row) && !isUnsorted(agents, row);
    members.push({ row, at, isInside: inside !== undefined || at.depth > 0, goal, isBound, leaves });
  }
  return members.sort((a, b) => a.at.depth - b.at.depth || agents.id[a.row] - agents.id[b.row]);
}

/** Whether an agent has yet to get to its goal, or back to it, and has not been found stuck. */
function isAway(agents: AgentTable, row: number): boolean {
  const errand = agents.errand[row];
  if (errand) return errand.state === MOVING || errand.state === ARRIVED;
  const isPushedOff = comesBack(agents, row) && agents.lengthLeft(row) > OFF_GOAL * agents.radius[row];
  return agents.state[row] === MOVING || isPushedOff;
}

/** Whether an agent's errand leads to this passage's yard, and not to that of a neighbour. */
function headsForYard(agents: AgentTable, row: number, { yard }: Passage): boolean {
  const target = agents.query[row]?.targets[0];
  return yard.some(
    ({ x, y, layer, height }) =>
      x === target?.x && y === target.y && layer === target.layer && height === target.height,
  );
}

function isOnApron(agents: AgentTable, row: number, passage: Passage): boolean {
  const [place, reach] = [agents.place(row), APRON * passage.survey.radius];
  const mouth = passage.pointOf(passage.mouths[0]);
  return comesWithin(place, place, mouth, reach, reach) && agents.finder[row].canWalkStraight(place, passage.yard[0]);
}

/** How far an agent outside is from the mouth that it will come in by. */
function approachOf(agents: AgentTable, row: number, passage: Passage, comesIn: boolean): Station {
  const { mouths, survey } = passage;
  const reach = THROUGH * survey.radius;
  const first = passage.pointOf(mouths[0]);
  const rise = Math.abs((first.height ?? 0) - agents.height[row]);
  const isOnLayer = (first.layer ?? 0) === Math.max(0, agents.layer[row]);
  let station = passage.before(mouths[0], isOnLayer ? agents.distanceTo(row, first) + rise : Number.MAX_SAFE_INTEGER);
  let walked = 0;
  if (!agents.isUnderway(row) || !comesIn) return station;
  someLeg(agents, row, (from, to, isLink) => {
    const passed = mouths
      .filter((mouth) => !isLink && comesWithin(from, to, passage.pointOf(mouth), reach, reach))
      .sort((a, b) => distance(from, passage.pointOf(a)) - distance(from, passage.pointOf(b)));
    if (passed.length > 0) station = passage.before(passed[0], walked + distance(from, passage.pointOf(passed[0])));
    walked += isLink ? 0 : distance(from, to);
    return passed.length > 0;
  });
  return station;
}
