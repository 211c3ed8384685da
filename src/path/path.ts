import { refuse, requireArray, requireInteger, requireString } from '../core/checks.js';
import { distanceInSpace, type Point } from '../core/point.js';
import type { Path, PathLink, PathResult, Searcher } from './contract.js';
import { type PointReader, planar } from './query.js';

/** A result that has a path: found or partial. */
export type WithPath<P extends Path<unknown>> = Exclude<PathResult<P>, { status: 'none' }>;

/** Puts a path together, measuring the legs that are walked, up and down too. */
export function makePath(points: readonly Point[], cost: number, links: readonly PathLink[] = []): Path {
  let length = 0;
  for (let leg = 0, nextLink = 0; leg < points.length - 1; leg++) {
    if (nextLink < links.length && links[nextLink].index === leg) nextLink++;
    else length += distanceInSpace(points[leg], points[leg + 1]);
  }
  return { points, cost, length, links };
}

/** A path's length, with the straight distance between the ends of each link. */
export function lengthWithLinks({ points, length, links }: Path): number {
  return links.reduce((sum, { index }) => sum + distanceInSpace(points[index], points[index + 1]), length);
}

/** The points of each part of a path between its links and its ends. */
export function walksOf({ points, links }: Path): Point[][] {
  const starts = [0, ...links.map(({ index }) => index + 1)];
  return starts.map((start, i) => points.slice(start, starts[i + 1]));
}

/** The entry of `Path.links` for a map's link that is taken at a leg. Without a tag it has no such key. */
export function linkAtLeg(index: number, { id, cost, tag }: Omit<PathLink, 'index'>): PathLink {
  return { index, id, cost, ...(tag !== undefined && { tag }) };
}

/** Checks and copies the tags that a pathfinder forbids. */
export function readTags(tags: readonly string[], name: string): string[] {
  return Array.from(requireArray(tags, name), (tag, i) => requireString(tag, `${name}[${i}]`));
}

/** Refuses what is no path. The usual slip is to pass the whole result, or its missing `path`. */
export function requirePath<P extends Path<Place>, Place = Point>(path: P, name: string, read?: PointReader<Place>): P {
  if (!Array.isArray(path?.points) || path.points.length === 0) {
    refuse(path, name, "must be a path; check that result.status is 'found' and pass result.path");
  }
  for (const [i, point] of path.points.entries()) (read ?? planar<Place>())(point, `${name}.points[${i}]`);
  for (const [i, link] of requireArray(path.links, `${name}.links`).entries()) {
    requireInteger(link?.index, `${name}.links[${i}].index`, 0, path.points.length - 2);
  }
  return path;
}

/** Refuses what is no pathfinder. It goes by the methods, so that a caller's own will do. */
export function requirePathfinder<T extends Searcher<Path<unknown>, unknown>>(finder: T, name: string): T {
  if (typeof finder?.search === 'function' && typeof finder.findPath === 'function') return finder;
  return refuse(finder, name, 'must be a pathfinder, such as new GridPathfinder(grid)');
}
