import type { Point } from '../../core/point.js';
import type { Border, Segment } from '../../path/contract.js';
import type { HalfPlanes } from './half-planes.js';

/** A wall is its start, its unit direction, its length, the height of its start and its slope. */
export const WALL_STRIDE = 7;
/** A border is a wall and the index of its kind. */
export const BORDER_STRIDE = 8;
export const BORDER_KINDS: readonly Border['kind'][] = ['barred', 'no-return', 'dearer'];

/** In margins: nearer than this, a point is on a wall, and rounding decides which side it seems to be on. */
const TOUCHING = 1e-4;
/** Two walls face each other if the cosine between their ways out is below this. */
const FACING = -0.5;
const RELAXATION_ROUNDS = 8;
/** No ground is steeper. A wall that could only be reached at a greater slope belongs to another storey. */
const STEEPEST = 2;

/** Segments as numbers, or undefined if there are none. Those without heights get the one given. */
export function pack(segments: readonly (Segment | Border)[], height = 0): number[] | undefined {
  const numbers: number[] = [];
  for (const segment of segments) {
    const { from, to } = segment;
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    const length = Math.sqrt(dx * dx + dy * dy);
    if (length === 0) continue;
    const start = from.height ?? height;
    // Adding 0 turns -0, which JSON would lose, into 0.
    numbers.push(from.x + 0, from.y + 0, dx / length + 0, dy / length + 0, length);
    numbers.push(start + 0, ((to.height ?? start) - start) / length + 0);
    if ('kind' in segment) numbers.push(BORDER_KINDS.indexOf(segment.kind));
  }
  return numbers.length > 0 ? numbers : undefined;
}

/** The walls around a place, and what they mean for a disc that must stay a margin away from them. */
export class Boundary {
  /** The direction that the last call worked out. */
  x = 0;
  y = 0;
  private walls: readonly number[] = [];
  private margin = 0;
  /** The height of the disc, and the step up or down that is still on its storey. */
  private height = 0;
  private step = Infinity;

  /** Turns to other walls. One object serves many agents, since a step would otherwise make thousands. */
  of(walls: readonly number[], margin: number, height = 0, step = Infinity): this {
    this.walls = walls;
    this.margin = margin;
    this.height = height;
    this.step = step;
    return this;
  }

  /** Adds the limits that keep the disc out of the walls for one step. Standing still always meets them. */
  limit(planes: HalfPlanes, x: number, y: number, maxSpeed: number, dt: number): void {
    for (let at = 0; at < this.walls.length; at += WALL_STRIDE) this.limitBy(at, planes, x, y, maxSpeed, dt);
  }

  /** The same for the one wall whose numbers start at `at`. */
  limitBy(at: number, planes: HalfPlanes, x: number, y: number, maxSpeed: number, dt: number): void {
    const reach = this.margin + maxSpeed * dt;
    const distance = this.measure(at, x, y, reach);
    if (distance < reach) planes.add(this.x, this.y, Math.min(0, (this.margin - distance) / dt));
  }

  /** Whether the disc could reach that wall in a stride. If so, `x` and `y` are the way from it. */
  isWithinStride(at: number, x: number, y: number, stride: number): boolean {
    return this.measure(at, x, y, this.margin + stride) < this.margin + stride;
  }

  /** The points just beyond the ends of that wall, on its open side. */
  besideEnds(at: number, room: number): Point[] {
    const [x, y, alongX, alongY, length] = this.walls.slice(at, at + WALL_STRIDE);
    return [-room, length + room].map((along) => ({
      x: x + along * alongX - room * alongY,
      y: y + along * alongY + room * alongX,
    }));
  }

  /** How far a disc reaches into the walls. When that is above 0, `x` and `y` are the way out. */
  depth(x: number, y: number, radius = this.margin): number {
    let nearest = radius;
    let outX = 0;
    let outY = 0;
    for (let at = 0; at < this.walls.length; at += WALL_STRIDE) {
      const distance = this.measure(at, x, y, nearest);
      if (distance >= nearest) continue;
      nearest = distance;
      outX = this.x;
      outY = this.y;
    }
    this.x = outX;
    this.y = outY;
    return radius - nearest;
  }

  /** If a point lies between the nearest wall and one that faces it, less than `width` apart: the nearest point of each. */
  narrows(x: number, y: number, width: number): [Point, Point] | undefined {
    let room = this.depth(x, y, width);
    const { x: outX, y: outY } = this;
    const nearest = { x: x - outX * (width - room), y: y - outY * (width - room) };
    let facing: Point | undefined;
    for (let at = 0; at < this.walls.length; at += WALL_STRIDE) {
      const distance = this.measure(at, x, y, room);
      if (distance >= room || this.x * outX + this.y * outY >= FACING) continue;
      room = distance;
      facing = { x: x - this.x * distance, y: y - this.y * distance };
    }
    return facing && [nearest, facing];
  }

  /** A place near a point where the disc is clear of the walls, or as clear as a narrow passage allows. */
  clearOf(point: Point): Point {
    let { x, y } = point;
    let stride = 1;
    let lastX = 0;
    let lastY = 0;
    for (let round = 0; round < RELAXATION_ROUNDS; round++) {
      const depth = this.depth(x, y);
      if (depth <= 0) break;
      // Sent back by a facing wall: shorter strides close in on the middle.
      if (this.x * lastX + this.y * lastY < FACING) stride /= 2;
      lastX = this.x;
      lastY = this.y;
      x += lastX * depth * stride;
      y += lastY * depth * stride;
    }
    return { ...point, x, y };
  }

  /** The distance to the nearest end of a wall that is not continued by one that faces the point, behind which more may lie out of sight. */
  distanceToLooseEnd(x: number, y: number, limit: number): number {
    const { walls } = this;
    const isEndAt = (at: number, along: number, endX: number, endY: number) =>
      Math.abs(walls[at] + along * walls[at + 2] - endX) + Math.abs(walls[at + 1] + along * walls[at + 3] - endY) <
      limit * TOUCHING;
    const isFacing = (at: number) => walls[at + 2] * (y - walls[at + 1]) > walls[at + 3] * (x - walls[at]);
    let nearest = limit;
    for (let at = 0; at < walls.length; at += WALL_STRIDE) {
      for (let isStart = 0; isStart < 2; isStart++) {
        const along = isStart ? 0 : walls[at + 4];
        const endX = walls[at] + along * walls[at + 2];
        const endY = walls[at + 1] + along * walls[at + 3];
        const distance = Math.sqrt((endX - x) * (endX - x) + (endY - y) * (endY - y));
        let isLoose = distance < nearest;
        for (let other = 0; isLoose && other < walls.length; other += WALL_STRIDE) {
          isLoose = other === at || !isFacing(other) || !isEndAt(other, isStart ? walls[other + 4] : 0, endX, endY);
        }
        if (isLoose) nearest = distance;
      }
    }
    return nearest;
  }

  /** Whether a line leaves open ground through one of the walls. */
  isCrossedBy(from: Point, to: Point): boolean {
    for (let at = 0; at < this.walls.length; at += WALL_STRIDE) if (this.crosses(at, from, to, 0)) return true;
    return false;
  }

  /** Whether a line leaves the open side of one wall, were that longer by `slack` at each end. */
  crosses(at: number, from: Point, to: Point, slack: number): boolean {
    const { walls } = this;
    const alongX = walls[at + 2];
    const alongY = walls[at + 3];
    const before = alongX * (from.y - walls[at + 1]) - alongY * (from.x - walls[at]);
    const after = alongX * (to.y - walls[at + 1]) - alongY * (to.x - walls[at]);
    if (before < -this.margin * TOUCHING || after >= this.margin * TOUCHING || after >= before) return false;
    const share = before / (before - after);
    const dx = from.x + (to.x - from.x) * share - walls[at];
    const dy = from.y + (to.y - from.y) * share - walls[at + 1];
    const along = dx * alongX + dy * alongY;
    return along >= -slack && along <= walls[at + 4] + slack;
  }

  /** Puts in `x` and `y` the unit direction, bent just enough to miss the first corner within `range`. */
  bendRoundCorner(x: number, y: number, directionX: number, directionY: number, range: number): void {
    const { walls, margin } = this;
    let nearest = range * range;
    let cornerX = 0;
    let cornerY = 0;
    for (let at = 0; at < walls.length; at += WALL_STRIDE) {
      const dx = walls[at] - x;
      const dy = walls[at + 1] - y;
      const squared = dx * dx + dy * dy;
      if (squared >= nearest || dx * directionX + dy * directionY <= 0) continue;
      // A disc that already covers a corner has no side to pass it on.
      if (Math.abs(directionX * dy - directionY * dx) >= margin || squared < (margin * margin) / 2) continue;
      if (Math.abs(walls[at + 5] - this.height) > this.step + Math.sqrt(squared)) continue;
      nearest = squared;
      cornerX = dx;
      cornerY = dy;
    }
    this.x = directionX;
    this.y = directionY;
    if (cornerX === 0 && cornerY === 0) return;
    const distance = Math.sqrt(nearest);
    const away = directionX * cornerY - directionY * cornerX > 0 ? -1 : 1;
    const sine = away * Math.min(1, margin / distance);
    const cosine = Math.sqrt(1 - sine * sine);
    this.x = (cornerX * cosine - cornerY * sine) / distance;
    this.y = (cornerX * sine + cornerY * cosine) / distance;
  }

  /** The distance to a wall, with the way out in `x` and `y`. Infinity if it faces away or lies beyond `reach`. */
  private measure(at: number, x: number, y: number, reach: number): number {
    const { walls, margin } = this;
    const dx = x - walls[at];
    const dy = y - walls[at + 1];
    const alongX = walls[at + 2];
    const alongY = walls[at + 3];
    const side = alongX * dy - alongY * dx;
    if (side >= reach || side < -margin * TOUCHING) return Infinity;
    const along = Math.min(walls[at + 4], Math.max(0, dx * alongX + dy * alongY));
    const outX = dx - along * alongX;
    const outY = dy - along * alongY;
    const distance = Math.sqrt(outX * outX + outY * outY);
    const rise = walls[at + 5] + along * walls[at + 6] - this.height;
    if (Math.abs(rise) > this.step + STEEPEST * distance) return Infinity;
    const touching = distance <= 2 * margin * TOUCHING;
    this.x = touching ? -alongY : outX / distance;
    this.y = touching ? alongX : outY / distance;
    return distance;
  }
}
