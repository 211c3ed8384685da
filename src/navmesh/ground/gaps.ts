// A body that is wider than the mesh's clearance allows for gets through wherever a point does, except across a gap:
// a line on which two walls come nearest to each other, and nearer than its width. One end is always a corner. Gaps are
// found face by face as searches come to them, so one mesh serves all sizes and an edit forgets only those near it.
import { type Bounds, distance, type Point } from '../../core/point.js';
import { BoxTree } from '../box-tree.js';
import { NONE } from '../faces.js';
import { boundsOf, side, sizeOf, widened } from '../geometry.js';
import type { Ground } from './ground.js';
import { type Place, placeIn, placeOfCorner } from './place.js';
import { wallsWithin } from './room.js';
import { walk } from './walk.js';

/** From this many corners beside a face, their walls are indexed. A flood from each would cross the same slivers again. */
const MANY_CORNERS = 32;
/** The units of work that finding the gaps on a face takes: for each face that its flood comes to, and each corner. */
const WORK = { face: 1 / 8, corner: 1 };

/** Half a turn or more of open ground at the end of a gap, between the gap and a wall. A route may touch the end there. */
export interface Room {
  /** A point along that wall. */
  readonly wall: Point;
  /** 1 if the room lies clockwise from the wall, and -1 if anticlockwise. */
  readonly sense: number;
}

/** A line that a route may not cross. */
export interface Gap {
  readonly from: Point;
  readonly to: Point;
  readonly roomAtFrom?: Room;
  readonly roomAtTo?: Room;
}

/** A gap, and the faces that it touches. */
export interface PlacedGap extends Gap {
  readonly faces: readonly number[];
}

/** The far ends of the two walls that meet at the start of an edge: the one that leaves, and the one that comes. */
export function wallsAt({ faces, across, corners }: Ground, spoke: number): [Point, Point] {
  let first = spoke;
  while (across[first] !== NONE) first = faces.next[across[first]];
  return [faces.end(first), faces.start(faces.previous[corners.spokesFrom(first, across).at(-1) as number])];
}

/** How far a point lies along the way from a vertex to another point. */
function along(vertex: Point, tip: Point, point: Point): number {
  return (
    ((tip.x - vertex.x) * (point.x - vertex.x) + (tip.y - vertex.y) * (point.y - vertex.y)) / distance(vertex, tip)
  );
}

/** Whether the start of a spoke is nearer to a point than anything else on the two walls that meet there. */
function isNearestAt(ground: Ground, spoke: number, point: Point): boolean {
  const vertex = ground.faces.start(spoke);
  return wallsAt(ground, spoke).every((tip) => along(vertex, tip, point) <= ground.scale.tolerance);
}

function roomAt(ground: Ground, spoke: number, far: Point): Room | undefined {
  const vertex = ground.faces.start(spoke);
  return wallsAt(ground, spoke)
    .map((wall, i) => ({ wall, sense: 2 * i - 1 }))
    .find(({ wall, sense }) => side(vertex, wall, far) * sense >= -ground.scale.tolerance * distance(vertex, wall));
}

/** The gaps of less than a width between a place and the walls in its sight. `spoke` starts there, if it is a corner. */
export function gapsFrom(ground: Ground, place: Place, width: number, spoke = NONE): PlacedGap[] {
  const walls = wallsWithin(ground, ground.facesAround(place.faces[0], place, width), place, width);
  return gapsTo(ground, walls, place, width, spoke);
}

/** Likewise, given some walls among which are all those. */
function gapsTo(ground: Ground, walls: readonly number[], place: Place, width: number, spoke: number): PlacedGap[] {
  const { faces, scale } = ground;
  const from = { x: place.x, y: place.y };
  const gaps: PlacedGap[] = [];
  const tips = spoke === NONE ? [] : wallsAt(ground, spoke);
  const units = tips.map((tip) => ({
    x: (tip.x - from.x) / distance(from, tip),
    y: (tip.y - from.y) / distance(from, tip),
  }));
  /** Whether the place is nearer to a point than anything else on its own walls. */
  const isAhead = (x: number, y: number) =>
    units.every((unit) => unit.x * (x - from.x) + unit.y * (y - from.y) <= scale.tolerance);
  for (const wall of walls) {
    const gap = faces.distanceToEdge(wall, place);
    if (gap >= width || gap <= scale.tolerance) continue;
    const to = faces.pointOn(wall, faces.nearestShare(wall, place));
    if (!isAhead(to.x, to.y)) continue;
    const end = [wall, faces.next[wall]].find((edge) => distance(faces.start(edge), to) <= scale.tolerance);
    // Another wall starts where this one ends, and has that point too.
    if (end !== undefined && (end !== wall || !isNearestAt(ground, wall, from))) continue;
    const reached: number[] = [];
    const arrival = placeIn(ground, faces.faceOf[wall], to);
    if (walk(ground, place, arrival, { reached }) === undefined) continue;
    const roomAtFrom = spoke === NONE ? undefined : roomAt(ground, spoke, to);
    const roomAtTo = end === wall ? roomAt(ground, wall, from) : undefined;
    gaps.push({ from, to, roomAtFrom, roomAtTo, faces: [...reached, ...arrival.faces] });
  }
  // A saved search lists them, and must not show how the walls were found.
  return gaps.sort((a, b) => a.to.x - b.to.x || a.to.y - b.to.y);
}

/** What is known of a face. */
interface Survey {
  readonly work: number;
  /** The first walls of the corners that may lie within the width of it, until its gaps are known. */
  corners: readonly number[];
  /** How many of those it has gone through. */
  done: number;
  gaps?: readonly Gap[];
}

/** The gaps of less than one width, as far as they have been asked for. */
export class Gaps {
  private readonly ground: Ground;
  private readonly width: number;
  /** By face: those of each corner whose first wall it has. */
  private readonly own = new Map<number, Map<number, readonly PlacedGap[]>>();
  private readonly surveys = new Map<number, Survey>();
  /** The walls beside the face whose gaps are being found. */
  private index: { readonly face: number; readonly walls: readonly number[]; readonly tree: BoxTree } | undefined;

  constructor(ground: Ground, width: number) {
    this.ground = ground;
    this.width = width;
  }

  /** Those that touch a face. */
  on(face: number): readonly Gap[] {
    const survey = this.surveyOf(face);
    if (!survey.gaps) {
      this.findAhead(face, 1);
      survey.gaps = survey.corners.flatMap((corner) => this.ownOf(corner).filter((gap) => gap.faces.includes(face)));
      [survey.corners, this.index] = [[], undefined];
    }
    return survey.gaps;
  }

  /** The units of work that finding those takes if none is known. */
  workOn(face: number): number {
    return this.surveyOf(face).work;
  }

  /** Finds the gaps of a share of the corners beside a face, with one flood for all if many are unknown. */
  findAhead(face: number, share: number): void {
    const { ground, width, own } = this;
    const { x, y, faceOf } = ground.faces;
    const survey = this.surveyOf(face);
    const { corners, done } = survey;
    survey.done = Math.max(done, Math.ceil(share * corners.length));
    const isUnknown = (corner: number) => !own.get(faceOf[corner])?.has(corner);
    if (this.index?.face !== face && corners.filter(isUnknown).length >= MANY_CORNERS) this.indexWalls(face);
    const index = this.index?.face === face ? this.index : undefined;
    for (const corner of corners.slice(done, survey.done).filter(isUnknown)) {
      const near = index?.tree.search(x[corner] - width, y[corner] - width, x[corner] + width, y[corner] + width);
      const walls = index && near?.map((i) => index.walls[i]);
      if (walls) this.keep(corner, gapsTo(ground, walls, placeOfCorner(ground, corner), width, corner));
      else this.ownOf(corner);
    }
  }

  forget(changed: readonly number[]): void {
    if (this.own.size + this.surveys.size === 0) return;
    const { faces, carving } = this.ground;
    // The faces of one edit lie together, so one look round serves many of them.
    const groups: { bounds: Bounds; layer: number }[] = [];
    for (const face of changed) {
      this.drop(face);
      if (faces.firstEdge[face] === NONE) continue;
      const [bounds, layer, last] = [this.boundsNear(face, 2), faces.layer[face], groups.at(-1)];
      const both = last?.layer === layer && boundsOf([last.bounds.min, last.bounds.max, bounds.min, bounds.max]);
      if (both && sizeOf(both) <= sizeOf(bounds) + 2 * this.width) last.bounds = both;
      else groups.push({ bounds, layer });
    }
    for (const { bounds, layer } of groups) for (const face of carving.facesIn(bounds, layer)) this.drop(face);
  }

  private surveyOf(face: number): Survey {
    let survey = this.surveys.get(face);
    if (!survey) {
      const { at } = this.ground.corners;
      const { walls, faces } = this.wallsBeside(face, 1, (wall) => (at[wall] === wall ? wall : NONE));
      survey = { work: Math.ceil(WORK.face * faces + WORK.corner * walls.length), corners: walls, done: 0 };
      this.surveys.set(face, survey);
    }
    return survey;
  }

  private indexWalls(face: number): void {
    const { x, y, next } = this.ground.faces;
    const { walls } = this.wallsBeside(face, 2, (wall) => next[wall]);
    const boxes = new Float64Array(4 * walls.length);
    for (const [i, wall] of walls.entries()) {
      const end = next[wall];
      boxes[4 * i] = Math.min(x[wall], x[end]);
      boxes[4 * i + 1] = Math.min(y[wall], y[end]);
      boxes[4 * i + 2] = Math.max(x[wall], x[end]);
      boxes[4 * i + 3] = Math.max(y[wall], y[end]);
    }
    this.index = { face, walls, tree: new BoxTree(boxes) };
  }

  /** The walls of which a part may lie within some widths of a face. It runs to the start of `endOf`, or is `NONE`. */
  private wallsBeside(
    face: number,
    widths: number,
    endOf: (wall: number) => number,
  ): { walls: number[]; faces: number } {
    const { ground } = this;
    const { faces, across, stamps } = ground;
    const { x, y, next, faceOf, firstEdge } = faces;
    const reach = widths * this.width + 4 * ground.scale.tolerance;
    const { min, max } = this.boundsNear(face, widths);
    const sides = faces.edgesOf(face).map((edge) => {
      const [from, to] = [faces.start(edge), faces.end(edge)];
      return { from, dx: to.x - from.x, dy: to.y - from.y, least: -reach * distance(from, to) };
    });
    /** Whether the line between the starts of two edges is out of reach. */
    const isBeyond = (a: number, b: number) =>
      Math.max(x[a], x[b]) < min.x ||
      Math.min(x[a], x[b]) > max.x ||
      Math.max(y[a], y[b]) < min.y ||
      Math.min(y[a], y[b]) > max.y ||
      sides.some(
        ({ from, dx, dy, least }) =>
          dx * (y[a] - from.y) - dy * (x[a] - from.x) < least && dx * (y[b] - from.y) - dy * (x[b] - from.x) < least,
      );
    const stamp = ground.newStamp();
    const [reached, found] = [[face], [] as number[]];
    stamps[face] = stamp;
    for (const near of reached) {
      let edge = firstEdge[near];
      do {
        if (across[edge] === NONE) {
          const end = endOf(edge);
          if (end !== NONE && !isBeyond(edge, end)) found.push(edge);
        } else if (stamps[faceOf[across[edge]]] !== stamp && !isBeyond(edge, next[edge])) {
          stamps[faceOf[across[edge]]] = stamp;
          reached.push(faceOf[across[edge]]);
        }
        edge = next[edge];
      } while (edge !== firstEdge[near]);
    }
    return { walls: found, faces: reached.length };
  }

  private drop(face: number): void {
    this.own.delete(face);
    this.surveys.delete(face);
    if (this.index?.face === face) this.index = undefined;
  }

  private boundsNear(face: number, widths: number): Bounds {
    const { faces, scale } = this.ground;
    return widened(faces.boundsOf(face), widths * this.width + 4 * scale.tolerance);
  }

  private ownOf(corner: number): readonly PlacedGap[] {
    const { ground, width, own } = this;
    const known = own.get(ground.faces.faceOf[corner])?.get(corner);
    return known ?? this.keep(corner, gapsFrom(ground, placeOfCorner(ground, corner), width, corner));
  }

  private keep(corner: number, gaps: readonly PlacedGap[]): readonly PlacedGap[] {
    const { own } = this;
    const face = this.ground.faces.faceOf[corner];
    own.set(face, (own.get(face) ?? new Map<number, readonly PlacedGap[]>()).set(corner, gaps));
    return gaps;
  }
}
