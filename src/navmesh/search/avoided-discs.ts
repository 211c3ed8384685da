// The discs that one query avoids, as they lie on the mesh. Each is placed when a face near it is first asked about.
import { type Bounds, distance, type Point } from '../../core/point.js';
import type { Disc } from '../../path/contract.js';
import { BoxTree } from '../box-tree.js';
import { ROUNDING_SLACK, ringAround, squareAround, widened } from '../geometry.js';
import { type Gap, gapsFrom, type PlacedGap } from '../ground/gaps.js';
import type { Ground } from '../ground/ground.js';
import { locateNear } from '../ground/locate.js';
import type { Place } from '../ground/place.js';
import { walk } from '../ground/walk.js';

/** The size of a body, and what it avoids. */
export interface Body {
  readonly radius: number;
  readonly avoid: readonly Disc[];
}

interface PlacedDisc {
  readonly index: number;
  /** As wide as both bodies. */
  readonly disc: Disc;
  /** The corners at which a route turns round it. */
  readonly ring: readonly Point[];
  readonly faces: readonly number[];
  /** Where its centre is, if that is on open ground. */
  readonly place?: Place;
  /** Those that it makes with walls, and with the discs before it. */
  gaps?: readonly PlacedGap[];
}

/** A query's list of discs is never changed, and outlives the edits after which they are placed anew. */
const centres = /* @__PURE__ */ new WeakMap<readonly Disc[], BoxTree>();

/** No edit further than this from a leg can put a barrier across it. */
export function reachOf({ radius, avoid }: Body, margin: number): number {
  return avoid.reduce((most, disc) => Math.max(most, 2 * (disc.radius + radius)), 2 * margin);
}

/** A side is turned to face a start that touches the disc. Wedged against another, it might see no corner otherwise. */
function ringOf({ center, radius }: Disc, start: Point): Point[] {
  const apart = distance(center, start);
  if (apart === 0 || apart > ROUNDING_SLACK * radius) return ringAround(center, radius);
  const [cosine, sine] = [(start.x - center.x) / apart, (start.y - center.y) / apart];
  return ringAround({ x: 0, y: 0 }, radius).map(({ x, y }) => ({
    x: center.x + cosine * x - sine * y,
    y: center.y + sine * x + cosine * y,
  }));
}

export class AvoidedDiscs {
  private readonly ground: Ground;
  private readonly body: Body;
  private readonly start: Point;
  private readonly margin: number;
  private readonly reach: number;
  private readonly tree: BoxTree;
  private readonly placed = new Map<number, PlacedDisc>();

  constructor(ground: Ground, body: Body, start: Point, margin: number) {
    const { avoid } = body;
    this.ground = ground;
    this.body = body;
    this.start = start;
    this.margin = margin;
    this.reach = reachOf(body, margin) + 4 * ground.scale.tolerance;
    this.tree =
      centres.get(avoid) ?? new BoxTree(Float64Array.from(avoid.flatMap(({ center: { x, y } }) => [x, y, x, y])));
    centres.set(avoid, this.tree);
  }

  /** The discs whose rings reach into a face. */
  on(face: number): PlacedDisc[] {
    return this.beside(face).filter(({ faces }) => faces.includes(face));
  }

  gapsOn(face: number): Gap[] {
    return this.beside(face).flatMap((disc) => this.gapsOf(disc).filter(({ faces }) => faces.includes(face)));
  }

  private beside(face: number): PlacedDisc[] {
    const { faces } = this.ground;
    const isNear = (index: number) => !faces.excludes(face, this.body.avoid[index].center, this.reach);
    return this.within(widened(faces.boundsOf(face), this.reach))
      .filter(isNear)
      .map((index) => this.placeOf(index));
  }

  private within({ min, max }: Bounds): number[] {
    return this.tree.search(min.x, min.y, max.x, max.y).sort((a, b) => a - b);
  }

  private placeOf(index: number): PlacedDisc {
    let placed = this.placed.get(index);
    if (!placed) {
      const { ground, body } = this;
      const { center, radius: size } = body.avoid[index];
      const place = locateNear(ground, center, size + body.radius);
      // A body that overlaps a disc may come no nearer, and so can leave it.
      const disc = { center, radius: Math.min(size + body.radius, distance(center, this.start)) };
      placed = {
        index,
        disc,
        ring: ringOf(disc, this.start),
        faces: place ? ground.facesAround(place.faces[0], center, ROUNDING_SLACK * (size + body.radius)) : [],
        place: place && distance(place, center) <= ground.scale.tolerance ? place : undefined,
      };
      this.placed.set(index, placed);
    }
    return placed;
  }

  private gapsOf(placed: PlacedDisc): readonly PlacedGap[] {
    const { ground, body } = this;
    const { index, place } = placed;
    if (placed.gaps || !place) return placed.gaps ?? [];
    const width = body.avoid[index].radius + body.radius - ground.scale.tolerance;
    const gaps = gapsFrom(ground, place, width + this.margin);
    for (const earlier of this.within(squareAround(place, this.reach))) {
      const other = earlier < index ? this.placeOf(earlier).place : undefined;
      if (!other || distance(place, other) >= width + body.avoid[earlier].radius + body.radius) continue;
      const reached: number[] = [];
      if (walk(ground, place, other, { reached }) !== undefined)
        gaps.push({ from: { x: place.x, y: place.y }, to: { x: other.x, y: other.y }, faces: reached });
    }
    placed.gaps = gaps;
    return gaps;
  }
}
