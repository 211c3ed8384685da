// Draws a gate where two streams meet, and finds the one that an agent has to mind.
import type { Point } from '../../core/point.js';
import { cutShort } from '../corridor/blockers.js';
import type { Corridor } from '../corridor/corridor.js';
import { pointsAhead } from '../corridor/following.js';
import type { AgentTable } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { type Bar, MOST_GATES } from '../state/gate-table.js';
import { barAt, crossingOf, mouthAhead, reversed } from './bars.js';

/** The fewest who must press round an agent for it to draw a gate. */
const THRONG = 5;
/** All in radii: the widest door, the shortest lane, how far apart gates are, and from how far one is minded. */
const WIDEST = 10;
const SHORTEST_LANE = 20;
const APART = 30;
const MINDED = 60;
/** In radii: a corridor is followed for one leg in so many, at most. */
const LEG = 5;
const WORK_PER_GATE = 40;

/** The first bar on an agent's way. */
export interface Approach {
  readonly gate: number;
  readonly length: number;
  readonly hasTurn: boolean;
  /** Whether the agent is in a lane, and that bar is its way out. */
  readonly isInside: boolean;
}

export function approachOf(
  { agents, gates, groups }: CrowdState,
  row: number,
  corridor: Corridor,
): Approach | undefined {
  const radius = agents.radius[row];
  // A lane goes first, since a door at its mouth or inside it would give other orders.
  const goesFirst = (a: Approach, b: Approach) =>
    (+gates.isLane(b.gate) - +gates.isLane(a.gate) || a.length - b.length) < 0;
  let first: Approach | undefined;
  for (let gate = 0; gate < gates.count; gate++) {
    const reach = gates.span[gate] + MINDED * radius;
    let ahead: Point[] | undefined;
    for (const [index, bar] of (gates.bars[gate] as Bar[]).entries()) {
      if (agents.distanceTo(row, bar.from) > reach || !isOnLayerOf(agents, row, bar)) continue;
      if (groups.areHostile(agents.groupNumber[row], groups.numberOf(gates.group[gate]))) continue;
      ahead ??= cutShort(pointsAhead(agents, row, corridor, Math.ceil(reach / radius / LEG)), reach);
      const crossing = crossingOf(ahead, bar, radius);
      if (!crossing) continue;
      const isExit = index === 1;
      const approach = { gate, ...crossing, isInside: gates.isLane(gate) && crossing.hasTurn === isExit };
      if (!first || goesFirst(approach, first)) first = approach;
    }
  }
  return first && (first.isInside || first.length <= MINDED * radius) ? first : undefined;
}

/** Whether two agents aim in much the opposite directions. */
export function comesAgainst(agents: AgentTable, row: number, other: number): boolean {
  const { x, y, aimX, aimY } = agents;
  const along = (aimX[other] - x[other]) * (aimX[row] - x[row]) + (aimY[other] - y[other]) * (aimY[row] - y[row]);
  return along < -0.5 * agents.distanceToAim(other) * agents.distanceToAim(row);
}

/** Draws a gate for an agent's place, if that is a bottleneck and others come against it. */
export function drawGate(crowd: CrowdState, row: number): void {
  const { agents, gates, near, time } = crowd;
  if (!agents.walls[row] || gates.count === MOST_GATES || crowd.spareWork <= 0 || isBesideGate(crowd, row)) return;
  const throng = near
    .around(row, agents.place(row), 4 * agents.radius[row])
    .filter((other) => !agents.isStanding(other));
  const opponent = throng.find((other) => comesAgainst(agents, row, other) && crowd.givesWay(other, row));
  const layout = throng.length < THRONG || opponent === undefined ? undefined : layoutOf(crowd, row, opponent);
  if (!layout) return;
  const gate = gates.addRow();
  [gates.bars[gate], gates.span[gate]] = [layout.bars, layout.span];
  [gates.group[gate], gates.priority[gate]] = [agents.group[row], agents.priority[row]];
  gates.turnedAt[gate] = gates.usedAt[gate] = gates.flowedAt[gate] = time;
}

/** At a door, the turn goes to the one who asks. In a lane, it goes to the stream that has got further. */
function layoutOf(crowd: CrowdState, row: number, opponent: number): { bars: Bar[]; span: number } | undefined {
  const { agents } = crowd;
  const radius = agents.radius[row];
  crowd.spareWork -= WORK_PER_GATE;
  const door = barAt(agents, row, agents.place(row), agents.aim(row), WIDEST * radius);
  const own = door && mouthAhead(crowd, row, opponent);
  const its = own && mouthAhead(crowd, opponent, row);
  if (!own || !its || own.length + its.length <= SHORTEST_LANE * radius) return door && { bars: [door], span: 0 };
  // Two who close in on one mouth from either side are no streams that meet.
  const way = pointsAhead(agents, opponent, agents.corridor[opponent] as Corridor, Infinity);
  if (crossingOf(way, own.bar, radius)?.hasTurn) return undefined;
  const [entry, exit] = its.length < own.length && crowd.givesWay(row, opponent) ? [own, its] : [its, own];
  return { bars: [reversed(entry.bar), exit.bar], span: own.length + its.length };
}

function isBesideGate({ agents, gates }: CrowdState, row: number): boolean {
  const isBeside = (bar: Bar) => {
    const apart = agents.distanceTo(row, bar.from);
    const rise = Math.abs((bar.from.height ?? agents.height[row]) - agents.height[row]);
    return apart < APART * agents.radius[row] && rise < apart && isOnLayerOf(agents, row, bar);
  };
  return gates.bars.slice(0, gates.count).some((bars) => bars?.some(isBeside));
}

function isOnLayerOf(agents: AgentTable, row: number, { from }: Bar): boolean {
  return (from.layer ?? 0) === Math.max(0, agents.layer[row]);
}
