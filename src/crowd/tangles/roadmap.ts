// A survey's nodes lie closer together than bodies can stand. A roadmap keeps some as spots, a body apart, and joins two
// spots if no third lies between them. So one who stands on a spot bars the steps to it, and no others.
import { Floor, type Moves } from '../../mapf/floor.js';
import type { Steps } from '../../path/preparable.js';
import { pointAlong } from '../corridor/following.js';
import type { Survey } from '../passages/survey.js';
import { type Lengths, Network } from './network.js';
import type { Tangle } from './tangle.js';

export interface Roadmap {
  readonly network: Network;
  readonly floor: Floor;
  /** The node of each spot. */
  readonly spots: readonly number[];
  /** By piece: the node at which it stands, and that at which it wants to. */
  readonly starts: readonly number[];
  readonly goals: readonly (number | undefined)[];
}

/** All in radii: the least between two spots, the same where bodies can nudge each other, and the longest step. */
const PITCH = 2.05;
const SQUEEZED = 1.75;
const LONGEST_STEP = 8;
/** The work that each node in a flood counts as. */
const WORK_PER_NODE = 15;

export function* roadmapOf(survey: Survey, { radius, effort, pieces, barred }: Tangle): Steps<Roadmap> {
  const leftOut = new Set(barred);
  const network = new Network(survey, leftOut);
  const { points } = network;
  const onLine = [...points.keys()].filter((node) => !leftOut.has(node));
  const [hubs, tips] = (['hub', 'tip'] as const).map((kind) =>
    onLine.flatMap((node) => {
      const point = survey.nodes[node][kind];
      return point ? network.add({ node, point }) : [];
    }),
  );
  // Nodes between those of the survey let spots lie closer together.
  const line = onLine.flatMap((node) => {
    const { point, parent } = survey.nodes[node];
    if (parent < 0 || leftOut.has(parent)) return node;
    const stride = network.apart(node, parent) / (effort + 1);
    const between = Array.from({ length: effort }, (_, i) => pointAlong(points[parent], point, (i + 1) * stride));
    return [...between.map((place) => network.add({ node, point: place })), node];
  });
  const starts = pieces.map(({ from }) => network.add(from));
  const goals = pieces.map(({ to }) => to && network.add(to));
  yield WORK_PER_NODE * points.length;

  // Goals are spots as they are, so that neighbours end in the right order. Then come the places that a puzzle turns on.
  const stays = starts.filter((_, piece) => !pieces[piece].to);
  const rounds = [
    { nodes: [...goals, ...hubs, ...tips], least: SQUEEZED },
    { nodes: [...stays, ...line], least: PITCH },
    { nodes: line, least: SQUEEZED },
  ];
  const [spots, reached]: [number[], Lengths[]] = [[], []];
  const room = points.map(() => Infinity);
  for (const { nodes, least } of rounds) {
    for (const node of nodes) {
      if (node === undefined || room[node] < least * radius) continue;
      const lengths = network.lengthsFrom(node, LONGEST_STEP * radius);
      for (const other of lengths.keys()) room[other] = Math.min(room[other], network.apart(node, other));
      spots.push(node);
      reached.push(lengths);
      yield WORK_PER_NODE * lengths.size;
    }
  }
  const floor = new Floor(spots.length, yield* movesOf(network, spots, reached));
  return { network, floor, spots, starts, goals };
}

/** The edges of a relative neighbourhood graph, which keeps joined what the network joins. */
function* movesOf(network: Network, spots: readonly number[], reached: readonly Lengths[]): Steps<Moves> {
  const spotOf = new Map(spots.map((node, spot) => [node, spot]));
  const walked = (a: number, b: number) => reached[Math.max(a, b)].get(spots[Math.min(a, b)]) ?? Infinity;
  // The survey's line zigzags, and a straight one may cross a wall.
  const length = (a: number, b: number) => walked(a, b) + 2 * network.apart(spots[a], spots[b]);
  const [sources, targets]: number[][] = [[], []];
  for (const [spot, lengths] of reached.entries()) {
    const near = [...lengths.keys()].slice(1).flatMap((node) => spotOf.get(node) ?? []);
    for (const other of near.filter((earlier) => earlier < spot)) {
      const thirds = near.filter((third) => third !== other && third !== spot);
      if (thirds.some((third) => Math.max(length(third, spot), length(third, other)) < length(spot, other))) continue;
      sources.push(spot, other);
      targets.push(other, spot);
    }
    yield WORK_PER_NODE * lengths.size;
  }
  return { sources, targets };
}
