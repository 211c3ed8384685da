// Solves a sliding puzzle by rule, where a search would lose its way. The pieces first fill the goals in any order. Then
// neighbours change places, at a junction and leaving all else as it was, until each is on its own (Auletta, Monti,
// Parente and Persiano, 1999; Luna and Bekris, 2011).
import type { Steps } from '../../path/preparable.js';
import type { Board } from './board.js';

/** The spots of two pieces that stand side by side. */
type Pair = [number, number];

/** Takes to its goal each piece that can get there. */
export function* swapIntoPlace(board: Board, goals: Int32Array): Steps<void> {
  const isGoal = (spot: number) => goals.includes(spot);
  for (const goal of goals) {
    if (!board.isFree(goal)) continue;
    const [way] = board.waysFrom([goal], (spot) => !board.isFree(spot) && !isGoal(spot));
    board.shift((way as number[]).reverse());
    yield board.takeWork();
  }
  const settled = new Set<number>();
  for (const goal of outermostFirst(board, goals)) {
    const piece = goals.indexOf(goal);
    const [way = []] = board.waysFrom(
      [board.spots[piece]],
      (spot) => spot === goal,
      (spot) => settled.has(spot),
    );
    for (let from = 0, to = 1; to < way.length; to++) {
      if (!board.isFree(way[to]) && (yield* exchange(board, way.slice(from, to + 1)))) from = to;
    }
    if (board.spots[piece] === goal) settled.add(goal);
    yield board.takeWork();
  }
}

/** In this order, no goal lies between two later ones. */
function outermostFirst(board: Board, goals: Int32Array): number[] {
  const order = new Set<number>();
  for (const root of goals) {
    if (order.has(root)) continue;
    for (const way of board.waysFrom([root], (spot) => goals.includes(spot))) order.add(way[way.length - 1]);
  }
  return [...order].reverse();
}

/** Has the pieces at the ends of a way change places, if they can. All others end where they began. */
function* exchange(board: Board, way: readonly number[]): Steps<boolean> {
  const before = board.moves.length;
  const spots = way.slice(-2) as Pair;
  const approaches = walkUp(board, way) ? approachesOf(board, spots) : [];
  const met = board.moves.length;
  for (const approach of approaches) {
    yield board.takeWork();
    const pair: Pair = [...spots];
    const sidings = bringTo(board, pair, approach);
    if (sidings.length < 2) {
      board.takeBack(met);
      continue;
    }
    const there = board.moves.slice(before);
    const junction = approach[approach.length - 1];
    const behind = otherOf(pair, junction);
    board.walk([junction, sidings[0]]);
    board.walk([behind, junction, sidings[1]]);
    board.walk([sidings[0], junction, behind]);
    board.walk([sidings[1], junction]);
    for (const { from, to } of there.reverse()) board.walk([to, from]);
    return true;
  }
  board.takeBack(before);
  return false;
}

/** Takes the piece at the start of a way up to the one at its end. One on a junction between them may have to step aside. */
function walkUp(board: Board, way: readonly number[]): boolean {
  for (let i = 1; i < way.length - 1; i++) {
    if (!board.vacate(way[i], [way[i - 1], way[way.length - 1]], way.slice(i + 1))) return false;
    board.walk([way[i - 1], way[i]]);
  }
  return true;
}

function otherOf(pair: Pair, spot: number): number {
  return pair[0] === spot ? pair[1] : pair[0];
}

/** The ways by which a pair can come to a junction, nearest first. Each begins where the one who leads stands. */
function* approachesOf(board: Board, pair: Pair): Generator<number[], void> {
  for (const way of board.waysFrom(pair, (spot) => board.neighbours[spot].length > 2)) {
    yield way;
    if (way.length > 1) continue;
    // It may have to back off the junction, so that others can cross from one branch to another.
    const behind = otherOf(pair, way[0]);
    for (const back of board.neighbours[behind]) if (back !== way[0]) yield [behind, back, behind, way[0]];
  }
}

/** Leads a pair on to a junction, pushing others aside, and returns the free spots beside that. */
function bringTo(board: Board, pair: Pair, approach: readonly number[]): number[] {
  const junction = approach[approach.length - 1];
  for (let i = 1; i < approach.length; i++) {
    const [lead, next] = [approach[i - 1], approach[i]];
    if (pair.includes(next)) continue;
    if (!board.vacate(next, pair)) return [];
    // Once the pair stands on the junction, nobody can cross it.
    if (next === junction) clearSidings(board, pair, junction);
    board.walk([lead, next]);
    board.walk([otherOf(pair, lead), lead]);
    [pair[0], pair[1]] = [next, lead];
  }
  return clearSidings(board, pair, junction);
}

function clearSidings(board: Board, pair: Pair, junction: number): number[] {
  const sidings: number[] = [];
  const beside = board.neighbours[junction].filter((spot) => !pair.includes(spot));
  for (const spot of beside.sort((a, b) => +board.isFree(b) - +board.isFree(a))) {
    if (sidings.length < 2 && board.vacate(spot, pair, [junction, ...sidings])) sidings.push(spot);
  }
  return sidings;
}
