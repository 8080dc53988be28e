import { runCli } from '../cli';
import { startServe } from '../serve';

/** Nothing listens on port 1, so that reading a stored release reaches no cluster. */
const NOWHERE = { exporters: ['http://127.0.0.1:1/metrics'] };
export const OFFLINE_CONFIG = {
  dataDir: '.',
  clusters: {
    staging: { metrics: NOWHERE },
    production: { metrics: NOWHERE, limit: { from: 'staging' } },
    filed: { metrics: NOWHERE, limit: { file: 'limit.json' } },
  },
};

/** Sentences that are made at each reading. Programs are promised their keys, and not their wording. */
const PROSE = ['assumptions', 'sentence', 'summary', 'meaning', 'doubts'];
const withoutProse = (text: string) => JSON.parse(text, (key, value) => (PROSE.includes(key) ? undefined : value));

/** A question is a command as it is typed, or "GET path". */
export async function ask(configPath: string, questions: string[]): Promise<Record<string, unknown>> {
  const answers = {};
  const serve = await startServe(configPath);
  try {
    for (const question of questions) {
      const [first, ...rest] = question.split(' ');
      answers[question] = withoutProse(
        first === 'GET'
          ? await (await serve.get(`/api/v1/${rest[0]}`)).text()
          : (await runCli([first, ...rest, '--json', '--config', configPath])).stdout,
      );
    }
  } finally {
    await serve.stop();
  }
  return answers;
}
