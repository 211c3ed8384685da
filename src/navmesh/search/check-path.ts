// Holds a path that was found earlier against the mesh as it is now.

import { distance, type Point } from '../../core/point.js';
import { between } from '../../core/segment.js';
import type { Link } from '../../map/links.js';
import type { Path, PathLink } from '../../path/contract.js';
import { linkAtLeg, makePath } from '../../path/path.js';
import { finish, type Steps } from '../../path/preparable.js';
import { ROUNDING, WEDGED_REACH } from '../../path/query.js';
import type { Ground } from '../ground/ground.js';
import { departs, otherEnd } from '../ground/link-ends.js';
import { facesUnder } from '../ground/locate.js';
import { type Place, pointOf } from '../ground/place.js';
import { addSlopeChanges, lineCost } from '../ground/profile.js';
import { cast } from '../ground/raycast.js';
import { walk } from '../ground/walk.js';
import type { View } from '../view.js';
import type { Body } from './avoided-discs.js';
import { Barriers } from './barriers.js';
import { isShortWay } from './footing.js';

/** A point with the faces on every side of it, since a path does not say which side of a pinch it means. */
function everySide(ground: Ground, point: Point): Place {
  const under = facesUnder(ground, point);
  // The foot of a step is there too.
  const faces =
    under.length > 0 && ground.faces.hasHeights
      ? [...new Set([...under, ...ground.facesAround(under[0], point, ground.scale.tolerance)])]
      : under;
  return { x: point.x, y: point.y, faces };
}

/** The link with an id, if it can be taken from one point to another. */
function linkBetween({ ground, links }: View, id: number, from: Place, to: Place): Link | undefined {
  const isAt = (key: number, point: Place) => {
    const place = links.get(key)?.place;
    return (
      place &&
      distance(place, point) <= 2 * ground.scale.tolerance &&
      place.faces.some((face) => point.faces.includes(face))
    );
  };
  const ends = [2 * id, 2 * id + 1].flatMap((key) => links.get(key) ?? []);
  return ends.find((end) => departs(end) && isAt(end.key, from) && isAt(otherEnd(end.key), to))?.link;
}

/** How many legs the short way of a wedged body has, if some points begin with one. Slopes may divide it. */
function legsToRoom(ground: Ground, points: readonly Point[], radius: number): number {
  const wedged = everySide(ground, points[0]);
  for (let end = 1; end < points.length && distance(wedged, points[end]) <= 2 * WEDGED_REACH * radius; end++)
    if (isShortWay(ground, wedged, everySide(ground, points[end]), radius)) return end;
  return 0;
}

/** The first leg from `fromLeg` on that a body cannot walk or jump. */
export function firstBlockedLeg(view: View, { points, links }: Path, fromLeg: number, body: Body): number | undefined {
  const { ground } = view;
  if (points.length === 1) return fromLeg === 0 && facesUnder(ground, points[0]).length === 0 ? 0 : undefined;
  const barriers = Barriers.of(view, body, points[0]);
  const linkIds = new Map(links.map(({ index, id }) => [index, id]));
  let from: Place | undefined;
  for (let leg = fromLeg; leg + 1 < points.length; leg++) {
    from ??= everySide(ground, points[leg]);
    const to = everySide(ground, points[leg + 1]);
    const id = linkIds.get(leg);
    if (id !== undefined) {
      if (!linkBetween(view, id, from, to)) return leg;
      from = to;
    } else {
      const arrival = walk(ground, from, to);
      if (arrival === undefined) return leg;
      const [isFirst, isLast] = [leg === 0, leg + 2 === points.length];
      if (barriers?.allowsWalk({ from, to, isFirst, isLast }) === false) {
        const isWayOut = leg < legsToRoom(ground, points, body.radius);
        if (!isWayOut && leg + 1 < points.length - legsToRoom(ground, points.toReversed(), body.radius)) return leg;
      }
      // The next leg starts on this side, so a corner that has become a pinch stops the path.
      from = { x: to.x, y: to.y, faces: [arrival] };
    }
  }
  return undefined;
}

/** A path that is not blocked, with its present cost and a point wherever its slope changes. */
export function retrace(view: View, path: Path): Path {
  return finish(retraceByLeg(view, path));
}

export function* retraceByLeg(view: View, path: Path): Steps<Path> {
  const { ground } = view;
  let from = everySide(ground, path.points[0]);
  const linkIds = new Map(path.links.map(({ index, id }) => [index, id]));
  const points = [path.points[0]];
  const links: PathLink[] = [];
  let cost = 0;
  for (let leg = 0; leg + 1 < path.points.length; leg++) {
    const to = everySide(ground, path.points[leg + 1]);
    const id = linkIds.get(leg);
    const link = id === undefined ? undefined : view.links.get(2 * id)?.link;
    if (link) links.push(linkAtLeg(points.length - 1, link));
    else if (ground.faces.hasHeights) addSlopeChanges(ground, from, to, points);
    cost += link ? link.cost : lineCost(ground, from, to);
    points.push(path.points[leg + 1]);
    from = to;
    yield 1;
  }
  return makePath(points, cost, links);
}

/** The first part of a path that is not blocked, up to a cost. */
export function affordablePart(view: View, { points, links }: Path, maxCost: number): Path {
  const { ground } = view;
  let [cost, leg] = [0, 0];
  const end: Point[] = [];
  for (; leg + 1 < points.length; leg++) {
    const [from, to] = [everySide(ground, points[leg]), everySide(ground, points[leg + 1])];
    const link = links.find(({ index }) => index === leg);
    const whole = link?.cost ?? lineCost(ground, from, to);
    if (cost + whole > maxCost) {
      // Dear ground may lie anywhere along the leg.
      for (let share = (maxCost - cost) / whole; !link && share > 1e-3; share /= 2) {
        const { place } = cast(ground, from, between(from, to, share));
        const part = lineCost(ground, from, place);
        if (cost + part > maxCost * ROUNDING) continue;
        end.push(pointOf(ground, place));
        cost = Math.min(cost + part, maxCost);
        break;
      }
      break;
    }
    cost += whole;
  }
  return makePath(
    [...points.slice(0, leg + 1), ...end],
    cost,
    links.filter(({ index }) => index < leg),
  );
}
