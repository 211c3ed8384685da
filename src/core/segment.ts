import { clamp } from './maths.js';
import type { Bounds, Point } from './point.js';

/** The point that lies a share of the way from `a` to `b`. */
export function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

/** How far along the line from `a` to `b` a point lies: 0 at `a` and 1 at `b`. */
export function shareAlong(a: Point, b: Point, point: Point): number {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  return ((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy) || 0;
}

/** The point between `a` and `b` that is nearest to another. */
export function nearestOnSegment(a: Point, b: Point, point: Point): Point {
  return between(a, b, clamp(shareAlong(a, b, point), 0, 1));
}

/** Whether a line through some points touches a rectangle that is widened by a margin. */
export function isBesideLine({ min, max }: Bounds, points: readonly Point[], margin: number): boolean {
  const [left, right, low, high] = [min.x - margin, max.x + margin, min.y - margin, max.y + margin];
  return points.some((to, i) => {
    const from = points[i - 1] ?? to;
    if (Math.max(from.x, to.x) < left || Math.min(from.x, to.x) > right) return false;
    if (Math.max(from.y, to.y) < low || Math.min(from.y, to.y) > high) return false;
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const offset = dx * (low + high - 2 * from.y) - dy * (left + right - 2 * from.x);
    return Math.abs(offset) <= Math.abs(dx) * (high - low) + Math.abs(dy) * (right - left);
  });
}
