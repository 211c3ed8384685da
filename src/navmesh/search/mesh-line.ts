// Cuts a wide body's route into stretches that can be moved off their corners one by one, and joins their lines again.
// Where it is cut depends only on the turns close by, so two routes that share a part share its stretches too.
import { distance, type Point } from '../../core/point.js';
import { mixBits } from '../../core/random.js';
import { isBesideLine } from '../../core/segment.js';
import type { Edit, EditReader, UnreadEdits } from '../../map/journal.js';
import type { Path, PathLink } from '../../path/contract.js';
import type { Finisher, Line } from '../../path/finishing.js';
import { makePath, type WithPath, walksOf } from '../../path/path.js';
import type { Steps } from '../../path/preparable.js';
import type { Query } from '../../path/query.js';
import { distanceToSegment } from '../geometry.js';
import { locateNear, placeBeside } from '../ground/locate.js';
import { pointOf } from '../ground/place.js';
import type { View } from '../view.js';
import { reachOf } from './avoided-discs.js';
import { Barriers, marginOf } from './barriers.js';
import { retrace, retraceByLeg } from './check-path.js';
import { isShortWay } from './footing.js';
import { Clearing, type Window } from './keep-clear.js';

/** What a line needs of its pathfinder. */
interface Site {
  /** Up to date with the mesh. */
  readonly view: View;
  watchEdits(unread?: UnreadEdits): EditReader;
  placed(edit: Edit): Edit[];
}

/** No two cuts are within this many legs of each other. */
const CUTS_APART = 3;
/** A stretch looks at least this many legs beyond the one that it ends on. */
const LOOKAHEAD = 2;
/** How far from a route the mesh can matter while its line is drawn, in widths of the body or of the widest disc that it avoids. */
const REACH = 4;

const NO_LINE: Line = { points: [] };

export class MeshLine implements Finisher<Path, Window> {
  private readonly site: Site;
  private readonly query: Query;
  /** The width of the body, or of the widest disc. */
  private readonly width: number;
  private readonly reach: number;

  constructor(site: Site, query: Query) {
    this.site = site;
    this.query = query;
    this.width = reachOf(query, marginOf(site.view.ground, query.radius));
    this.reach = REACH * Math.max(this.width, 2 * query.radius);
  }

  watchWalls(unread?: UnreadEdits): EditReader {
    return this.site.watchEdits(unread);
  }

  isBeside(edit: Edit, route: readonly Point[], line = NO_LINE): boolean {
    const [points, reach] = line.points.length > 0 ? [line.points, 2 * this.query.radius] : [route, this.reach];
    return this.site.placed(edit).some(({ bounds }) => !bounds || isBesideLine(bounds, points, reach));
  }

  /** A half-drawn line holds faces by their numbers, which an edit may change well beyond its own bounds. */
  guard(route: readonly Point[]): () => boolean {
    const { view } = this.site;
    const { faces } = view.ground;
    let { version } = faces;
    return () => {
      const changed = this.site.view === view ? faces.changedSince(version) : undefined;
      version = faces.version;
      return changed?.every((face) => !isBesideLine(faces.boundsOf(face), route, this.reach)) ?? false;
    };
  }

  stretchesOf({ path }: WithPath<Path>): Window[] {
    return walksOf(path).flatMap((walk) => this.windowsOf(this.turnsOf(walk), path.points[0]));
  }

  *draw(window: Window, from: Point | undefined): Steps<Line> {
    const { view } = this.site;
    if (!window.isFirst && !from) return NO_LINE;
    const barriers = Barriers.of(view, this.query, window.origin) as Barriers;
    const cleared = yield* new Clearing(view.ground, barriers, this.query.radius, window).line(from);
    if (!cleared) return NO_LINE;
    const { points, cost } = yield* retraceByLeg(view, makePath(cleared, 0));
    return cost < Infinity ? { points, cost } : NO_LINE;
  }

  /** A path that keeps the body clear of walls, or the very same if that does. */
  join(draft: WithPath<Path>, lines: readonly Line[]): Path {
    const { view } = this.site;
    const { path } = draft;
    const windows = this.stretchesOf(draft);
    const [wayOut, wayIn] = this.shortWays(draft);
    const walks = walksOf(path);
    const firsts = windows.flatMap(({ isFirst }, i) => (isFirst ? [i] : []));
    const cleared = firsts
      .map((first, i) => lines.slice(first, firsts[i + 1]))
      .map((own) => (own.every(({ points }) => points.length > 0) ? own : undefined));
    if (!wayOut && !wayIn && !cleared.some(Boolean)) return path;
    const priced = (points: readonly Point[]): Line => retrace(view, makePath(points, 0));
    const points: Point[] = [];
    const links: PathLink[] = [];
    let cost = 0;
    for (const [i, walk] of walks.entries()) {
      const link = path.links[i];
      const line = this.tiedTogether(cleared[i] ?? [priced(walk)]);
      const before = i === 0 && wayOut ? priced([wayOut, walk[0]]) : NO_LINE;
      const after = !link && wayIn ? priced([walk[walk.length - 1], wayIn]) : NO_LINE;
      for (const point of [...before.points.slice(0, -1), ...line.points, ...after.points.slice(1)]) points.push(point);
      for (const part of [before, line, after, link]) cost += part?.cost ?? 0;
      if (link) links.push({ ...link, index: points.length - 1 });
    }
    return makePath(points, cost, links);
  }

  /** Only the points at which a walk turns on the plane. */
  private turnsOf(points: readonly Point[]): Point[] {
    const { tolerance } = this.site.view.ground.scale;
    const turns = [points[0]];
    for (let i = 1; i < points.length; i++) {
      const next = points[i + 1];
      if (!next || distanceToSegment(turns[turns.length - 1], next, points[i]) > tolerance) turns.push(points[i]);
    }
    return turns;
  }

  /** A leg is cut if it is long enough to have a straight part, and draws the lowest lot of those near it. */
  private windowsOf(turns: readonly Point[], origin: Point): Window[] {
    const { width } = this;
    const lengthOf = (leg: number) => distance(turns[leg], turns[leg + 1]);
    const lots = turns
      .slice(1)
      .map(({ x, y }, leg) =>
        lengthOf(leg) < width ? Infinity : mixBits(mixBits((64 * x) / width) + (64 * y) / width),
      );
    const windows: Window[] = [];
    let first = 0;
    const windowTo = (end: number) => ({ route: turns.slice(first, end), origin, isFirst: first === 0 });
    for (let leg = CUTS_APART; leg < lots.length; leg++) {
      const isLowest = (lot: number, i: number) => i === CUTS_APART || lots[leg] < lot;
      if (!lots.slice(leg - CUTS_APART, leg + CUTS_APART + 1).every(isLowest)) continue;
      let [end, ahead] = [leg + 1, 0];
      while (end < lots.length && (end <= leg + LOOKAHEAD || ahead < 2 * width)) ahead += lengthOf(end++);
      if (end + 1 >= lots.length) break;
      windows.push({ ...windowTo(end + 2), endsOn: leg - first });
      first = leg;
    }
    return [...windows, windowTo(turns.length)];
  }

  /** The lines of one walk, without the points at which they only meet. */
  private tiedTogether(lines: readonly Line[]): Line {
    const { tolerance } = this.site.view.ground.scale;
    const points = [...lines[0].points];
    for (const {
      points: [tie, ...rest],
    } of lines.slice(1)) {
      if (distanceToSegment(points[points.length - 2], rest[0], tie) <= tolerance / 16) points.pop();
      points.push(...rest);
    }
    return { points, cost: lines.reduce((sum, { cost = 0 }) => sum + cost, 0) };
  }

  /** Where the body is and is to be, if the search has moved those ends a short way to where there is room. */
  private shortWays({ status, path, goalIndex = 0 }: WithPath<Path>): (Point | undefined)[] {
    const { ground } = this.site.view;
    const { from, targets, range, snap, radius } = this.query;
    const wayTo = (given: Point, point: Point) => {
      const end = locateNear(ground, given, snap);
      const isMoved = end && distance(end, point) > 2 * ground.scale.tolerance;
      return isMoved && isShortWay(ground, end, placeBeside(ground, point, end), radius)
        ? pointOf(ground, end)
        : undefined;
    };
    const isAtGoal = status === 'found' && range === 0;
    return [wayTo(from, path.points[0]), isAtGoal ? wayTo(targets[goalIndex], path.points.at(-1) as Point) : undefined];
  }
}
