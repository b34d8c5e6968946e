// Only compiled: what the types must allow, and what they must refuse.

import { Sim, World, bits, fx, parseAbilities } from "hitlock";

using world = new World({ tags: ["wall"] });
using sim = new Sim(world);
const { bolt } = parseAbilities("");

for (const event of sim.step([{ start: { ...bolt, id: 1n } }], { onHit: () => "kill" })) {
  if (event.kind === "hit") world.remove(event.unit);
  // @ts-expect-error An end need not have a unit.
  if (event.kind === "end") world.remove(event.unit);
}
world.insert(world.units());
bits(() => fx.from(1)) satisfies bigint;
bits(() => world.positions([1])) satisfies BigInt64Array;
bits(() => world.count()) satisfies number;

// @ts-expect-error Keys are those of scene files.
sim.step([{ start: { id: 1, maxHits: 1 } }]);
// @ts-expect-error A circle has no arc.
world.query({ shape: { kind: "circle", radius: 1, arc: 90 } });
// @ts-expect-error A handler cannot wait.
sim.step([], { onHit: async () => "kill" });
// @ts-expect-error Only commands change a simulation's world.
sim.world.remove(1);
