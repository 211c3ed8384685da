import { requireInstance, requireInteger, requireNonNegative } from '../core/checks.js';
import { WaywiseError } from '../core/errors.js';
import { clamp } from '../core/maths.js';
import { restoreFrom } from '../core/snapshot.js';
import type { Stateful, StateVisitor } from '../core/state.js';
import { loadState, saveState } from '../core/state-snapshot.js';
import type { Pathfinder } from '../path/contract.js';
import { type Pathfinders, pickNamed, readPathfinders } from '../path/named-pathfinders.js';
import { Agent } from './agent.js';
import { Avoidance } from './avoidance/avoidance.js';
import { noticeEdits } from './corridor/edits.js';
import { MapWatch, type Unread } from './corridor/map-watch.js';
import { land } from './ground.js';
import { type AgentOptions, type CrowdOptions, readAgentOptions, readCrowdOptions } from './options.js';
import { Parties } from './squads/parties.js';
import { type AgentTable, NO_ROUTE, NONE } from './state/agent-table.js';
import { CrowdState } from './state/crowd-state.js';
import { MOST_GATES } from './state/gate-table.js';
import { MOST_PASSAGES } from './state/passage-table.js';
import type { LinkCrossing } from './state/records.js';
import {
  type CrowdSnapshot,
  checkCount,
  checkNarrows,
  enrolAgents,
  FORMAT,
  loadOptions,
  type SavedCrowd,
  saveOptions,
} from './state/snapshot.js';
import { fromVersion1 } from './state/snapshot-v1.js';
import { advance, firstLookAfter, takeStock } from './step.js';

/** What happened to an agent during a step. */
export interface CrowdEvent {
  /** The state that it entered, or 'link' when it starts across one. */
  readonly type: 'arrived' | 'no-route' | 'stuck' | 'link';
  readonly agent: Agent;
  /** The number of the order that this concerns. */
  readonly order: number;
  /** With 'link': the link, with both ends. */
  readonly link?: LinkCrossing;
  /** With 'arrived': there only if others left it no room at its goal. */
  readonly settledShort?: true;
}

/** A frame is cut into slices, in each of which nobody moves further than its radius, within these seconds. */
const SHORTEST_SLICE = 1 / 240;
const LONGEST_SLICE = 1 / 20;
/** Time beyond this many slices of one frame is dropped. */
const MOST_SLICES = 12_000;
/** Those who stand look round now and then. If that has moved nobody for so long, more time will not. */
const QUIET_SECONDS = 1.5;

/** Agents that find their way on a map, and keep out of each other and the walls. */
export class Crowd implements Stateful {
  /** @internal */
  readonly parties: Parties;
  private readonly state: CrowdState;
  private readonly avoidance: Avoidance;
  private readonly watches = new Map<string, MapWatch>();
  private readonly members = new Map<number, Agent>();
  /** The members as a list, made when it is needed. */
  private list: readonly Agent[] | undefined;
  private nextId = 0;
  /** The kinds of body that have been rehearsed. No answer depends on it. */
  private readonly rehearsed = new Set<string>();

  /** Takes one pathfinder, or several by name. Those of grids are put in world units. */
  constructor(pathfinders: Pathfinders, options: CrowdOptions = {}) {
    const finders = readPathfinders(pathfinders, 'pathfinders');
    for (const [name, given] of finders) finders.set(name, given.forWalking?.() ?? given);
    for (const [name, finder] of finders) this.watches.set(name, new MapWatch(finder));
    this.state = new CrowdState(finders, readCrowdOptions(options));
    this.state.leaders = this.parties = new Parties(this.state);
    this.avoidance = new Avoidance(this.state);
  }

  /** Continues a saved crowd exactly, given what its constructor took and the maps as they were. */
  static restore(pathfinders: Pathfinders, snapshot: CrowdSnapshot): Crowd {
    readPathfinders(pathfinders, 'pathfinders');
    return restoreFrom(snapshot, FORMAT, () => {
      const saved = snapshot.version === 1 ? fromVersion1(snapshot) : (snapshot as SavedCrowd);
      const [gates, passages] = [saved.gates, saved.passages].map((table) => table ?? { count: 0, columns: {} });
      checkCount(saved);
      requireInteger(gates.count, 'gates.count', 0, MOST_GATES);
      requireInteger(passages.count, 'passages.count', 0, MOST_PASSAGES);
      return loadState(new Crowd(pathfinders, loadOptions(saved.options)), { ...saved, gates, passages });
    });
  }

  /** The agents in the order added. Adding or removing one makes a new list, so it is safe to do so in a loop. */
  get agents(): readonly Agent[] {
    this.list ??= Object.freeze([...this.members.values()]);
    return this.list;
  }

  /** The agent with an id, unless it has been removed. */
  get(id: number): Agent | undefined {
    return this.members.get(id);
  }

  /** Adds an idle agent. One that is placed just off open ground is moved onto it. */
  add(options: AgentOptions): Agent {
    const { state } = this;
    const { agents } = state;
    const body = readAgentOptions(options);
    const [pathfinder, finder] = pickNamed(state.finders, options.pathfinder, 'agent.pathfinder');
    this.rehearse(pathfinder, finder, body);
    const id = this.nextId++;
    const row = agents.addRow();
    for (const name of ['radius', 'maxSpeed', 'maxAcceleration', 'heading', 'priority'] as const) {
      agents[name][row] = body[name] + 0;
    }
    agents.id[row] = id;
    agents.bodyHeight[row] = body.height;
    agents.precedence[row] = body.priority + 0;
    agents.speeds[row] = body.speeds;
    agents.group[row] = body.group;
    agents.pathfinder[row] = pathfinder;
    agents.data[row] = options.data;
    agents.lookAt[row] = state.time + firstLookAfter(id, row);
    state.enrol(row);
    land(agents, row, body.position);
    const agent = new Agent(state, id);
    this.members.set(id, agent);
    this.list = undefined;
    return agent;
  }

  /** Takes an agent out for good. */
  remove(agent: Agent): void {
    if (this.members.get(requireInstance(agent, 'agent', Agent).id) !== agent) {
      throw new WaywiseError('invalid-state', `agent ${agent.id} was removed already, or belongs to another crowd`);
    }
    agent.leave();
    this.members.delete(agent.id);
    this.list = undefined;
  }

  /** Moves every agent on by `dt` seconds, and returns what happened. A long frame is taken in slices. */
  step(dt: number): CrowdEvent[] {
    if (requireNonNegative(dt, 'dt') === 0) return [];
    const { state, avoidance } = this;
    state.reports = [];
    for (const watch of this.watches.values()) {
      const edits = watch.read();
      watch.finder.passFrame?.();
      if (edits.length === 0) continue;
      watch.finder.catchUp?.(); // or the first search after a quiet spell would pay for every chunk that has come
      noticeEdits(state, watch.finder, edits);
      this.parties.noticeEdits(watch.finder, edits);
    }
    const longest = clamp(takeStock(state), SHORTEST_SLICE, LONGEST_SLICE);
    const slices = Math.min(MOST_SLICES, Math.ceil((dt / longest) * (1 - 1e-9)));
    const slice = slices < MOST_SLICES ? dt / slices : longest;
    advance(state, avoidance, slice);
    for (let done = 1, quiet = 0; done < slices && quiet < QUIET_SECONDS; done++) {
      quiet = isAtRest(state.agents) ? quiet + slice : 0;
      takeStock(state);
      advance(state, avoidance, slice);
    }
    return state.reports.map(({ id, ...report }) => ({ ...report, agent: this.members.get(id) as Agent }));
  }

  /** The agents, their orders and their half-done searches as JSON-safe data. The maps are not in it. */
  snapshot(): CrowdSnapshot {
    return saveState(this);
  }

  recipe(): object {
    return { ...FORMAT, options: saveOptions(this.state.settings) };
  }

  describeState(visitor: StateVisitor): void {
    const { state, members, watches } = this;
    const { agents } = state;
    state.time = visitor.number('time', state.time, requireNonNegative);
    this.nextId = visitor.number('nextId', this.nextId, requireInteger);
    visitor.group('unread', () => {
      for (const [name, watch] of watches) {
        const unread = visitor.data<Unread | undefined, never>(name, visitor.isLoading ? undefined : watch.unread());
        if (visitor.isLoading) watches.set(name, new MapWatch(watch.finder, unread));
      }
    });
    if (visitor.purpose === 'frame') this.describeHandles(visitor);
    agents.describeRows(visitor, 'agents');
    if (visitor.isLoading && visitor.purpose === 'snapshot') {
      for (const id of enrolAgents(state, this.nextId)) members.set(id, new Agent(state, id));
    } else if (visitor.isLoading) {
      agents.registerAll();
      for (let row = 0; row < agents.count; row++)
        agents.finder[row] = state.finders.get(agents.pathfinder[row] as string) as Pathfinder;
    }
    visitor.group('gates', () => state.gates.describeRows(visitor, 'columns'));
    visitor.group('passages', () => state.passages.describeRows(visitor, 'columns'));
    if (visitor.isLoading && visitor.purpose === 'snapshot') checkNarrows(state);
    state.searches.describeState(visitor);
    this.parties.describeIn(visitor);
  }

  /** Has the map build what searches for a body need, which a step would otherwise pay for. It may also refuse the place. */
  private rehearse(
    name: string,
    finder: Pathfinder,
    { position, radius }: Pick<AgentOptions, 'position' | 'radius'>,
  ): void {
    // Once the game runs, groundwork comes out of the searches' budgets.
    if (this.state.time > 0 && finder.groundwork?.(radius, true)) return void finder.findPath(position, position);
    for (const { queue } of [this.state.searches, this.parties]) queue.prepareFor(radius, name);
    finder.findPath(position, position, { radius });
    const kind = `${name} ${radius.toPrecision(1)}`;
    if (this.rehearsed.has(kind)) return;
    this.rehearsed.add(kind);
    const aside = (radii: number) => ({ ...position, x: position.x + radii * radius });
    for (const avoid of [[], [{ center: aside(-4), radius }]]) {
      finder.findPath(position, aside(8), { radius, avoid, snap: 8 * radius });
    }
  }

  /** The objects that the game holds. Those that go take their rows with them, before the table is overwritten. */
  private describeHandles(visitor: StateVisitor): void {
    const { state, members, agents } = this;
    const present = visitor.list('members', agents, ({ id }: { id: number }) => new Agent(state, id));
    if (present === agents) return;
    members.clear();
    for (const agent of present) members.set(agent.id, agent);
    for (const agent of agents) if (members.get(agent.id) !== agent) agent.keepLastState();
    this.list = undefined;
  }
}

/** Whether nobody moves, or waits to. */
function isAtRest(agents: AgentTable): boolean {
  for (let row = 0; row < agents.count; row++) {
    if (agents.isUnderway(row) || agents.request[row] || agents.crossing[row] || agents.comer[row] !== NONE)
      return false;
    if (agents.velocityX[row] !== 0 || agents.velocityY[row] !== 0 || agents.dodgeSeconds[row] > 0) return false;
    if (agents.state[row] === NO_ROUTE && agents.refreshAt[row] < Infinity) return false;
  }
  return true;
}
