import { distance, type Point } from '../../core/point.js';
import { between } from '../../core/segment.js';
import type { Reason } from '../../path/contract.js';
import type { Query } from '../../path/query.js';
import type { Ground } from '../ground/ground.js';
import { gapTo, locate, locateNear, nearestFaces, nearestSpot } from '../ground/locate.js';
import { heightOf, type Place, placeIn, pointOf } from '../ground/place.js';
import type { View } from '../view.js';
import { Barriers } from './barriers.js';
import { Estimate } from './estimate.js';
import { footingAt } from './footing.js';

/** A place that ends a search, and the index of the target that it stands for. */
export interface GoalPlace extends Place {
  readonly target: number;
}

/** A query set on the ground, with all that can be told without a search. */
export interface LocatedQuery {
  readonly query: Query;
  readonly start: Place;
  readonly barriers: Barriers | undefined;
  /** A point could reach them all. */
  readonly goals: readonly GoalPlace[];
  /** The centre of the ball that ends it, if the goal has a range. */
  readonly center?: Point;
  /** Why the goals are only the nearest to those asked for. */
  readonly shortfall?: Reason;
}

type FaceTest = (face: number) => boolean;

/** The places nearest to any of the targets. As on a grid, the nearest layer comes first. */
function nearestReachable(ground: Ground, targets: readonly Point[], start: Place, canReach: FaceTest): GoalPlace[] {
  const layersTo = (target: Point) => ground.layersBetween(start.faces[0], target);
  let layerGap = targets.reduce((least, target) => Math.min(least, layersTo(target)), Infinity);
  if (layerGap > 0) {
    for (const face of ground.carving.allFaces().filter(canReach)) {
      for (const target of targets) layerGap = Math.min(layerGap, ground.layersBetween(face, target));
    }
  }
  const found = targets.map((target) => {
    const accepts = (face: number) => canReach(face) && ground.layersBetween(face, target) === layerGap;
    return nearestFaces(ground, target, { within: Infinity, layer: undefined, accepts });
  });
  const least = found.reduce((gap, nearest) => Math.min(gap, nearest.gap), Infinity) + ground.scale.noise;
  return found.flatMap(({ faces, gap }, target) =>
    (gap <= least ? faces : []).map((face) => ({
      ...placeIn(ground, face, nearestSpot(ground, face, targets[target])),
      target,
    })),
  );
}

/** The open faces that reach into a goal's ball. */
function facesInRange(ground: Ground, center: Point, range: number): number[] {
  const reach = range + ground.scale.noise;
  return ground
    .facesNear(center, reach, center.layer ?? 0)
    .filter(
      (face) =>
        ground.rates[face] < Infinity && gapTo(ground, face, nearestSpot(ground, face, center), center) <= reach,
    );
}

/** The centre of a goal with a range, and the open faces in it. The centre snaps only if there would be none. */
function ballOf(ground: Ground, { targets: [target], range, snap }: Query): { center: Point; faces: number[] } {
  const under = target.height === undefined && locate(ground, target);
  const given = under ? pointOf(ground, under, target) : target;
  const faces = facesInRange(ground, given, range);
  const snapped = faces.length === 0 && snap > 0 && locateNear(ground, given, snap);
  if (!snapped || gapTo(ground, snapped.faces[0], snapped, given) > snap + ground.scale.tolerance)
    return { center: given, faces };
  const center = pointOf(ground, snapped);
  return { center, faces: facesInRange(ground, center, range) };
}

/** The nearest place to a goal that an avoided disc stands on, if it is plain: on the rim of that disc. */
function besideDisc(ground: Ground, barriers: Barriers, goal: GoalPlace, start: Place): GoalPlace[] {
  const [{ center, radius }] = barriers.discsOver(goal);
  const toward = distance(center, goal) > ground.scale.tolerance ? goal : start;
  const rim = locate(ground, {
    ...pointOf(ground, goal),
    ...between(center, toward, radius / distance(center, toward)),
  });
  return rim && barriers.discsOver(rim).length === 0 ? [{ ...rim, target: goal.target }] : [];
}

/** The query set on the ground, or the reason why there is nothing to search for. */
export function locateQuery(view: View, query: Query): LocatedQuery | Reason {
  const { ground } = view;
  const { targets, range, snap } = query;
  const standing = locateNear(ground, query.from, snap);
  const start = standing && footingAt(view, standing, query.radius, snap);
  if (!start) return 'blocked-start';
  const barriers = Barriers.of(view, query, start);
  const canReach = view.links.reachableFrom(start);
  const goals: GoalPlace[] = [];
  const taken: GoalPlace[] = [];
  let isOpen = false;
  if (range > 0) {
    const { center, faces } = ballOf(ground, query);
    if (faces.some(canReach)) return { query, start, barriers, goals, center };
    isOpen = faces.length > 0;
  } else {
    for (let target = 0; target < targets.length; target++) {
      const wanted = locateNear(ground, targets[target], snap);
      const place = wanted && footingAt(view, wanted, query.radius, snap);
      if (!place) continue;
      const isTaken = barriers !== undefined && barriers.discsOver(place).length > 0;
      isOpen ||= !isTaken;
      if (canReach(place.faces[0]))
        (isTaken ? taken : goals).push({ x: place.x, y: place.y, faces: place.faces, target });
    }
    if (goals.length > 0) return { query, start, barriers, goals };
  }
  const shortfall = isOpen ? 'unreachable' : 'blocked-goal';
  if (!query.partial) return shortfall;
  const nearest =
    barriers && taken.length > 0
      ? taken.flatMap((goal) => besideDisc(ground, barriers, goal, start))
      : nearestReachable(ground, targets, start, canReach);
  return { query, start, barriers, goals: nearest, shortfall };
}

/** All that the keys of a search's open list rest on. If it changes, the search cannot be mended. */
export function signatureOf(view: View, located: LocatedQuery, rate: number, ofGuide: unknown): string {
  const { start, goals, center, shortfall } = located;
  const ends = [start, ...goals].map((place) => [place.x, place.y, Math.fround(heightOf(view.ground, place))]);
  const { aims, ceiling } = new Estimate(view, center ? [center] : goals, 0, rate);
  return JSON.stringify([ends, goals.map(({ target }) => target), center, shortfall, rate, aims, ceiling, ofGuide]);
}
