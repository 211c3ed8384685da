// What a game does in every frame must not keep an agent from its goal, or from saying that it is stuck.
import { expect, test } from 'vitest';
import { cage } from './cages.js';
import { depot } from './depots.js';
import { DT, onGrid, run, walker } from './scenes.js';

test.each([
  [1, 24],
  [21, 60],
  [66, 60],
])('with an edit in every frame, all who fit get past the tanks in their garages (%i)', (seed, count) => {
  for (const { agent, fits, events } of depot(seed, { count }).outcomes) {
    const ends = events.filter((type) => type !== 'link');
    if (fits) expect(ends, `agent ${agent.id}`).toEqual(['arrived']);
    else expect(['stuck', 'arrived'], `agent ${agent.id}`).toContain(agent.state);
  }
});

test.each([1, 15])(
  'one who is cut off says so though it replans every %i frames, and goes on when let by',
  (frames) => {
    const { crowd } = onGrid(['....#....', '.........', '....#....']);
    const guard = walker(crowd, [4.5, 1.5], undefined, { radius: 0.45 });
    guard.hold();
    const agent = walker(crowd, [0.5, 1.5], [8.5, 1.5]);
    let frame = 0;
    const replan = () => frame++ % frames === 0 && agent.replan();
    expect(run(crowd, 20, replan).events.map(({ type }) => type)).toEqual(['stuck']);
    crowd.remove(guard);
    run(crowd, 10, replan);
    expect(agent.state).toBe('arrived');
  },
);

test.each([12, 13, 29, 36])('those who are ordered anew twice a second still get past a caged giant (%i)', (seed) => {
  const { outcomes } = cage(seed, {
    eachStep(time, all) {
      if (Math.round(time / DT) % 15 > 0) return;
      for (const { agent } of all) if (agent.state === 'moving') agent.moveTo(agent.goal);
    },
  });
  for (const { agent, fits } of outcomes) if (fits) expect(agent.state, `agent ${agent.id}`).toBe('arrived');
});

test('a senior who is parked in a lane is planned round from afar by juniors, and shoved by its peers', () => {
  const rows = ['................', '.##############.', '................'];
  const topLaneUsedBy = (priority) => {
    const { crowd } = onGrid(rows);
    walker(crowd, [12.5, 0.5], undefined, { radius: 0.4, priority: 1 });
    const agent = walker(crowd, [0.5, 0.5], [15.5, 0.5], { priority });
    let deepest = 0;
    run(crowd, 40, () => {
      if (agent.position.y < 1 && agent.position.x < 14) deepest = Math.max(deepest, agent.position.x);
    });
    expect(agent.state).toBe('arrived');
    return deepest > 3;
  };
  expect([0, 1].map(topLaneUsedBy)).toEqual([false, true]);
});
