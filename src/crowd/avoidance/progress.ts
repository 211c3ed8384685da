// How an agent is getting on: whether it claims the right of way, and whether it is stuck.
import { clamp, hypot } from '../../core/maths.js';
import { mixBits } from '../../core/random.js';
import { type AgentTable, NONE, YIELDS } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';

/** Seconds over which the pace is averaged. */
const PACE_SECONDS = 0.25;
/** The paces below which an agent is held up, at a standstill, and being driven back. */
const HELD_UP = 0.5;
const STANDSTILL = 0.15;
const DRIVEN_BACK = -0.3;
/** Above this share of its speed, an agent is getting somewhere. */
const WALKING = 0.25;
/** The seconds of free movement, and of standstill, after which it gives up its place in line. */
const CALM_SECONDS = 1;
const PATIENCE_SECONDS = 2;
/** Being pushed in a queue that has gained ground within these seconds is no jam. */
const JAM_SECONDS = 1;
/** How much a second counts towards being stuck when there is reason to think that the wait will end. */
const EXCUSED_WEIGHT = 0.1;
/** In radii: the gap across which agents count as one queue. */
const EARSHOT = 3;

export function isHeldUp(agents: AgentTable, row: number): boolean {
  return agents.pace[row] < HELD_UP;
}

export function isStill(agents: AgentTable, row: number): boolean {
  return agents.pace[row] < STANDSTILL;
}

export function isWalking({ velocityX, velocityY, mobility }: AgentTable, row: number): boolean {
  return hypot(velocityX[row], velocityY[row]) > WALKING * mobility[row];
}

/** A number from 0 to 1 that is an agent's own, for breaking ties. */
export function lotOf({ agents, salt }: CrowdState, row: number): number {
  return mixBits(salt + agents.id[row]) / 0x100000000;
}

/** Takes in the share of its desired velocity that an agent achieved in one step. */
export function recordPace(crowd: CrowdState, row: number, achieved: number, dt: number): void {
  const { agents } = crowd;
  const { pace, heldSince, calmSeconds, standstillSeconds } = agents;
  pace[row] += (clamp(achieved, -1, 1) - pace[row]) * Math.min(1, dt / PACE_SECONDS);
  if (pace[row] >= HELD_UP && agents.contacts[row] === 0) {
    standstillSeconds[row] = 0;
    calmSeconds[row] += dt;
    if (calmSeconds[row] > CALM_SECONDS) heldSince[row] = Infinity;
    return;
  }
  const yields = (agents.contacts[row] & YIELDS) !== 0;
  calmSeconds[row] = 0;
  standstillSeconds[row] = pace[row] < STANDSTILL && !yields ? standstillSeconds[row] + dt : 0;
  // One who has the right of way and still cannot move has pushed the others into a dead end. It is their turn.
  // One who is slow to speed up achieves the little that it desires, and never stands still.
  const isLocked = !yields && crowd.time - Math.max(heldSince[row], agents.flowedAt[row]) > 2 * PATIENCE_SECONDS;
  const isOutOfPatience = standstillSeconds[row] > PATIENCE_SECONDS || (isLocked && agents.isUnderway(row));
  if (isOutOfPatience) standstillSeconds[row] = 0;
  // One who is driven back goes to the end of the line, so that a whole file passes before the flow turns.
  if (isOutOfPatience || heldSince[row] === Infinity || (yields && pace[row] < DRIVEN_BACK)) {
    heldSince[row] = crowd.time + lotOf(crowd, row) * dt;
  }
}

/** Counts the seconds for which an agent has been in a jam, which in the end are a reason to step on dear ground. */
export function recordPressure({ agents, time }: CrowdState, row: number, dt: number): void {
  const isUnderway = agents.isUnderway(row);
  const yields = (agents.contacts[row] & YIELDS) !== 0;
  const isAtHalt = (yields || (isUnderway && agents.contacts[row] !== 0)) && time - agents.flowedAt[row] > JAM_SECONDS;
  const isDrivenBack = yields && isUnderway && agents.pace[row] < 0 && time - agents.gainedAt[row] > JAM_SECONDS;
  const isPressed = agents.isBackingOff[row] || isAtHalt || isDrivenBack;
  agents.pressedSeconds[row] = Math.max(0, agents.pressedSeconds[row] + (isPressed ? dt : -dt));
}

/** Takes in the length that is left after a step, and says whether that is a gain. Only a whole stride is. */
export function recordGain({ agents, time, settings }: CrowdState, row: number, left: number, dt: number): boolean {
  if (!agents.errand[row] && left < agents.nearest[row] - agents.radius[row]) {
    agents.nearest[row] = left;
    agents.nearestAt[row] = time;
    agents.vainAsides[row] = 0;
  }
  if (left <= agents.leastLeft[row] - Math.min(agents.radius[row], agents.mobility[row]) / 2) {
    agents.leastLeft[row] = left;
    excuseWait(agents, row, time);
    return true;
  }
  // It may be waiting in a queue that moves, or be walking back to where it had been.
  const isWaiting = agents.contacts[row] !== 0 || agents.comer[row] !== NONE;
  const isExcused = isWaiting ? time - agents.flowedAt[row] < settings.stuckAfter : !isHeldUp(agents, row);
  agents.stalledSeconds[row] += isExcused ? dt * EXCUSED_WEIGHT : dt;
  return false;
}

/** Counts the time so far as well spent. */
export function excuseWait(agents: AgentTable, row: number, time: number): void {
  agents.gainedAt[row] = time;
  agents.flowedAt[row] = time;
  agents.stalledSeconds[row] = 0;
  agents.lastResorts[row] = 0;
}

/** Call before a detour is taken. One who is no nearer than at an earlier one may be going in circles, and pushes for longer. */
export function countDetour(agents: AgentTable, row: number): void {
  const left = agents.lengthLeft(row);
  agents.vainDetours[row] = left < agents.leftAtDetour[row] - agents.radius[row] ? 0 : agents.vainDetours[row] + 1;
  agents.leftAtDetour[row] = Math.min(agents.leftAtDetour[row], left);
}

/** For a new goal. The place in line is kept. */
export function restartProgress({ agents, time }: CrowdState, row: number): void {
  agents.leastLeft[row] = Infinity;
  agents.leftAtDetour[row] = Infinity;
  agents.vainDetours[row] = 0;
  agents.gainedAt[row] = time;
  agents.stalledSeconds[row] = 0;
  agents.lastResorts[row] = 0;
}

/** For an agent with nowhere to go. */
export function rest(agents: AgentTable, row: number): void {
  agents.pace[row] = 1;
  agents.heldSince[row] = Infinity;
  agents.standstillSeconds[row] = 0;
}

/** News that somebody has gained ground goes from body to body, so the back of a queue knows that its front moves. */
export function hearOfFlow({ agents, near }: CrowdState, row: number): void {
  const { flowedAt } = agents;
  for (const other of near.around(row, agents.place(row), EARSHOT * agents.radius[row])) {
    flowedAt[row] = Math.max(flowedAt[row], flowedAt[other]);
  }
}
