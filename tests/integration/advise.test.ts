import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { finish } from '../../src/core/base/steps';
import { advise } from '../../src/core/planning/advice/advise';
import { asOnePaste } from '../../src/core/planning/advice/runbook/one-paste';
import { writeAdviceFolder } from '../../src/runner/cli/answers/advice-folder';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { failure } from '../support/failure';
import { judgePlaced, type Layout } from '../support/placed-clusters';
import { serveLayout } from '../support/served-layout';

const SKEWED: Layout = { brokers: 3, partitions: Array(6).fill({ replicas: [1, 2, 3], share: 0.16 }) };

describe('the command', () => {
  let served: Awaited<ReturnType<typeof serveLayout>>;
  let run: (...flags: string[]) => ReturnType<typeof runCli>;

  beforeAll(async () => {
    served = await serveLayout(SKEWED);
    const config = writeConfig({ clusters: { production: served.cluster } });
    run = (...flags) => runCli(['advise', 'production', '--window', '2s', '--config', config, ...flags]);
  });
  afterAll(() => served.stop());

  test('writes the plan into a new folder, and keeps an earlier one with its undo.sh', async () => {
    const folder = join(tempFolder(), 'a plan');
    const { exitCode, json } = await run('--output', folder, '--json');
    expect([exitCode, json.outcome, json.bytesMoved]).toEqual([0, 'enough', 0]);
    expect(readdirSync(folder).sort()).toEqual(json.files.toSorted());
    expect(JSON.parse(readFileSync(join(folder, 'election.json'), 'utf8')).partitions).toHaveLength(4);

    const { stdout } = await run('--output', folder);
    expect(stdout).toContain(`sh '${folder}/apply.sh'`);
    const earlier = readdirSync(folder).filter((name) => name.startsWith('earlier-'));
    expect(earlier.map((name) => readdirSync(join(folder, name)).sort())).toEqual([json.files.toSorted()]);
  });

  test('exits with 1 where the commands are not enough, and with 2 for a broker that is not there', async () => {
    const runs = await Promise.all(['3', '9', ' '].map((broker) => run('--drain', broker, '--json')));
    expect(runs.map(({ exitCode, json }) => [exitCode, json.outcome ?? json.error.code])).toEqual([
      [1, 'needs-brokers'],
      [2, 'unknown-broker'],
      [2, 'bad-usage'],
    ]);
  });
});

test("a folder's other files, and a plan that is running, are left alone", () => {
  const manifest = {
    fileName: 'advice.json',
    text: JSON.stringify({ outcome: 'enough', files: ['apply.sh', 'advice.json'] }),
  };
  const files = [{ fileName: 'apply.sh', text: 'new' }, manifest];
  const [foreign, running] = [tempFolder(), tempFolder()];
  writeFileSync(join(foreign, 'apply.sh'), 'mine');
  expect(() => writeAdviceFolder(foreign, files)).toThrow(failure('file-exists'));
  expect([readdirSync(foreign), readFileSync(join(foreign, 'apply.sh'), 'utf8')]).toEqual([['apply.sh'], 'mine']);
  writeAdviceFolder(running, files);
  mkdirSync(join(running, 'running'));
  expect(() => writeAdviceFolder(running, files)).toThrow(failure('advice-running'));
});

describe('the scripts', () => {
  /** Pastes the files into a shell and runs one, with tools that only note their arguments and say `reply`. */
  function runPasted(files: Parameters<typeof asOnePaste>[0], line: string, reply = '') {
    const folder = tempFolder();
    const tool = `#!/bin/sh\nprintf '%s\\0' "$@" >>"$CALLS"\nprintf '\\1' >>"$CALLS"\nprintf '%s\\n' "$REPLY_OF_TOOL"\n`;
    for (const name of ['kafka-configs', 'kafka-reassign-partitions.sh', 'kafka-leader-election.sh', 'kafka-topics']) {
      writeFileSync(join(folder, name), tool, { mode: 0o755 });
    }
    const log = join(folder, 'calls');
    const env = { PATH: `${folder}:${process.env.PATH}`, BOOTSTRAP: 'kafka:9092', CALLS: log, REPLY_OF_TOOL: reply };
    const { status, stderr } = spawnSync('sh', ['-c', `${asOnePaste(files)}${line}`], {
      cwd: folder,
      env,
      encoding: 'utf8',
    });
    const calls = existsSync(log) ? readFileSync(log, 'utf8').split('\x01').slice(0, -1) : [];
    return { status, stderr, calls: calls.map((call) => call.split('\0').slice(2, -1)) };
  }

  test.each([
    [{ clientId: `it's "$HOME" \`id\`; a\\b *\nEND_OF_FILE\n#`, user: 'CN=shop, O=Example' }],
    [{ clientId: '--all', user: '' }],
  ])('give Kafka the names %j as they are', (who) => {
    const judgment = judgePlaced({ brokers: 1, partitions: [{ replicas: [1], share: 1 }] });
    const clients = [{ ...who, broker: 'kafka-0', produceBytesPerSecond: 50e6 }];
    const { files, steps } = finish(advise('a\ncluster', { ...judgment, clients }, {}));
    const entity = who.user
      ? ['--entity-type', 'users', '--entity-name', who.user, '--entity-type', 'clients', '--entity-name', who.clientId]
      : [`--client=${who.clientId}`];
    const alter = ['--alter', ...entity, '--add-config', `producer_byte_rate=${steps[0].quota.value}`];
    expect(runPasted(files, 'sh apply.sh')).toEqual({
      status: 0,
      stderr: '',
      calls: [['--describe', ...entity], alter],
    });
    expect(runPasted(files, steps[0].commands[0]).calls).toEqual([alter]);
    // Somebody else's quota is not lifted.
    const theirs = "Quota configs for client-id 'x' are producer_byte_rate=1024.0";
    expect(runPasted(files, 'sh undo.sh', theirs).calls).toEqual([['--describe', ...entity]]);
    const ours = `Quota configs for client-id 'x' are request_percentage=5.0, producer_byte_rate=${steps[0].quota.value / 1e7}E7`;
    expect(runPasted(files, 'sh undo.sh', ours).calls.at(-1)).toEqual([
      '--alter',
      ...entity,
      '--delete-config',
      'producer_byte_rate',
    ]);
  });

  test.each([
    ['Replicas: 1,3,13', 1],
    ['Replicas: 1,13,30', 0],
  ])('after a drain of broker 3, end with an error only if it holds a replica: %s', (replicas, status) => {
    const { files } = finish(
      advise('production', judgePlaced({ brokers: 3, partitions: [{ replicas: [1, 3] }] }), { drain: '3' }),
    );
    // Without the word "Partition:", the same reply passes the checks before.
    const reply = `Reassignment of partition orders-0 is completed.\n\tTopic: new\t${replicas}\tIsr: 1\nClearing broker-level throttles`;
    expect(runPasted(files, 'sh apply.sh', reply).status).toBe(status);
  });

  test("are not done while another's reassignment keeps Kafka from lifting the throttle", () => {
    const { files } = finish(
      advise('production', judgePlaced({ brokers: 3, partitions: [{ replicas: [1, 3] }] }), { drain: '3' }),
    );
    const endsOtherOnce = `printf '%s\\n' 'sleep() { REPLY_OF_TOOL="$REPLY_OF_TOOL Clearing"; }' >>tools.sh; sh apply.sh`;
    const { status, calls } = runPasted(files, endsOtherOnce, 'Reassignment of partition orders-0 is completed.');
    const lifting = calls.filter((call) => call.includes('--verify') && !call.includes('--preserve-throttles'));
    expect([status, lifting.length]).toEqual([0, 2]);
  });

  test.each([
    [
      'have moved',
      'There is no active reassignment of partition orders-0, but replica set is 3,2,1 rather than 1,2,3.',
    ],
    [
      'are out of sync',
      `${'Reassignment of partition orders-0 is completed.\n'.repeat(4)}\tTopic: orders\tPartition: 0`,
    ],
  ])('change nothing once replicas %s', (_, reply) => {
    const { files } = finish(advise('production', judgePlaced(SKEWED), {}));
    const { status, stderr, calls } = runPasted(files, 'sh apply.sh', reply);
    expect([status, stderr]).toEqual([1, expect.stringContaining('Run advise again')]);
    expect(calls.filter((call) => !call.includes('--preserve-throttles') && !call.includes('--describe'))).toEqual([]);
  });
});
