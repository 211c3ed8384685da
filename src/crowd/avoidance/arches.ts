// A file that is halted in a bend packs so tightly that its head is pinned in the corner by the next, and two abreast can
// wedge each other in a door. The one cannot give an inch unless all behind it do, so they back off together.
import { clamp, hypot } from '../../core/maths.js';
import { distance, type Point } from '../../core/point.js';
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
/** The same for the angle between a wall and a body that have another wedged between them. */
const WEDGED = -0.5;
/** A file backs off by a radius a second: for so long, and so much longer for each body that the gap has to pass. */
const BACKING_SECONDS = 0.2;
const SECONDS_EACH = 0.04;
/** After so many seconds without a gain, each further one adds this much to that, up to a limit. */
const LOCKED_SECONDS = 1.5;
const LONGER = 0.5;
const MOST_LONGER = 1.5;
const LONGEST_FILE = 128;
const WORK_PER_BODY = 2;

/** For an agent on its way: has those who pin it back off, if it is only they who keep it from walking on. */
export function loosenArch(crowd: CrowdState, row: number): void {
  const { agents, time } = crowd;
  const waited = time - agents.gainedAt[row];
  const isHalted = waited > PINNED_SECONDS && isStill(agents, row) && agents.contacts[row] !== 0;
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
  const longer = clamp(LONGER * (waited - LOCKED_SECONDS), 0, MOST_LONGER);
  for (const [other, leader] of leaders) {
    const { x, y } = wayBack(agents, other, leader);
    agents.dodgeX[other] = x * agents.radius[other];
    agents.dodgeY[other] = y * agents.radius[other];
    agents.dodgeSeconds[other] = BACKING_SECONDS + SECONDS_EACH * leaders.size + longer;
  }
}

function pins(crowd: CrowdState, row: number, pinned: number): boolean {
  const { agents } = crowd;
  if (isCornered(agents, row, pinned)) return false;
  // Nobody gives way in a joint plan. Of two who line up for it at a junction, one has to cross that first.
  if (crowd.isPlanned(row) && crowd.isPlanned(pinned) && agents.lengthLeft(pinned) > agents.lengthLeft(row))
    return true;
  if (!agents.isUnderway(row)) return false;
  if (areLockedAbreast(crowd, row, pinned)) return true;
  if (!isBetweenWalls(agents, row, pinned)) return false;
  const follows = bearing(agents, pinned, row) < STRAIGHT && bearing(agents, row, pinned) > STRAIGHT;
  return follows || isCornered(agents, pinned, row);
}

/** Whether two who are bound for one gap have long kept each other out of it. */
function areLockedAbreast({ agents, time }: CrowdState, row: number, other: number): boolean {
  const { x, y, aimX, aimY } = agents;
  const agreement = (aimX[row] - x[row]) * (aimX[other] - x[other]) + (aimY[row] - y[row]) * (aimY[other] - y[other]);
  const isLocked = time - Math.max(agents.gainedAt[row], agents.gainedAt[other]) > LOCKED_SECONDS;
  return (
    isLocked &&
    agreement > 0 &&
    bearing(agents, other, row) < STRAIGHT &&
    [row, other].some((one) => wallBeside(agents, one))
  );
}

/** The direction away from a wall that an agent touches, if there is any. */
function wallBeside(agents: AgentTable, row: number): Point | undefined {
  const boundary = agents.boundary(row);
  const reach = agents.wallMargin[row] + TOUCHING * agents.radius[row];
  return boundary && boundary.depth(agents.x[row], agents.y[row], reach) > 0
    ? { x: boundary.x, y: boundary.y }
    : undefined;
}

/** Whether the walls keep an agent from backing off from another. */
function isCornered(agents: AgentTable, row: number, other: number): boolean {
  const [back, place, stride] = [wayBack(agents, row, other), agents.place(row), agents.radius[row] / 2];
  const reached = agents.boundary(row)?.clearOf({ x: place.x + back.x * stride, y: place.y + back.y * stride });
  return reached !== undefined && distance(place, reached) < stride / 2;
}

/** The direction away from another, and from a wall too if the agent is wedged between the two. */
function wayBack(agents: AgentTable, row: number, other: number): Point {
  const [away, wall] = [awayFrom(agents, row, other), wallBeside(agents, row)];
  return wall && away.x * wall.x + away.y * wall.y < WEDGED ? unit(away.x + wall.x, away.y + wall.y) : away;
}

function awayFrom({ x, y }: AgentTable, row: number, other: number): Point {
  return unit(x[row] - x[other], y[row] - y[other]);
}

function unit(x: number, y: number): Point {
  const length = hypot(x, y) || 1;
  return { x: x / length, y: y / length };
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
