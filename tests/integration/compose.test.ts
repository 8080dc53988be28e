import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { highestBytesPerSecond } from '../../src/core/testing/run-plan/disk';
import { workloadSchema } from '../../src/core/capacity/workload';
import { DEMO_LIMIT } from '../../src/lab/formula';
import { DEFAULT_EXPORTER_VERSION, DEFAULT_KAFKA_VERSION } from '../../src/lab/options';
import { loadConfig } from '../../src/runner/config/load';
import { tempFolder } from '../support/cli';

// Nothing here starts a container or needs an engine.

const ROOT = path.resolve(__dirname, '../..');
const read = (file) => readFileSync(path.resolve(ROOT, file), 'utf8');
const readJson = (file) => JSON.parse(read(file));

function composeConfig() {
  const [program, ...args] = spawnSync('docker-compose', ['version']).error
    ? ['docker', 'compose']
    : ['docker-compose'];
  const command = [
    ...args,
    '--project-name',
    'kafka-headroom',
    '--file',
    path.join(ROOT, 'docker-compose.yml'),
    'config',
  ];
  return parse(execFileSync(program, command, { cwd: tempFolder(), encoding: 'utf8', stdio: 'pipe' }));
}

const { services, volumes } = composeConfig();
const { grafana, prometheus, runner, links, traffic, controller } = services;
const brokerNames = Object.keys(services).filter(
  (name) => services[name].environment?.KAFKA_PROCESS_ROLES === 'broker',
);
const brokers = brokerNames.map((name) => ({ name, ...services[name], settings: services[name].environment }));

// Compose 1 prints mounts and ports as text, and later versions as fields.
const mountsOf = (service) =>
  (service.volumes ?? []).map((mount) => {
    const [source, target, mode] = typeof mount === 'string' ? mount.split(':') : [mount.source, mount.target];
    return { source, target, isReadOnly: mode === 'ro' || mount.read_only === true };
  });
const portsOf = (service) =>
  (service.ports ?? []).map((port) =>
    typeof port === 'string' ? port.replace('/tcp', '') : `${port.host_ip}:${port.published}:${port.target}`,
  );
const mounted = (service, target) => mountsOf(service).find((mount) => mount.target === target).source;

/** The documents in one of Grafana's provisioning folders. */
function provisioned(kind) {
  const folder = mounted(grafana, `/etc/grafana/provisioning/${kind}`);
  return readdirSync(folder).map((file) => parse(read(path.join(folder, file))));
}

/** A provisioned value as Grafana reads it: first `${NAME}` is expanded, and then what came of that is expanded again. */
function expanded(text, environment) {
  const lookUp = (_, braced, bare) => environment[braced ?? bare] ?? '';
  return text
    .split('$$')
    .map((part) => part.replace(/\$\{([^}]+)\}/g, lookUp).replace(/\$\{([^}]+)\}|\$(\w+)/g, lookUp))
    .join('$');
}

const dockerfileOf = ({ build }) => read(path.join(build.context, build.dockerfile ?? 'Dockerfile'));

/** The instructions of a service's image, with those of the stages that it starts from. */
function stageOf(service, name = service.build.target) {
  const stages = dockerfileOf(service)
    .split(/^(?=FROM )/m)
    .slice(1);
  const stage = name ? stages.find((text) => new RegExp(`^FROM \\S+ AS ${name}\\b`).test(text)) : stages.at(-1);
  const [, parent] = /^FROM (\S+)/.exec(stage);
  return (parent.includes(':') ? '' : stageOf(service, parent)) + stage;
}
const instruction = (service, word) =>
  [...stageOf(service).matchAll(new RegExp(`^${word} (.*)`, 'gm'))].at(-1)?.[1].trim();

const runnerAddress = `runner:${JSON.parse(instruction(runner, 'CMD')).at(-1).split(':')[1]}`;
const config = loadConfig(mounted(runner, `${instruction(runner, 'WORKDIR')}/kafka-headroom.yaml`), runner.environment);
const staging = config.clusters.get('staging');
const app = readJson('dist/headroom-kafka-app/plugin.json');
const pluginFolder = instruction(grafana, 'COPY').split(' ').at(-1);

describe('the stack', () => {
  test('pins every image to a release, Kafka and Grafana to those that the tests run on', () => {
    const images = Object.values(services).flatMap((service) =>
      service.build
        ? [...dockerfileOf(service).matchAll(/^FROM (?!base\b)(\S+)/gm)].map(([, image]) => image)
        : service.image,
    );
    expect(images.filter((image) => !/:v?\d+\.\d+\.\d+/.test(image))).toEqual([]);
    expect(new Set(images.filter((image) => /kafka|grafana/.test(image)))).toEqual(
      new Set([
        `apache/kafka:${DEFAULT_KAFKA_VERSION}`,
        `grafana/grafana:${readJson('package.json').devDependencies['@grafana/ui']}`,
      ]),
    );
    expect(dockerfileOf(brokers[0])).toContain(`/jmx_prometheus_javaagent-${DEFAULT_EXPORTER_VERSION}.jar `);
  });

  test('publishes only Grafana and Prometheus, on loopback', () => {
    expect(Object.values(services).flatMap(portsOf).sort()).toEqual(['127.0.0.1:3000:3000', '127.0.0.1:9090:9090']);
    expect(portsOf(grafana)[0].split(':')[1]).toBe(new URL(config.grafanaUrl).port);
  });

  test('mounts only files that exist, read-only, and volumes that it declares', () => {
    const isSound = ({ source, isReadOnly }) => source in volumes || (isReadOnly && existsSync(source));
    expect(
      Object.values(services)
        .flatMap(mountsOf)
        .filter((mount) => !isSound(mount)),
    ).toEqual([]);
  });

  test('runs nothing of its own as root', () => {
    const users = [runner, links, traffic, ...brokers].map((service) => instruction(service, 'USER'));
    expect(new Set(users)).toEqual(new Set(['1000:1000', 'appuser']));
  });

  test('builds with scripts that exist, from files that .dockerignore lets through', () => {
    const { scripts } = readJson('package.json');
    const steps = [...read('Dockerfile').matchAll(/npm run (\S+)/g)].map(([, name]) => scripts[name]);
    expect(steps).toEqual([expect.any(String), expect.any(String), expect.any(String)]);
    const allowed = read('.dockerignore').match(/(?<=^!)\S+/gm);
    const used = [...steps, read('webpack.config.js')]
      .join(' ')
      .match(/\b(src|scripts|provisioning)\/[\w/.-]+|\bLICENSE|\bREADME.md/g);
    const exists = (file) => ['', '.js'].some((ending) => existsSync(path.join(ROOT, file + ending)));
    expect(used.filter((file) => !exists(file) || !allowed.some((root) => file.startsWith(root)))).toEqual([]);
    expect(scripts['build:compose']).toMatch(/src\/lab\/compose\/main.ts .*--outdir=dist\/compose$/);
    expect([links, traffic].map(({ command }) => command.slice(1, 3).join(' '))).toEqual([
      'dist/compose/main.js links',
      'dist/compose/main.js traffic',
    ]);
    expect(stageOf(runner)).toContain(`ln -s /app/${readJson('package.json').bin['kafka-headroom']} `);
  });
});

describe('Kafka', () => {
  const portOf = (listener) => listener.split(':').at(-1);
  const advertised = brokers.map(({ settings }) => settings.KAFKA_ADVERTISED_LISTENERS.replace('PLAINTEXT://', ''));

  test('has three brokers and a controller with one valid id, which the runner is offered', () => {
    const nodes = [controller.environment, ...brokers.map(({ settings }) => settings)];
    expect(nodes.map((node) => String(node.KAFKA_NODE_ID))).toEqual(['100', '1', '2', '3']);
    expect(new Set(nodes.map((node) => node.CLUSTER_ID))).toEqual(new Set([staging.allowLoadTests]));
    expect(Buffer.from(staging.allowLoadTests, 'base64url')).toHaveLength(16);
    const voter = `100@controller:${portOf(controller.environment.KAFKA_LISTENERS)}`;
    expect(new Set(nodes.map((node) => node.KAFKA_CONTROLLER_QUORUM_VOTERS))).toEqual(new Set([voter]));
    expect(config.clusters.get('production').allowLoadTests).toBeUndefined();
  });

  test('is reached through a capped link to each broker', () => {
    const routes = brokers.map(
      ({ name, settings }, at) => `${advertised[at]}=${name}:${portOf(settings.KAFKA_LISTENERS)}`,
    );
    expect(links.command.slice(3)).toEqual(routes);
    expect(advertised.map((address) => address.split(':')[0])).toEqual(['links', 'links', 'links']);
    expect([staging.bootstrap, traffic.command.slice(3)]).toEqual([advertised, advertised]);
    brokers.forEach(({ healthcheck, settings }) =>
      expect(healthcheck.test.at(-1)).toMatch(new RegExp(`/${portOf(settings.KAFKA_LISTENERS)}$`)),
    );
  });

  test('has the exporters that the runner reads', () => {
    const exporters = brokers.map((broker) => {
      const [, jar, port, rules] = /-javaagent:(\S+)=(\d+):(\S+)/.exec(broker.settings.KAFKA_OPTS);
      expect(instruction(broker, 'ADD').split(' ')[1]).toBe(jar);
      expect(parse(read(mounted(broker, rules))).includeObjectNames.length).toBeGreaterThan(0);
      return `http://${broker.name}:${port}/metrics`;
    });
    expect([...config.clusters.values()].map(({ metrics }) => metrics.exporters)).toEqual([exporters, exporters]);
  });

  test('trims often enough that the disk budget does not hold a search under the limit', () => {
    const situation = {
      workload: workloadSchema.parse({ replicationFactor: 3 }),
      brokerCount: brokers.length,
      budgetBytesPerBroker: staging.caps.diskBytesPerBroker,
      retentionCheckSeconds: brokers[0].settings.KAFKA_LOG_RETENTION_CHECK_INTERVAL_MS / 1000,
      keepMuch: true,
      largestBatchBytes: 16_384,
    };
    expect(highestBytesPerSecond(situation, 3600)).toBeGreaterThan(4 * DEMO_LIMIT * brokers.length);
  });
});

describe('the runner and Prometheus', () => {
  const file = mounted(prometheus, '/etc/prometheus/prometheus.yml');

  test('the runner keeps its data in a volume that its user owns', () => {
    expect(mounted(runner, config.dataDir) in volumes).toBe(true);
    expect(stageOf(runner)).toContain(`install -d -o node -g node ${config.dataDir}\n`);
  });

  test('promtool accepts the config, whose job is the shipped one with the address of the runner', () => {
    expect(execFileSync('promtool', ['check', 'config', file], { encoding: 'utf8' })).toContain('SUCCESS');
    const [shipped] = parse(read('provisioning/prometheus/scrape-job.yaml')).scrape_configs;
    expect(parse(read(file)).scrape_configs).toEqual([
      {
        ...shipped,
        scrape_interval: provisioned('datasources')[0].datasources[0].jsonData.timeInterval,
        static_configs: [{ targets: [runnerAddress] }],
      },
    ]);
    expect(runnerAddress).toBe(`runner:${instruction(runner, 'EXPOSE')}`);
  });
});

describe('Grafana', () => {
  test('holds the built plugin, and may load both of its parts', () => {
    expect(instruction(grafana, 'COPY')).toBe(`--from=build /app/dist/${app.id} /var/lib/grafana/plugins/${app.id}`);
    const ids = [app.id, readJson(`dist/${app.id}/panel/plugin.json`).id];
    expect(grafana.environment.GF_PLUGINS_ALLOW_LOADING_UNSIGNED_PLUGINS).toBe(ids.join(','));
    expect(app.includes.map((include) => include.path)).toContain(grafana.environment.GF_USERS_HOME_PAGE);
  });

  test("sets the app up with every setting that its routes use, the runner's address and its token", () => {
    const [{ type, jsonData, secureJsonData }] = provisioned('plugins')[0].apps;
    const used = new Set(JSON.stringify(app.routes).match(/(?<=JsonData\.)\w+/g));
    expect([type, new Set(Object.keys({ ...jsonData, ...secureJsonData }))]).toEqual([app.id, used]);
    expect(jsonData.runnerUrl).toBe(`http://${runnerAddress}`);
    expect(expanded(secureJsonData.runnerToken, grafana.environment)).toBe(config.api.token);
    const withDollars = 'one$two${three}$$';
    expect(expanded(secureJsonData.runnerToken, { HEADROOM_TOKEN: withDollars })).toBe(withDollars);
  });

  test('has the data source that the alerts name', () => {
    const [{ uid, url, type }] = provisioned('datasources')[0].datasources;
    expect([type, url]).toEqual(['prometheus', `http://prometheus:${portsOf(prometheus)[0].split(':')[2]}`]);
    expect(config.history.prometheus.url).toBe(url);
    const rules = provisioned('alerting').flatMap(({ groups }) => groups.flatMap((group) => group.rules));
    const uids = rules.flatMap(({ data }) => data.map(({ datasourceUid }) => datasourceUid));
    expect(new Set(uids)).toEqual(new Set([uid, '__expr__']));
  });

  test('leaves the dashboards to the app, since Grafana 13 refuses one that a file provides too', () => {
    expect(app.includes.filter(({ type }) => type === 'dashboard')).toHaveLength(2);
    expect(mountsOf(grafana).filter(({ target }) => target.includes('dashboards'))).toEqual([]);
  });

  test('provisions only an app that it loads, since it would not start otherwise', () => {
    const allowed = grafana.environment.GF_PLUGINS_ALLOW_LOADING_UNSIGNED_PLUGINS.split(',');
    const loaded = allowed.filter((id) => pluginFolder === `/var/lib/grafana/plugins/${id}`);
    expect(provisioned('plugins').flatMap(({ apps }) => apps.map(({ type }) => type))).toEqual(loaded);
    // A volume would hide the image's copy.
    expect(mountsOf(grafana).filter(({ target }) => pluginFolder.startsWith(target))).toEqual([]);
  });

  test.each(['datasources', 'plugins', 'alerting'])('finds only version 1 files in %s', (kind) => {
    expect(new Set(provisioned(kind).map(({ apiVersion }) => apiVersion))).toEqual(new Set([1]));
  });
});
