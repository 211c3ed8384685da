// What an edit of the map, or an agent that has become an obstacle, means for the others. Only those near it are troubled.
import { type Bounds, distanceToBounds, type Point } from '../../core/point.js';
import type { Edit } from '../../map/journal.js';
import type { Pathfinder } from '../../path/contract.js';
import { landAgain } from '../ground.js';
import { doubtPassages } from '../passages/noticing.js';
import { type AgentTable, NO_ROUTE } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { boundsOf } from './corridor.js';
import { REFRESH_SECONDS } from './routing.js';

/** More edits than this in one step are taken together. */
const MOST_AREAS = 16;
/** In radii: how much a way is lengthened, at most, by touching what lies just beside a corridor. */
const ASIDE = 12;
/** The work that the map's catching up counts as, and telling one agent of one area. */
const WORK_PER_EDIT = 750;
const WORK_PER_NOTICE = 0.5;
const EVERYWHERE: Bounds = { min: { x: -Infinity, y: -Infinity }, max: { x: Infinity, y: Infinity } };

/** Some edits that lie close together. */
interface Area {
  bounds: Bounds;
  cheaper: boolean;
  /** Whether a link was opened, which can bring a goal nearer from anywhere. */
  opensLink: boolean;
}

/** Tells the agents of one pathfinder of the edits of its map. */
export function noticeEdits(crowd: CrowdState, finder: Pathfinder, edits: readonly Edit[]): void {
  const { agents, time, settings } = crowd;
  const areas = gather(edits);
  const { count, refreshAt } = agents;
  for (const { bounds } of areas) doubtPassages(crowd, bounds);
  const { clearance } = finder;
  for (let row = 0; row < count; row++) {
    if (agents.finder[row] !== finder) continue;
    if (settings.replanEvery < Infinity && agents.isUnderway(row)) {
      refreshAt[row] = Math.min(refreshAt[row], Math.max(time, agents.requestedAt[row] + settings.replanEvery));
    }
    let isBeside = false;
    for (let i = 0; i < areas.length; i++) {
      isBeside ||= isInSurvey(agents, row, areas[i].bounds, clearance);
      refreshAt[row] = Math.min(refreshAt[row], time + noticeArea(agents, row, areas[i]));
    }
    if (isBeside) landAgain(agents, row);
  }
  crowd.editWork += WORK_PER_EDIT + WORK_PER_NOTICE * count * areas.length;
}

/** Has an agent check its corridor if that passes an area. Returns the seconds after which it is to search again. */
function noticeArea(agents: AgentTable, row: number, area: Area): number {
  if (agents.state[row] === NO_ROUTE && area.cheaper) return 0;
  if (!agents.corridor[row]) return Infinity;
  const ratio = detourRatio(agents, row, area.bounds);
  if (ratio <= 1 && touchesCorridor(agents, row, area.bounds)) agents.doubtsWalls[row] = 1;
  if (!area.cheaper) return Infinity;
  return ratio > 1 && !area.opensLink ? REFRESH_SECONDS * ratio : delayFor(agents, row, area);
}

/** Tells those whose corridors pass by that some agents can no longer be moved. */
export function noticeFixed({ agents }: CrowdState, rows: readonly number[]): void {
  const areas = gather(
    rows.map((row) => ({ bounds: boundsOf([agents.place(row)], agents.radius[row]), cheaper: false })),
  );
  for (let row = 0; row < agents.count; row++) {
    if (!agents.isUnderway(row) || agents.doubtsAgents[row]) continue;
    agents.doubtsAgents[row] = +areas.some(({ bounds }) => touchesCorridor(agents, row, bounds));
  }
}

function gather(edits: readonly Edit[]): Area[] {
  const areas: Area[] = [];
  for (const { bounds = EVERYWHERE, cheaper, link } of edits) {
    const opensLink = cheaper && link !== undefined;
    const gaps = areas.map((area) =>
      Math.max(gapBetween(area.bounds, bounds, 'x'), gapBetween(area.bounds, bounds, 'y')),
    );
    const least = Math.min(...gaps);
    const area = least <= 0 || areas.length === MOST_AREAS ? areas[gaps.indexOf(least)] : undefined;
    if (!area) areas.push({ bounds, cheaper, opensLink });
    else {
      area.bounds = boundsOf([area.bounds.min, area.bounds.max, bounds.min, bounds.max]);
      area.cheaper ||= cheaper;
      area.opensLink ||= opensLink;
    }
  }
  return areas;
}

function gapBetween(a: Bounds, b: Bounds, axis: 'x' | 'y'): number {
  return Math.max(a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]);
}

function isInSurvey(agents: AgentTable, row: number, bounds: Bounds, clearance: number): boolean {
  const reach = agents.surveyReach[row];
  const margin = 2 * (agents.radius[row] + clearance);
  if (reach === 0) return distanceToBounds(bounds, agents.x[row], agents.y[row]) <= margin;
  return distanceToBounds(bounds, agents.surveyX[row], agents.surveyY[row]) <= reach + margin;
}

/** At least how many times as long as the rest of its corridor a way by some bounds is. Above 1, the corridor is nowhere near them. */
function detourRatio(agents: AgentTable, row: number, bounds: Bounds): number {
  const there = distanceToBounds(bounds, agents.x[row], agents.y[row]);
  const onward = distanceToBounds(bounds, agents.endX[row], agents.endY[row]) - agents.endSlack[row];
  const left = agents.lengthLeft(row) + ASIDE * agents.radius[row];
  return (agents.isShort[row] ? there : there + onward) / left;
}

/** Whether the body, on the rest of its way, would come near some bounds. */
function touchesCorridor(agents: AgentTable, row: number, bounds: Bounds): boolean {
  const corridor = agents.corridor[row];
  if (!corridor) return false;
  const margin = 2 * agents.radius[row];
  const isWithinLeg = distanceToBounds(bounds, agents.x[row], agents.y[row]) <= agents.distanceToAim(row) + 2 * margin;
  if (isWithinLeg && touchesLeg(bounds, margin, agents.place(row), agents.aim(row))) return true;
  if (gapBetween(corridor.bounds, bounds, 'x') > margin || gapBetween(corridor.bounds, bounds, 'y') > margin)
    return false;
  const { points, last } = corridor;
  for (let i = agents.next[row]; i < last; i++) if (touchesLeg(bounds, margin, points[i], points[i + 1])) return true;
  return false;
}

function touchesLeg({ min, max }: Bounds, margin: number, from: Point, to: Point): boolean {
  if (Math.max(from.x, to.x) < min.x - margin || Math.min(from.x, to.x) > max.x + margin) return false;
  if (Math.max(from.y, to.y) < min.y - margin || Math.min(from.y, to.y) > max.y + margin) return false;
  // The line passes by if the whole rectangle lies on one side of it.
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const aside = dx * ((min.y + max.y) / 2 - from.y) - dy * ((min.x + max.x) / 2 - from.x);
  return !(
    Math.abs(aside) >
    Math.abs(dx) * ((max.y - min.y) / 2 + margin) + Math.abs(dy) * ((max.x - min.x) / 2 + margin)
  );
}

/**
 * How long a search for a shortcut through an area can wait. If even the straight lines there and on to the goal are no
 * shorter than the corridor, only cheap ground or a link could make one, and the further off the area, the less likely.
 */
function delayFor(agents: AgentTable, row: number, { bounds, opensLink }: Area): number {
  const corridor = agents.corridor[row];
  const query = agents.query[row];
  if (!corridor || !query || opensLink || corridor.shortfall || corridor.path.links.length > 0) return 0;
  let onward = Infinity;
  for (const { x, y } of query.targets) onward = Math.min(onward, distanceToBounds(bounds, x, y) - query.range);
  // What had moved the corridor's end off the goal may be gone.
  if (query.snap > 0 && onward <= query.snap) return 0;
  const ratio = (distanceToBounds(bounds, agents.x[row], agents.y[row]) + onward) / agents.lengthLeft(row);
  return ratio > 1 ? REFRESH_SECONDS * ratio : 0;
}
