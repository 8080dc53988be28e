import type { Burst } from '../cap/burst-credit';

export interface NodePlan {
  id: number;
  /** For messages. */
  name: string;
  dataDir: string;
  /** A folder to copy as the first content of `dataDir`. */
  dataTemplate?: string;
  /** Files to write before the first start, by path. */
  files: Record<string, string>;
  program: string;
  args: string[];
  logFile: string;
  proxy?: { advertised: number; listening: number; capBytesPerSecond: number | null; burst?: Burst };
}

export type Command =
  | { kind: 'create'; plan: NodePlan }
  /** Runs a program to its end, with the folder for its temporary files. */
  | { kind: 'run'; program: string; args: string[] }
  | { kind: 'start'; nodeId: number }
  | { kind: 'stop'; nodeId: number; kill: boolean }
  | { kind: 'set-cap'; nodeId: number; bytesPerSecond: number | null };

export interface Request {
  requestId: number;
  command: Command;
}

export type Report =
  | { kind: 'done'; requestId: number; pid: number | undefined }
  | { kind: 'failed'; requestId: number; message: string }
  /** A node ended that nobody stopped. */
  | { kind: 'crashed'; nodeId: number; message: string };
