import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';

export const HEARTBEAT_MS = 500;
const HEARTBEAT_TIMEOUT_MS = 30_000;
const PID_NAMESPACE = '/proc/self/ns/pid';
const BOOT_ID = '/proc/sys/kernel/random/boot_id';

/** The process that a run belongs to. */
export interface Owner {
  host: string;
  pid: number;
}

/** Containers, and the machines of two replicas, can share a host name and not see each other's processes. */
export const THIS_PROCESS: Owner = {
  host: [
    hostname(),
    ...(existsSync(PID_NAMESPACE) ? [readlinkSync(PID_NAMESPACE)] : []),
    ...(existsSync(BOOT_ID) ? [readFileSync(BOOT_ID, 'utf8').trim()] : []),
  ].join(' '),
  pid: process.pid,
};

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

export function isSeenDead({ host, pid }: Owner): boolean {
  return host === THIS_PROCESS.host && !exists(pid);
}

/**
 * Heartbeats are on the wall clock, the only one that all processes share. When that jumps, a live owner looks gone
 * until its next heartbeat.
 */
export function isGone(owner: Owner, heartbeatAtMs: number): boolean {
  const isSilent = Math.abs(Date.now() - heartbeatAtMs) > HEARTBEAT_TIMEOUT_MS;
  return isSilent || isSeenDead(owner);
}
