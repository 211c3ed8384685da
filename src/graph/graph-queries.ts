import { refuse, requireInteger } from '../core/checks.js';
import { type Point, readPoint } from '../core/point.js';
import type { Edit, EditReader, UnreadEdits } from '../map/journal.js';
import type { Attempt, Searchable } from '../path/attempt.js';
import type { PathResult } from '../path/contract.js';
import type { WithPath } from '../path/path.js';
import type { Query } from '../path/query.js';
import type { Routes } from './all-pairs.js';
import type { Graph } from './graph.js';
import { aimOf, GraphGoal, nodeAt, type Place } from './graph-goal.js';
import type { GraphPath, GraphRules } from './graph-rules.js';
import { GraphAttempt, type SavedAttempt } from './graph-search.js';

/** A pathfinder's searches on a graph. */
export class GraphQueries implements Searchable<GraphPath> {
  private readonly graph: Graph;
  private readonly rules: GraphRules;
  private readonly table: Routes | undefined;

  constructor(graph: Graph, rules: GraphRules, table: Routes | undefined) {
    this.graph = graph;
    this.rules = rules;
    this.table = table;
  }

  readonly readPoint = (value: Place | number, name: string): Place => {
    if (typeof value === 'number') {
      if (!this.graph.hasNode(value)) refuse(value, name, this.graph.network.nodeSlots.faultOf(value, 'node'));
      return { ...this.graph.position(value), graphNode: value };
    }
    const point = readPoint(value, name);
    return value.graphNode === undefined ? point : { ...point, graphNode: requireInteger(value.graphNode, name) };
  };

  watchEdits(unread?: UnreadEdits): EditReader {
    return this.graph.watchEdits(unread);
  }

  begin(query: Query, durable: boolean): Attempt<GraphPath> {
    return new GraphAttempt(this.rules, query, durable ? undefined : this.table);
  }

  resume(query: Query, saved: unknown): Attempt<GraphPath> {
    return new GraphAttempt(this.rules, query, undefined, saved as SavedAttempt);
  }

  blockedLeg({ nodes }: GraphPath, fromLeg: number): number | undefined {
    for (let leg = fromLeg; leg < nodes.length - 1; leg++) {
      if (this.rules.costBetween(nodes[leg], nodes[leg + 1]) === Infinity) return leg;
    }
    return undefined;
  }

  placeOn({ points, nodes }: GraphPath, index: number): Place {
    return { ...points[index], graphNode: nodes[index] };
  }

  recheck(result: WithPath<GraphPath>, query: Query): WithPath<GraphPath> | undefined {
    const { network } = this.rules;
    const { nodes } = result.path;
    if (nodes[0] !== nodeAt(network, query.from) || this.blockedLeg(result.path, 0) !== undefined) return undefined;
    const path = this.rules.pathThrough(nodes);
    const last = nodes.length - 1;
    const arrives = new GraphGoal(query, aimOf(this.rules, query)).includes(nodes[last], path.points[last]);
    if (arrives) return { status: 'found', path, expanded: result.expanded };
    return result.status === 'partial' ? { ...result, path } : undefined;
  }

  leastCostPast({ nodes }: Edit, query: Query): number {
    const { network } = this.rules;
    const start = nodeAt(network, query.from);
    if (!nodes || start === undefined) return 0;
    const aim = aimOf(this.rules, query);
    const estimate = new GraphGoal(query, aim).estimator(network, undefined);
    const fromStart = new GraphGoal({ ...query, range: 0 }, { ...aim, ends: [network.positionOf(start) as Point] });
    const estimateBack = fromStart.estimator(network, undefined);
    const slots = nodes.filter((node) => this.graph.hasNode(node)).map((node) => network.nodeSlots.of(node));
    return slots.reduce((least, slot) => Math.min(least, estimateBack(slot) + estimate(slot)), Infinity);
  }

  present(result: PathResult<GraphPath>, { targets }: Query): PathResult<GraphPath> {
    if (result.status !== 'found' || targets.length === 1) return result;
    const end = result.path.nodes.at(-1);
    const isEnd = (place: Place) => nodeAt(this.rules.network, place) === end;
    return { ...result, goalIndex: targets.findIndex(isEnd) };
  }
}
