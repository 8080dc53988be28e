/** Brokers that check retention every five minutes, as Kafka ships them. Their log cleaner trims the test topics. */
import {
  AclOperationTypes,
  AclPermissionTypes,
  AclResourceTypes,
  ConfigResourceTypes,
  ResourcePatternTypes,
} from 'kafkajs';
import { startLab } from '../../src/lab/lab';
import { withPeakOnDisk } from '../support/data-on-disk';
import { eventually } from '../support/eventually';
import { failure } from '../support/failure';
import { until } from '../support/load';
import { listOurs, stage, withAdmin } from '../support/staging';

const BUDGET_BYTES = 30e6;
const caps = { diskPerBroker: `${BUDGET_BYTES}` };
const LOAD = 'load staging --rate 3MB/s --partitions-per-broker 2';

let lab;
beforeAll(async () => {
  const brokerSettings = {
    'log.retention.check.interval.ms': '300000',
    'log.cleaner.backoff.ms': '1000',
    'super.users': 'User:nobody',
    'allow.everyone.if.no.acl.found': 'true',
  };
  lab = await startLab({ brokers: 1, combined: true, authorizer: true, brokerSettings });

  // Without this right the broker tells neither sizes nor free space, which leaves the runner the least to go by.
  const onCluster = {
    ...{ resourceType: AclResourceTypes.CLUSTER, resourcePatternType: ResourcePatternTypes.LITERAL },
    ...{ resourceName: 'kafka-cluster', principal: 'User:ANONYMOUS', host: '*' },
  };
  const acl = [
    { ...onCluster, operation: AclOperationTypes.ALL, permissionType: AclPermissionTypes.ALLOW },
    { ...onCluster, operation: AclOperationTypes.DESCRIBE, permissionType: AclPermissionTypes.DENY },
  ];
  await withAdmin(lab, async (admin) => {
    await admin.createAcls({ acl });
    await eventually(() => expect(admin.describeAcls(acl[1])).rejects.toMatchObject({ code: 31 }));
  });
});
afterAll(() => lab?.stop());

test('a load writes more than its budget, reads all of it, and never holds that much', async () => {
  const { result, peakBytes } = await withPeakOnDisk(lab, stage(lab, { caps }).run(`${LOAD} --duration 15s`));
  const { acknowledgedMessages, readMessages, errors } = result.json;

  expect(errors).toEqual([]);
  expect(acknowledgedMessages * 1000).toBeGreaterThan(BUDGET_BYTES);
  expect(readMessages / acknowledgedMessages).toBeGreaterThan(0.9);
  expect(peakBytes).toBeGreaterThan(0);
  expect(peakBytes).toBeLessThan(BUDGET_BYTES);
});

test("the user's own cleanup policy wins, and leaves the trimming to the five-minute check", async () => {
  const { json } = await stage(lab, { caps }).run(`${LOAD} --duration 15s --topic-config cleanup.policy=delete`);
  expect(json.error).toEqual(failure('disk-budget', 'cleanup.policy=delete', '5 min'));
});

test('a cleaner that stalls ends the run, which removes its topics', async () => {
  const staging = stage(lab, { caps });
  const { done } = staging.start(`${LOAD} --duration 2m`);
  await until(async () => (await staging.latestRun())?.status === 'running', 60);
  const configEntries = [{ name: 'log.cleaner.backoff.ms', value: '3600000' }];
  await withAdmin(lab, (admin) =>
    admin.alterConfigs({ resources: [{ type: ConfigResourceTypes.BROKER, name: '1', configEntries }] }),
  );

  expect(await done).toMatchObject({ exitCode: 1, json: { error: failure('disk-budget', 'cleanup.policy=delete') } });
  await eventually(async () => expect(await listOurs(lab)).toEqual([]));
});
