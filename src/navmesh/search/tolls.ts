// Finding the gaps on a face takes long where many corners lie beside it. A search pays for that before it first looks
// across such a face, over as many steps as it takes. It pays whether or not the gaps are cached.

import type { Gaps } from '../ground/gaps.js';
import type { Ground } from '../ground/ground.js';

/** So many units are free, since the faces of one place share most of their corners. */
const FREE = 128;

export class Tolls {
  private readonly ground: Ground;
  private readonly gaps: Gaps;
  /** The units paid for each face. Its number differs on a copy of the mesh, so it goes by its place. */
  private readonly paid: Record<string, number>;

  constructor(ground: Ground, gaps: Gaps, paid: Record<string, number>) {
    this.ground = ground;
    this.gaps = gaps;
    this.paid = paid;
  }

  /** Pays for a face until a search's work has reached `until`. Returns whether nothing is left to pay. */
  admits(face: number, search: { work: number }, until: number): boolean {
    const { ground, gaps, paid } = this;
    const toll = gaps.workOn(face) - FREE;
    if (toll <= 0) return true;
    const name = `${ground.faces.boxes.subarray(4 * face, 4 * face + 4).join()} ${toll}`;
    const before = paid[name] ?? 0;
    if (before === toll) return true;
    paid[name] = Math.min(toll, before + Math.max(0, Math.ceil(until - search.work)));
    search.work += paid[name] - before;
    gaps.findAhead(face, paid[name] / toll);
    return paid[name] === toll;
  }
}
