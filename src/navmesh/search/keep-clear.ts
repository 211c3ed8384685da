// A search finds the way of a point through gaps that are wide enough for a body. This moves that way off the corners
// until the body is clear all along it: it becomes a string that is taut round a circle at each corner.

import { clamp } from '../../core/maths.js';
import { distance, type Point } from '../../core/point.js';
import { between, shareAlong } from '../../core/segment.js';
import type { Stretch } from '../../path/finishing.js';
import type { Steps } from '../../path/preparable.js';
import { WEDGED_REACH } from '../../path/query.js';
import { NONE } from '../faces.js';
import { distanceToSegment, ROUNDING_SLACK, side } from '../geometry.js';
import { wallsAt } from '../ground/gaps.js';
import type { Ground } from '../ground/ground.js';
import { placeBeside } from '../ground/locate.js';
import { type Place, pointOf } from '../ground/place.js';
import { cast } from '../ground/raycast.js';
import { nearestRoom } from '../ground/room.js';
import { type Barriers, marginOf } from './barriers.js';
import { type Pin, pointsRound, pullTaut, spotBetween } from './taut-string.js';

/** In margins. The string strays by one from the route, and by more where an end is wedged, and a circle reaches another. */
const REACH = 2.6;

/** A flood stops for the budget after this many faces. */
const FACES_AT_ONCE = 16;

/** Some turns of a walk. Those beyond the leg that it ends on only show where the string is heading. */
export interface Window extends Stretch {
  /** Where the whole route starts. */
  readonly origin: Point;
  /** If not, its line starts beside its first leg, where the last one ends. */
  readonly isFirst: boolean;
  /** The leg beside which its line ends, unless it goes to the end of the walk. */
  readonly endsOn?: number;
}

/** What lies beside one leg of a route. */
interface Surroundings {
  readonly walls: number[];
  readonly pins: Pin[];
}

function tiedAt({ x, y }: Point, along: number): Pin {
  return { x, y, radius: 0, side: 0, along };
}

/** The work on one window. */
export class Clearing {
  private readonly ground: Ground;
  private readonly barriers: Barriers;
  private readonly radius: number;
  private readonly margin: number;
  private readonly window: Window;
  private readonly turns: readonly Point[];

  constructor(ground: Ground, barriers: Barriers, radius: number, window: Window) {
    this.ground = ground;
    this.barriers = barriers;
    this.radius = radius;
    this.margin = marginOf(ground, radius);
    this.window = window;
    this.turns = window.route;
  }

  /** Its points with the body clear, without those at which only the slope changes. Undefined if it cannot be moved, or need not. */
  *line(from: Point | undefined): Steps<Point[] | undefined> {
    const { ground, turns, margin } = this;
    const { isFirst, endsOn } = this.window;
    const isLast = endsOn === undefined;
    const places: Place[] = [];
    for (const [i, turn] of (isLast ? turns : turns.slice(0, -1)).entries()) {
      places.push(placeBeside(ground, turn, turns[i + 1] ?? turns[i - 1] ?? turn));
      yield 1;
    }
    if (turns.length < 2) return undefined;
    const [start, end] = [
      isFirst ? places[0] : placeBeside(ground, from as Point, turns[1]),
      places[places.length - 1],
    ];
    if ([start, ...places].some(({ faces }) => faces.length === 0)) return undefined;
    // A body that is about at its goal need not step away from a wall and back.
    if (turns.length === 2 && distance(start, end) <= margin) return undefined;
    const [head, tail] = [isFirst ? this.roomAt(start) : start, isLast ? this.roomAt(end) : undefined];
    const legs: Surroundings[] = [];
    for (let leg = 0; leg + 1 < places.length; leg++)
      legs.push(yield* this.surroundingsOf(places[leg], leg, tail ? [head, tail] : [head]));
    const pins = places.map((place, i) =>
      i === 0 ? tiedAt(head, 0) : tail && i === legs.length ? tiedAt(tail, i) : this.pinAt(place, i, legs),
    );
    const string = pins.filter((pin, i) => i === 0 || distance(pin, pins[i - 1]) > 0);
    if (!(yield* pullTaut(string, this.pinsBeside(legs, pins), ground.scale.tolerance))) return undefined;
    const isUnmoved = (pin: Pin, i: number) => pin.side === 0 && distance(pin, turns[i]) === 0;
    if (isFirst && isLast && string.length === turns.length && string.every(isUnmoved)) return undefined;
    const tie = isLast ? undefined : this.cutOff(string, endsOn);
    const bends = yield* pointsRound(string, (pin, step) => this.fits(legs, pin, step));
    const spots = [...(head === start ? [] : [head]), ...bends, ...(tie ? [tie] : tail === end ? [] : [tail as Place])];
    const line = yield* this.setDown(start, spots, isLast ? end : undefined);
    if (line) line[0] = isFirst ? turns[0] : (from as Point);
    if (line && isLast) line[line.length - 1] = turns[turns.length - 1];
    return line;
  }

  /** Beyond a corner that the route turns round, the side of a leg's line says nothing. */
  private pinsBeside(legs: readonly Surroundings[], pins: readonly Pin[]): Pin[][] {
    const { turns } = this;
    const isTied = (turn: number) => pins[turn].side === 0 && (turn > 0 || this.window.isFirst);
    return legs.map((leg, i) =>
      leg.pins.filter((pin) => {
        const share = shareAlong(turns[i], turns[i + 1], pin);
        return (share > -1e-9 || isTied(i)) && (share < 1 + 1e-9 || isTied(i + 1));
      }),
    );
  }

  /** Drops the pins beyond the straight part of a string that passes the middle of a leg, and returns a spot on that. */
  private cutOff(string: Pin[], leg: number): Point {
    const [from, to] = [this.turns[leg], this.turns[leg + 1]];
    const isBefore = (pin: Pin) => pin.along <= leg || (pin.along < leg + 1 && shareAlong(from, to, pin) < 0.5);
    const before = clamp(string.findLastIndex(isBefore), 0, string.length - 2);
    string.length = before + 2;
    return spotBetween(string[before], string[before + 1], between(from, to, 0.5), this.margin / 8);
  }

  /** Whether one step of a bend round a pin keeps clear of all else. */
  private fits(legs: readonly Surroundings[], pin: Pin, [before, corner, after]: readonly Point[]): boolean {
    const { faces, scale } = this.ground;
    const least = Math.min(this.margin, pin.radius) - scale.tolerance;
    const isClearOf = (other: Pin) =>
      Math.min(distanceToSegment(before, corner, other), distanceToSegment(corner, after, other)) >=
      other.radius - 2 * scale.tolerance;
    return legs
      .slice(Math.max(0, Math.floor(pin.along - 1)), Math.floor(pin.along) + 2)
      .every(
        ({ walls, pins }) =>
          walls.every((wall) => faces.distanceToEdge(wall, corner) >= least) && pins.every(isClearOf),
      );
  }

  /** Points of the plane as they lie on the ground, from a start to any end, unless the body cannot take some leg. */
  private *setDown(start: Place, spots: readonly Point[], end: Place | undefined): Steps<Point[] | undefined> {
    const { ground } = this;
    const places = [start];
    for (const spot of spots) {
      const { place, wall } = cast(ground, places[places.length - 1], spot);
      if (wall !== NONE) return undefined;
      places.push(place);
      yield 1;
    }
    if (end) places.push(end);
    for (const [leg, to] of places.slice(1).entries()) {
      const isFirst = leg === 0 && this.window.isFirst;
      if (!this.barriers.allowsWalk({ from: places[leg], to, isFirst, isLast: to === end })) return undefined;
      yield 1;
    }
    return places.map((place) => pointOf(ground, place));
  }

  /** The corner or disc that the route turns round at a place. At any other turn, as on a border, it is tied. */
  private pinAt(place: Place, along: number, legs: readonly Surroundings[]): Pin {
    const { ground, turns, margin } = this;
    const sense = Math.sign(side(turns[along - 1], place, turns[along + 1]));
    const beside = legs.slice(along - 1, along + 1).flatMap(({ pins }) => pins);
    const near = beside.filter((pin) => pin.side === sense);
    const isHere = (pin: Pin) => distance(pin, place) <= 2 * ground.scale.tolerance;
    // Between two discs, a route may touch a corner and turn away from it.
    const round =
      near.find(isHere) ??
      near.find((pin) => pin.radius > margin && distance(pin, place) <= ROUNDING_SLACK * pin.radius) ??
      (beside.some((pin) => pin.radius > margin) ? beside.find(isHere) : undefined);
    return round ? { ...round, along } : tiedAt(this.roomAt(place), along);
  }

  /** The nearest place where the body is clear, if it can step there, or else the place itself. */
  private roomAt(place: Place): Place {
    const room = nearestRoom(this.ground, place, this.margin, WEDGED_REACH * this.radius);
    if (!room || room === place) return place;
    return this.barriers.allowsWalk({ from: place, to: room, isFirst: true, isLast: true }) ? room : place;
  }

  private *surroundingsOf(start: Place, leg: number, ends: readonly Point[]): Steps<Surroundings> {
    const { ground, turns, margin } = this;
    const { faces, across, scale } = ground;
    const [from, to] = [turns[leg], turns[leg + 1]];
    const furthest = REACH * margin * distance(from, to);
    const isNear = (edge: number) => {
      const [a, b] = [faces.start(edge), faces.end(edge)];
      const [offA, offB] = [side(from, to, a), side(from, to, b)];
      if (Math.min(offA, offB) > furthest || Math.max(offA, offB) < -furthest) return false;
      if (offA * offB < 0 && side(a, b, from) * side(a, b, to) < 0) return true;
      const gaps = [distanceToSegment(from, to, a), distanceToSegment(from, to, b)];
      return Math.min(...gaps, faces.distanceToEdge(edge, from), faces.distanceToEdge(edge, to)) <= REACH * margin;
    };
    // Other searches may use the ground's stamps between two steps.
    const [reached, walls] = [new Set([start.faces[0]]), [] as number[]];
    let looked = 0;
    for (const face of reached) {
      for (const edge of faces.edgesOf(face)) {
        if (across[edge] === NONE) {
          if (isNear(edge)) walls.push(edge);
        } else if (!reached.has(faces.faceOf[across[edge]]) && isNear(edge)) reached.add(faces.faceOf[across[edge]]);
      }
      if (++looked % FACES_AT_ONCE === 0) yield FACES_AT_ONCE;
    }
    yield looked % FACES_AT_ONCE;
    const pins: Pin[] = [];
    const addPin = (center: Point, wanted: number, solid: Point) => {
      const gap = distanceToSegment(from, to, center);
      // An end may have found no room.
      const radius = ends.reduce((least, end) => Math.min(least, distance(center, end)), wanted);
      const isOnLine = Math.abs(side(from, to, center)) <= scale.tolerance * distance(from, to);
      const sense = Math.sign(side(from, to, isOnLine ? solid : center));
      if (gap <= wanted + (REACH - 1) * margin && radius > scale.tolerance && sense !== 0)
        pins.push({ x: center.x, y: center.y, radius, side: sense, along: leg + 0.5 });
    };
    for (const wall of walls)
      if (ground.corners.at[wall] !== NONE) addPin(faces.start(wall), margin, this.solidAt(wall));
    for (const disc of new Set([...reached].flatMap((face) => this.barriers.discsOn(face))))
      addPin(disc.center, disc.radius, disc.center);
    return { walls, pins };
  }

  /** A point that lies, seen from the start of a wall, in the direction of what is behind the two walls that meet there. */
  private solidAt(wall: number): Point {
    const vertex = this.ground.faces.start(wall);
    const [leaving, coming] = wallsAt(this.ground, wall).map((tip) => ({
      x: (tip.x - vertex.x) / distance(tip, vertex),
      y: (tip.y - vertex.y) / distance(tip, vertex),
    }));
    // The sum of the walls' directions serves at a sharp corner, and that of their normals at a blunt one.
    const { margin } = this;
    return {
      x: vertex.x + (leaving.x + coming.x + leaving.y - coming.y) * margin,
      y: vertex.y + (leaving.y + coming.y - leaving.x + coming.x) * margin,
    };
  }
}
