// One step for all units, by priority inheritance with backtracking (Okumura, Machida, Défago and Tamura, 2022): a unit
// takes its best spot, and whoever stands there has to move first. Two that meet in a corridor would push each other to
// and fro for ever, so one backs out to a junction and pulls the other along (Okumura, 2023).
import { NEVER, NONE } from './floor.js';
import type { Task } from './task.js';

/** Results of `wayOn` that are no spot. */
const DEAD_END = -1;
const JUNCTION = -2;
const WORK_PER_UNIT = 3;
/** A step nearer the goal outweighs the neighbours that it hinders. */
const STEP_RANK = 16;

/** A unit in a chain of pushes. The chain can be as long as the crowd, which is too deep for recursion. */
interface Push {
  unit: number;
  /** The spots it could take, best first. */
  readonly choices: number[];
  choiceCount: number;
  tried: number;
  /** The unit to pull along, if it is backing out. */
  follower: number;
}

export class Pibt {
  /** Where each unit goes. */
  readonly next: Int32Array;
  private now: Int32Array;
  private readonly task: Task;
  /** By spot: who stands there, and who will. */
  private readonly occupant: Int32Array;
  private readonly claimant: Int32Array;
  private readonly chain: Push[] = [];
  private readonly ranks: number[] = [];

  constructor(task: Task) {
    this.task = task;
    this.now = task.starts;
    this.next = new Int32Array(task.starts.length).fill(NONE);
    this.occupant = new Int32Array(task.floor.size).fill(NONE);
    this.claimant = new Int32Array(task.floor.size).fill(NONE);
  }

  /** Starts a step from these spots. */
  begin(spots: Int32Array): void {
    const { now, next, occupant, claimant } = this;
    for (let unit = 0; unit < now.length; unit++) {
      occupant[now[unit]] = NONE;
      if (next[unit] !== NONE) claimant[next[unit]] = NONE;
    }
    next.fill(NONE);
    for (let unit = 0; unit < spots.length; unit++) occupant[spots[unit]] = unit;
    this.now = spots;
    this.task.budget.left -= 1 + (spots.length >> 3);
  }

  /** Sends a unit to a spot, unless it would meet another there or on the way. */
  claim(unit: number, spot: number): boolean {
    const { occupant, now, next } = this;
    if (this.claimant[spot] !== NONE) return false;
    for (let other = occupant[spot]; other !== NONE && other !== unit; other = occupant[next[other]]) {
      if (next[other] === now[unit]) return false;
      if (!this.task.isOneByOne || next[other] === NONE || next[other] === now[other]) break;
    }
    this.claimant[spot] = unit;
    next[unit] = spot;
    return true;
  }

  /** Moves the units that have no spot yet, in this order. Returns whether all found one. */
  complete(order: Int32Array): boolean {
    for (const unit of order) if (this.next[unit] === NONE && !this.move(unit)) return false;
    return true;
  }

  private move(first: number): boolean {
    const { chain, now, next, occupant, claimant } = this;
    let depth = 0;
    this.weighChoices(depth, first);
    while (depth >= 0) {
      const push = chain[depth];
      if (push.tried === push.choiceCount) {
        // It stays, so whoever pushed it has to choose again.
        next[push.unit] = now[push.unit];
        claimant[now[push.unit]] = push.unit;
        depth--;
        continue;
      }
      const spot = push.choices[push.tried++];
      if (!this.claim(push.unit, spot)) continue;
      const pushed = occupant[spot];
      if (pushed === NONE || next[pushed] !== NONE) break;
      this.weighChoices(++depth, pushed);
    }
    for (let link = depth; link >= 0; link--) {
      const { unit, follower, tried } = chain[link];
      if (follower === NONE || tried > 1 || next[follower] !== NONE) continue;
      const { floor, distances } = this.task;
      const vacated = now[unit];
      if (floor.hasStep(now[follower], vacated) && distances[follower][vacated] < NEVER) this.claim(follower, vacated);
    }
    return depth >= 0;
  }

  private weighChoices(depth: number, unit: number): void {
    const { floor, random, budget } = this.task;
    const { starts, spots } = floor.exits;
    const { ranks } = this;
    const distances = this.task.distances[unit];
    const here = this.now[unit];
    this.chain[depth] ??= { unit, choices: [], choiceCount: 0, tried: 0, follower: NONE };
    const push = this.chain[depth];
    const { choices } = push;
    let count = 0;
    for (let exit = starts[here], end = starts[here + 1]; exit <= end; exit++) {
      const spot = exit < end ? spots[exit] : here;
      if (distances[spot] === NEVER) continue;
      const rank = distances[spot] * STEP_RANK + this.hindrance(here, spot) + random.next();
      let place = count++;
      for (; place > 0 && ranks[place - 1] > rank; place--) {
        ranks[place] = ranks[place - 1];
        choices[place] = choices[place - 1];
      }
      ranks[place] = rank;
      choices[place] = spot;
    }
    push.unit = unit;
    push.choiceCount = count;
    push.tried = 0;
    push.follower = choices[0] === here ? NONE : this.findFollower(unit, here, choices[0]);
    if (push.follower !== NONE) {
      for (let low = 0, high = count - 1; low < high; low++, high--) {
        [choices[low], choices[high]] = [choices[high], choices[low]];
      }
    }
    budget.left -= WORK_PER_UNIT;
  }

  /** How many of the neighbours would still have this unit in their way after its move. */
  private hindrance(here: number, spot: number): number {
    const { floor, distances } = this.task;
    const { starts, spots } = floor.exits;
    let hindered = 0;
    for (let exit = starts[here]; exit < starts[here + 1]; exit++) {
      const other = this.occupant[spots[exit]];
      if (other !== NONE && spots[exit] !== spot && distances[other][spot] < distances[other][here]) hindered++;
    }
    return hindered;
  }

  /** The unit with which this one has to change places before it can go on to `ahead`. */
  private findFollower(unit: number, here: number, ahead: number): number {
    const { occupant } = this;
    const { starts, spots } = this.task.floor.exits;
    const facing = occupant[ahead];
    let follower = NONE;
    if (facing !== NONE && this.next[facing] === NONE && this.mustPass(unit, facing, here, ahead)) follower = facing;
    for (let exit = starts[here]; follower === NONE && exit < starts[here + 1]; exit++) {
      const behind = occupant[spots[exit]];
      if (behind !== NONE && behind !== facing && this.mustPass(behind, unit, here, ahead)) follower = behind;
    }
    return follower !== NONE && this.leadsToJunction(ahead, here) ? follower : NONE;
  }

  /** Whether pushing another unit down the corridor would end with each still wanting to get past the other. */
  private mustPass(pusher: number, pushed: number, pusherSpot: number, pushedSpot: number): boolean {
    const own = this.task.distances[pusher];
    const other = this.task.distances[pushed];
    let back = pusherSpot;
    let front = pushedSpot;
    while (own[front] < own[back]) {
      const onward = this.wayOn(back, front);
      if (onward === JUNCTION) return false;
      if (onward === DEAD_END) break;
      back = front;
      front = onward;
    }
    return other[back] < other[front] && (own[back] === 0 || own[front] < own[back]);
  }

  private leadsToJunction(from: number, through: number): boolean {
    let back = from;
    let front = through;
    for (let steps = 0; front >= 0 && front !== from && steps < this.task.floor.size; steps++) {
      const onward = this.wayOn(back, front);
      back = front;
      front = onward;
    }
    return front === JUNCTION;
  }

  /** The one spot that continues a corridor. A niche in which a unit has reached its goal does not count. */
  private wayOn(back: number, front: number): number {
    const { floor, goals, budget } = this.task;
    const { starts, spots } = floor.exits;
    let onward = DEAD_END;
    budget.left -= 0.25;
    for (let exit = starts[front]; exit < starts[front + 1]; exit++) {
      const spot = spots[exit];
      const unit = this.occupant[spot];
      if (spot === back || (unit !== NONE && goals[unit] === spot && floor.exitCount(spot) === 1)) continue;
      if (onward !== DEAD_END) return JUNCTION;
      onward = spot;
    }
    return onward;
  }
}
