// The heuristic: the best of up to three lower bounds on the cost to the nearest goal.
//
// One is the way on the same map with no walls and only its cheapest terrain, through any links if they are few. One
// counts the usual terrain's price, but for what the map's bargains could save. One comes from prepared landmarks.
import { requireLimit } from '../../core/checks.js';
import type { Place } from '../lattice.js';
import { Metric } from '../metric.js';
import type { Heuristic } from '../rules.js';
import type { Arc } from '../surface/arcs.js';
import type { Bargains } from '../surface/bargains.js';
import type { Surface } from '../surface/surface.js';
import type { Bound, Guide } from './guide.js';

/** Goal cells that are measured to as one: they lie within `radius` of a place, at the cheapest prices. */
interface Target extends Place {
  readonly radius: number;
  /** The same at the usual prices, and the way there from the nearest bargain. */
  readonly usualRadius: number;
  readonly fromBargain: number;
  readonly bound: Bound | undefined;
  /** No route from the start to it costs less. */
  least: number;
}

/** The entrance of a link, with the estimate from there if that link is taken. */
interface Anchor extends Place {
  readonly cost: number;
}

/** What an estimate measures to. */
export interface Aim {
  readonly start: number;
  readonly cells: readonly number[];
  /** Whether the cells lie together, as those of a goal with a range do. */
  readonly isCluster: boolean;
}

const ANY_LAYER = -1;
// Past these, a looser estimate is the faster one.
const MAX_TARGETS = 8;
const MAX_ANCHORED_LINKS = 24;

/** The heuristic of one query, on the map as it is now. */
export class Estimate {
  private readonly targets: Target[] = [];
  private readonly anchors: Anchor[] = [];
  private readonly metric: Metric;
  private readonly bargains: Bargains | undefined;
  /** Whether the links are too many for anchors, and count only as bargains. */
  private readonly hasManyLinks: boolean = false;
  /** Whether one goal cell at (`goalU`, `goalV`) is all that there is to measure to, and nothing beats walking. */
  private readonly isSimple: boolean = true;
  private readonly goalU: number = 0;
  private readonly goalV: number = 0;
  private readonly major: number;
  private readonly minor: number;
  private readonly bound: Bound | undefined;
  private readonly heuristic: Heuristic | undefined;
  private readonly surface: Surface;
  private readonly goals: readonly number[];
  /** The bargains as they were when it was made. */
  private readonly offer: Bargains['all'] | undefined;
  private readonly usualMetric: Metric | undefined;

  /** Without an aim it is 0 everywhere, as for a flood. */
  constructor(surface: Surface, aim?: Aim, heuristic?: Heuristic, guide?: Guide) {
    const { lattice, rules, prices, arcs } = surface;
    const isZero = !aim || heuristic === 'zero';
    this.surface = surface;
    this.goals = aim?.cells ?? [];
    this.heuristic = heuristic;
    this.metric = new Metric(lattice, rules, isZero ? 0 : prices.cheapestStraight, prices.cheapestDiagonal, heuristic);
    this.major = this.metric.major;
    this.minor = this.metric.minor;
    if (isZero) return;

    this.hasManyLinks = arcs.linkCount > MAX_ANCHORED_LINKS;
    const hasCheapGround = !heuristic && prices.usualStraight > prices.cheapestStraight;
    this.bargains = this.hasManyLinks || hasCheapGround ? surface.bargains : undefined;
    this.offer = this.bargains?.all;
    this.usualMetric = this.bargains?.metric;
    this.chooseTargets(aim, guide);
    const { u, v, radius, bound } = this.targets[0];
    this.goalU = u | 0; // `at` works on 32-bit integers
    this.goalV = v | 0;
    this.bound = bound;
    const isOneCell = this.targets.length === 1 && radius === 0 && lattice.layers === 1;
    const isUnbeaten = this.anchors.length === 0 && (this.bargains?.all.rate ?? 1) === 1;
    this.isSimple = isOneCell && isUnbeaten && this.metric.isPlain && typeof heuristic !== 'function';
  }

  /** The estimate at a cell, whose lattice coordinates and cost so far are given. */
  at(cell: number, u: number, v: number, layer: number, g: number): number {
    if (this.isSimple === false) return this.toNearest(cell, u, v, layer, g);
    // The usual case has no branch: a sign bit, spread over the word, takes the place of abs and min.
    const du = u - this.goalU;
    const dv = v - this.goalV;
    const across = (du ^ (du >> 31)) - (du >> 31);
    const down = (dv ^ (dv >> 31)) - (dv >> 31);
    const shortfall = (across - down) & ((across - down) >> 31);
    const way = this.major * (across - shortfall) + this.minor * (down + shortfall);
    return this.bound === undefined ? way : Math.max(way, this.bound.at(cell));
  }

  atCell(cell: number, g: number): number {
    const { u, v, layer } = this.surface.lattice.placeOf(cell);
    return this.at(cell, u, v, layer, g);
  }

  /** Whether it gives just what an earlier one did, if both have the same guide. A caller's heuristic may not. */
  equals(other: Estimate): boolean {
    if (typeof this.heuristic === 'function') return false;
    if (this.offer !== other.offer || this.usualMetric !== other.usualMetric) return false;
    const describe = ({ metric, targets, anchors, hasManyLinks }: Estimate) => {
      const places = targets.map((target) => ({ ...target, bound: undefined }));
      return JSON.stringify([metric.way(1, 0), metric.way(1, 1), places, anchors, hasManyLinks]);
    };
    return describe(this) === describe(other);
  }

  private toNearest(cell: number, u: number, v: number, layer: number, g: number): number {
    if (typeof this.heuristic === 'function') return this.askCaller(this.heuristic, cell);
    const { targets, bargains } = this;
    const byLink = this.byLink(u, v, layer);
    const toBargain = bargains ? bargains.gap(bargains.all.entrances, u, v) : 0;
    let best = Infinity;
    // The targets come cheapest first, so once one cannot be the nearest, none after it can.
    for (let i = 0; i < targets.length && targets[i].least - g < best; i++) {
      best = Math.min(best, this.toTarget(targets[i], cell, u, v, layer, byLink, toBargain));
    }
    return best;
  }

  private toTarget(
    target: Target,
    cell: number,
    u: number,
    v: number,
    layer: number,
    byLink: number,
    toBargain: number,
  ) {
    const { bargains } = this;
    let estimate = this.hasManyLinks ? 0 : Math.min(byLink, this.onFoot(target, u, v, layer));
    if (bargains) {
      // A route that takes any bargain pays the usual price until its first and after its last.
      const { rate } = bargains.all;
      const usual = Math.max(0, bargains.metric.way(u - target.u, v - target.v) - target.usualRadius);
      estimate = Math.max(estimate, rate * usual + (1 - rate) * Math.min(usual, toBargain + target.fromBargain));
    }
    return target.bound ? Math.max(estimate, target.bound.at(cell)) : estimate;
  }

  private onFoot(target: Target, u: number, v: number, layer: number): number {
    if (target.layer !== layer && target.layer !== ANY_LAYER) return Infinity;
    return Math.max(0, this.metric.way(u - target.u, v - target.v) - target.radius);
  }

  private byLink(u: number, v: number, layer: number): number {
    const { anchors, metric } = this;
    let least = Infinity;
    for (let i = 0; i < anchors.length; i++) {
      const anchor = anchors[i];
      if (anchor.layer === layer) least = Math.min(least, metric.way(u - anchor.u, v - anchor.v) + anchor.cost);
    }
    return least;
  }

  /** The goals that look cheapest get a target each, and the rest share one. */
  private chooseTargets({ start, cells, isCluster }: Aim, guide: Guide | undefined): void {
    const { targets, metric } = this;
    const { lattice } = this.surface;
    const { u, v, layer } = lattice.placeOf(start);
    let groups = isCluster || cells.length === 1 ? [cells] : cells.map((cell) => [cell]);
    if (groups.length > MAX_TARGETS) {
      const wayTo = ({ u: goalU, v: goalV }: Place) => metric.way(goalU - u, goalV - v);
      const ranked = cells.map((cell) => ({ cell, way: wayTo(lattice.placeOf(cell)) })).sort((a, b) => a.way - b.way);
      const rest = ranked.splice(MAX_TARGETS - 1).map(({ cell }) => cell);
      groups = [...ranked.map(({ cell }) => [cell]), rest];
    }
    for (const group of groups) targets.push(this.enclose(group, guide?.boundTo(start, group)));
    if (!this.hasManyLinks && !this.surface.arcs.isEmpty) this.addAnchors();
    if (targets.length === 1) return;

    const byLink = this.byLink(u, v, layer);
    const toBargain = this.bargains?.gap(this.bargains.all.entrances, u, v) ?? 0;
    const leastTo = (target: Target) => this.toTarget(target, start, u, v, layer, byLink, toBargain);
    for (const [i, group] of groups.entries()) {
      // The circle round scattered goals may hold the start, though each of them is far from it.
      const ofEach = group.reduce((least, cell) => Math.min(least, leastTo(this.enclose([cell]))), Infinity);
      targets[i].least = Math.max(ofEach, leastTo(targets[i]));
    }
    targets.sort((a, b) => +(a.least > b.least) - +(a.least < b.least));
  }

  private enclose(cells: readonly number[], bound?: Bound): Target {
    const { bargains, metric } = this;
    const { lattice } = this.surface;
    let { u, v, layer } = lattice.placeOf(cells[0]);
    let radius = 0;
    let usualRadius = 0;
    if (cells.length > 1) {
      const places = cells.map((cell) => lattice.placeOf(cell));
      u = Math.round(places.reduce((sum, place) => sum + place.u, 0) / places.length);
      v = Math.round(places.reduce((sum, place) => sum + place.v, 0) / places.length);
      for (const place of places) {
        if (place.layer !== layer) layer = ANY_LAYER;
        radius = Math.max(radius, metric.way(u - place.u, v - place.v));
        usualRadius = Math.max(usualRadius, bargains?.metric.way(u - place.u, v - place.v) ?? 0);
      }
    }
    const fromBargain = bargains ? Math.max(0, bargains.gap(bargains.all.exits, u, v) - usualRadius) : 0;
    return { u, v, layer, radius, usualRadius, fromBargain, bound, least: 0 };
  }

  /** Dijkstra's algorithm backwards from the goals, over the links alone. */
  private addAnchors(): void {
    const { surface, metric } = this;
    const soFar = ({ u, v, layer }: Place) =>
      this.targets.reduce(
        (least, target) => Math.min(least, this.onFoot(target, u, v, layer)),
        this.byLink(u, v, layer),
      );
    const isUsable = ({ from, to }: Arc) => surface.isOpen(from) && surface.isOpen(to);
    const waiting = surface.arcs.all.filter(isUsable).map((arc) => ({ arc, cost: arc.link.cost + soFar(arc.exit) }));
    while (waiting.length > 0) {
      const best = waiting.reduce((a, b) => (b.cost < a.cost ? b : a));
      waiting.splice(waiting.indexOf(best), 1);
      const { u, v, layer } = best.arc.entrance;
      // A link that is of no use beside the walk to one goal may still be the way to another.
      if (best.cost >= (this.targets.length > 1 ? this.byLink(u, v, layer) : soFar(best.arc.entrance))) continue;
      this.anchors.push({ u, v, layer, cost: best.cost });
      for (const other of waiting) {
        const { link, exit } = other.arc;
        if (exit.layer === layer)
          other.cost = Math.min(other.cost, link.cost + metric.way(exit.u - u, exit.v - v) + best.cost);
      }
    }
  }

  private askCaller(heuristic: Exclude<Heuristic, string>, cell: number): number {
    const { lattice } = this.surface;
    return this.goals.reduce((least, goal) => {
      const estimate = heuristic(lattice.pointOf(cell), lattice.pointOf(goal));
      return Math.min(least, requireLimit(estimate, "the heuristic's result"));
    }, Infinity);
  }
}
