import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cachedFolder } from '../../../src/lab/cache';
import { LOOPBACK, portPicker } from '../../../src/lab/ports';
import { runOrThrow } from '../../../src/lab/run-program';
import { eventually } from '../eventually';
import { Servers } from './servers';

const VERSION = '4.3.0';
const MACHINES = 2;

async function installSpark(): Promise<string> {
  const folder = await cachedFolder(`pyspark-${VERSION}`, (draft) => {
    console.error(`Installing PySpark ${VERSION} with pip (once, 490 MB).`);
    const args = ['-m', 'pip', 'install', '--quiet', '--target', draft, `pyspark==${VERSION}`];
    return runOrThrow('Could not install PySpark. It needs Python 3.10 or later, with pip.', 'python3', args);
  });
  return join(folder, 'pyspark');
}

/** A standalone master and two Spark workers of one core each, on loopback. */
export async function startSpark() {
  const home = await installSpark();
  const folder = mkdtempSync(join(tmpdir(), 'kafka-headroom-spark-'));
  const [servers, pickPort] = [new Servers(), portPicker()];
  const [port, pagePort] = [await pickPort(), await pickPort()];
  const master = `spark://${LOOPBACK}:${port}`;
  const quickJava = '-XX:+UseSerialGC -XX:TieredStopAtLevel=1';
  const env = { SPARK_HOME: home, SPARK_LOCAL_IP: LOOPBACK, SPARK_LOCAL_DIRS: folder, JAVA_TOOL_OPTIONS: quickJava };
  const start = (name: string, ...args: Array<string | number>) =>
    servers.start(
      join(home, 'bin/spark-class'),
      [`org.apache.spark.deploy.${name}`, '--host', LOOPBACK, ...args.map(String)],
      { ...env, SPARK_MASTER_OPTS: '-Dspark.master.rest.enabled=false' },
    );
  const state = async () => (await fetch(`http://${LOOPBACK}:${pagePort}/json/`)).json();

  start('master.Master', '--port', port, '--webui-port', pagePort);
  await eventually(state);
  for (let machine = 1; machine <= MACHINES; machine++) {
    const own = ['--webui-port', await pickPort(), '--work-dir', join(folder, `machine-${machine}`)];
    start('worker.Worker', '--cores', 1, '--memory', '1g', ...own, master);
  }
  await eventually(async () => expect((await state()).aliveworkers).toBe(MACHINES));

  const uiPort = await pickPort();
  const conf = { 'spark.ui.port': uiPort, 'spark.local.dir': folder, 'spark.driver.extraJavaOptions': quickJava };
  return {
    config: { launcher: 'spark', count: MACHINES, spark: { master, submit: join(home, 'bin/spark-submit'), conf } },
    /** For the runner, so that its driver too listens only on loopback. */
    env: { SPARK_HOME: home, SPARK_LOCAL_IP: LOOPBACK },
    master,
    /** All that the driver's UI tells of its settings, jobs and executors. */
    async readUi(): Promise<string> {
      const read = async (path: string) =>
        (await fetch(`http://${LOOPBACK}:${uiPort}/api/v1/applications${path}`)).text();
      const [{ id }] = JSON.parse(await read(''));
      const pages = ['environment', 'jobs', 'stages?details=true', 'allexecutors'];
      return (await Promise.all(pages.map((page) => read(`/${id}/${page}`)))).join('\n');
    },
    leftovers: async (): Promise<string[]> => (await state()).activeapps.map(({ name }: { name: string }) => name),
    async stop() {
      await servers.stop();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
