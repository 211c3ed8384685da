// Version 1 of a crowd's snapshot had one record for each agent, and counted its timers in seconds left or gone.
import { requireArray, requireFinite, requireOneOf, requirePositive } from '../../core/checks.js';
import { distance, type Point } from '../../core/point.js';
import { loadNumber, type SavedNumber } from '../../core/snapshot.js';
import type { Path, PathLink, Reason } from '../../path/contract.js';
import { Corridor } from '../corridor/corridor.js';
import { NONE, STATES } from './agent-table.js';
import { type CrowdSnapshot, FORMAT, type SavedCrowd } from './snapshot.js';

interface OldAgent extends Point {
  readonly state: string;
  readonly velocityX: number;
  readonly velocityY: number;
  readonly untilLook: SavedNumber;
  readonly sinceRequest: SavedNumber;
  readonly flags: readonly string[];
  readonly progress: Readonly<Record<string, SavedNumber>>;
  readonly route?: { path: Path; shortfall?: Reason; next: number; aim: Point; isDiverted: boolean };
  readonly pending?: { id: number; order: number; tail?: Path };
  readonly crossing?: { link: PathLink; from: Point; seconds: number; elapsed: number };
  readonly retreat?: { comer: number; rank: number; aim?: Point; blockedSeconds: number };
  readonly steering?: Point;
  readonly dodge?: { velocity: Point; seconds: number };
}

interface OldCrowd extends Pick<SavedCrowd, 'kind' | 'version' | 'options' | 'time' | 'nextId' | 'queue'> {
  readonly edited: readonly string[];
  readonly agents: readonly OldAgent[];
}

/** The members that are columns of the same name. */
const KEPT = [
  ...['id', 'radius', 'maxSpeed', 'maxAcceleration', 'pathfinder', 'group', 'x', 'y', 'velocityX', 'velocityY'],
  ...['heading', 'reason', 'order', 'query'],
];
const PROGRESS = ['pace', 'heldSince', 'calmSeconds', 'standstillSeconds', 'leastLeft', 'stalledSeconds', 'flowedAt'];

export function fromVersion1(snapshot: CrowdSnapshot): SavedCrowd {
  const { options, time, nextId, queue, edited, agents } = snapshot as OldCrowd;
  const rows = requireArray(agents, 'agents').map((agent) => rowOf(agent, requireFinite(time, 'time')));
  const names = Object.keys(rows[0] ?? {});
  return {
    ...{ ...FORMAT, options, time, nextId, queue },
    unread: Object.fromEntries(requireArray(edited, 'edited').map((name) => [name, true])),
    count: rows.length,
    agents: Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name] ?? null)])),
  };
}

function rowOf(agent: OldAgent, time: number): Record<string, unknown> {
  const { x, y, layer, height, route, pending, crossing, retreat, steering, dodge } = agent;
  const flag = (name: string) => +agent.flags.includes(name);
  const place = { x: loadNumber(x), y: loadNumber(y), layer, height };
  const corridor = route && new Corridor(route.path);
  const leg = corridor?.points[corridor.legTo(route?.next ?? 0)] ?? place;
  const state = requireOneOf(agent.state, 'state', STATES);
  // One on its way to a free spot goes on to its goal, and settles afresh.
  const isShort = route?.isDiverted === true && state === 'arrived';
  const aim = route && (route.isDiverted && !isShort ? corridor?.end : route.aim);
  return {
    ...Object.fromEntries(KEPT.map((name) => [name, Reflect.get(agent, name)])),
    ...Object.fromEntries(PROGRESS.map((name) => [name, agent.progress[name]])),
    layer: layer ?? NONE,
    height: height ?? 0,
    hasHeight: +(height !== undefined),
    isEmbedded: flag('isEmbedded'),
    state: STATES.indexOf(state),
    steerX: steering?.x ?? 0,
    steerY: steering?.y ?? 0,
    driveX: agent.velocityX,
    driveY: agent.velocityY,
    dodgeX: dodge?.velocity.x ?? 0,
    dodgeY: dodge?.velocity.y ?? 0,
    dodgeSeconds: dodge?.seconds ?? 0,
    request: pending && { ...pending, purpose: pending.tail ? 'repair' : 'order' },
    requestedAt: time - loadNumber(agent.sinceRequest),
    refreshAt: flag('isRouteDated') ? time : 'Infinity',
    doubtsWalls: flag('isRouteDoubted'),
    corridor: route,
    next: route?.next ?? 0,
    aimX: aim?.x ?? 0,
    aimY: aim?.y ?? 0,
    aimHeight: aim?.height ?? height ?? 0,
    beyond: corridor?.lengthsLeft[route?.next ?? 0] ?? 0,
    legX: leg.x,
    legY: leg.y,
    isShort: +(isShort && distance(route.aim, route.path.points[route.next]) > 0),
    hasStrayed: 1,
    lookAt: time + loadNumber(agent.untilLook),
    gainedAt: time,
    comer: retreat?.comer ?? NONE,
    comerRank: retreat?.rank ?? 0,
    isBackingOff: +(retreat?.aim !== undefined),
    nicheX: retreat?.aim?.x ?? 0,
    nicheY: retreat?.aim?.y ?? 0,
    deadEndSeconds: retreat?.blockedSeconds ?? 0,
    crossing: crossing && { ...crossing.link, from: crossing.from, to: place },
    crossingSeconds: crossing?.seconds ?? 0,
    crossingProgress: crossing ? crossing.elapsed / requirePositive(crossing.seconds, 'crossing.seconds') : 0,
  };
}
