import { type Bounds, distance, type Point } from '../../core/point.js';
import { between } from '../../core/segment.js';
import type { Faces } from '../faces.js';
import { boundsOf } from '../geometry.js';
import type { View } from '../view.js';
import type { Cone } from './sweep.js';

/** Past this many, goals are aimed at as one circle, and shortcuts no longer one by one. */
const MAX_AIMS = 8;
/** A bound on a straight route's cost must stay below that, however its legs are rounded. */
const SHY = 1 - 1e-9;

/**
 * A cost that the rest of a route cannot beat. The route ends at a goal or takes a link that is cheaper than walking,
 * so it is the least, over these aims, of the straight way there plus what must follow.
 */
export class Estimate {
  readonly rate: number;
  /** Three numbers for each aim: x, y and what must follow, which is negative if getting near is enough. */
  readonly aims: number[] = [];
  ceiling = Infinity;

  /** With no goals, every estimate is 0. */
  constructor({ ground, links }: View, goals: readonly Point[], range: number, rate = ground.leastRate) {
    this.rate = rate;
    if (goals.length === 0) this.ceiling = 0;
    else if (goals.length <= MAX_AIMS) for (const { x, y } of goals) this.aims.push(x, y, -range * this.rate);
    else {
      const { min, max } = boundsOf(goals);
      const center = between(min, max, 0.5);
      this.aims.push(center.x, center.y, -(range + distance(center, max)) * this.rate);
    }
    const shortcuts = links.shortcutsAt(this.rate);
    if (shortcuts.length === 0) return;
    const onward = shortcuts.map(({ to }) => this.fromPoint(to.x, to.y));
    const cheapest = shortcuts.reduce((least, { cost }, i) => Math.min(least, cost + onward[i]), this.ceiling);
    if (shortcuts.length > MAX_AIMS) this.ceiling = cheapest;
    else
      for (const [i, { from, cost }] of shortcuts.entries())
        this.aims.push(from.x, from.y, cost + Math.min(onward[i], cheapest));
  }

  fromPoint(x: number, y: number): number {
    const { aims } = this;
    let least = this.ceiling;
    for (let aim = 0; aim < aims.length; aim += 3) {
      const dx = aims[aim] - x;
      const dy = aims[aim + 1] - y;
      const cost = Math.sqrt(dx * dx + dy * dy) * this.rate + aims[aim + 2];
      if (cost < least) least = cost;
    }
    return Math.max(least, 0);
  }

  /**
   * From a point by way of a rectangle, unless the route takes a shortcut on the way there. The length of a way with one
   * bend is convex in where that lies, so its tangent plane at the rectangle's middle is a bound.
   */
  byWayOf(from: Point, { min, max }: Bounds): number {
    const { aims, rate } = this;
    const middle = between(min, max, 0.5);
    const there = distance(from, middle);
    const leastThere = Math.max(0, there - distance(min, middle)) * rate;
    let least = leastThere + this.ceiling;
    for (let i = 0; i < aims.length; i += 3) {
      const aim = { x: aims[i], y: aims[i + 1] };
      const onward = distance(middle, aim);
      const fall = (axis: 'x' | 'y') =>
        Math.abs(((middle[axis] - from[axis]) / there || 0) + ((middle[axis] - aim[axis]) / onward || 0)) *
        (max[axis] - middle[axis]);
      least = Math.min(least, ((there + onward) * SHY - fall('x') - fall('y')) * rate + aims[i + 2]);
    }
    return Math.max(least, leastThere);
  }

  /** From a cone's root, through its stretch of the edge that it enters by. */
  throughCone({ x, y, next }: Faces, cone: Cone): number {
    const { aims } = this;
    const rootX = cone.root.x;
    const rootY = cone.root.y;
    // The edge runs from the cone's left to its right, and all is measured from the root.
    const edge = cone.entry;
    const startX = x[edge] - rootX;
    const startY = y[edge] - rootY;
    const alongX = x[next[edge]] - x[edge];
    const alongY = y[next[edge]] - y[edge];
    let least = this.ceiling;
    for (let aim = 0; aim < aims.length; aim += 3) {
      let aimX = aims[aim] - rootX;
      let aimY = aims[aim + 1] - rootY;
      const beyond = alongX * (aimY - startY) - alongY * (aimX - startX);
      if (beyond < 0) {
        // A way to the edge and back is as long as one to the aim's mirror image.
        const shift = (2 * beyond) / (alongX * alongX + alongY * alongY);
        aimX += shift * alongY;
        aimY -= shift * alongX;
      }
      const isPastRight = cone.rightX * aimY < cone.rightY * aimX;
      let length: number;
      if (!isPastRight && cone.leftX * aimY <= cone.leftY * aimX) length = Math.sqrt(aimX * aimX + aimY * aimY);
      else {
        const rayX = isPastRight ? cone.rightX : cone.leftX;
        const rayY = isPastRight ? cone.rightY : cone.leftY;
        const crossing = (rayY * startX - rayX * startY) / (rayX * alongY - rayY * alongX);
        const share = crossing > 0 ? Math.min(crossing, 1) : 0;
        const turnX = startX + share * alongX;
        const turnY = startY + share * alongY;
        aimX -= turnX;
        aimY -= turnY;
        length = Math.sqrt(turnX * turnX + turnY * turnY) + Math.sqrt(aimX * aimX + aimY * aimY);
      }
      const cost = length * this.rate + aims[aim + 2];
      if (cost < least) least = cost;
    }
    return Math.max(least, 0);
  }
}
