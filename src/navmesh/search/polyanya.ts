// A* over cones and nodes. Polyanya turns at a corner as soon as a cone meets it. Here the corner waits in the open
// list like any node, so it is looked behind just once, from its cheapest side, and links and goals fit in alike.
import { MinHeap } from '../../core/heap.js';
import * as faceConstants from '../faces.js';
import * as cornerConstants from '../ground/corners.js';
import type { Ground } from '../ground/ground.js';
import { departs, otherEnd } from '../ground/link-ends.js';
import type { View } from '../view.js';
import type { Estimate } from './estimate.js';
import type { LocatedQuery } from './located-query.js';
import * as nodeConstants from './nodes.js';
import { type Node, Nodes } from './nodes.js';
import { type Cone, LOOK_AGAIN, type Onlooker, Sweep } from './sweep.js';
import type { Tolls } from './tolls.js';
import { Waypoints } from './waypoints.js';
import type { Wedge } from './wedges.js';

// Engines fold a module's own constants into its loops, but not those that it imports.
const { NONE } = faceConstants;
const { CREASE, EITHER_WAY, LEFT, MOUTH, RIGHT } = cornerConstants;
const { BY_LINK, CORNER, GOAL, IN_RANGE, IS_OPEN, LINK_END, MET_MOUTH, STOP } = nodeConstants;

/** A node that ends the route; or else the open list has nothing within the limit, or the work is used up. */
export type Outcome = Node | 'exhausted' | 'paused';

/** This many points weighed count as a unit of work. */
const POINTS_PER_UNIT = 8;

/** Once edits have outrun a search, a root whose cone they spoil waits until the front has moved on by this factor. */
const RESPITE = 1.05;

/**
 * A search that ignores creases counts the rise of a leg only up to this share of its shadow, squared. So no way that
 * climbs to a corner, but need not, seems more than 3% dearer than it is.
 */
const MOST_CLIMB = 0.06;

/** Prepared tables, as one query uses them. */
export interface Guide {
  /** Tells guides apart that would lead a search differently. */
  readonly signature: unknown;
  /** A cost that the rest of a route cannot beat, from a node that lies in a face. */
  boundAt(node: Node, face: number): number;
  /** Tells the search all that a node at a corner sees. Returns false if the tables do not know. */
  expand(search: Polyanya, node: Node): boolean;
}

/** What a search does beyond finding goals. */
export interface Observer {
  /** A root sees the part of a face that lies in a cone, or else all of it. */
  inspect(face: number, root: Node, cone: Cone | undefined): void;
  /** Whether the leg from a root that has inspected the faces on the way may be taken. */
  allows(root: Node, node: Node, face: number): boolean;
  /** Makes a root the parent of a node. */
  adopt(root: Node, node: Node): void;
  /** A node is about to look around, or to take a link. */
  begin(root: Node): void;
  /** A root has had to do with a point, though it has inspected no face there. */
  include(root: Node, x: number, y: number): void;
}

/** The loop and its memory, which serve one query after another. */
export class Polyanya implements Onlooker {
  readonly view: View;
  readonly ground: Ground;
  readonly nodes = new Nodes();
  readonly sweep: Sweep;
  readonly waypoints: Waypoints;
  /** Cones are the items from 0 up. Nodes are inverted, and their tie is their cost, negated. */
  readonly open = new MinHeap();
  work = 0;
  /** The highest key that has been taken up. */
  front = 0;
  /** A cone that was the only one to leave its face, or that loses nothing. It goes on without passing through the open list. */
  nextCone: Cone | undefined = undefined;
  /** Whether a cheaper route could lie between two stops. */
  hasMetBorder = false;
  /** How it stands with edits: whether it has met any, and whether it has given up on keeping pace. */
  edits: 'none' | 'repaired' | 'outrun' = 'none';
  /** While it seeks how near it can come: the most that a root may cost, and the highest key that can still come nearer. */
  affordable = Infinity;
  promising = Infinity;
  estimate!: Estimate;
  guide: Guide | undefined = undefined;
  observer: Observer | undefined = undefined;
  tolls: Tolls | undefined = undefined;

  constructor(view: View) {
    this.view = view;
    this.ground = view.ground;
    this.sweep = new Sweep(view.ground, this);
    this.waypoints = new Waypoints(view, this.nodes, this.sweep);
  }

  /** Starts on a query. */
  reset(located: LocatedQuery): void {
    this.open.clear();
    this.sweep.clear();
    this.front = 0;
    this.nextCone = undefined;
    this.hasMetBorder = false;
    this.waypoints.reset(located);
    const [start] = this.nodes.all;
    start.cost = 0;
    start.turns = EITHER_WAY;
    this.enqueue(start, 0);
  }

  /** A node that ends the route stays in the open list, so the next call gives it again. */
  run(until: number, limit: number): Outcome {
    const { open, sweep, nodes } = this;
    const tolls = until < Infinity ? this.tolls : undefined;
    const isEdited = this.edits !== 'none';
    while (this.work < until) {
      let cone = this.nextCone;
      if (cone !== undefined) this.nextCone = undefined;
      else {
        const key = open.topKey;
        if (open.size === 0 || key > limit || key > this.promising) return 'exhausted';
        if (key > this.front) this.front = key;
        const cost = -open.topTie;
        const item = open.topItem;
        if (item < 0) {
          const node = nodes.all[~item];
          const isCurrent = cost === node.cost && (node.flags & IS_OPEN) !== 0;
          if (isCurrent && (node.kind === GOAL || node.kind === IN_RANGE)) return node;
          if (tolls !== undefined && isCurrent && !this.admits(tolls, this.waypoints.placeOf(node).faces, until)) break;
          open.pop();
          if (!isCurrent) continue;
          node.flags &= ~IS_OPEN;
          this.work++;
          this.expand(node);
          continue;
        }
        cone = sweep.cones[open.pop()];
      }
      const { entry } = cone;
      const isStale = isEdited && sweep.isStale(cone);
      if (
        tolls !== undefined &&
        entry >= 0 &&
        !isStale &&
        !tolls.admits(this.ground.faces.faceOf[entry], this, until)
      ) {
        this.nextCone = cone;
        break;
      }
      if (entry !== NONE) this.work++;
      if (entry >= 0 && !isStale) this.advance(cone);
      else {
        sweep.spend(cone);
        if (isStale && this.edits === 'outrun') this.addCone(cone.root, LOOK_AGAIN, cone.wedge, RESPITE * this.front);
        else if (entry !== NONE) this.expand(cone.root, cone.wedge);
      }
    }
    return 'paused';
  }

  enqueue(node: Node, key: number): void {
    node.flags |= IS_OPEN;
    this.open.push(~node.id, key, -node.cost);
  }

  /** Puts a cone on the open list, at a key or else by the estimate, unless it is too thin. */
  addCone(root: Node, entry: number, wedge: Wedge, key?: number): void {
    this.sweep.add(root, entry, ...wedge);
    const cone = this.sweep.take();
    if (cone) this.open.push(cone.id, key ?? this.keyOf(cone), 0);
  }

  keyOf(cone: Cone): number {
    return cone.root.cost + this.estimate.throughCone(this.ground.faces, cone);
  }

  enter(root: Node, face: number): void {
    if (this.mustVisit(face)) this.visit(face, root);
  }

  graze(root: Node, entry: number): void {
    this.offerStops(root, entry);
  }

  see(root: Node, corner: number, face: number): void {
    this.offer(root, this.waypoints.ofCorner(corner), face, EITHER_WAY);
  }

  /** Notes the straight way across a face from a root to a node, if that is the cheapest so far. */
  offer(root: Node, node: Node, face: number, turns: number): void {
    if (root.cost >= node.cost) return;
    const { ground } = this;
    const { borders } = this.sweep;
    const rate = ground.rates[face];
    const dx = node.x - root.x;
    const dy = node.y - root.y;
    let squared = dx * dx + dy * dy;
    const rise = node.height - root.height;
    if (rise !== 0) squared += borders & CREASE ? rise * rise : Math.min(rise * rise, MOST_CLIMB * squared);
    const cost = root.cost + Math.sqrt(squared) * rate;
    if (cost + ground.scale.noise * rate >= node.cost || this.observer?.allows(root, node, face) === false) return;
    node.cost = cost;
    this.adopt(root, node);
    node.rate = rate;
    node.flags &= MET_MOUTH;
    const { spot } = node;
    const isPointed = node.kind === CORNER && !(borders & CREASE && ground.corners.isCreased[spot]);
    // A corner that is of no use from here is recorded too: that rules out every dearer way round it.
    node.turns = isPointed ? ground.corners.turnsAt(spot, dx, dy) : turns;
    if (node.turns !== 0) this.enqueue(node, cost + this.restFrom(node, face));
  }

  private admits(tolls: Tolls, faces: readonly number[], until: number): boolean {
    return faces.every((face) => tolls.admits(face, this, until));
  }

  private adopt(root: Node, node: Node): void {
    if (this.observer === undefined) node.parent = root;
    else this.observer.adopt(root, node);
  }

  private restFrom(node: Node, face: number): number {
    const rest = this.estimate.fromPoint(node.x, node.y);
    return this.guide !== undefined ? Math.max(rest, this.guide.boundAt(node, face)) : rest;
  }

  private advance(cone: Cone): void {
    const { sweep, ground } = this;
    const { root, entry } = cone;
    if (ground.kinds[entry] & sweep.borders) {
      this.offerStops(root, entry, cone);
      sweep.spend(cone);
    } else {
      const face = ground.faces.faceOf[entry];
      if (this.mustVisit(face)) this.visit(face, root, cone);
      sweep.advance(cone, face);
      if (sweep.made !== undefined) this.enqueueCones(root);
    }
  }

  /** Takes a link, or looks wherever a taut path can go on from a node, if only within a wedge. */
  private expand(node: Node, wedge?: Wedge): void {
    const { sweep } = this;
    const { kind, turns } = node;
    if (node.cost > this.affordable) return;
    if (!wedge) this.observer?.begin(node);
    // Whoever walked to the end of a link saw all that can be seen from there at no more cost.
    if (kind === LINK_END && !(node.flags & BY_LINK)) {
      this.takeLink(node);
      return;
    }
    const isCorner = this.waypoints.isAtCorner(node);
    if (isCorner && this.guide?.expand(this, node)) return;
    if (isCorner && turns !== EITHER_WAY) sweep.lookBehind(node);
    else {
      const { faces } = this.waypoints.placeOf(node);
      // Likewise, what lies on the near side of a border has been seen.
      sweep.lookAround(node, faces, kind === STOP ? faces[+(turns === LEFT)] : NONE);
    }
    if (wedge) sweep.narrowTo(wedge);
    this.enqueueCones(node);
  }

  private takeLink(root: Node): void {
    const end = this.view.links.get(otherEnd(root.spot));
    if (end) this.observer?.include(root, end.spot.x, end.spot.y);
    if (!end?.place) return;
    const node = this.waypoints.ofLinkEnd(end.key, end.place);
    const cost = root.cost + end.link.cost;
    if (cost >= node.cost) return;
    node.cost = cost;
    this.adopt(root, node);
    node.turns = EITHER_WAY;
    node.flags |= BY_LINK;
    this.enqueue(node, cost + this.restFrom(node, end.place.faces[0]));
  }

  private mustVisit(face: number): boolean {
    return this.observer !== undefined || this.view.links.marks[face] > 0 || this.waypoints.holdsGoal(face);
  }

  /** Offers the goals and the ends of links that a root sees in a face. */
  private visit(face: number, root: Node, cone?: Cone): void {
    const { waypoints, sweep } = this;
    const { links } = this.view;
    this.observer?.inspect(face, root, cone);
    if (waypoints.holdsGoal(face)) {
      for (const goal of waypoints.goalsOn(face))
        if (sweep.holds(cone, goal.x, goal.y)) this.offer(root, goal, face, EITHER_WAY);
    }
    if (!links.marks[face]) return;
    for (const end of links.on(face)) {
      if (!departs(end) || !end.place?.faces.includes(face) || !sweep.holds(cone, end.place.x, end.place.y)) continue;
      this.offer(root, waypoints.ofLinkEnd(end.key, end.place), face, EITHER_WAY);
    }
  }

  /** Offers the stops of a border, given as the edge of the face beyond it. */
  private offerStops(root: Node, entry: number, cone?: Cone): void {
    const { nodes, sweep } = this;
    const { twin, faceOf } = this.ground.faces;
    const face = faceOf[twin[entry]];
    const edge = this.waypoints.edgeOfStops(entry);
    const first = this.waypoints.firstStopOf(edge);
    let id = first;
    for (; nodes.isAt(id, STOP, edge); id++) {
      const stop = nodes.all[id];
      if (root.cost < stop.cost && sweep.holds(cone, stop.x, stop.y))
        this.offer(root, stop, face, edge === entry ? RIGHT : LEFT);
    }
    this.work += Math.floor((id - first) / POINTS_PER_UNIT);
    this.hasMetBorder = true;
  }

  /** Puts the cones that the sweep has just made from a root on the open list. */
  private enqueueCones(root: Node): void {
    const { sweep, ground } = this;
    let isAlone = true;
    for (let cone = sweep.take(); cone !== undefined; cone = sweep.take()) {
      const kind = ground.kinds[cone.entry];
      const border = kind & sweep.borders;
      if (kind & MOUTH && this.waypoints.isPocketShut(ground.faces.polygon[ground.faces.faceOf[cone.entry]])) {
        root.flags |= MET_MOUTH;
        sweep.spend(cone);
      } else if (border === CREASE) {
        // A crease has so few stops that to offer them is quicker than to let the cone wait.
        this.offerStops(root, cone.entry, cone);
        sweep.spend(cone);
      } else if (isAlone && sweep.made === undefined && !border) this.nextCone = cone;
      else {
        isAlone = false;
        const key = this.keyOf(cone);
        if (key <= this.front && this.nextCone === undefined) this.nextCone = cone;
        else this.open.push(cone.id, key, 0);
      }
    }
  }
}
