import { UsageError } from '../../core/failure';

export interface ListenAddress {
  host: string;
  port: number;
}

/** "127.0.0.1:9464", "[::1]:9464", or ":9464" for every interface. */
export function parseListenAddress(text: string): ListenAddress {
  const [, bracketed, plain, port] = /^(?:\[([\w:.%-]+)\]|([\w.-]*)):(\d{1,5})$/.exec(text.trim()) ?? [];
  if (port === undefined || Number(port) > 65_535) {
    throw new UsageError('bad-listen-address', `"${text}" is not an address to listen on, such as 127.0.0.1:9464.`);
  }
  return { host: bracketed ?? (plain || '0.0.0.0'), port: Number(port) };
}
