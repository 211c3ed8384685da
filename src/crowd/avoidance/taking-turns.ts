// Two crowds that press into one bottleneck from both ends plug it, whoever has the right of way. So where that happens
// a gate is drawn across it. One stream has the turn, and the other stands as if idle, so that a way stays open through it.
// In a lane there is no such way: the other stream walks out, and the lane is emptied again before the turn changes.
import type { Corridor } from '../corridor/corridor.js';
import { takesOrders } from '../passages/members.js';
import type { CrowdState } from '../state/crowd-state.js';
import { TURNING_BACK } from '../state/records.js';
import { reversed } from './bars.js';
import { type Approach, approachOf, drawGate } from './gates.js';
import { endErrand, sendOnErrand } from './making-room.js';
import { excuseWait, isWalking } from './progress.js';

/** The seconds without a gain after which an agent draws a gate, and those after which one who has left a lane stops. */
const JAM_SECONDS = 1;
const PUSH_SECONDS = 0.5;
/** In radii: from how far a gate stops one who walks freely. */
const STOPS = 20;
/** In seconds: the longest turn, how long one stays open for stragglers, and how long gates last without a gain. */
const LONGEST_TURN = 30;
const LINGER = 1;
const DEAD_SECONDS = 3;
const DEAD_LANE_SECONDS = 8;

/** Turns the gates at which the other stream waits, and removes those that have served or do not help. */
export function turnGates(crowd: CrowdState): void {
  const { gates, time } = crowd;
  for (let gate = gates.count - 1; gate >= 0; gate--) {
    const isUnused = time - gates.usedAt[gate] > LINGER && time - gates.wantedAt[gate] < LINGER;
    const idle = time - gates.flowedAt[gate];
    const isDead = gates.isLane(gate)
      ? idle > DEAD_LANE_SECONDS || (isUnused && !gates.hasFlowed(gate))
      : idle > DEAD_SECONDS;
    if (isDead) gates.removeRow(gate);
    else if (isUnused || (!gates.isLane(gate) && isTimeUp(crowd, gate))) {
      gates.bars[gate] = gates.bars[gate]?.map(reversed).reverse();
      gates.turnedAt[gate] = gates.usedAt[gate] = gates.flowedAt[gate] = time;
      gates.priority[gate] = -Number.MAX_VALUE;
    }
  }
}

function isTimeUp({ gates, time }: CrowdState, gate: number): boolean {
  return time - gates.turnedAt[gate] > LONGEST_TURN && time - gates.wantedAt[gate] < LINGER;
}

/** Sets whether an agent on its way must wait for its turn, and draws a gate if it is caught between two streams. */
export function mindGates(crowd: CrowdState, row: number, corridor: Corridor): void {
  const { agents, gates, time } = crowd;
  const isHeld = agents.awaitsTurn[row] === 1 || agents.heldSince[row] < Infinity;
  const approach = approachOf(crowd, row, corridor);
  const waited = time - agents.gainedAt[row];
  agents.awaitsTurn[row] = 0;
  if (!approach) {
    if (agents.errandFor(row) === TURNING_BACK && waited > PUSH_SECONDS) endErrand(crowd, row);
    else if (waited > JAM_SECONDS) drawGate(crowd, row);
    return;
  }
  const { gate, length, hasTurn, isInside } = approach;
  if (!isInside && !isHeld && length > STOPS * agents.radius[row]) return;
  // One whose way out leads against the turn has found that end plugged, so the lane would never empty.
  if (
    isInside &&
    !hasTurn &&
    agents.errandFor(row) === TURNING_BACK &&
    isTimeUp(crowd, gate) &&
    !agents.awaitsRoute(row)
  ) {
    gates.removeRow(gate);
    return;
  }
  const isShut = gates.isLane(gate) && !isInside && isTimeUp(crowd, gate);
  if (hasTurn && !isShut) pass(crowd, row, gate);
  else wait(crowd, row, approach);
  // One who has had to leave a lane is far from its goal for a while, but needs no joint plan.
  if (gates.isLane(gate) && gates.hasFlowed(gate)) agents.nearestAt[row] = time;
}

function pass({ agents, gates, time }: CrowdState, row: number, gate: number): void {
  gates.usedAt[gate] = time;
  // To be sent back counts as a gain, even where the way is shut.
  const isInPlace = gates.isLane(gate) && !isWalking(agents, row);
  if (!isInPlace) gates.flowedAt[gate] = Math.max(gates.flowedAt[gate], agents.gainedAt[row]);
  gates.priority[gate] = Math.max(gates.priority[gate], agents.priority[row]);
  if (gates.hasFlowed(gate)) agents.flowedAt[row] = Math.max(agents.flowedAt[row], gates.flowedAt[gate]);
}

function wait(crowd: CrowdState, row: number, { gate, hasTurn, isInside }: Approach): void {
  const { agents, gates, time } = crowd;
  if (!hasTurn) gates.wantedAt[gate] = time;
  if (agents.priority[row] > gates.priority[gate]) return;
  agents.awaitsTurn[row] = 1;
  if (gates.hasFlowed(gate)) excuseWait(agents, row, time - JAM_SECONDS);
  const outside = gates.bars[gate]?.[1]?.outside;
  if (!outside) return;
  // The ground that it is driven back over is to count as a gain again.
  agents.leastLeft[row] = agents.lengthLeft(row);
  if (isInside && takesOrders(agents, row, time)) sendOnErrand(crowd, row, TURNING_BACK, outside);
}
