// The places in narrows that decide who can get past whom. A survey's nodes only happen to lie near them.
import { cos, sin } from '../../core/maths.js';
import { distance, type Point } from '../../core/point.js';
import { shareAlong } from '../../core/segment.js';
import type { Boundary } from '../avoidance/boundary.js';

const DIRECTIONS = /* @__PURE__ */ Array.from({ length: 8 }, (_, i) => ({
  x: cos((Math.PI * i) / 4),
  y: sin((Math.PI * i) / 4),
}));
/** All in radii: how far walls are looked for, the strides by which a hub is closed in on, and how much more room it has. */
const REACH = 5;
const HUB_STRIDES = [1, 1 / 2, 1 / 4, 1 / 8];
const ROOMIER = 0.02;
/** How many strides of half a radius lead to a tip. */
const TIP_STRIDES = 6;

/** Climbs along the middle line to where the walls are furthest off, if that is close by. */
export function hubNear(boundary: Boundary, from: Point, radius: number): Point | undefined {
  const reach = REACH * radius;
  const roomAt = ({ x, y }: Point) => reach - boundary.depth(x, y, reach);
  let [hub, room, least] = [from, roomAt(from), Infinity];
  for (const stride of HUB_STRIDES) {
    const start = hub;
    for (const { x, y } of DIRECTIONS) {
      const probe = { ...from, x: start.x + x * stride * radius, y: start.y + y * stride * radius };
      const sides = boundary.narrows(probe.x, probe.y, reach);
      if (!sides || boundary.isCrossedBy(start, probe)) continue;
      const share = 0.5 - shareAlong(...sides, probe);
      const middle = {
        ...from,
        x: probe.x + (sides[1].x - sides[0].x) * share,
        y: probe.y + (sides[1].y - sides[0].y) * share,
      };
      const there = roomAt(middle);
      least = Math.min(least, there);
      if (there > room) [hub, room] = [middle, there];
    }
    if (room < least + ROOMIER * radius) return undefined;
  }
  const isAtEdge = distance(from, hub) > 1.5 * radius;
  return isAtEdge ? undefined : hub;
}

/** Slides a body along the walls in each direction until it stops, and takes the place furthest from some others. */
export function tipFrom(boundary: Boundary, from: Point, radius: number, others: readonly Point[]): Point | undefined {
  const stride = radius / 2;
  let [tip, furthest]: [Point | undefined, number] = [undefined, stride];
  for (const { x, y } of DIRECTIONS) {
    for (let strides = 0, point = from; strides < TIP_STRIDES; strides++) {
      const next = boundary.clearOf({ ...point, x: point.x + stride * x, y: point.y + stride * y });
      if (boundary.depth(next.x, next.y) > radius / 20 || boundary.isCrossedBy(point, next)) break;
      if (distance(point, next) < stride / 4) {
        const apart = Math.min(...others.map((other) => distance(other, next)));
        if (apart > furthest) [tip, furthest] = [next, apart];
        break;
      }
      point = next;
    }
  }
  return tip;
}
