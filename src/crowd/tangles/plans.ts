// Makes plans out of the moves on a board, and weighs them.
import type { Route, Task } from '../../mapf/task.js';
import type { Steps } from '../../path/preparable.js';
import { Board, type Move } from './board.js';

export interface Plan {
  readonly moves: readonly Move[];
  /** How long it takes if each piece moves as soon as it may. */
  readonly steps: number;
  /** The steps that the pieces have to go after it, were each alone. */
  readonly stepsLeft: number;
}

const MOVES_PER_PORTION = 1000;
/** The work that looking at a move counts as. */
const WORK_PER_MOVE = 5;

/** Goes through some moves, a portion at a time. */
export function* eachMove(moves: readonly Move[], visit: (move: Move) => void): Steps<void> {
  for (let first = 0; first < moves.length; first += MOVES_PER_PORTION) {
    const portion = moves.slice(first, first + MOVES_PER_PORTION);
    for (const move of portion) visit(move);
    yield WORK_PER_MOVE * portion.length;
  }
}

export function stepsLeftFrom({ distances }: Task, spots: Int32Array): number {
  return distances.reduce((sum, toGoal, piece) => sum + toGoal[spots[piece]], 0);
}

export function stepsOf(routes: readonly Route[]): number {
  return Math.max(...routes.map((route) => route.length)) - 1;
}

/** A board on which some routes have been walked. In each step, the head of a file goes first. */
export function* boardAfter({ floor, starts }: Task, routes: readonly Route[]): Steps<Board> {
  const board = new Board(floor, starts);
  const advance = (piece: number, step: number) => {
    const [from, to] = [board.spots[piece], routes[piece][step]];
    if (to === undefined || to === from) return;
    if (!board.isFree(to)) advance(board.pieces[to], step);
    board.walk([from, to]);
  };
  for (let step = 1, last = stepsOf(routes); step <= last; step++) {
    for (const piece of routes.keys()) advance(piece, step);
    yield board.takeWork();
  }
  return board;
}

export function* planOf(task: Task, board: Board): Steps<Plan> {
  const moves = yield* withoutDetours(task, board.moves);
  const movedAt = new Int32Array(task.starts.length);
  const leftAt = new Int32Array(task.floor.size);
  yield* eachMove(moves, ({ piece, from, to }) => {
    leftAt[from] = movedAt[piece] = Math.max(movedAt[piece] + 1, leftAt[to]);
  });
  return { moves, steps: Math.max(...movedAt), stepsLeft: stepsLeftFrom(task, board.spots) };
}

/** A piece that comes back to a spot which nobody has used meanwhile need not have left it. */
function* withoutDetours({ floor, starts }: Task, moves: readonly Move[]): Steps<Move[]> {
  const movesTo = Array.from({ length: floor.size }, (): Move[] => []);
  const movesBy = Array.from(starts, (start, piece) => {
    const placing = { piece, from: start, to: start };
    movesTo[start].push(placing);
    return [placing];
  });
  const kept = new Set<Move>();
  yield* eachMove(moves, (move) => {
    const [own, last] = [movesBy[move.piece], movesTo[move.to].at(-1)];
    if (last?.piece !== move.piece) {
      kept.add(move);
      own.push(move);
      movesTo[move.to].push(move);
      return;
    }
    for (const needless of own.splice(own.lastIndexOf(last) + 1)) {
      kept.delete(needless);
      movesTo[needless.to].splice(movesTo[needless.to].lastIndexOf(needless), 1);
    }
  });
  return [...kept];
}
