import { requireArray, requireInteger } from '../../core/checks.js';
import { type Point, readPoint } from '../../core/point.js';
import { copiedBy, NAME } from './records.js';
import { Table, within } from './table.js';

export const MOST_GATES = 64;

/** A line from wall to wall. Those may go who cross it from the side that is open in a `Segment`. */
export interface Bar {
  readonly from: Point;
  readonly to: Point;
  /** At the mouth of a lane: a place on the open ground before it. */
  readonly outside?: Point;
}

const BARS = copiedBy<readonly Bar[]>((bars, name) => {
  requireInteger(requireArray(bars, name).length, `${name}.length`, 1, 2);
  return bars.map(({ from, to, outside }) => ({
    from: readPoint(from, `a point in ${name}`),
    to: readPoint(to, `a point in ${name}`),
    ...(outside && { outside: readPoint(outside, `a point in ${name}`) }),
  }));
});

/** The bottlenecks at which two streams take turns. Times are on the crowd's clock. */
export class GateTable extends Table {
  /** A door has one. A lane has one at its entry and one at its exit, so far apart on foot. */
  readonly bars = this.values(BARS);
  readonly span = this.numbers(0, within(0));
  /** That of the one who drew it. Those who are hostile to it do not mind the gate. */
  readonly group = this.values(NAME);
  /** When the present turn began, and the highest priority among those who have it. */
  readonly turnedAt = this.numbers();
  readonly priority = this.numbers();
  /** When somebody last came up to it with the turn, last gained ground with it, and last came up against it. */
  readonly usedAt = this.numbers();
  readonly flowedAt = this.numbers();
  readonly wantedAt = this.numbers();

  isLane(gate: number): boolean {
    return this.span[gate] > 0;
  }

  /** Whether anybody has gained ground in the present turn. */
  hasFlowed(gate: number): boolean {
    return this.flowedAt[gate] > this.turnedAt[gate];
  }
}
