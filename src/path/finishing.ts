// Draws the line that keeps a wide body clear along its route, within a search's budget. The line is drawn stretch by
// stretch, so an edit spoils only the stretches beside it, and the next draft takes over those that it shares.
import { requireArray, requireBoolean, requireInteger, requireNonNegative, requireString } from '../core/checks.js';
import { type Point, readPoint } from '../core/point.js';
import { copyData } from '../core/saved-values.js';
import type { Edit, EditReader, UnreadEdits } from '../map/journal.js';
import type { Path } from './contract.js';
import type { WithPath } from './path.js';
import { finish, type Steps } from './preparable.js';

/** A part of a route whose line can be drawn by itself. A map may add plain data of its own. */
export interface Stretch {
  readonly route: readonly Point[];
}

/** What was drawn for a stretch. */
export interface Line {
  /** There are none if it could not be drawn. */
  readonly points: readonly Point[];
  /** Given on maps where it costs otherwise than the route. */
  readonly cost?: number;
}

/** How a map draws the line for one query. */
export interface Finisher<P extends Path<unknown>, S extends Stretch = Stretch> {
  /** The edits that can have moved a wall. */
  watchWalls(unread?: UnreadEdits): EditReader;
  /** Whether an edit can change the line along a route. That is given once it has been drawn. */
  isBeside(edit: Edit, route: readonly Point[], line?: Line): boolean;
  /** A test of whether a line that is begun now can still go on, where edits that are not beside it may prevent that. */
  guard?(route: readonly Point[]): () => boolean;
  stretchesOf(draft: WithPath<P>): S[];
  /** `from` is where the line before it ends. */
  draw(stretch: S, from: Point | undefined): Steps<Line>;
}

/** One pass along a draft. */
interface Round<P extends Path<unknown>> {
  readonly draft: WithPath<P>;
  readonly stretches: readonly Stretch[];
  readonly lines: Line[];
  /** How many parts of the next line have been paid for, and with how much work. */
  parts: number;
  work: number;
  /** Whether the map has changed since it began. */
  isEdited: boolean;
}

interface Drawn extends Stretch {
  readonly line: Line;
  readonly work: number;
}

/** A `Finishing` as data. */
export interface SavedFinishing<P extends Path<unknown>> {
  readonly round?: Round<P>;
  readonly drawn: readonly (readonly [key: string, Drawn])[];
  readonly unread: UnreadEdits;
}

/** The lines of some stretches, with no budget. */
export function drawAtOnce<S extends Stretch>(
  finisher: Pick<Finisher<Path<unknown>, S>, 'draw'>,
  stretches: readonly S[],
): Line[] {
  const lines: Line[] = [];
  for (const stretch of stretches) lines.push(finish(finisher.draw(stretch, lines.at(-1)?.points.at(-1))));
  return lines;
}

export class Finishing<P extends Path<unknown>> {
  round: Round<P> | undefined;
  private readonly finisher: Finisher<P>;
  private readonly edits: EditReader;
  /** The lines that no edit has come beside, by their stretch and their start. */
  private readonly drawn = new Map<string, Drawn>();
  /** The line in hand. It is only a cache, since doing the paid parts again brings it back. */
  private drawing: { readonly steps: Steps<Line>; readonly canGoOn?: () => boolean; parts: number } | undefined;

  constructor(finisher: Finisher<P>, saved?: SavedFinishing<P>) {
    this.finisher = finisher;
    this.edits = finisher.watchWalls(saved?.unread);
    this.round = saved?.round && readRound(saved.round);
    for (const [key, { route, line, work }] of requireArray(saved?.drawn ?? [], 'drawn'))
      this.drawn.set(requireString(key, 'a key'), {
        route: readPoints(route),
        line: readLine(line),
        work: requireNonNegative(work, 'work'),
      });
  }

  get isDone(): boolean {
    return this.round?.lines.length === this.round?.stretches.length;
  }

  begin(draft: WithPath<P>): void {
    this.round = { draft, stretches: this.finisher.stretchesOf(draft), lines: [], parts: 0, work: 0, isEdited: false };
    this.drawing = undefined;
  }

  /** Forgets the lines that edits since the last call have spoilt. Returns the work that those took. */
  catchUp(): number {
    const { finisher, drawn, round } = this;
    const edits = this.edits.read();
    if (edits.length === 0) return 0;
    const isSpoilt = (route: readonly Point[], line?: Line) =>
      edits.some((edit) => finisher.isBeside(edit, route, line));
    if (round && !this.isDone && isSpoilt(round.stretches[round.lines.length].route)) this.drawing = undefined;
    const spoilt = [...drawn].filter(([, { route, line }]) => isSpoilt(route, line));
    for (const [key] of spoilt) drawn.delete(key);
    return spoilt.reduce((sum, [, { work }]) => sum + work, 0);
  }

  /** Goes on with the round, and returns the work that it spent. Lines that it has already cost nothing. */
  advance(work: number): number {
    const round = this.round as Round<P>;
    const { stretches, lines } = round;
    let spent = 0;
    while (!this.isDone) {
      const [stretch, from] = [stretches[lines.length], lines.at(-1)?.points.at(-1)];
      const key = JSON.stringify([stretch, from]);
      if (!this.drawn.has(key)) {
        const before = round.work;
        const line = this.draw(round, stretch, from, before + work - spent);
        spent += round.work - before;
        if (!line) break;
        this.drawn.set(key, { route: stretch.route, line, work: round.work });
      }
      lines.push((this.drawn.get(key) as Drawn).line);
      [round.parts, round.work, this.drawing] = [0, 0, undefined];
    }
    return spent;
  }

  /** What it shares with the original is never changed. */
  save(): SavedFinishing<P> {
    const { round, drawn, edits } = this;
    return {
      ...(round && { round: { ...round, lines: [...round.lines] } }),
      drawn: [...drawn],
      unread: edits.unread(),
    };
  }

  /** Goes on with the next line until it is drawn, or its work has reached `until`. */
  private draw(round: Round<P>, stretch: Stretch, from: Point | undefined, until: number): Line | undefined {
    const { finisher } = this;
    if (!this.drawing || this.drawing.canGoOn?.() === false)
      this.drawing = { steps: finisher.draw(stretch, from), canGoOn: finisher.guard?.(stretch.route), parts: 0 };
    while (round.work < until) {
      const part = this.drawing.steps.next();
      if (part.done) return part.value;
      if (++this.drawing.parts <= round.parts) continue;
      round.parts++;
      round.work += part.value;
    }
    return undefined;
  }
}

function readPoints(points: readonly Point[]): Point[] {
  return requireArray(points, 'a line').map((point) => readPoint(point, 'a point of a line'));
}

function readLine({ points, cost }: Line): Line {
  return { points: readPoints(points), ...(cost !== undefined && { cost: requireNonNegative(cost, 'its cost') }) };
}

function readRound<P extends Path<unknown>>({ draft, stretches, lines, parts, work, isEdited }: Round<P>): Round<P> {
  for (const { route } of requireArray(stretches, 'stretches')) readPoints(route);
  requireInteger(requireArray(lines, 'lines').length, 'lines.length', 0, stretches.length);
  return {
    draft: copyData(draft),
    stretches: copyData(stretches),
    lines: lines.map(readLine),
    parts: requireInteger(parts, 'parts'),
    work: requireNonNegative(work, 'work'),
    isEdited: requireBoolean(isEdited, 'isEdited'),
  };
}
