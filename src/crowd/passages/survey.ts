// A map tells only of the walls near a point. So the shape of a passage is found by a flood from a place in it, with nodes
// about a body apart. They keep to its middle line, and spread out where it opens into a yard.
import { cos, sin } from '../../core/maths.js';
import { distance, type Point } from '../../core/point.js';
import { shareAlong } from '../../core/segment.js';
import type { Pathfinder } from '../../path/contract.js';
import type { Boundary } from '../avoidance/boundary.js';
import { PASSING, wallsRound } from '../ground.js';
import { hubNear, tipFrom } from './features.js';

export interface SurveyNode {
  readonly point: Point;
  /** How far apart the walls are there, or at least are. */
  readonly width: number;
  /** The index of the node that it was reached from, or -1. */
  readonly parent: number;
  /** The other earlier nodes that are a short straight walk away. */
  readonly sees: readonly number[];
  /** The index of the first node of the open ground that it lies in, or -1 where two bodies cannot pass. */
  readonly yard: number;
  /** The middle of a junction or a bend beside it. */
  readonly hub?: Point;
  /** The far end of a niche or a dead end that the line stops short of. */
  readonly tip?: Point;
}

/** A flood, as far as it has got. */
export interface Survey {
  /** Those of the widest body concerned, and the radius of the slimmest. */
  readonly radius: number;
  readonly wallMargin: number;
  readonly slimmest: number;
  /** How many are known to be concerned. */
  readonly count: number;
  /** Where the one who asked for it stood. */
  readonly from: Point;
  /** That of the joint plan which it is for, or 0. Only a plan needs hubs and tips, and one that failed needs more ground. */
  readonly effort: number;
  readonly nodes: readonly SurveyNode[];
  /** The nodes that it has yet to go on from. */
  readonly frontier: readonly number[];
}

/** No more agents than this are counted. */
export const MOST_COUNTED = 9;
/** In nodes: how much of a yard is kept, and the whole flood for each unit of effort. */
const MOST_IN_YARD = 64;
export const MOST_NODES = 400;
const PROBES = 8;
const CENTRING_ROUNDS = 6;
/** All in radii: how far apart nodes are put, at least and at most. */
const PITCH = 2;
const LEAST_PITCH = 1.5;
const MOST_PITCH = PITCH + LEAST_PITCH;
/** A factor on those in narrows, where the line must follow bends and junctions. */
const NARROW_PITCH = 0.75;
/** The work that going on from one node counts as, on a grid. Details double it. */
export const WORK_PER_NODE = 70;

/** The number of nodes in a yard. */
export function sizeOf(nodes: readonly SurveyNode[], yard: number): number {
  return yard < 0 ? 0 : nodes.reduce((size, node) => size + +(node.yard === yard), 0);
}

/** The nodes in a square round a point, on any storey. */
export function nodesAround(nodes: readonly SurveyNode[], { x, y }: Point, reach: number): number[] {
  const found = [];
  for (let node = 0; node < nodes.length; node++) {
    const { point } = nodes[node];
    if (Math.abs(point.x - x) <= reach && Math.abs(point.y - y) <= reach) found.push(node);
  }
  return found;
}

/** For each node, those that are a short straight walk away. */
export function neighboursOf(nodes: readonly SurveyNode[], isLeftOut: (node: number) => boolean): number[][] {
  const neighbours = nodes.map((): number[] => []);
  for (const [node, { parent, sees }] of nodes.entries()) {
    for (const other of parent < 0 || isLeftOut(node) ? [] : [parent, ...sees]) {
      if (isLeftOut(other)) continue;
      neighbours[node].push(other);
      neighbours[other].push(node);
    }
  }
  return neighbours;
}

/** The nodes that open ground must have to be waited in. Less is a mere junction or chamber, through which the flood goes on. */
export function enoughYard({ count, effort }: Survey): number {
  return Math.min(MOST_IN_YARD, 2 * count * (effort || 1));
}

/** Whether it has come to more open ground than it keeps. */
export function opensOut({ nodes }: Survey): boolean {
  return nodes.some(({ yard }, node) => yard === node && sizeOf(nodes, yard) >= MOST_IN_YARD);
}

/** Whether the flood has as many nodes as it may. */
export function isAtLimit({ nodes, effort }: Survey): boolean {
  return nodes.length + PROBES > MOST_NODES * (effort || 1);
}

export function startSurvey(finder: Pathfinder, seed: Point, bodies: Omit<Survey, 'nodes' | 'frontier'>): Survey {
  const survey = { ...bodies, nodes: [], frontier: [] };
  const first = centred(finder, survey, wallsFor(finder, survey, seed), seed);
  return {
    ...bodies,
    nodes: [{ point: first?.point ?? seed, width: first?.width ?? 0, parent: -1, sees: [], yard: -1 }],
    frontier: [0],
  };
}

/** Goes on from one node. A yard is finished first, so that its size is known when its other exits come up. */
export function extendSurvey(finder: Pathfinder, survey: Survey): Survey {
  const { radius, slimmest } = survey;
  const nodes = [...survey.nodes];
  const parent = survey.frontier.find((node) => nodes[node].yard >= 0) ?? survey.frontier[0];
  const frontier = survey.frontier.filter((node) => node !== parent);
  const { point: from, yard } = nodes[parent];
  if (yard < 0 && parent > 0 && sizeOf(nodes, nodes[nodes[parent].parent].yard) >= enoughYard(survey))
    return { ...survey, frontier };

  const scale = (yard < 0 ? NARROW_PITCH : 1) * radius;
  const boundary = wallsFor(finder, survey, from);
  const places = Array.from({ length: PROBES }, (_, i) => {
    const [angle, pitch] = [(2 * Math.PI * i) / PROBES, PITCH * scale];
    const probe = { ...from, x: from.x + pitch * cos(angle), y: from.y + pitch * sin(angle) };
    return centred(finder, survey, boundary, probe);
  }).filter((place) => place !== undefined);
  // Those that needed least moving come first, so that the line runs into a junction before it turns off.
  places.sort((a, b) => a.moved - b.moved);
  const isOpen = (a: Point, b: Point) => finder.canWalkStraight(a, b, slimmest) && finder.canWalkStraight(b, a);
  const nearby = nodesAround(nodes, from, 4 * MOST_PITCH * radius);
  const nodesNear = (point: Point, reach: number) =>
    nearby.filter((node) => {
      const other = nodes[node].point;
      return distance(other, point) < reach && Math.abs((other.height ?? 0) - (point.height ?? 0)) < 2 * reach;
    });
  for (const { point, width, isNarrow } of places) {
    const near = nodesNear(point, MOST_PITCH * scale);
    if (near.some((node) => distance(nodes[node].point, point) < LEAST_PITCH * scale)) continue;
    // On a shrunk map, a passage is too thin to see round a bend.
    const isByWayOf = ({ point: bend }: { point: Point }) => isOpen(from, bend) && isOpen(bend, point);
    if (!isOpen(from, point) && !(finder.clearance > 0 && places.some(isByWayOf))) continue;
    const isInYard = !isNarrow && sizeOf(nodes, yard) >= enoughYard(survey);
    const sees = isInYard ? [] : near.filter((node) => node !== parent && isOpen(nodes[node].point, point));
    const beside = [parent, ...sees].map((node) => nodes[node].yard).find((other) => other >= 0);
    frontier.push(nodes.length);
    nearby.push(nodes.length);
    nodes.push({ point, width, parent, sees, yard: isNarrow ? -1 : (beside ?? nodes.length) });
  }
  if (yard < 0 && survey.effort > 0) {
    const around = nodesNear(from, 2 * MOST_PITCH * scale).map((node) => nodes[node].point);
    const onGround = (point?: Point) => {
      const ground = point && finder.nearestOpen(point, 2 * radius);
      return ground && isOpen(from, ground) ? ground : undefined;
    };
    const hub = onGround(hubNear(boundary, from, radius));
    const tip = onGround(
      hub || nodes.length === survey.nodes.length ? tipFrom(boundary, from, radius, around) : undefined,
    );
    nodes[parent] = { ...nodes[parent], ...(hub && { hub }), ...(tip && { tip }) };
  }
  const isFull = sizeOf(nodes, yard) >= MOST_IN_YARD;
  const rest = frontier.filter(
    (node) => !isFull || (nodes[node].yard !== yard && nodes[nodes[node].parent].yard !== yard),
  );
  return { ...survey, nodes, frontier: isAtLimit({ ...survey, nodes }) ? [] : rest };
}

function wallsFor(finder: Pathfinder, { radius, wallMargin }: Survey, point: Point): Boundary {
  return wallsRound(finder, point, 2 * wallMargin + (PITCH + 2 * PASSING) * radius, wallMargin, radius);
}

/** A point moved to the middle of its passage, or else so far from the walls that a body could pass on either side. */
function centred(finder: Pathfinder, { radius, wallMargin, slimmest }: Survey, boundary: Boundary, probe: Point) {
  const ground = finder.nearestOpen(probe, (probe.height === undefined ? 1 : 2) * PITCH * radius);
  if (!ground) return undefined;
  const room = wallMargin + PASSING * radius;
  let { x, y } = ground;
  let isNarrow = true;
  let width = 2 * room;
  for (let round = 0; round < CENTRING_ROUNDS && isNarrow; round++) {
    const sides = boundary.narrows(x, y, 2 * room);
    if (sides) {
      // It moves only across, or a probe just outside a mouth would be drawn back in.
      const [left, right] = sides;
      width = distance(left, right);
      const share = 0.5 - shareAlong(left, right, { x, y });
      [x, y] = [x + (right.x - left.x) * share, y + (right.y - left.y) * share];
      break;
    }
    const depth = boundary.depth(x, y, room);
    isNarrow = depth > radius / 20;
    x += boundary.x * Math.min(depth, radius);
    y += boundary.y * Math.min(depth, radius);
  }
  // In a corner, the walls that face each other may be no two sides of the passage.
  if (boundary.depth(x, y, wallMargin - (radius - slimmest / 2)) > 0) return undefined;
  const point = finder.nearestOpen({ ...ground, x: x + 0, y: y + 0 }, 2 * radius);
  return point && { point, width: width + 2 * finder.clearance, isNarrow, moved: distance(probe, point) };
}
