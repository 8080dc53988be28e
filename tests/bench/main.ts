import { benchAdvice } from './advice';
import { benchConsume } from './consume';
import { benchCycle } from './cycle';
import { benchFleet } from './fleet';
import { benchHistory } from './history';
import { benchLargeCluster } from './large-cluster';
import { benchMemory } from './memory';
import { benchMetadata } from './metadata';
import { benchPaced } from './paced';
import { benchPacing } from './pacing';
import { benchPlugin } from './plugin';
import { benchProduce } from './produce';
import { runParts } from './run-parts';
import { benchViewers } from './viewers';
import { benchWatch } from './watch';
import { benchWorkers } from './workers';

runParts({
  'paced-30': () => benchPaced(30e6),
  'paced-180': () => benchPaced(180e6),
  produce: benchProduce,
  consume: benchConsume,
  pacing: benchPacing,
  memory: benchMemory,
  workers: benchWorkers,
  watch: benchWatch,
  history: benchHistory,
  fleet: benchFleet,
  cycle: benchCycle,
  viewers: benchViewers,
  metadata: benchMetadata,
  large: benchLargeCluster,
  advice: benchAdvice,
  plugin: benchPlugin,
});
