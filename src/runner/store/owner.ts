import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';

const HEARTBEAT_TIMEOUT_MS = 30_000;
const PID_NAMESPACE = '/proc/self/ns/pid';
const BOOT_ID = '/proc/sys/kernel/random/boot_id';

/** The process that a run belongs to. */
export interface Owner {
  host: string;
  pid: number;
}

/** When an owner last showed that it is alive. */
export interface Heartbeat {
  heartbeat_at_ms: number;
  /** On the clock that all processes of one boot share, and that nobody can set. */
  heartbeat_uptime_ms: number | null;
  boot_id: string | null;
}

/** Containers can share a host name and not see each other's processes, so the pid namespace is part of the host. */
export const THIS_PROCESS: Owner = {
  host: existsSync(PID_NAMESPACE) ? `${hostname()} ${readlinkSync(PID_NAMESPACE)}` : hostname(),
  pid: process.pid,
};

/** Only Linux tells. */
const THIS_BOOT = existsSync(BOOT_ID) ? readFileSync(BOOT_ID, 'utf8').trim() : null;

const uptimeMs = () => Number(process.hrtime.bigint() / 1_000_000n);

export function heartbeatNow(): Heartbeat {
  return { heartbeat_at_ms: Date.now(), heartbeat_uptime_ms: uptimeMs(), boot_id: THIS_BOOT };
}

export function isThisProcess({ host, pid }: Owner): boolean {
  return host === THIS_PROCESS.host && pid === THIS_PROCESS.pid;
}

function exists(pid: number): boolean {
  try {
    // Signal 0 sends nothing. EPERM means that the process is there, and another user's.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** A jump of the wall clock must not make a live run look dead, so that clock counts only where the other cannot. */
function silenceMs({ heartbeat_at_ms, heartbeat_uptime_ms, boot_id }: Heartbeat): number {
  const isSameBoot = heartbeat_uptime_ms !== null && boot_id === THIS_BOOT;
  return Math.abs(isSameBoot ? uptimeMs() - heartbeat_uptime_ms : Date.now() - heartbeat_at_ms);
}

export function isGone(owner: Owner & Heartbeat): boolean {
  return silenceMs(owner) > HEARTBEAT_TIMEOUT_MS || (owner.host === THIS_PROCESS.host && !exists(owner.pid));
}
