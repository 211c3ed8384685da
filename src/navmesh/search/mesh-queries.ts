// What searches in slices need of a mesh.
import { hypot } from '../../core/maths.js';
import type { Point } from '../../core/point.js';
import type { EditableMap } from '../../map/editable-map.js';
import type { Edit, EditReader, UnreadEdits } from '../../map/journal.js';
import type { Attempt, Searchable } from '../../path/attempt.js';
import type { Path, PathResult } from '../../path/contract.js';
import { drawAtOnce, type Line } from '../../path/finishing.js';
import type { WithPath } from '../../path/path.js';
import { type Query, ROUNDING } from '../../path/query.js';
import type { Features, Rules } from '../features.js';
import type { View } from '../view.js';
import { MeshAttempt } from './attempt.js';
import { marginOf } from './barriers.js';
import { affordablePart, firstBlockedLeg, retrace } from './check-path.js';
import type { LocatedQuery } from './located-query.js';
import { MeshLine } from './mesh-line.js';
import type { Guide } from './polyanya.js';
import type { SavedSearch } from './saved-search.js';

/** Prepared tables. */
export interface Accelerator {
  /** False once a tile has come or gone. */
  fits(): boolean;
  guideFor(located: LocatedQuery): Guide;
  toBytes(): Uint8Array;
}

type EditedMesh = EditableMap & { readonly features: Features };

export class MeshQueries implements Searchable {
  epoch = 0;
  private readonly mesh: EditedMesh;
  private readonly rules: Rules;
  private readonly viewer: () => View;
  private tables: Accelerator | undefined;

  constructor(mesh: EditedMesh, rules: Rules) {
    this.mesh = mesh;
    this.rules = rules;
    this.viewer = mesh.features.viewer(rules);
  }

  get view(): View {
    return this.viewer();
  }

  get accelerator(): Accelerator | undefined {
    if (this.tables?.fits() === false) this.tables = undefined;
    return this.tables;
  }

  accelerate(tables: Accelerator | undefined): void {
    this.tables = tables;
    this.epoch++;
  }

  guideFor(located: LocatedQuery): Guide | undefined {
    return this.accelerator?.guideFor(located);
  }

  watchEdits(unread?: UnreadEdits): EditReader {
    return this.mesh.watchEdits(unread);
  }

  placed(edit: Edit): Edit[] {
    const { area, cheaper } = edit;
    if (area === undefined) return [edit];
    if (this.rules.costs.has(area)) return [];
    return this.mesh.features.extentOf(area).map((bounds) => ({ bounds, cheaper, area }));
  }

  begin(query: Query): Attempt {
    return new MeshAttempt(this, query);
  }

  resume(query: Query, saved: unknown): Attempt {
    return new MeshAttempt(this, query, saved as SavedSearch);
  }

  blockedLeg(path: Path, fromLeg: number, query: Query): number | undefined {
    return firstBlockedLeg(this.view, path, fromLeg, query);
  }

  placeOn({ points }: Path, index: number): Point {
    return points[index];
  }

  recheck(result: WithPath<Path>, query: Query): WithPath<Path> | undefined {
    if (this.blockedLeg(result.path, 0, query) !== undefined) return undefined;
    return { ...result, path: retrace(this.view, result.path) };
  }

  leastCostPast({ bounds, link }: Edit, { from, targets, range, snap, radius }: Query): number {
    const { ground, links } = this.view;
    if (!bounds || link !== undefined || links.shortcutsAt(ground.leastRate).length > 0) return 0;
    const { min, max } = bounds;
    const gapOf = ({ x, y }: Point) => hypot(Math.max(min.x - x, x - max.x, 0), Math.max(min.y - y, y - max.y, 0));
    const onward = targets.reduce((least, target) => Math.min(least, gapOf(target)), Infinity);
    return Math.max(0, gapOf(from) + onward - range - 2 * snap - 4 * radius) * ground.leastRate;
  }

  finisher(query: Query): MeshLine | undefined {
    return query.radius > 0 && marginOf(this.view.ground, query.radius) > 0 ? new MeshLine(this, query) : undefined;
  }

  /** A wide body's path is moved off the corners. The cheapest way for a point is then no longer surely its own. */
  present(result: PathResult, query: Query, lines?: readonly Line[]): PathResult {
    const line = this.finisher(query);
    if (result.status === 'none' || !line) return result;
    const path = line.join(result, lines ?? drawAtOnce(line, line.stretchesOf(result)));
    if (path === result.path) return result;
    const { expanded } = result;
    if (path.cost <= query.maxCost * ROUNDING) return { ...result, path, exact: false };
    const reason = result.status === 'partial' ? result.reason : 'over-limit';
    if (!query.partial) return { status: 'none', reason, expanded, exact: false };
    return { status: 'partial', path: affordablePart(this.view, path, query.maxCost), reason, expanded, exact: false };
  }
}
