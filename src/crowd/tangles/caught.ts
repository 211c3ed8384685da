// A joint plan holds up all whom it takes in, and pushing and giving way mostly do without one. These tell when to make one.
import { isSettledShort } from '../arrival/arrival.js';
import { takesOrders } from '../passages/members.js';
import { type AgentTable, NONE } from '../state/agent-table.js';
import type { CrowdState } from '../state/crowd-state.js';
import { MOST_EFFORT } from './tangle.js';

/** How often one may have to leave its goal for others who have arrived too. */
const FAIR_RETURNS = 2;
/** The seconds for which one may be driven to and fro, and the same where there is a yard to be sorted in. */
const OVERDUE = 20;
const OVERDUE_BY_YARD = 45;
/** Where plans do not help, agents are left to themselves: for these seconds, and twice as long each time. */
const REST_SECONDS = 15;
const MOST_DOUBLINGS = 6;
const STEPS_IN_THRONG = 60;

export function isCaught(crowd: CrowdState, row: number, hasYard: boolean): boolean {
  const { agents, time } = crowd;
  if (time < agents.untangleAt[row] || crowd.isPlanned(row) || agents.isCutOff[row]) return false;
  const isOffGoal = agents.errand[row] !== undefined || agents.isShort[row] === 1;
  const keepsLeaving = isOffGoal && agents.returns[row] > FAIR_RETURNS;
  const isHalted =
    agents.isUnderway(row) && (isNearlyStuck(crowd, row) || isOverdue(crowd, row, hasYard ? OVERDUE_BY_YARD : OVERDUE));
  const isKeptFromGoal = agents.party[row] === NONE && (keepsLeaving || hasGivenUp(agents, row));
  return (isKeptFromGoal || isHalted) && takesOrders(agents, row, time);
}

/** Whether it has settled short of a goal that nobody else keeps. */
export function hasGivenUp(agents: AgentTable, row: number): boolean {
  return isSettledShort(agents, row) && !agents.wasGoalTaken[row] && !agents.query[row]?.range;
}

function isNearlyStuck({ agents, time, settings }: CrowdState, row: number): boolean {
  const patience = settings.stuckAfter / 2;
  return agents.lastResorts[row] > 0 || Math.min(agents.stalledSeconds[row], time - agents.flowedAt[row]) > patience;
}

/** Whether it has been driven to and fro for so long, and is no nearer for it. */
function isOverdue({ agents, time }: CrowdState, row: number, seconds: number): boolean {
  const isMakingWay = agents.errandFor(row) >= 0 || agents.comer[row] !== NONE;
  return isMakingWay && time - agents.nearestAt[row] > seconds;
}

/** Counts a plan for an agent's sake, and says whether too many have now begun with all no nearer to their goals. */
export function isInVain({ agents, time }: CrowdState, row: number, stepsLeft: number): boolean {
  if (stepsLeft >= agents.fewestSteps[row]) return ++agents.vainPlans[row] >= MOST_EFFORT;
  [agents.fewestSteps[row], agents.fewestStepsAt[row], agents.vainPlans[row]] = [stepsLeft, time, 0];
  return false;
}

/** The longest plan that a throng is held up by for an agent's sake. It doubles with the time that the agent has lost. */
export function stepsAllowed(agents: AgentTable, row: number): number {
  return STEPS_IN_THRONG << Math.min(MOST_DOUBLINGS, agents.rests[row]);
}

/** Leaves an agent to itself, since plans have failed it. */
export function rest({ agents, time }: CrowdState, row: number): void {
  agents.untangleAt[row] = time + REST_SECONDS * (1 << Math.min(MOST_DOUBLINGS, agents.rests[row]++));
  agents.fewestSteps[row] = Infinity;
}

/** The same where new orders keep upsetting them. That is no reason to be stuck. */
export function putOff({ agents, time }: CrowdState, row: number): void {
  agents.untangleAt[row] = agents.awaitsPlanUntil[row] = time + REST_SECONDS;
  agents.fewestSteps[row] = Infinity;
}
