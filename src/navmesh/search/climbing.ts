// How far slopes may have misled a search that took the ground as level.
import { hypot } from '../../core/maths.js';
import { lineLength } from '../../core/point.js';
import type { Path } from '../../path/contract.js';

/** How much more a path may cost than its legs would if each climbed evenly, or than if all of it did. */
const SLOPE_ERROR = { ofLegs: 1.025, ofWhole: 1.029 };

/** Whether a path can be but little dearer than the cheapest, given what the search reckoned it at. */
export function isGoodEnough({ cost, points, links }: Path, reckoned: number, leastRate: number): boolean {
  const rise = (points[points.length - 1].height ?? 0) - (points[0].height ?? 0);
  const evenly = links.length > 0 ? 0 : hypot(lineLength(points), rise) * leastRate;
  return cost <= Math.max(SLOPE_ERROR.ofLegs * reckoned, SLOPE_ERROR.ofWhole * evenly);
}

/** Whether a path bends where it climbs. Pulling it taut on the plane is then not quite the shortest. */
export function isSloping({ points, links }: Path): boolean {
  const isWalked = (leg: number) => !links.some(({ index }) => index === leg);
  return (
    points.length > 2 && points.some((point, i) => i > 0 && point.height !== points[i - 1].height && isWalked(i - 1))
  );
}
