// In single file nobody overtakes, so a passage fills like a stack: whoever is bound deepest must go in first. These
// work out who is out of sequence and must come out again, and who must wait outside for another.
import { sharesGoal } from '../arrival/destinations.js';
import { PASSING } from '../ground.js';
import type { CrowdState } from '../state/crowd-state.js';
import { isUnsorted, type Member, yields } from './members.js';
import type { Passage, Station } from './passage.js';

/** In seconds of walking: from how far one who is bound deeper is waited for, and how early those inside come out for it. */
export const LONGEST_WAIT = 30;
const NOTICE_SECONDS = 2;
/** In radii: the lead that one who is bound deeper must have before the next sets off. */
const LEAD = 3;

export class Sequence {
  private readonly crowd: CrowdState;
  private readonly passage: Passage;
  private readonly members: readonly Member[];
  private readonly inside: readonly Member[];

  /** Sets `leaves` for all who must, and clears `isBound` for those whom no sorting could help. */
  constructor(crowd: CrowdState, passage: Passage, members: readonly Member[]) {
    this.crowd = crowd;
    this.passage = passage;
    this.members = members;
    this.inside = members.filter(({ isInside }) => isInside);
    for (const member of members) member.isBound &&= !this.isShutOut(member);
    for (const other of this.inside) {
      if (other.leaves || isUnsorted(crowd.agents, other.row) || this.isShutIn(other)) continue;
      other.leaves = members.some((member) => member !== other && this.displaces(member, other));
    }
    // From the deepest outwards, since each who comes out drives out all who are before it.
    for (const member of this.inside.toReversed()) {
      if (!this.comesOut(member)) continue;
      for (const other of this.inside) {
        const isInWay =
          passage.bars(other.at, member.at) ||
          (other.isBound &&
            other.goal !== undefined &&
            passage.bars(other.goal, member.at) &&
            !passage.bars(member.at, other.at));
        if (other === member || this.comesOut(other) || isUnsorted(crowd.agents, other.row)) continue;
        other.leaves ||=
          isInWay && this.cannotPass(member, other, other.isBound ? member.at.leastWidth : other.at.width);
      }
    }
  }

  /** Whether anybody is on the way outwards whom an outsider would meet in single file. */
  isEmptyingOn(outsider: Member): boolean {
    const meets = (member: Member) => this.cannotPass(member, outsider, member.at.leastWidth);
    return this.inside.some((member) => (this.comesOut(member) || this.changesBranch(member)) && meets(member));
  }

  /** The least lead that those who must go before an outsider have on it, as a share of what they need. */
  leadOver(member: Member): number {
    if (this.isEmptyingOn(member)) return -1;
    let least = Infinity;
    for (const first of this.members) {
      if (first.isInside || !member.goal || !this.goesFirst(first, member, member.goal)) continue;
      if (-first.at.depth > LONGEST_WAIT * this.crowd.agents.mobility[first.row]) continue;
      least = Math.min(least, (first.at.depth - member.at.depth) / (LEAD * this.passage.survey.radius));
    }
    return least;
  }

  /** One who passes through a passage with two mouths need not come out by the first. */
  private comesOut({ leaves, isBound, goal }: Member): boolean {
    return leaves || (isBound && !goal && this.passage.mouths.length === 1);
  }

  /** Whether a member must go back to a fork to get to its goal. */
  private changesBranch({ at, goal, isBound, isInside }: Member): boolean {
    return isBound && isInside && goal !== undefined && this.passage.areApart(at, goal);
  }

  /** Whether a member has a claim to get past the station that another means to keep. */
  private goesFirst(member: Member, other: Member, kept: Station): boolean {
    if (!member.isBound || !member.goal || !this.passage.bars(kept, member.goal)) return false;
    return (
      this.cannotPass(member, other, kept.width) &&
      yields(this.crowd, other.row, member.row) &&
      !sharesGoal(this.crowd.agents, member.row, other.row)
    );
  }

  /** Whether another, who is inside, would keep a member from its goal. */
  private displaces(member: Member, other: Member): boolean {
    const { passage, crowd } = this;
    const { at, goal } = member;
    if (!member.isBound || !goal || !yields(this.crowd, other.row, member.row) || this.comesOut(other)) return false;
    const speed = crowd.agents.mobility[member.row];
    if (-at.depth / speed > other.at.depth / crowd.agents.mobility[other.row] + NOTICE_SECONDS && !other.isBound)
      return false;
    if (-at.depth > LONGEST_WAIT * speed) return false;
    const isIdle = !other.goal && !other.isBound;
    const kept = isIdle || crowd.agents.isShort[other.row] ? other.at : other.goal;
    if (!kept || !this.cannotPass(member, other, Math.min(kept.width, other.at.width))) return false;
    const reach = crowd.agents.radius[member.row] + crowd.agents.radius[other.row];
    // One who only stands there is in the way on the goal itself too.
    const past = isIdle ? { ...goal, depth: goal.depth + 0.9 * reach } : goal;
    const isOnGoal = isIdle && (passage.bars(kept, past) || (passage.bars(goal, kept) && kept.depth < past.depth));
    const isDeeper = member.isInside && !member.leaves && passage.bars(other.at, at);
    if (this.changesBranch(member) && !member.leaves) {
      const fork = passage.forkOf(at.node, goal.node) - reach;
      const isOnWayBack = (station: Station) => station.depth > fork && passage.bars(station, at);
      const isMet = other.isBound && !passage.bars(at, other.at) && (isOnWayBack(kept) || passage.bars(at, kept));
      if (isOnWayBack(other.at) || isMet) return true;
      return (isOnGoal || this.goesFirst(member, other, kept)) && kept.depth > fork;
    }
    if (isIdle && isDeeper) return kept.depth > goal.depth - 0.9 * reach;
    if (!isOnGoal && !this.goesFirst(member, other, kept)) return false;
    const isPast = member.isInside && !member.leaves && passage.bars(kept, at) && !passage.bars(at, other.at);
    return !isDeeper && !isPast;
  }

  private cannotPass(a: Member, b: Member, width: number): boolean {
    const { agents, groups } = this.crowd;
    if (groups.passThrough(agents.groupNumber[a.row], agents.groupNumber[b.row])) return false;
    return width < (1 + PASSING) * (agents.radius[a.row] + agents.radius[b.row]);
  }

  private standsFirm(other: Member, member: Member): boolean {
    if (other === member || !this.crowd.agents.isStanding(other.row) || yields(this.crowd, other.row, member.row))
      return false;
    return this.cannotPass(member, other, other.at.width);
  }

  /** Whether one who will not make way stands between a member and the mouth. */
  private isShutIn(member: Member): boolean {
    return this.inside.some((other) => this.passage.bars(other.at, member.at) && this.standsFirm(other, member));
  }

  /** The same between a member and its goal. */
  private isShutOut(member: Member): boolean {
    const { passage } = this;
    const barsGoal = ({ at }: Member) => member.goal !== undefined && passage.bars(at, member.goal);
    return this.inside.some(
      (other) => passage.bars(other.at, member.at) !== barsGoal(other) && this.standsFirm(other, member),
    );
  }
}
