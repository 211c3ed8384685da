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
  /** Changes when half-drawn lines cannot go on, though no edit is beside them. */
  readonly version?: number;
  /** The edits that can have moved a wall. */
  watchWalls(unread?: UnreadEdits): EditReader;
  /** Whether an edit can change the line along some points. */
  isBeside(edit: Edit, route: readonly Point[]): boolean;
  stretchesOf(draft: WithPath<P>): S[];
  /** `from` is where the line before it ends. */
  draw(stretch: S, from: Point | undefined): Steps<Line>;
}

/** One pass along a draft. */
interface Round<P extends Path<unknown>> {
  readonly draft: WithPath<P>;
  readonly stretches: readonly Stretch[];
  readonly lines: Line[];
  /** How many parts of the next line have been paid for. */
  parts: number;
  /** Whether the map has changed since it began. */
  isEdited: boolean;
}

interface Drawn extends Stretch {
  readonly line: Line;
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
  private drawing: { readonly steps: Steps<Line>; readonly version?: number; parts: number } | undefined;

  constructor(finisher: Finisher<P>, saved?: SavedFinishing<P>) {
    this.finisher = finisher;
    this.edits = finisher.watchWalls(saved?.unread);
    this.round = saved?.round && readRound(saved.round);
    for (const [key, { route, line }] of requireArray(saved?.drawn ?? [], 'drawn'))
      this.drawn.set(requireString(key, 'a key'), { route: readPoints(route), line: readLine(line) });
  }

  get isDone(): boolean {
    return this.round?.lines.length === this.round?.stretches.length;
  }

  begin(draft: WithPath<P>): void {
    this.round = { draft, stretches: this.finisher.stretchesOf(draft), lines: [], parts: 0, isEdited: false };
    this.drawing = undefined;
  }

  /** Forgets what the edits since the last call have spoilt. */
  catchUp(): void {
    const { finisher, drawn, round } = this;
    const edits = this.edits.read();
    if (edits.length === 0) return;
    const isSpoilt = ({ route }: Stretch) => edits.some((edit) => finisher.isBeside(edit, route));
    for (const [key, stretch] of drawn) if (isSpoilt(stretch)) drawn.delete(key);
    if (round && !this.isDone && isSpoilt(round.stretches[round.lines.length])) this.drawing = undefined;
  }

  /** Goes on with the round, and returns the work that it spent. Lines that it has already cost nothing. */
  advance(work: number): number {
    const { finisher, drawn } = this;
    const round = this.round as Round<P>;
    const { stretches, lines } = round;
    let spent = 0;
    while (!this.isDone) {
      const [stretch, from] = [stretches[lines.length], lines.at(-1)?.points.at(-1)];
      const key = JSON.stringify([stretch, from]);
      let line = drawn.get(key)?.line;
      if (!line && spent >= work) break;
      const { version } = finisher;
      if (!line && this.drawing?.version !== version) this.drawing = undefined;
      while (!line) {
        this.drawing ??= { steps: finisher.draw(stretch, from), version, parts: 0 };
        if (spent >= work) return spent;
        const part = this.drawing.steps.next();
        if (part.done) line = part.value;
        else if (++this.drawing.parts > round.parts) [spent, round.parts] = [spent + part.value, round.parts + 1];
      }
      drawn.set(key, { route: stretch.route, line });
      lines.push(line);
      [round.parts, this.drawing] = [0, undefined];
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
}

function readPoints(points: readonly Point[]): Point[] {
  return requireArray(points, 'a line').map((point) => readPoint(point, 'a point of a line'));
}

function readLine({ points, cost }: Line): Line {
  return { points: readPoints(points), ...(cost !== undefined && { cost: requireNonNegative(cost, 'its cost') }) };
}

function readRound<P extends Path<unknown>>({ draft, stretches, lines, parts, isEdited }: Round<P>): Round<P> {
  for (const { route } of requireArray(stretches, 'stretches')) readPoints(route);
  requireInteger(requireArray(lines, 'lines').length, 'lines.length', 0, stretches.length);
  return {
    draft: copyData(draft),
    stretches: copyData(stretches),
    lines: lines.map(readLine),
    parts: requireInteger(parts, 'parts'),
    isEdited: requireBoolean(isEdited, 'isEdited'),
  };
}
