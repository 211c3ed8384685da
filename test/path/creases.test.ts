// A body that a crowd has pressed between two others, or between one and a wall, must find its way out.
import { describe, expect, test } from 'vitest';
import { Grid, GridPathfinder, inWorldUnits } from 'waywise';
import { MeshPathfinder, NavMesh } from 'waywise/navmesh';
import { at, gapToSegment } from '../navmesh/oracle.js';
import { forSeeds } from '../support/seeds.js';

/** The share of its radius by which a crowd lets a body sink into a wall. */
const SINK = 0.005;
const hall = new Grid({ width: 20, height: 20 });
const FINDERS = {
  grid: inWorldUnits(new GridPathfinder(hall)),
  mesh: new MeshPathfinder(NavMesh.fromGrid(hall)),
  'shrunk mesh': new MeshPathfinder(NavMesh.fromGrid(hall, { radius: 0.25 })),
};

describe.each(Object.keys(FINDERS))('on a %s, a body leaves the crease', (map) => {
  function expectWayOut(random, from, radius, angles) {
    const avoid = angles.map((angle) => {
      const size = random.range(0.3, 0.6);
      const apart = (size + radius) * random.pick([1, 1.003]);
      return { center: at(from.x + apart * Math.cos(angle), from.y + apart * Math.sin(angle)), radius: size };
    });
    const { status, path } = FINDERS[map].findPath(from, at(random.pick([2, 18]), 15), { radius, avoid });
    expect(status).toBe('found');
    for (const disc of avoid) {
      const gaps = path.points.slice(1).map((to, i) => gapToSegment(disc.center, path.points[i], to));
      expect(Math.min(...gaps)).toBeGreaterThan(disc.radius + (1 - 1.01 * SINK) * radius);
    }
  }

  test('between two discs', () => {
    forSeeds(200, (random) => {
      const [from, angle] = [at(random.range(9, 11), random.range(9, 11)), random.range(0, 7)];
      expectWayOut(random, from, random.pick([0.25, 0.4, 0.8]), [angle, angle + Math.PI - random.range(0.02, 0.5)]);
    });
  });

  test('between a disc and a wall', () => {
    forSeeds(200, (random) => {
      const radius = random.pick([0.3, 0.4, 0.8]);
      const lean = random.pick([-1, 1]) * random.range(0.02, 0.5);
      expectWayOut(random, at(random.range(9, 11), radius * random.pick([1, 1 - SINK])), radius, [Math.PI / 2 + lean]);
    });
  });
});
