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
/** The cosine of the angle within which one heads straight for another. */
const STRAIGHT = 0.6;
/** A file backs off by a radius a second: for so long, and so much longer for each body that the gap has to pass. */
const BACKING_SECONDS = 0.2;
const SECONDS_EACH = 0.04;
const LONGEST_FILE = 128;
const WORK_PER_BODY = 2;

/** For an agent on its way: has those behind it back off, if it is only they who keep it from walking on. */
export function loosenArch(crowd: CrowdState, row: number): void {
  const { agents, near, time } = crowd;
  const isHalted = time - agents.gainedAt[row] > PINNED_SECONDS && isStill(agents, row) && agents.contacts[row] !== 0;
  if (!isHalted || !agents.walls[row] || agents.awaitsTurn[row] || agents.dodgeSeconds[row] > 0) return;
  const touching = (one: number) => {
    crowd.spareWork -= WORK_PER_BODY;
    return near.around(one, agents.place(one), TOUCHING * agents.radius[one]);
  };
  const mayBackOff = (other: number) =>
    other !== row && agents.dodgeSeconds[other] === 0 && agents.state[other] !== STEERED && agents.mobility[other] > 0;
  const pins = (other: number) =>
    bearing(agents, row, other) < STRAIGHT &&
    bearing(agents, other, row) > STRAIGHT &&
    agents.isUnderway(other) &&
    mayBackOff(other) &&
    isBetweenWalls(agents, other, row);
  const inTheWay = crowd.spareWork > 0 ? touching(row).filter((other) => bearing(agents, row, other) > 0) : [];
  if (!inTheWay.every(pins)) return;
  const leaders = new Map(inTheWay.map((other) => [other, row]));
  for (const leader of leaders.keys()) {
    for (const other of leaders.size < LONGEST_FILE ? touching(leader) : []) {
      if (!leaders.has(other) && mayBackOff(other) && crowd.givesWay(other, leader)) leaders.set(other, leader);
    }
  }
  for (const [other, leader] of leaders) {
    const rate = agents.radius[other] / agents.distanceTo(other, agents.place(leader));
    agents.dodgeX[other] = (agents.x[other] - agents.x[leader]) * rate;
    agents.dodgeY[other] = (agents.y[other] - agents.y[leader]) * rate;
    agents.dodgeSeconds[other] = BACKING_SECONDS + SECONDS_EACH * leaders.size;
  }
}

/** The cosine of the angle between an agent's aim and another agent. */
function bearing(agents: AgentTable, row: number, other: number): number {
  const { x, y, aimX, aimY } = agents;
  const along = (aimX[row] - x[row]) * (x[other] - x[row]) + (aimY[row] - y[row]) * (y[other] - y[row]);
  return along / (agents.distanceToAim(row) * agents.distanceTo(row, agents.place(other))) || 0;
}
