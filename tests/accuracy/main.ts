import { runParts } from '../bench/run-parts';
import { measureCauses } from './causes';
import { measureClients } from './clients';
import { measureDisk } from './disk';
import { measureEstimates } from './estimates/real-brokers';
import { measureSeededEstimates } from './estimates/seeded';
import { measureDistance } from './distance/measure';
import { measureForecast } from './forecast';
import { measureStorage } from './storage';
import {
  measureBatches,
  measureStandard,
  measureBursts,
  measureFormula,
  measureRepeats,
  measureStrategies,
} from './searches';
import { measureVersions } from './versions';

runParts({
  formula: measureFormula,
  repeats: measureRepeats,
  strategies: measureStrategies,
  standard: measureStandard,
  batches: measureBatches,
  bursts: measureBursts,
  versions: measureVersions,
  clients: measureClients,
  distance: measureDistance,
  disk: measureDisk,
  estimates: measureEstimates,
  'seeded-estimates': measureSeededEstimates,
  storage: measureStorage,
  forecast: measureForecast,
  causes: measureCauses,
});
