// How the parts of a joint plan are saved.
import { refuse, requireArray, requireInteger, requireNonNegative, requirePositive } from '../../core/checks.js';
import { readPoint } from '../../core/point.js';
import type { Stand } from '../tangles/network.js';
import { LINING_UP, type Schedule } from '../tangles/schedule.js';
import { MOST_EFFORT, type Tangle } from '../tangles/tangle.js';
import { NONE } from './agent-table.js';
import { copiedBy } from './records.js';

function readIndexes(indexes: readonly number[], name: string, count = Number.MAX_SAFE_INTEGER): number[] {
  return requireArray(indexes, name).map((index) => requireInteger(index, `an index in ${name}`, 0, count - 1));
}

function readStand({ node, point }: Stand, name: string): Stand {
  return { node: requireInteger(node, `a node in ${name}`, 0), point: readPoint(point, `a point in ${name}`) };
}

export const PROGRESS = copiedBy<readonly number[]>((progress, name) =>
  requireArray(progress, name).map((visits) => requireInteger(visits, `a count in ${name}`, LINING_UP)),
);

export const TANGLE = copiedBy<Tangle>(({ radius, posedAt, effort, mostSteps, pieces, barred }, name) => ({
  radius: requirePositive(radius, `${name}.radius`),
  posedAt: requireNonNegative(posedAt, `${name}.posedAt`),
  effort: requireInteger(effort, `${name}.effort`, 1, MOST_EFFORT),
  ...(mostSteps !== undefined && { mostSteps: requireInteger(mostSteps, `${name}.mostSteps`, 1) }),
  pieces: requireArray(pieces, `${name}.pieces`).map(({ id, from, to }) => ({
    id: requireInteger(id, `an id in ${name}`),
    from: readStand(from, name),
    ...(to && { to: readStand(to, name) }),
  })),
  barred: readIndexes(barred, `${name}.barred`),
}));

export const SCHEDULE = copiedBy<Schedule>(({ spots, visits, goals, stepsLeft }, name) => ({
  spots: requireArray(spots, `${name}.spots`).map((spot) => readPoint(spot, `a spot in ${name}`)),
  visits: requireArray(visits, `${name}.visits`).map((own) => {
    if (requireArray(own, `${name}.visits`).length === 0) refuse(own, `${name}.visits`, 'every piece starts somewhere');
    return own.map(([spot, piece, visit]) => [
      requireInteger(spot, `a spot in ${name}`, 0, spots.length - 1),
      requireInteger(piece, `a piece in ${name}`, NONE, visits.length - 1),
      requireInteger(visit, `a visit in ${name}`, 0, (visits[piece]?.length ?? 1) - 1),
    ]);
  }),
  goals: readIndexes(goals, `${name}.goals`, spots.length),
  stepsLeft: requireInteger(stepsLeft, `${name}.stepsLeft`, 0),
}));
