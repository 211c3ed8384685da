// Where the bars of a gate lie: across a door, or across both mouths of a lane that is walked in single file.
import { distance, type Point } from '../../core/point.js';
import { nearestOnSegment } from '../../core/segment.js';
import { pointAlong, someLeg } from '../corridor/following.js';
import { passingWidth, wallsRound } from '../ground.js';
import type { AgentTable } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import type { Bar } from '../state/gate-table.js';

/** All in radii: between looks at a lane's width, the longest widening that is only a niche, and the longest way to a mouth. */
const STRIDE = 3;
const NICHE = 12;
const LONGEST = 1000;
const WORK_PER_LOOK = 10;

interface Mouth {
  readonly bar: Bar;
  readonly length: number;
}

export function reversed(bar: Bar): Bar {
  return { ...bar, from: bar.to, to: bar.from };
}

/** The bar through a place, if the walls are less than a width apart there. It is open to one who walks on to `aim`. */
export function barAt(agents: AgentTable, row: number, place: Point, aim: Point, width: number): Bar | undefined {
  const boundary = wallsRound(agents.finder[row], place, width, agents.wallMargin[row], agents.radius[row]);
  const ends = boundary.narrows(place.x, place.y, width);
  const bar = ends && { from: { ...place, ...ends[0] }, to: { ...place, ...ends[1] } };
  return bar && sideOf(bar, aim) > sideOf(bar, place) ? reversed(bar) : bar;
}

/** Where an agent's corridor comes out on ground on which it could pass another, and how far ahead that is. */
export function mouthAhead(crowd: CrowdState, row: number, other: number): Mouth | undefined {
  const { agents } = crowd;
  const { radius } = agents;
  const width = passingWidth(agents, row, other);
  let mouth: Mouth | undefined;
  let outside: Point | undefined;
  let [walked, length] = [0, 0];
  someLeg(agents, row, (from, to, isLink) => {
    for (; !isLink && length < walked + distance(from, to); length += STRIDE * radius[row]) {
      const place = pointAlong(from, to, length - walked);
      const open = (length - (mouth?.length ?? 0)) / radius[row];
      if (open > NICHE) outside = place;
      if (open > NICHE + 2 * STRIDE || length > LONGEST * radius[row]) return true;
      crowd.spareWork -= WORK_PER_LOOK;
      const bar = barAt(agents, row, place, to, width);
      if (bar) [mouth, outside] = [{ bar, length }, undefined];
    }
    walked += distance(from, to);
    return isLink;
  });
  return mouth && outside && { ...mouth, bar: { ...mouth.bar, outside } };
}

/** How far along some points they first cross a bar, and whether they do so from its open side. */
export function crossingOf(points: readonly Point[], bar: Bar, radius: number) {
  const { from, to } = bar;
  let length = 0;
  for (let i = 1; i < points.length; i++) {
    const [before, after] = [sideOf(bar, points[i - 1]), sideOf(bar, points[i])];
    const leg = distance(points[i - 1], points[i]);
    if (before > 0 !== after > 0) {
      const point = pointAlong(points[i - 1], points[i], (leg * before) / (before - after));
      const isOnStorey = Math.abs((point.height ?? from.height ?? 0) - (from.height ?? 0)) < 3 * radius;
      if (isOnStorey && distance(point, nearestOnSegment(from, to, point)) < radius) {
        return { length: length + distance(points[i - 1], point), hasTurn: before > 0 };
      }
    }
    length += leg;
  }
  return undefined;
}

function sideOf({ from, to }: Bar, { x, y }: Point): number {
  return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
}
