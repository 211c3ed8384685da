import { refuse } from '../core/checks.js';
import type { Bounds } from '../core/point.js';
import { boundsAround, type Change, type Edit, EditReader, type UnreadEdits } from '../map/journal.js';
import { isPassable, type Link } from '../map/links.js';
import type { Blueprint } from '../map/transfer.js';
import type { Accelerator } from './accelerator.js';
import { type GridChange, locateChange, type OverlayChange } from './changes.js';
import { cellFrame, type Frame } from './frame.js';
import type { Grid } from './grid.js';
import type { CostOverlay } from './overlays/overlay.js';
import {
  type GridPathfinderOptions,
  type GridRules,
  readMethod,
  readOverlays,
  readRules,
  type SearchMethod,
} from './rules.js';
import { sharedSurface } from './surface/shared-surface.js';
import { type NarrowSides, Surface } from './surface/surface.js';

/** What a pathfinder's blueprint holds beside its grid and overlays. */
export interface GridSettings {
  readonly options: GridPathfinderOptions;
  readonly inWorldUnits: boolean;
}

/** One kind of unit on one grid: what its pathfinders in cells and in world units share. */
export class Unit {
  readonly grid: Grid;
  readonly rules: GridRules;
  readonly overlays: readonly CostOverlay[];
  readonly method: SearchMethod;
  readonly cellFrame: Frame;
  timesPrepared = 0;
  /** What `prepare` made. */
  accelerator: Accelerator | undefined;
  private shared: Surface | undefined;

  /** The radii, as their groundwork names them, that `prepareFor` was called with. */
  readonly preparedRadii = new Set<number>();

  constructor(grid: Grid, options: GridPathfinderOptions) {
    this.grid = grid;
    this.rules = readRules(options);
    this.overlays = Object.freeze(readOverlays(grid, options));
    this.method = readMethod(options);
    this.cellFrame = cellFrame(grid.lattice);
  }

  /** Rises with every edit of the grid or of one of the overlays. */
  get revision(): number {
    let revision = this.grid.revision;
    for (let i = 0; i < this.overlays.length; i++) revision += this.overlays[i].revision;
    return revision;
  }

  accelerate(accelerator: Accelerator | undefined): void {
    this.accelerator = accelerator;
    this.timesPrepared++;
  }

  /** The grid as this unit sees it now. */
  surface(): Surface {
    this.shared ??= sharedSurface(this.grid, this.rules, this.overlays);
    return this.shared.catchUp();
  }

  /** A new surface, for a body that does not fit everywhere. */
  narrowedSurface(narrowSides: NarrowSides): Surface {
    return new Surface(this.grid, this.rules, this.overlays, { narrowSides });
  }

  /** The same unit without its prepared tables, and with this rule for diagonals. */
  twin(diagonal: GridRules['diagonal']): Unit {
    const { grid, rules, overlays, method } = this;
    const weight = method.algorithm === 'weighted-a-star' ? method.weight : undefined;
    return new Unit(grid, { ...rules, ...method, weight, diagonal, overlays });
  }

  /** The edits of the grid and the overlays as they concern this unit, in cells unless `convert` changes that. */
  watchEdits(unread?: UnreadEdits, convert = (edit: Edit) => edit): EditReader {
    const locate = (change: Change) => this.locate(change as GridChange | OverlayChange).map(convert);
    return this.reader(locate, unread);
  }

  /** The same, without those that only change what open ground costs, and so move no wall. */
  watchWalls(unread?: UnreadEdits): EditReader {
    const locate = (change: Change) => {
      const { kind, before, after } = change;
      const isPrice = (kind === 'cost' || kind === 'overlay') && before !== Infinity && after !== Infinity;
      return isPrice ? [] : this.locate(change as GridChange | OverlayChange);
    };
    return this.reader(locate, unread);
  }

  blueprint(inWorldUnits: boolean): Blueprint<GridSettings> {
    const { algorithm, heuristic, weight, observe } = this.method;
    if (observe) refuse(observe, "the finder's observe option", 'code cannot be sent to a worker');
    if (typeof heuristic === 'function') {
      refuse(heuristic, "the finder's heuristic", "code cannot be sent to a worker; name one, such as 'octile'");
    }
    const options = {
      ...this.rules,
      algorithm,
      heuristic,
      weight: algorithm === 'weighted-a-star' ? weight : undefined,
    };
    const settings = { options, inWorldUnits };
    return { kind: 'grid', maps: [this.grid, ...this.overlays], settings, tables: this.accelerator };
  }

  private reader(locate: (change: Change) => Edit[], unread: UnreadEdits | undefined): EditReader {
    const sources = [this.grid, ...this.overlays].map(({ journal }) => ({ journal, locate }));
    return new EditReader(sources, unread);
  }

  private locate(change: GridChange | OverlayChange): Edit[] {
    const { lattice } = this.grid;
    const { costs, penalties, forbid, size } = this.rules;
    const matters = (link: Link | undefined) => link !== undefined && isPassable(link, forbid);
    if (change.kind === 'link')
      return matters(change.before) || matters(change.after) ? locateChange(lattice, change) : [];
    if (change.kind === 'cost' && Object.hasOwn(costs, change.key)) return [];
    const edits = locateChange(lattice, change);
    if (change.kind === 'cost' || change.kind === 'spare-cost') return edits;

    let { cheaper } = change;
    if (change.kind === 'terrain') {
      // Without a name, it is whichever terrain the cell's chunk came with.
      const hasOwnPrice = (terrain?: string) =>
        [costs, penalties].some((own) => (terrain ? Object.hasOwn(own, terrain) : Object.keys(own).length > 0));
      if (hasOwnPrice(change.before) || hasOwnPrice(change.after)) cheaper = costs[change.after ?? ''] !== Infinity;
    }
    return edits.map((edit) => ({
      ...edit,
      cheaper,
      ...(size > 1 && { bounds: this.covering(edit.bounds as Bounds) }),
    }));
  }

  /** A big unit is placed by its top left cell, so an edit reaches those from which it would cover the edited ones. */
  private covering({ min, max }: Bounds): Bounds {
    const { lattice } = this.grid;
    const offsets = [0, this.rules.size - 1];
    // On a staggered grid, the second row or column may reach further than the first.
    const second = { x: Math.min(min.x + 1, max.x), y: Math.min(min.y + 1, max.y) };
    const corners = [min, second, max].flatMap(({ x, y }) => {
      const { u, v } = lattice.toPlace(x, y, 0);
      return offsets.flatMap((du) => offsets.map((dv) => lattice.toPoint(u - du, v - dv)));
    });
    return boundsAround(corners.map((corner) => ({ ...corner, layer: min.layer })));
  }
}
