// Where a wide body can go when walls, or others who stand firm, have shut it in.
import { distance, type Point } from '../../core/point.js';
import type { Disc } from '../../path/contract.js';
import { isWithin } from '../arrival/destinations.js';
import { ringRound, wallsRound } from '../ground.js';
import type { AgentTable } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { firmAround } from './open-ground.js';

export interface Cage {
  /** The places that its centre can get to, about half a radius apart. */
  readonly cells: readonly Point[];
  /** Those where it is up against something. */
  readonly rim: readonly Point[];
}

/** All in the body's radii: the flood's stride and reach, and the air that it leaves round the body. */
const STRIDE = 0.6;
const REACH = 16;
const AIR = 0.01;
/** In strides: how far apart cells are, and spots. */
const CELL_PITCH = 0.75;
const SPOT_PITCH = 0.25;
/** A larger flood has found no cage. */
const MOST_CELLS = 96;
const MOST_SPOTS = 12;
const MOST_PUSHES = 8;
const WORK_PER_CELL = 40;

/** Undefined if the agent is not shut in. */
export function cageOf(crowd: CrowdState, row: number): Cage | undefined {
  const { agents } = crowd;
  const [start, radius] = [agents.place(row), agents.radius[row]];
  const stride = STRIDE * radius;
  const pushOut = pusherFor(agents, row, firmAround(crowd, row));
  const [cells, rim]: Point[][] = [[start], []];
  for (const cell of cells) {
    if (cells.length > MOST_CELLS || distance(cell, start) > REACH * radius) return undefined;
    crowd.spareWork -= WORK_PER_CELL;
    for (const probe of ringRound(cell, stride)) {
      const place = pushOut(probe);
      if (!place || distance(place, cell) > stride + AIR * radius) continue;
      if (distance(place, probe) > 0) rim.push(place);
      if (cells.every((other) => distance(other, place) > CELL_PITCH * stride)) cells.push(place);
    }
  }
  return { cells, rim };
}

/** Whether the caged body's centre can come within some distance of a point. */
export function reaches({ cells }: Cage, point: Point, within: number): boolean {
  return cells.some((cell) => isWithin(cell, point, within));
}

/** Places on the rim that each lie furthest from those before, so that corners come first and then the middles of sides. */
export function spotsOn(rim: readonly Point[], { center, radius }: Disc): Point[] {
  const spots: Point[] = [];
  let gaps = rim.map((place) => radius + distance(place, center));
  while (spots.length < MOST_SPOTS && Math.max(...gaps) > SPOT_PITCH * STRIDE * radius) {
    const next = rim[gaps.indexOf(Math.max(...gaps))];
    gaps = rim.map((place, i) => Math.min(spots.length > 0 ? gaps[i] : Infinity, distance(place, next)));
    spots.push(next);
  }
  return spots;
}

/** Returns a function that moves a place out of the walls and some discs, if there is room beside it. */
function pusherFor(agents: AgentTable, row: number, discs: readonly Disc[]) {
  const radius = agents.radius[row];
  const air = AIR * radius;
  const margin = agents.wallMargin[row] + 2 * air;
  const boundary = wallsRound(agents.finder[row], agents.place(row), (REACH + 2) * radius, margin, radius);
  return (probe: Point): Point | undefined => {
    let place = probe;
    for (let push = 0; push < MOST_PUSHES; push++) {
      const at = boundary.clearOf(place);
      const disc = discs.find((each) => distance(each.center, at) < each.radius + radius + air);
      if (!disc) return boundary.depth(at.x, at.y) < air / 2 ? at : undefined;
      const { center } = disc;
      const scale = (disc.radius + radius + 2 * air) / distance(center, at);
      place = { ...at, x: center.x + (at.x - center.x) * scale, y: center.y + (at.y - center.y) * scale };
    }
    return undefined;
  };
}
