import { existsSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';

export const HEARTBEAT_MS = 500;
const HEARTBEAT_TIMEOUT_MS = 30_000;
const PID_NAMESPACE = '/proc/self/ns/pid';

/** The process that a run belongs to. */
export interface Owner {
  host: string;
  pid: number;
}

/** Containers can share a host name and not see each other's processes, so the pid namespace is part of the host. */
export const THIS_PROCESS: Owner = {
  host: existsSync(PID_NAMESPACE) ? `${hostname()} ${readlinkSync(PID_NAMESPACE)}` : hostname(),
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

/**
 * Heartbeats are on the wall clock, the only one that all processes share. When that jumps, a live owner looks gone
 * until its next heartbeat.
 */
export function isGone(owner: Owner, heartbeatAtMs: number): boolean {
  const isSilent = Math.abs(Date.now() - heartbeatAtMs) > HEARTBEAT_TIMEOUT_MS;
  return isSilent || (owner.host === THIS_PROCESS.host && !exists(owner.pid));
}
