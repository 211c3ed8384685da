// Where edits were, as an open search needs to know it.
import { requireArray, requireBoolean, requireInteger, requireNonNegative } from '../../core/checks.js';
import { type Bounds, distance, readPoint } from '../../core/point.js';
import type { Edit } from '../../map/journal.js';
import { NONE } from '../faces.js';
import { boundsOf, sizeOf, widened } from '../geometry.js';
import { RATE_BORDER } from '../ground/corners.js';
import type { Polyanya } from './polyanya.js';

export interface Damage {
  readonly box: Bounds;
  /** A cost that no route through it can beat. It can wait until the search has come to that. */
  readonly key: number;
  /** The link that has changed. */
  readonly link?: number;
  /** Whether a pocket that was of no use may now be a shortcut. */
  readonly opensPocket: boolean;
}

/** Two boxes count as one if that is at most this much larger. */
const SAME_PLACE = 1.25;
/** How many of the latest are tried for that. */
const RECENT = 8;

/** The damage of an edit that has bounds. */
export function damageOf(search: Polyanya, { bounds, link, cheaper }: Edit): Damage {
  const { ground, links } = search.view;
  const { faces, pockets, kinds, carving } = ground;
  const { start, barriers } = search.waypoints.located;
  const { min, max } = bounds as Bounds;
  const ends = link === undefined ? [] : [2 * link, 2 * link + 1].flatMap((key) => links.get(key)?.spot ?? []);
  const nearer = ends.sort((a, b) => distance(a, min) - distance(b, min)).slice(0, 1);
  const box = widened(boundsOf([min, max, ...nearer]), (barriers?.reach ?? 0) + 8 * ground.scale.tolerance);
  const isOfUse = (face: number) =>
    pockets?.around(faces.polygon[face]) !== NONE &&
    (links.marks[face] || faces.edgesOf(face).some((edge) => kinds[edge] & RATE_BORDER));
  const opensPocket = cheaper && pockets !== undefined && carving.facesIn(box, undefined).some(isOfUse);
  const canWait = link === undefined && links.shortcutsAt(ground.leastRate).length === 0;
  return { box, key: canWait ? search.estimate.byWayOf(start, box) : 0, link, opensPocket };
}

/** Adds damage to a list. A shape that moves a little, or a door that swings, stays one entry. */
export function addDamage(list: Damage[], damage: Damage): void {
  for (let i = Math.max(0, list.length - RECENT); damage.link === undefined && i < list.length; i++) {
    const { box: other, key, link, opensPocket } = list[i];
    const box = boundsOf([other.min, other.max, damage.box.min, damage.box.max]);
    if (sizeOf(box) > SAME_PLACE * Math.max(sizeOf(other), sizeOf(damage.box))) continue;
    list[i] = { box, key: Math.min(key, damage.key), link, opensPocket: opensPocket || damage.opensPocket };
    return;
  }
  list.push(damage);
}

/** Checks and copies damage that was saved. */
export function readDamage(list: readonly Damage[]): Damage[] {
  return requireArray(list, 'damage').map(({ box, key, link, opensPocket }) => ({
    box: { min: readPoint(box.min, 'a box'), max: readPoint(box.max, 'a box') },
    key: requireNonNegative(key, 'its key'),
    link: link === undefined ? undefined : requireInteger(link, 'a link'),
    opensPocket: requireBoolean(opensPocket, 'opensPocket'),
  }));
}
