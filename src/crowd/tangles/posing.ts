// Finds who is in a tangle, and poses it.
import { distance, distanceToBounds, type Point } from '../../core/point.js';
import { destinationOf, isWithin } from '../arrival/destinations.js';
import { pointAlong, someLeg } from '../corridor/following.js';
import { APRON, takesOrders, WORK_PER_GLANCE, yields } from '../passages/members.js';
import type { Passage } from '../passages/passage.js';
import { neighboursOf, nodesAround, opensOut, type Survey } from '../passages/survey.js';
import type { AgentTable } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { nearestFrom, type Stand } from './network.js';
import type { Piece, Tangle } from './tangle.js';

/** An agent on the surveyed ground. */
export interface Occupant {
  readonly row: number;
  readonly at: Stand;
}

/** In radii: how far from a node a place is still on the surveyed ground. */
const WIDEST = 3;
/** A body bars the nodes within this share of two radii. */
const PLUGGED = 0.9;
const WORK_PER_CHECK = 5;

/** Where a place of an agent's is on the surveyed ground, if it is. */
function standAt(crowd: CrowdState, { nodes, radius }: Survey, row: number, point: Point): Stand | undefined {
  crowd.spareWork -= WORK_PER_CHECK + WORK_PER_GLANCE * nodes.length;
  const apart = (node: number) => distance(nodes[node].point, point);
  const near = nodesAround(nodes, point, WIDEST * radius).filter((node) =>
    isWithin(nodes[node].point, point, WIDEST * radius),
  );
  const node = near
    .sort((a, b) => apart(a) - apart(b))
    .find((other) => crowd.agents.finder[row].canWalkStraight(nodes[other].point, point));
  return node === undefined ? undefined : { node, point };
}

/** A quick test that spares most calls of `occupantAt`: the agents within a passage's bounds, and on its storeys. */
export function rowsNear({ count, x, y, layer, height }: AgentTable, { survey, bounds, heights }: Passage): number[] {
  const own = survey.nodes[0].point.layer ?? 0;
  const rows = [];
  for (let row = 0; row < count; row++) {
    if (distanceToBounds(bounds, x[row], y[row]) > 0 || Math.max(0, layer[row]) !== own) continue;
    if (height[row] >= heights.min && height[row] <= heights.max) rows.push(row);
  }
  return rows;
}

export function occupantAt(crowd: CrowdState, survey: Survey, row: number): Occupant | undefined {
  const at = crowd.agents.crossing[row] ? undefined : standAt(crowd, survey, row, crowd.agents.place(row));
  return at && { row, at };
}

/** The others on the surveyed ground. They are looked for node by node, since an army may stand within its bounds. */
export function occupantsBeside(crowd: CrowdState, survey: Survey, { row }: Occupant): Occupant[] {
  const rows = new Set(survey.nodes.flatMap(({ point }) => crowd.near.around(row, point, WIDEST * survey.radius)));
  crowd.spareWork -= survey.nodes.length;
  return [...rows].sort((a, b) => a - b).flatMap((other) => occupantAt(crowd, survey, other) ?? []);
}

/** One who is caught, and those who can be told where to go for its sake and could stand where it does. */
export function partyOf(crowd: CrowdState, survey: Survey, caught: Occupant, occupants: readonly Occupant[]) {
  const { agents, groups, time } = crowd;
  const { radius, groupNumber } = agents;
  const widest = Math.max(radius[caught.row], survey.nodes[caught.at.node].width / 2);
  const party = [caught];
  for (const occupant of occupants) {
    const { row } = occupant;
    if (radius[row] > widest || !takesOrders(agents, row, time)) continue;
    if (!yields(crowd, row, caught.row)) continue;
    if (party.some((other) => groups.areHostile(groupNumber[row], groupNumber[other.row]))) continue;
    if (!isBystander(crowd, survey, occupant, caught)) party.push(occupant);
  }
  return party;
}

/** Whether an agent is out in a yard, and means to stay out of the narrows. */
function isBystander(crowd: CrowdState, survey: Survey, { row, at }: Occupant, caught: Occupant): boolean {
  const isAside = isInYard(survey, at) && distance(at.point, caught.at.point) >= APRON * survey.radius;
  return isAside && !isBoundForNarrows(crowd, survey, row);
}

/** Whether some agents are mostly passing through to open ground. They do that far sooner by turns than by a plan. */
export function isThrong(crowd: CrowdState, survey: Survey, party: readonly Occupant[]): boolean {
  return opensOut(survey) && 2 * party.filter(({ row }) => isBoundForNarrows(crowd, survey, row)).length < party.length;
}

function isBoundForNarrows(crowd: CrowdState, survey: Survey, row: number): boolean {
  const end = destinationOf(crowd.agents, row);
  const goal = end && standAt(crowd, survey, row, end);
  return goal !== undefined && !isInYard(survey, goal);
}

function isInYard({ nodes }: Survey, { node }: Stand): boolean {
  return nodes[node].yard >= 0 && nodes[nodes[node].parent]?.yard >= 0;
}

/** Poses the puzzle for some agents, who all have their own corridors. The others who stand there are obstacles. */
export function pose(
  crowd: CrowdState,
  survey: Survey,
  party: readonly Occupant[],
  occupants: readonly Occupant[],
): Omit<Tangle, 'effort' | 'mostSteps'> {
  const { agents, time } = crowd;
  const { nodes } = survey;
  const radius = Math.max(...party.map(({ row }) => agents.radius[row]));
  const isFirm = ({ row, at }: Occupant) =>
    agents.isStanding(row) && party.every((own) => own.row !== row) && crowd.near.meets(party[0].row, at.point, row);
  const firm = occupants.filter(isFirm);
  const isBarred = nodes.map(
    ({ point, width }) =>
      width < 2 * PLUGGED * radius ||
      firm.some(({ row, at }) => isWithin(point, at.point, PLUGGED * (radius + agents.radius[row]))),
  );
  for (const { at } of party) isBarred[at.node] = false;
  const neighbours = neighboursOf(nodes, (node) => isBarred[node]);
  crowd.spareWork -= nodes.length * (1 + WORK_PER_GLANCE * firm.length);
  const pieces = party.map(({ row, at }): Piece => {
    const end = destinationOf(agents, row);
    const goal = end && standAt(crowd, survey, row, end);
    const to = goal && !isBarred[goal.node] ? goal : end && exitOf(crowd, survey, neighbours, { row, at });
    return { id: agents.id[row], from: at, ...(to && { to }) };
  });
  return { radius, posedAt: time, pieces, barred: [...nodes.keys()].filter((node) => isBarred[node]) };
}

/** Follows an agent's corridor from node to node, for as long as there are any beside it. */
function exitOf(crowd: CrowdState, { nodes, radius }: Survey, neighbours: readonly number[][], { row, at }: Occupant) {
  if (!crowd.agents.isUnderway(row)) return undefined;
  const stride = 2 * radius;
  let { node } = at;
  someLeg(crowd.agents, row, (from, to, isLink) => {
    for (let along = 0; !isLink && along < distance(from, to) + stride; along += stride) {
      const point = pointAlong(from, to, Math.min(along, distance(from, to)));
      const apart = (other: number) => distance(nodes[other].point, point);
      node = nearestFrom(neighbours, node, apart);
      crowd.spareWork -= WORK_PER_GLANCE * neighbours[node].length;
      if (apart(node) > WIDEST * radius) return true;
    }
    return isLink;
  });
  return { node, point: nodes[node].point };
}
