// What stands in the way of one body though it is not on the mesh: gaps that are too narrow for it, and the discs that
// it avoids. Cones pass through barriers, and each leg that a search is about to take is tested against those it met.
import { distance, type Point } from '../../core/point.js';
import { between, shareAlong } from '../../core/segment.js';
import type { Disc } from '../../path/contract.js';
import { CIRCLE_SIDES, distanceToSegment, side } from '../geometry.js';
import type { Gap, Gaps, Room } from '../ground/gaps.js';
import type { Ground } from '../ground/ground.js';
import type { Place } from '../ground/place.js';
import { walk } from '../ground/walk.js';
import type { View } from '../view.js';
import { AvoidedDiscs, type Body, reachOf } from './avoided-discs.js';

/** A disc is as wide as both bodies. */
export type Barrier = Gap | Disc;

/** A corner of the ring round a disc. */
export interface RingCorner extends Point {
  readonly key: number;
  readonly disc: Disc;
}

/** A leg of a route. A route may start or end on a gap. */
export interface Leg {
  readonly from: Point;
  readonly to: Point;
  readonly isFirst: boolean;
  readonly isLast: boolean;
  /** A face that it runs through or along, which tells the sides of a wall of no thickness apart. */
  readonly face?: number;
}

/** In tolerances, how far before a gap a partial path ends. */
const SHORT_OF_GAP = 1000;

/** How far a body must stay from the boundary of a mesh, which has some clearance of its own. */
export function marginOf({ tiling, scale }: Ground, radius: number): number {
  return radius > tiling.clearance + scale.tolerance ? radius - tiling.clearance : 0;
}

export class Barriers {
  /** No edit further than this from a leg can put a barrier across it. */
  readonly reach: number;
  /** Those of the mesh that may be too narrow, if the body is wider than its clearance. */
  readonly gaps: Gaps | undefined;
  private readonly view: View;
  /** The narrowest gap in the mesh that the body fits. */
  private readonly width: number;
  private readonly discs: AvoidedDiscs | undefined;
  private readonly known = new Map<number, readonly Barrier[]>();
  private readonly ringCorners = new Map<number, readonly RingCorner[]>();

  private constructor(view: View, body: Body, start: Point) {
    const { ground } = view;
    const margin = marginOf(ground, body.radius);
    this.view = view;
    this.width = 2 * margin - ground.scale.tolerance;
    this.reach = reachOf(body, margin);
    this.gaps = this.width > 0 ? view.gapsBelow(this.width) : undefined;
    this.discs = body.avoid.length > 0 ? new AvoidedDiscs(ground, body, start, margin) : undefined;
  }

  /** Undefined if the body can go wherever a point can. */
  static of(view: View, body: Body, start: Point): Barriers | undefined {
    return body.avoid.length > 0 || marginOf(view.ground, body.radius) > 0
      ? new Barriers(view, body, start)
      : undefined;
  }

  on(face: number): readonly Barrier[] {
    let barriers = this.known.get(face);
    if (!barriers) {
      const narrow = this.gaps?.on(face).filter(({ from, to }) => distance(from, to) < this.width) ?? [];
      barriers = [...narrow, ...(this.discs?.gapsOn(face) ?? []), ...this.discsOn(face)];
      this.known.set(face, barriers);
    }
    return barriers;
  }

  discsOn(face: number): Disc[] {
    return this.discs?.on(face).map(({ disc }) => disc) ?? [];
  }

  /** The discs that a place lies within. */
  discsOver(place: Place): Disc[] {
    return this.discsOn(place.faces[0]).filter(this.covering(place));
  }

  /** Where in a face a route can turn to get round a disc. */
  ringCornersOn(face: number): readonly RingCorner[] {
    let corners = this.discs && this.ringCorners.get(face);
    if (this.discs && !corners) {
      const { faces, scale } = this.view.ground;
      const discs = this.discs.on(face);
      corners = discs.flatMap(({ disc, index, ring }) => {
        const isTouching = (other: Disc) => distance(other.center, disc.center) < other.radius + 2 * disc.radius;
        const touching = discs.map((other) => other.disc).filter(isTouching);
        return ring
          .map(({ x, y }, i) => ({ x, y, disc, key: CIRCLE_SIDES * index + i }))
          .filter((corner) => !faces.excludes(face, corner, scale.noise) && !touching.some(this.covering(corner)));
      });
      this.ringCorners.set(face, corners);
    }
    return corners ?? [];
  }

  /** Whether the straight way between two places is open to the body. */
  allowsWalk(leg: Leg & { readonly from: Place; readonly to: Place }): boolean {
    const reached: number[] = [];
    if (walk(this.view.ground, leg.from, leg.to, { reached }) === undefined) return false;
    return (
      this.freeShare(
        reached.flatMap((face) => this.on(face)),
        leg,
        true,
      ) === 1
    );
  }

  /** The share of a leg that lies before the first of some barriers. `isAny` settles for any share below 1. */
  freeShare(barriers: Iterable<Barrier>, leg: Leg, isAny: boolean): number {
    const { ground } = this.view;
    let least = 1;
    for (const barrier of barriers) {
      least = Math.min(
        least,
        'center' in barrier
          ? shareBeforeDisc(leg, barrier, ground.scale.tolerance)
          : shareBeforeGap(ground, leg, barrier),
      );
      if (isAny && least < 1) break;
    }
    return least;
  }

  private covering(point: Point): (disc: Disc) => boolean {
    return ({ center, radius }) => distance(center, point) < radius - this.view.ground.scale.tolerance;
  }
}

function shareBeforeDisc({ from, to }: Leg, { center, radius }: Disc, tolerance: number): number {
  if (distanceToSegment(from, to, center) >= radius - tolerance) return 1;
  const middle = shareAlong(from, to, center);
  const offset = distance(between(from, to, middle), center);
  return Math.max(0, middle - Math.sqrt(radius * radius - offset * offset) / distance(from, to)) || 0;
}

/** To touch a gap is to cross it, since routes run along the walls that it ends on. */
function shareBeforeGap(ground: Ground, leg: Leg, gap: Gap): number {
  const { from, to, isFirst, isLast } = leg;
  const { tolerance } = ground.scale;
  const width = distance(gap.from, gap.to);
  const [before, after] = [side(gap.from, gap.to, from) / width, side(gap.from, gap.to, to) / width];
  if (Math.min(before, after) > tolerance || Math.max(before, after) < -tolerance) return 1;
  if ((isFirst && Math.abs(before) <= tolerance) || (isLast && Math.abs(after) <= tolerance)) return 1;
  const length = distance(from, to);
  if (Math.abs(before - after) <= 2 * tolerance) {
    // It runs along the gap, as past the mouth of an alley, and must have room on one and the same side.
    const rooms = [gap.roomAtFrom, gap.roomAtTo].filter(
      (_, end) => distanceToSegment(from, to, end ? gap.to : gap.from) <= tolerance,
    );
    return rooms.includes(undefined) || (rooms.length === 2 && rooms[0]?.sense === rooms[1]?.sense) ? 0 : 1;
  }
  const [near, far] = [side(from, to, gap.from) / length, side(from, to, gap.to) / length];
  if (Math.min(near, far) > tolerance || Math.max(near, far) < -tolerance) return 1;
  if (gap.roomAtFrom && Math.abs(near) <= tolerance && keepsToRoom(ground, leg, gap.from, gap.roomAtFrom, gap.to))
    return 1;
  if (gap.roomAtTo && Math.abs(far) <= tolerance && keepsToRoom(ground, leg, gap.to, gap.roomAtTo, gap.from)) return 1;
  return Math.max(0, Math.min(1, before / (before - after)) - (SHORT_OF_GAP * tolerance) / Math.abs(before - after));
}

/** Whether a leg that touches the tip of a corner stays out of the narrow side, between a wall and the gap. */
function keepsToRoom(
  { faces, scale }: Ground,
  { from, to, face }: Leg,
  tip: Point,
  { wall, sense }: Room,
  far: Point,
): boolean {
  const offWall = (point: Point) => (side(tip, wall, point) * sense) / distance(tip, wall);
  return [from, to].every((end) => {
    if (distance(end, tip) <= scale.tolerance || offWall(end) < -scale.tolerance) return true;
    if (offWall(end) > scale.tolerance) return side(tip, far, end) * sense > scale.tolerance * distance(tip, far);
    if (shareAlong(tip, wall, end) < 0 || face === undefined) return true;
    return faces.ringOf(face).some((corner) => offWall(corner) < -scale.tolerance);
  });
}
