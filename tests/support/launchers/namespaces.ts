import { execFileSync, spawn } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { LaunchedProcess } from '../../../src/runner/testing/launchers/launched-process';
import { CLI, type spawnCli } from '../cli';

const MACHINES = 2;

const ip = (line: string) => execFileSync('ip', line.split(' '), { stdio: 'pipe' });

/**
 * A network namespace behind a virtual cable. It has no loopback of its own: what it sends to 127.0.0.1 crosses the
 * cable, so the lab and the runner need not listen anywhere else. The cable's addresses are from the range for benchmarks.
 */
function addMachine(name: string, subnet: string): void {
  const crossing = (device: string) => `/proc/sys/net/ipv4/conf/${device}/route_localnet`;
  ip(`netns add ${name}`);
  ip(`link add ${name} type veth peer name eth0 netns ${name}`);
  ip(`addr add ${subnet}.1/30 dev ${name}`);
  ip(`link set ${name} up`);
  writeFileSync(crossing(name), '1');
  execFileSync('ip', ['netns', 'exec', name, 'tee', crossing('eth0')], { input: '1' });
  ip(`-n ${name} addr add ${subnet}.2/30 dev eth0`);
  ip(`-n ${name} link set eth0 up`);
  ip(`-n ${name} route add 127.0.0.1 via ${subnet}.1`);
}

/** Each cable's near end has its machine's name. */
export function addMachines(count: number) {
  if (process.getuid?.() !== 0) {
    throw new Error('Network namespaces need Linux, iproute2 and root.');
  }
  const [id, block] = [randomBytes(3).toString('hex'), randomInt(256 - count)];
  const machines = Array.from({ length: count }, (_, index) => `kh${id}-${index}`);
  machines.forEach((name, index) => addMachine(name, `198.18.${block + index}`));
  const remove = () => machines.forEach((name) => [`link delete ${name}`, `netns delete ${name}`].forEach(ip));
  return { machines, remove };
}

/** Two machines for the manual launcher, and someone who starts the printed command on each that has no worker. */
export async function startNamespaces() {
  const { machines, remove } = addMachines(MACHINES);
  const workers = new Map<string, LaunchedProcess>();
  const running = () => machines.filter((name) => workers.get(name)?.ending === null);

  const startWorkers = ([, variable = '', token, args = '']: RegExpMatchArray) => {
    for (const name of machines.filter((one) => !running().includes(one))) {
      const command = ['netns', 'exec', name, process.execPath, CLI, ...args.split(' ')];
      workers.set(name, new LaunchedProcess(spawn('ip', command, { env: { ...process.env, [variable]: token } })));
    }
  };

  return {
    config: { launcher: 'manual', count: MACHINES },
    startWorkersFor({ child, output }: ReturnType<typeof spawnCli>) {
      let obeyed = 0;
      child.stderr.on('data', () => {
        const commands = [...output.stderr.matchAll(/(\w+)=(\w+) kafka-headroom (worker .*)\n/g)];
        commands.slice(obeyed).forEach(startWorkers);
        obeyed = commands.length;
      });
    },
    setCables: (state: 'up' | 'down') => machines.forEach((name) => ip(`link set ${name} ${state}`)),
    outputs: () => [...workers.values()].map(({ output }) => output),
    leftovers: async () => running(),
    async stop() {
      workers.forEach(({ child }) => child.kill('SIGKILL'));
      remove();
    },
  };
}
