// Where a body could stand in a circle: on rings round its centre, or beside the places that others have claimed.
import { asin, atan2, cos, sin } from '../../core/maths.js';
import { append } from '../../core/multimap.js';
import { distance, type Point } from '../../core/point.js';
import type { Disc } from '../../path/contract.js';

/** A factor on two radii, which leaves a little air between neighbours. */
export const SPACING = 1.03;
/** Of a wide ring, an agent considers so many spots on its own side. */
export const MOST_ON_RING = 48;

/** Tells whether a body at a spot keeps clear of some claims, looking only at those in the square round it. */
export function clearanceAmong(claims: readonly Disc[], radius: number): (spot: Point) => boolean {
  const side = 4 * (radius + claims.reduce((sum, claim) => sum + claim.radius / claims.length, 0));
  const keyOf = (column: number, line: number) => (column << 16) ^ line;
  const bySquare = new Map<number, Disc[]>();
  for (const claim of claims) {
    const [{ x, y }, reach] = [claim.center, claim.radius + radius];
    for (let column = Math.floor((x - reach) / side); column * side <= x + reach; column++) {
      for (let line = Math.floor((y - reach) / side); line * side <= y + reach; line++)
        append(bySquare, keyOf(column, line), claim);
    }
  }
  return (spot) =>
    !bySquare
      .get(keyOf(Math.floor(spot.x / side), Math.floor(spot.y / side)))
      ?.some((claim) => distance(spot, claim.center) < claim.radius + radius);
}

function atAngle(center: Point, radius: number, angle: number): Point {
  return { ...center, x: center.x + radius * cos(angle), y: center.y + radius * sin(angle) };
}

export function angleOf(center: Point, point: Point): number {
  return atan2(point.y - center.y, point.x - center.x);
}

/** The spots towards `near` on a ring that has one at the angle `start`. */
export function ringSpots(center: Point, ring: number, radius: number, start: number, near: Point): Point[] {
  const count = ring < SPACING * radius ? 1 : Math.floor(Math.PI / asin((SPACING * radius) / ring));
  const step = (2 * Math.PI) / count;
  const listed = Math.min(count, MOST_ON_RING);
  const first = Math.round((angleOf(center, near) - start) / step - listed / 2);
  return Array.from({ length: listed }, (_, i) => atAngle(center, ring, start + (first + i) * step));
}

/** Spots that touch a claim: the two on the rim, and six all round it. They fill the gaps among mixed sizes. */
export function spotsBeside(
  { center: { x, y }, radius: own }: Disc,
  center: Point,
  rim: number,
  radius: number,
): Point[] {
  const reach = (own + radius) * SPACING;
  const claim = { ...center, x, y };
  const facing = angleOf(center, claim);
  const spots = [0, 1, 2, 3, 4, 5].map((i) => atAngle(claim, reach, facing + (i * Math.PI) / 3));
  const apart = distance(claim, center);
  const cosine = (rim * rim + apart * apart - reach * reach) / (2 * rim * apart);
  if (Math.abs(cosine) <= 1) {
    const turn = Math.PI / 2 - asin(cosine);
    spots.push(atAngle(center, rim, facing + turn), atAngle(center, rim, facing - turn));
  }
  return spots.filter((spot) => distance(spot, center) <= rim * (1 + 1e-9));
}
