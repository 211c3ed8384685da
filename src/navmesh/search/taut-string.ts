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

/** Changes the pins that a string touches until no other is in its way. `beside` has those of each leg. Returns whether it settled. */
export function* pullTaut(pins: Pin[], beside: readonly (readonly Pin[])[], tolerance: number): Steps<boolean> {
  let changesLeft = beside.reduce((sum, { length }) => sum + CHANGES_PER_PIN * length, pins.length);
  for (let i = 0; i + 1 < pins.length && changesLeft >= 0; ) {
    const [pin, next] = [pins[i], pins[i + 1]];
    const onward = tangent(pin, next);
    const arrival = pin.side === 0 ? onward.heading : tangent(pins[i - 1], pin).heading;
    // Round the end of a thin wall it turns by over half a circle, which only looks like the wrong way.
    if (pin.side * cross(arrival, onward.heading) < -STRAIGHT && dot(arrival, onward.heading) > 0) {
      pins.splice(i--, 1);
      changesLeft--;
      continue;
    }
    const others = beside.slice(Math.floor(pin.along), Math.ceil(next.along)).flat();
    const inWay = deepest(onward, others, tolerance);
    if (inWay) {
      pins.splice(i + 1, 0, inWay);
      changesLeft--;
    } else i++;
    yield 1 + Math.floor(others.length / PINS_PER_UNIT);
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
    else {
      const [arrival, onward] = [tangent(pins[i - 1], pin), tangent(pin, pins[i + 1])];
      if (Number.isFinite(arrival.length + onward.length)) bend(pin, arrival.heading, onward.heading);
    }
    yield 2;
  }
  return points;
}
