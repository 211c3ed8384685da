// A file that is halted in a bend packs so tightly that its head is pinned in the corner by the next. That one cannot
// give an inch unless all behind it do, so they back off together.
import { type AgentTable, STEERED } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { isBetweenWalls } from './giving-way.js';
import { isStill } from './progress.js';

/** The seconds without a gain after which one looks whether it is pinned. */
const PINNED_SECONDS = 0.6;
/** In radii: the gap across which bodies touch. */
const TOUCHING = 0.15;
/** The cosines of the angles within which one heads straight for another, and may meet it on the way round a corner. */
const STRAIGHT = 0.6;
const ABEAM = -0.3;
/** A file backs off by a radius a second: for so long, and so much longer for each body that the gap has to pass. */
const BACKING_SECONDS = 0.2;
const SECONDS_EACH = 0.04;
const LONGEST_FILE = 128;
const WORK_PER_BODY = 2;

/** For an agent on its way: has those who pin it back off, if it is only they who keep it from walking on. */
export function loosenArch(crowd: CrowdState, row: number): void {
  const { agents, time } = crowd;
  const isHalted = time - agents.gainedAt[row] > PINNED_SECONDS && isStill(agents, row) && agents.contacts[row] !== 0;
  if (!isHalted || crowd.spareWork <= 0 || !agents.walls[row]) return;
  if (agents.awaitsTurn[row] || agents.dodgeSeconds[row] > 0) return;
  const inTheWay = touching(crowd, row).filter((other) => bearing(agents, row, other) > ABEAM);
  if (!inTheWay.every((other) => mayBackOff(crowd, other, row) && pins(crowd, other, row))) return;
  const leaders = new Map(inTheWay.map((other) => [other, row]));
  for (const leader of leaders.keys()) {
    for (const other of leaders.size < LONGEST_FILE ? touching(crowd, leader) : []) {
      if (other !== row && !leaders.has(other) && mayBackOff(crowd, other, leader)) leaders.set(other, leader);
    }
  }
  for (const [other, leader] of leaders) {
    const rate = agents.radius[other] / (agents.distanceTo(other, agents.place(leader)) || 1);
    agents.dodgeX[other] = (agents.x[other] - agents.x[leader]) * rate;
    agents.dodgeY[other] = (agents.y[other] - agents.y[leader]) * rate;
    agents.dodgeSeconds[other] = BACKING_SECONDS + SECONDS_EACH * leaders.size;
  }
}

function pins(crowd: CrowdState, row: number, pinned: number): boolean {
  const { agents } = crowd;
  // Nobody gives way in a joint plan. Of two who line up for it at a junction, one has to cross that first.
  if (crowd.isPlanned(row) && crowd.isPlanned(pinned) && agents.lengthLeft(pinned) > agents.lengthLeft(row))
    return true;
  const follows = bearing(agents, pinned, row) < STRAIGHT && bearing(agents, row, pinned) > STRAIGHT;
  return follows && agents.isUnderway(row) && isBetweenWalls(agents, row, pinned);
}

function mayBackOff(crowd: CrowdState, row: number, leader: number): boolean {
  const { agents } = crowd;
  return agents.dodgeSeconds[row] === 0 && agents.state[row] !== STEERED && crowd.givesWay(row, leader);
}

function touching(crowd: CrowdState, row: number): number[] {
  crowd.spareWork -= WORK_PER_BODY;
  return crowd.near.around(row, crowd.agents.place(row), TOUCHING * crowd.agents.radius[row]);
}

/** The cosine of the angle between an agent's aim and another agent. */
function bearing(agents: AgentTable, row: number, other: number): number {
  const { x, y, aimX, aimY } = agents;
  const along = (aimX[row] - x[row]) * (x[other] - x[row]) + (aimY[row] - y[row]) * (y[other] - y[row]);
  return along / (agents.distanceToAim(row) * agents.distanceTo(row, agents.place(other))) || 0;
}
