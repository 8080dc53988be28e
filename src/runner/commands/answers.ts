import type { Command } from 'commander';
import { registerCanLose } from './can-lose';
import { registerDrift } from './drift';
import { registerForecast } from './forecast';
import { registerPlan } from './plan';

/** The commands that answer questions from a limit. None of them loads a cluster. */
export function registerAnswers(program: Command): void {
  registerCanLose(program);
  registerPlan(program);
  registerForecast(program);
  registerDrift(program);
}
