// A string that is pulled taut round circular pins, each on a given side of it.
import { clamp, hypot } from '../../core/maths.js';
import { distance, type Point, type Vector } from '../../core/point.js';
import type { Steps } from '../../path/preparable.js';

export interface Pin extends Point {
  readonly radius: number;
  /** 1 if it lies to the left of the string, -1 if to the right, and 0 if the string is tied to it. */
  readonly side: number;
  /** Where it lies along the route that the string follows: n + 0.5 beside leg n, and n at the point before that leg. */
  readonly along: number;
}

/** The straight part of a string, from where it leaves one pin to where it meets the next. */
interface Tangent {
  readonly from: Point;
  readonly heading: Vector;
  readonly length: number;
}

/** The cosines of the most that one point of a bend turns by, and of the least that it is made to if walls are near. */
const WIDEST_STEP = 0.7;
const FINEST_STEP = 0.9995;
/** A turn of a smaller angle is rounding. */
const STRAIGHT = 1e-9;
/** A pin comes and goes only a few times, so this is only against rounding. */
const CHANGES_PER_PIN = 64;
/** The most pins that a loop round a disc is looked for among. */
const LONGEST_LOOP = 8;

/** This many pins weighed count as a unit of work. */
const PINS_PER_UNIT = 16;

/** Where the string touches a pin while it runs along a heading. */
function touch({ x, y, radius, side }: Pin, heading: Vector): Point {
  return { x: x + side * radius * heading.y, y: y - side * radius * heading.x };
}

function tangent(a: Pin, b: Pin): Tangent {
  const apart = distance(a, b);
  const [x, y] = [(b.x - a.x) / apart, (b.y - a.y) / apart];
  const sine = clamp((b.side * b.radius - a.side * a.radius) / apart, -1, 1);
  const cosine = Math.sqrt(1 - sine * sine);
  const heading = { x: cosine * x + sine * y, y: cosine * y - sine * x };
  return { from: touch(a, heading), heading, length: apart * cosine };
}

/** The spot of the straight part between two pins that is nearest to a point, but a gap short of its ends. */
export function spotBetween(a: Pin, b: Pin, near: Point, gap: number): Point {
  const { from, heading, length } = tangent(a, b);
  const least = Math.min(gap, length / 2);
  const along = clamp(dot(heading, { x: near.x - from.x, y: near.y - from.y }), least, length - least);
  return { x: from.x + along * heading.x, y: from.y + along * heading.y };
}

const cross = (a: Vector, b: Vector) => a.x * b.y - a.y * b.x;
const dot = (a: Vector, b: Vector) => a.x * b.x + a.y * b.y;

function overlaps(a: Pin, b: Pin): boolean {
  return a.side === b.side && distance(a, b) < a.radius + b.radius;
}

/** The pin that reaches furthest across a tangent, if any does. */
function deepest({ from, heading, length }: Tangent, pins: readonly Pin[], tolerance: number): Pin | undefined {
  let found: Pin | undefined;
  let most = tolerance;
  for (const pin of pins) {
    const offset = { x: pin.x - from.x, y: pin.y - from.y };
    const depth = pin.radius - pin.side * cross(heading, offset);
    const ahead = dot(heading, offset);
    if (depth > most && ahead > tolerance && ahead < length - tolerance) [found, most] = [pin, depth];
  }
  return found;
}

/** The pin that sticks out furthest through the bend round another, as a corner may from under a wider disc. */
function bulgeIn(pin: Pin, arrival: Vector, onward: Vector, pins: readonly Pin[], tolerance: number): Pin | undefined {
  const isSharp = pin.side * cross(arrival, onward) < 0;
  let found: Pin | undefined;
  let most = tolerance;
  for (const other of pins) {
    if (!overlaps(pin, other) || other.radius === pin.radius) continue;
    const offset = { x: other.x - pin.x, y: other.y - pin.y };
    const [isAfter, isBefore] = [dot(arrival, offset) > 0, dot(onward, offset) < 0];
    const depth = distance(pin, other) + other.radius - pin.radius;
    const isOnBend = isSharp ? isAfter || isBefore : isAfter && isBefore;
    if (isOnBend && depth > most) [found, most] = [other, depth];
  }
  return found;
}

/** Whether a string has no need of its pin `i`, at which it turns from one heading to another. */
function isSlack(pins: readonly Pin[], i: number, arrival: Vector, onward: Vector): boolean {
  const [before, pin, after] = pins.slice(i - 1, i + 2);
  const isWithin = (other: Pin) => overlaps(pin, other) && distance(pin, other) + pin.radius <= other.radius;
  // A string comes back to a pin only after a narrower one has stuck out of it. Anything else is a loop.
  const isAfter = (other: Pin) => other.x === after.x && other.y === after.y && other.side === after.side;
  const isLoop = after.radius <= pin.radius && pins.slice(Math.max(0, i - LONGEST_LOOP), i).some(isAfter);
  if (isWithin(before) || isWithin(after) || isLoop) return true;
  const isBesideWider = [before, after].some((other) => other.radius > pin.radius && overlaps(pin, other));
  // Round the end of a thin wall it turns by over half a circle, which only looks like the wrong way.
  return pin.side * cross(arrival, onward) < -STRAIGHT && (dot(arrival, onward) > 0 || isBesideWider);
}

/** Changes the pins that a string touches until no other is in its way. `beside` has those of each leg. Returns whether it settled. */
export function* pullTaut(pins: Pin[], beside: readonly (readonly Pin[])[], tolerance: number): Steps<boolean> {
  let changesLeft = beside.reduce((sum, { length }) => sum + CHANGES_PER_PIN * length, pins.length);
  const hasDiscs = new Set(beside.flat().map(({ radius }) => radius)).size > 1;
  const pinsBetween = (from: Pin, to: Pin) => beside.slice(Math.floor(from.along), Math.ceil(to.along)).flat();
  for (let i = 0; i + 1 < pins.length && changesLeft >= 0; ) {
    const [pin, next] = [pins[i], pins[i + 1]];
    const onward = tangent(pin, next);
    const arrival = pin.side === 0 ? onward.heading : tangent(pins[i - 1], pin).heading;
    if (pin.side !== 0 && isSlack(pins, i, arrival, onward.heading)) {
      pins.splice(i--, 1);
      changesLeft--;
      continue;
    }
    const others = pinsBetween(pin, next);
    // A disc is one pin for many legs, so what overlaps it may lie beside any up to the pin after.
    const around = hasDiscs ? pinsBetween(pins[i - 1] ?? pin, pins[i + 2] ?? next) : [];
    const overlapping = around.filter((other) => overlaps(pin, other) || overlaps(next, other));
    const inWay = deepest(onward, [...others, ...overlapping], tolerance);
    const bulge = inWay ? undefined : bulgeIn(pin, arrival, onward.heading, overlapping, tolerance);
    if (inWay) pins.splice(i + 1, 0, inWay);
    else if (bulge) pins.splice(i + 1, 0, bulge, { ...pin, along: Math.max(pin.along, bulge.along) });
    else i++;
    if (inWay || bulge) changesLeft--;
    yield 1 + Math.floor((others.length + around.length) / PINS_PER_UNIT);
  }
  return changesLeft >= 0;
}

/** The points of a string between its ends. Each bend lies just outside its pin, and closer where `fits` refuses a step. */
export function* pointsRound(
  pins: readonly Pin[],
  fits: (pin: Pin, step: readonly Point[]) => boolean,
): Steps<Point[]> {
  const points: Point[] = [];
  const bend = (pin: Pin, before: Vector, after: Vector) => {
    const cosine = dot(before, after);
    if (cosine > 0 && Math.abs(cross(before, after)) <= STRAIGHT) return;
    const corner = touch(pin, { x: (before.x + after.x) / (1 + cosine), y: (before.y + after.y) / (1 + cosine) });
    if (
      cosine >= FINEST_STEP ||
      (cosine >= WIDEST_STEP && fits(pin, [touch(pin, before), corner, touch(pin, after)]))
    ) {
      points.push(corner);
      return;
    }
    const share = pin.side / hypot(after.x - before.x, after.y - before.y);
    const halfway = { x: (after.y - before.y) * share, y: (before.x - after.x) * share };
    bend(pin, before, halfway);
    bend(pin, halfway, after);
  };
  for (let i = 1; i + 1 < pins.length; i++) {
    const pin = pins[i];
    if (pin.side === 0) points.push({ x: pin.x, y: pin.y });
    // Two pins at one spot, as where a winding stair passes a disc on both sides, have no tangent.
    else if (distance(pins[i - 1], pin) > 0 && distance(pin, pins[i + 1]) > 0)
      bend(pin, tangent(pins[i - 1], pin).heading, tangent(pin, pins[i + 1]).heading);
    yield 2;
  }
  return points;
}
