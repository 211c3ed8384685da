// Finding the gaps on a face takes long where many corners lie beside it. A search in slices pays for that before it first
// looks across such a face, over as many steps as it takes. It pays whether or not the gaps are cached.
import { requireBoolean, requireNonNegative } from '../../core/checks.js';
import { mapValues } from '../../core/saved-values.js';
import type { Gaps } from '../ground/gaps.js';
import type { Ground } from '../ground/ground.js';

/** What a search has paid. */
export interface Receipts {
  total: number;
  /** Towards the next face. It is not lost if an edit replaces that, or the search might never get across. */
  credit: number;
  /** The number of a face differs on a copy of the mesh, so it goes by its box. */
  readonly faces: Record<string, boolean>;
}

/** So many units are free, since the faces of one place share most of their corners. */
const FREE = 128;

export function readReceipts({ total, credit, faces }: Receipts): Receipts {
  return {
    total: requireNonNegative(total, 'total'),
    credit: requireNonNegative(credit, 'credit'),
    faces: mapValues(faces, (isPaid) => requireBoolean(isPaid, 'a toll')),
  };
}

export class Tolls {
  private readonly ground: Ground;
  private readonly gaps: Gaps;
  private readonly receipts: Receipts;

  constructor(ground: Ground, gaps: Gaps, receipts: Receipts) {
    this.ground = ground;
    this.gaps = gaps;
    this.receipts = receipts;
  }

  /** Pays for a face until a search's work has reached `until`. Returns whether nothing is left to pay. */
  admits(face: number, search: { work: number }, until: number): boolean {
    const { ground, gaps, receipts } = this;
    const toll = gaps.workOn(face) - FREE;
    if (toll <= 0) return true;
    const name = ground.faces.boxes.subarray(4 * face, 4 * face + 4).join();
    if (receipts.faces[name]) return true;
    const instalment = Math.max(0, Math.min(toll - receipts.credit, Math.ceil(until - search.work)));
    search.work += instalment;
    receipts.total += instalment;
    receipts.credit += instalment;
    gaps.findAhead(face, receipts.credit / toll);
    if (receipts.credit < toll) return false;
    receipts.credit -= toll;
    receipts.faces[name] = true;
    return true;
  }
}
