import { startLab } from '../../src/lab/lab';
import { repeatIfInconclusive } from '../support/inconclusive';
import { stage } from '../support/staging';

let lab;
beforeAll(async () => (lab = await startLab({ brokers: 1 })));
afterAll(() => lab?.stop());

test('a topic that recompresses with gzip keeps the handlers busy', async () => {
  const { exitCode, json } = await repeatIfInconclusive(() =>
    stage(lab).run('load staging --rate max --duration 10s --consumer-groups 0 --topic-config compression.type=gzip'),
  );
  expect({ exitCode, ...json }).toMatchObject({ exitCode: 0, verdict: 'congested' });
  expect(json.causes).toContain('handlers-busy');
  expect(json.generatorCpuSeconds).toBeGreaterThan(0);
});
