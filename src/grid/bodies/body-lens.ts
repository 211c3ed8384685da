import type { Point } from '../../core/point.js';
import { isBesideLine } from '../../core/segment.js';
import type { Edit } from '../../map/journal.js';
import type { Chore, PathResult } from '../../path/contract.js';
import { drawAtOnce, type Finisher, type Line } from '../../path/finishing.js';
import type { WithPath } from '../../path/path.js';
import type { Query } from '../../path/query.js';
import { type Frame, TIE } from '../frame.js';
import type { GridPath } from '../grid-path.js';
import { makePlan, type Plan } from '../search/destination.js';
import type { Lens } from '../search/grid-queries.js';
import { nearestCells } from '../search/nearby-cells.js';
import type { Surface } from '../surface/surface.js';
import type { Unit } from '../unit.js';
import { BodyLine, type Leg, type Tips } from './body-line.js';
import { type End, type Footing, footingAt, type Tip, tipInRange } from './footing.js';
import type { FreeSpace } from './free-space.js';

/** How far from its cells the drawing of a line may look, in radii. The line itself stays by them. */
const REACH_OF_LINE = 4;

/** What the searches of one query see, if it has a body or discs to avoid. Their unit must have no router. */
export class BodyLens implements Lens {
  readonly groundwork: Chore;
  readonly setUp: Chore | undefined;
  private readonly unit: Unit;
  private readonly frame: Frame;
  private readonly space: FreeSpace;
  private readonly line: BodyLine;

  constructor(unit: Unit, frame: Frame, space: FreeSpace, groundwork: Chore) {
    this.groundwork = groundwork;
    this.unit = unit;
    this.frame = frame;
    this.space = space;
    this.line = new BodyLine(space, frame);
    this.setUp = space.discs && { advance: (from, work) => (space.catchUp().discs as Chore).advance(from, work) };
  }

  surface(): Surface {
    return this.space.surface();
  }

  /** An edit reaches as far as the body does. */
  readonly widen = (edit: Edit): Edit => {
    if (!edit.bounds || edit.link !== undefined) return edit;
    const { limits } = this.frame.lattice;
    const cells = this.cellsWithin(1);
    const { min, max } = edit.bounds;
    const least = { ...min, x: Math.max(limits.min.x, min.x - cells), y: Math.max(limits.min.y, min.y - cells) };
    const most = { ...max, x: Math.min(limits.max.x, max.x + cells), y: Math.min(limits.max.y, max.y + cells) };
    return { ...edit, bounds: { min: least, max: most } };
  };

  finisher(query: Query): Finisher<GridPath, Leg> {
    const { unit, line } = this;
    const [whileDrawn, onceDrawn] = [this.cellsWithin(REACH_OF_LINE), this.cellsWithin(1)];
    return {
      watchWalls: (unread) => unit.watchWalls(unread),
      isBeside: ({ bounds }, route, drawn) => !bounds || isBesideLine(bounds, route, drawn ? onceDrawn : whileDrawn),
      stretchesOf: (draft) => line.legsOf(draft.path, this.tipsOf(draft, query)),
      draw: (leg) => line.draw(leg),
    };
  }

  plan(query: Query): Plan {
    const { frame } = this;
    const from = this.settle(query.from, 'start', query.snap);
    const settled = () => query.targets.map((target) => this.settle(target, 'goal', query.range > 0 ? 0 : query.snap));
    const goal = this.isInRange(query) ? {} : { targets: settled(), range: 0 };
    const plan = makePlan(this.surface(), frame, { ...query, ...goal, from, snap: 0, partial: false });
    if (!query.partial || !plan.shortfall || plan.start === 0) return plan;
    const places = query.targets.map((target) => frame.locate(target));
    return { ...plan, cells: nearestCells(this.surface(), frame, places, Infinity, plan.start) };
  }

  present(answer: PathResult<GridPath>, query: Query, lines?: readonly Line[]): PathResult<GridPath> {
    const { line } = this;
    if (answer.status === 'none') return answer;
    const tips = this.tipsOf(answer, query);
    const path = line.join(answer.path, tips, lines ?? drawAtOnce(line, line.legsOf(answer.path, tips)));
    return answer.status === 'found' ? { ...answer, goalIndex: tips.goalIndex, path } : { ...answer, path };
  }

  /** How a route's ends lead to the query's own points. */
  private tipsOf({ status, path }: WithPath<GridPath>, query: Query): Tips & { goalIndex?: number } {
    const { frame, space } = this;
    const { lattice } = frame;
    const { from, targets, range, snap } = query;
    const [first, last] = [0, -1].map((end) => lattice.cellOf(path.points.at(end) as Point, 'a point'));
    const tipAt = (point: Point, end: End, cell: number): Tip | undefined => {
      const footing = this.footingOf(point, end);
      return footing?.cell === cell ? { way: footing.way, point } : undefined;
    };
    const start = tipAt(from, 'start', first);
    if (status === 'partial') return { start };
    const leadsHere = (target: Point) => lattice.cellUnder(frame.locate(this.settle(target, 'goal', snap))) === last;
    const goalIndex = targets.length > 1 ? Math.max(0, targets.findIndex(leadsHere)) : 0;
    const end = tipAt(targets[goalIndex], 'goal', last);
    return { start, end: end ?? (range > 0 ? tipInRange(space, frame, last, query) : undefined), goalIndex };
  }

  /** No cell that is more columns or rows away than this is within so many of the body's radii. */
  private cellsWithin(radii: number): number {
    const { shape, radius } = this.space;
    return (Math.ceil((radii * shape.classOf(radius)) / shape.span) + 2) * (this.frame.lattice.isStaggered ? 2 : 1);
  }

  /** Whether the goal has a range, with a cell in it that the body fits. If not, its middle is all that is left. */
  private isInRange({ targets, range }: Query): boolean {
    if (range === 0) return false;
    const surface = this.surface();
    return nearestCells(surface, this.frame, [this.frame.locate(targets[0])], range * TIE).length > 0;
  }

  private footingOf(point: Point, end: End): Footing | undefined {
    return footingAt(this.space, this.frame, this.frame.locate(point), end);
  }

  /** The centre of the cell that stands for a point, or else a place off the grid. */
  private settle(point: Point, end: End, snap: number): Point {
    const { frame } = this;
    const surface = this.surface();
    const nearest = () => nearestCells(surface, frame, [frame.locate(point)], snap)[0];
    const cell = this.footingOf(point, end)?.cell ?? (snap > 0 ? nearest() : undefined);
    return cell === undefined ? { ...point, layer: frame.lattice.layers } : frame.pointAt(frame.lattice.placeOf(cell));
  }
}
