// The velocity that an agent would have if it were alone.

import { hypot } from '../../core/maths.js';
import type { Point } from '../../core/point.js';
import { isHome } from '../arrival/arrival.js';
import { cheaperCorner } from '../avoidance/borders.js';
import type { Boundary } from '../avoidance/boundary.js';
import { type AgentTable, ARRIVED, NONE, STEERED } from '../state/agent-table.js';

/** In radii: from how far a corner in the way is noticed. */
const CORNER_RANGE = 5;
/** The sine of the angle by which an agent veers when it is brought to a halt. */
const VEER = 0.4;
/** One who has arrived goes back to its place at the speed that would take these seconds. */
const EASING_SECONDS = 0.6;
/** In margins: a body that is deeper than this in a wall works its way out. */
const WEDGED = 1e-3;

/** Sets the desired velocity of an agent that is free to move. */
export function steer(agents: AgentTable, row: number, dt: number): void {
  const corner = agents.borders[row] && cheaperCorner(agents, row, dt);
  agents.isSkirting[row] = +(corner !== undefined);
  const boundary = agents.boundary(row);
  if (agents.dodgeSeconds[row] > 0) desire(agents, row, agents.dodgeX[row], agents.dodgeY[row]);
  else if (agents.state[row] === STEERED) desire(agents, row, agents.steerX[row], agents.steerY[row]);
  else if (agents.comer[row] !== NONE) {
    if (agents.isBackingOff[row]) seek(agents, row, boundary, dt);
  } else if (agents.corridor[row] && !agents.awaitsTurn[row] && !isHome(agents, row))
    seek(agents, row, boundary, dt, corner);
  else if (agents.isLed(row)) seek(agents, row, boundary, dt, corner);
  if (agents.maxAcceleration[row] < Infinity) limitAcceleration(agents, row, dt);

  if (!boundary) return;
  const depth = boundary.depth(agents.x[row], agents.y[row]);
  if (depth <= WEDGED * agents.wallMargin[row]) return;
  const speed = Math.min(agents.mobility[row], depth / dt);
  agents.desiredX[row] += boundary.x * speed;
  agents.desiredY[row] += boundary.y * speed;
}

function desire(agents: AgentTable, row: number, x: number, y: number): void {
  const scale = Math.min(1, agents.mobility[row] / Math.sqrt(x * x + y * y));
  agents.desiredX[row] = x * scale;
  agents.desiredY[row] = y * scale;
}

/** Heads for the aim, by way of a corner if one is given, or for the niche in which it will let another by. */
function seek(agents: AgentTable, row: number, boundary: Boundary | undefined, dt: number, corner?: Point): void {
  const isBackingOff = agents.isBackingOff[row] === 1;
  const radius = agents.radius[row];
  let towardsX = (isBackingOff ? agents.nicheX[row] : agents.aimX[row]) - agents.x[row];
  let towardsY = (isBackingOff ? agents.nicheY[row] : agents.aimY[row]) - agents.y[row];
  const left = Math.sqrt(towardsX * towardsX + towardsY * towardsY);
  if (left <= 1e-9 * radius) return;
  const span = corner ? agents.distanceTo(row, corner) : left;
  towardsX = (corner ? corner.x - agents.x[row] : towardsX) / span;
  towardsY = (corner ? corner.y - agents.y[row] : towardsY) / span;
  if (boundary) {
    boundary.bendRoundCorner(agents.x[row], agents.y[row], towardsX, towardsY, Math.min(left, CORNER_RANGE * radius));
    towardsX = boundary.x;
    towardsY = boundary.y;
  }
  let speed = Math.min(agents.mobility[row], left / dt, isBackingOff ? Infinity : agents.speedLimit[row]);
  // At full speed, one who slips back into its place would look to its neighbours as if it meant to run them over.
  if (agents.state[row] === ARRIVED && !isBackingOff)
    speed = Math.min(speed, Math.max(left + agents.beyond[row], radius / 8) / EASING_SECONDS);
  const maxAcceleration = agents.maxAcceleration[row];
  if (maxAcceleration < Infinity) {
    // The fastest speed from which braking in whole steps still stops in time.
    const change = maxAcceleration * dt;
    const stopsAtAim = isBackingOff || agents.corridor[row]?.linkFrom(agents.next[row]);
    const toStop = stopsAtAim ? left : left + agents.beyond[row];
    speed = Math.min(speed, Math.sqrt((change * change) / 4 + 2 * maxAcceleration * toStop) - change / 2);
  }
  // All veer to the same hand when they are slowed, which settles head-on meetings and forms lanes.
  const slowed = Math.min(1, 1 - agents.pace[row]);
  const sine = left > 2 * radius && slowed > 0.001 ? VEER * slowed : 0;
  const cosine = Math.sqrt(1 - sine * sine);
  agents.desiredX[row] = (towardsX * cosine - towardsY * sine) * speed;
  agents.desiredY[row] = (towardsX * sine + towardsY * cosine) * speed;
}

function limitAcceleration(agents: AgentTable, row: number, dt: number): void {
  const { desiredX, desiredY, driveX, driveY } = agents;
  const changeX = desiredX[row] - driveX[row];
  const changeY = desiredY[row] - driveY[row];
  const share = (agents.maxAcceleration[row] * dt) / Math.sqrt(changeX * changeX + changeY * changeY);
  if (share < 1) {
    desiredX[row] = driveX[row] + changeX * share;
    desiredY[row] = driveY[row] + changeY * share;
    agents.hasStrayed[row] = 1;
  }
  driveX[row] = desiredX[row] + 0;
  driveY[row] = desiredY[row] + 0;
}

/** After the move. Others can take momentum but give none, or those who want one place would circle it for good. */
export function loseMomentum({ velocityX, velocityY, driveX, driveY }: AgentTable, row: number): void {
  const goesOn = velocityX[row] * driveX[row] + velocityY[row] * driveY[row] > 0;
  const kept = goesOn ? Math.min(1, hypot(velocityX[row], velocityY[row]) / hypot(driveX[row], driveY[row])) : 0;
  driveX[row] = kept * driveX[row] + 0;
  driveY[row] = kept * driveY[row] + 0;
}
