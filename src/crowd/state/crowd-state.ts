import { Random } from '../../core/random.js';
import type { Pathfinder } from '../../path/contract.js';
import { pickNamed } from '../../path/named-pathfinders.js';
import { movesUpFor } from '../arrival/destinations.js';
import { Searches } from '../corridor/searches.js';
import { setRadius } from '../ground.js';
import { Neighbours } from '../neighbours/neighbours.js';
import type { CrowdOptions } from '../options.js';
import { AgentTable } from './agent-table.js';
import { GateTable } from './gate-table.js';
import { Groups } from './groups.js';
import { PassageTable } from './passage-table.js';
import type { LinkCrossing } from './records.js';

/** An event, with an id in place of its agent. */
export interface Report {
  readonly type: 'arrived' | 'no-route' | 'stuck' | 'link';
  readonly id: number;
  readonly order: number;
  readonly link?: LinkCrossing;
  readonly settledShort?: true;
}

/** The squads and hordes, as a step sees them. */
export interface Leaders {
  step(dt: number): void;
  /** Tells a member where to go next. */
  look(row: number): void;
  /** Keeps those who close in on an agent from shoving it before them. Call it once precedences are set. */
  favourTargets(): void;
}

/** What the parts of a crowd share. */
export class CrowdState {
  readonly agents = new AgentTable();
  readonly gates = new GateTable();
  readonly passages = new PassageTable();
  readonly finders: ReadonlyMap<string, Pathfinder>;
  readonly settings: Required<CrowdOptions>;
  readonly groups: Groups;
  readonly near: Neighbours;
  readonly searches: Searches;
  /** Settles ties. */
  readonly salt: number;
  leaders: Leaders | undefined;
  time = 0;

  // These last for one slice of a step.
  /** The work that is left for what can wait, in the units of a search. One who finds none tries again later. */
  spareWork = 0;
  /** What the routes have left of the search budget. */
  spareSearch = 0;
  /** The work that taking in the map's edits has cost before it. */
  editWork = 0;
  /** The rows of those who cannot be moved by all, of those on links, and of those who took a link in this slice. */
  fixed: number[] = [];
  crossing: number[] = [];
  landed: number[] = [];
  /** The largest radius of any who stands or is on an errand. */
  widestStanding = 0;
  reports: Report[] = [];

  constructor(finders: ReadonlyMap<string, Pathfinder>, settings: Required<CrowdOptions>) {
    this.finders = finders;
    this.settings = settings;
    this.groups = new Groups(settings);
    this.near = new Neighbours(this.agents, this.groups);
    this.searches = new Searches(this.agents, finders);
    this.salt = new Random(settings.seed).int(0x40000000);
  }

  /** Fills in what follows from a new or loaded row. */
  enrol(row: number): void {
    const { agents } = this;
    agents.finder[row] = pickNamed(this.finders, agents.pathfinder[row], 'pathfinder')[1];
    agents.groupNumber[row] = this.groups.numberOf(agents.group[row]);
    setRadius(agents, row, agents.radius[row]);
    agents.register(row);
  }

  report(row: number, type: Report['type'], details?: Pick<Report, 'link' | 'settledShort'>): void {
    if (this.agents.errand[row] && type !== 'link') return;
    this.reports.push({ type, id: this.agents.id[row], order: this.agents.order[row], ...details });
  }

  /** Whether a joint plan says where an agent goes. */
  isPlanned(row: number): boolean {
    return this.time < this.agents.plannedUntil[row];
  }

  /** Whether an errand or a joint plan keeps an agent from its order. Its party leaves it alone meanwhile. */
  isDiverted(row: number): boolean {
    return this.agents.errand[row] !== undefined || this.isPlanned(row);
  }

  /** Whether one agent makes way when another asks it to. */
  givesWay(row: number, comer: number): boolean {
    const { agents } = this;
    if (agents.mobility[row] === 0 || agents.isCagedFor(row, comer)) return false;
    if (agents.precedence[row] > agents.precedence[comer] && !movesUpFor(agents, row, comer)) return false;
    return !this.groups.areHostile(agents.groupNumber[row], agents.groupNumber[comer]);
  }
}
