import { refuse } from '../../core/checks.js';
import type { StateVisitor } from '../../core/state.js';
import type { Pathfinder, PathResult } from '../../path/contract.js';
import { type Query, queryArguments } from '../../path/query.js';
import { PathQueue } from '../../path/queue.js';
import { type AgentTable, NONE } from '../state/agent-table.js';
import type { Asking, Purpose, Request } from '../state/records.js';

const PRIORITY: Readonly<Record<Purpose, number>> = {
  order: 0,
  repair: 0,
  detour: -1,
  room: -1,
  aside: -1,
  refresh: -2,
};
/** The work that an answer counts as, for making its path and taking that up: so much, and more by its points and length. */
const WORK_PER_ANSWER = 80;
const WORK_PER_POINT = 20;
const WORK_PER_RADIUS = 1;
/** And what trying a spot in a cage adds, since a dozen such searches follow on each other. */
const WORK_PER_SPOT = 2500;
/** The budget is spent in portions, so that a flood of quick answers keeps to it too. */
const PORTION = 128;
/** How many refreshes may wait at once, so that each starts near where its agent is; and their share of the budget. */
const MOST_REFRESHES = 8;
const REFRESH_SHARE = 1 / 4;

/** A line costs by its cells on a grid. Where units of work are dearer, it costs by its faces, as its points tell. */
function workOf(result: PathResult, radius: number, factor: number): number {
  if (result.status === 'none') return WORK_PER_ANSWER;
  const { points, length } = result.path;
  const work = WORK_PER_ANSWER + WORK_PER_POINT * points.length;
  return factor > 1
    ? Math.sqrt(factor) * work
    : work + Math.min(10 * WORK_PER_ANSWER, (WORK_PER_RADIUS * length) / radius);
}

/** The agents' searches, one for each at most, in one queue. */
export class Searches {
  private readonly agents: AgentTable;
  readonly queue: PathQueue;
  /** The id of the agent that waits for each request. */
  private readonly waiting = new Map<number, number>();
  private readonly finders: readonly Pathfinder[];
  private refreshes = 0;

  constructor(agents: AgentTable, finders: ReadonlyMap<string, Pathfinder>) {
    this.agents = agents;
    this.finders = [...finders.values()];
    this.queue = new PathQueue(Object.fromEntries(finders), { capacity: Number.MAX_SAFE_INTEGER });
  }

  get hasRoomForRefresh(): boolean {
    return this.refreshes < MOST_REFRESHES;
  }

  /** Call once the agents have been described. */
  describeState(state: StateVisitor): void {
    state.part('queue', this.queue);
    if (!state.isLoading) return;
    this.waiting.clear();
    this.refreshes = 0;
    for (let row = 0; row < this.agents.count; row++) {
      const request = this.agents.request[row];
      if (!request) continue;
      if (!this.queue.has(request.id) || this.waiting.has(request.id)) {
        refuse(request.id, 'request.id', 'the queue has no such search for the agent');
      }
      this.note(row, request);
    }
  }

  /** Asks for a route, in place of any that the agent waits for. */
  request(row: number, query: Query, details: Asking): void {
    const [from, goal, options] = queryArguments(query);
    const pathfinder = this.agents.pathfinder[row];
    const id = this.queue.request(from, goal, { ...options, pathfinder, priority: PRIORITY[details.purpose] });
    this.cancel(row);
    this.note(row, { ...details, id, from, order: this.agents.order[row] });
  }

  /** A refresh that gives place to something else is still due, or its shortcut would go unnoticed. */
  cancel(row: number): void {
    const request = this.agents.request[row];
    if (request?.purpose === 'refresh') this.agents.refreshAt[row] = 0;
    if (request) this.forget(row, request);
  }

  /** Spends a slice's budget. What edits have cost comes out of the refreshes' share, but leaves them half of it. Returns the rest. */
  step(budget: number, editWork: number, deliver: (row: number, request: Request, result: PathResult) => void): number {
    const { queue, agents } = this;
    const factor = this.workFactor;
    const forRefreshes = Math.max((budget * REFRESH_SHARE) / 2, budget * REFRESH_SHARE - editWork);
    let left = budget;
    while (left > 0 && queue.size > 0) {
      if (queue.size === this.refreshes && left < Infinity && left <= budget - forRefreshes) break;
      const portion = left < Infinity ? Math.min(left, PORTION * Math.sqrt(factor)) : left;
      left = left < Infinity ? left - portion : 0;
      for (const { id, result } of queue.step(portion / factor)) {
        const row = agents.rowOf(this.waiting.get(id) ?? NONE);
        if (row === undefined) continue; // an earlier answer has made it needless
        const request = agents.request[row] as Request;
        this.forget(row, request);
        deliver(row, request, result);
        left -= workOf(result, agents.radius[row], factor) + (request.caged ? WORK_PER_SPOT : 0);
      }
    }
    return Math.max(0, left);
  }

  get workFactor(): number {
    return this.finders.reduce((most, { workFactor = 1 }) => Math.max(most, workFactor), 1);
  }

  private forget(row: number, { id, purpose }: Request): void {
    this.queue.cancel(id);
    this.waiting.delete(id);
    this.refreshes -= +(purpose === 'refresh');
    this.agents.request[row] = undefined;
  }

  private note(row: number, request: Request): void {
    this.agents.request[row] = request;
    this.waiting.set(request.id, this.agents.id[row]);
    this.refreshes += +(request.purpose === 'refresh');
  }
}
