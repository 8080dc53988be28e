/** The real Prometheus that holds the scripted fleet's past, and scrapes its present. */
import path from 'node:path';
import { stringify } from 'yaml';
import { LOOPBACK, portPicker } from '../../ports';
import { waitForHttp } from '../../readiness';
import type { Supervisor } from '../../supervisor/client';
import { SCRAPE_SECONDS } from './metrics';

const NODE_ID = 1;

interface Setup {
  supervisor: Supervisor;
  folder: string;
  /** The data folder to start from. */
  blocks: string;
  /** Where all the pages are served. */
  exporterAddress: string;
  /** Each one's page is at /JOB/INSTANCE. */
  targets: Array<{ job: string; instance: string }>;
}

export async function startPrometheus({ supervisor, folder, blocks, exporterAddress, targets }: Setup) {
  const address = `${LOOPBACK}:${await portPicker()()}`;
  const configFile = path.join(folder, 'prometheus.yml');
  const job = {
    job_name: 'scripted',
    honor_labels: true,
    scrape_interval: `${SCRAPE_SECONDS}s`,
    static_configs: targets.map((labels) => ({
      targets: [exporterAddress],
      labels: { ...labels, __metrics_path__: `/${labels.job}/${labels.instance}` },
    })),
  };
  await supervisor.request({
    kind: 'create',
    plan: {
      ...{ id: NODE_ID, name: 'Prometheus', dataDir: blocks, logFile: path.join(folder, 'prometheus.log') },
      files: { [configFile]: stringify({ scrape_configs: [job] }) },
      program: 'prometheus',
      args: [
        `--config.file=${configFile}`,
        `--storage.tsdb.path=${blocks}`,
        `--web.listen-address=${address}`,
        // By default it would delete the blocks of over 15 days.
        '--storage.tsdb.retention.time=45d',
      ],
    },
  });
  await supervisor.request({ kind: 'start', nodeId: NODE_ID });
  const assertRunning = () => supervisor.assertRunning([NODE_ID]);
  await waitForHttp(`http://${address}/-/ready`, assertRunning);
  return { url: `http://${address}`, assertRunning };
}
