// The last resort of a search that edits have outrun: its latest route, with a detour round each blocked stretch.
import type { Searchable } from './attempt.js';
import type { Path } from './contract.js';
import type { Query } from './query.js';

/** The indices of two points of a path, between which it is blocked. */
export interface Gap {
  readonly from: number;
  readonly to: number;
}

/** The first run of blocked legs, if there is any. */
export function firstGap<P extends Path<unknown>, Place>(
  map: Searchable<P, Place>,
  path: P,
  query: Query<Place>,
): Gap | undefined {
  const from = map.blockedLeg(path, 0, query);
  if (from === undefined) return undefined;
  const last = path.points.length - 1;
  let to = Math.min(from + 1, last);
  while (to < last && map.blockedLeg(path, to, query) === to) to++;
  return { from, to };
}

/** The query for a way across a gap. One that reaches the end of the path is for the goal itself. */
export function queryAcross<P extends Path<unknown>, Place>(
  map: Searchable<P, Place>,
  path: P,
  { from, to }: Gap,
  query: Query<Place>,
): Query<Place> {
  const start = map.placeOn(path, from);
  if (to === path.points.length - 1) return { ...query, from: start };
  return { ...query, from: start, targets: [map.placeOn(path, to)], range: 0, partial: false, snap: 0 };
}

/** A path with a detour in place of a gap. Its cost and length are left for the map to recheck. */
export function bridge<P extends Path<unknown>>(path: P, { from, to }: Gap, detour: P): P {
  const shift = from + detour.points.length - 1 - to;
  const splice = (whole: readonly unknown[], part: readonly unknown[]) => [
    ...whole.slice(0, from),
    ...part,
    ...whole.slice(to + 1),
  ];
  const links = [
    ...path.links.filter(({ index }) => index < from),
    ...detour.links.map((link) => ({ ...link, index: link.index + from })),
    ...path.links.filter(({ index }) => index >= to).map((link) => ({ ...link, index: link.index + shift })),
  ];
  // A graph's path names a node for each point.
  const { nodes } = path as { nodes?: number[] };
  const named = nodes && { nodes: splice(nodes, (detour as P & { nodes: number[] }).nodes) };
  return { ...path, points: splice(path.points, detour.points), links, ...named };
}

/** A path up to one of its points, likewise. */
export function cutAt<P extends Path<unknown>>(path: P, end: number): P {
  const { points, links, nodes } = path as P & { nodes?: number[] };
  const named = nodes && { nodes: nodes.slice(0, end + 1) };
  return { ...path, points: points.slice(0, end + 1), links: links.filter(({ index }) => index < end), ...named };
}
