import { randomInt } from 'node:crypto';
import net from 'node:net';

export const LOOPBACK = '127.0.0.1';

// A JVM binds its port seconds after we choose it. These lie under the range from which systems give ports to
// outgoing connections and to listen(0), so that nothing takes one by chance in between.
const FIRST_PORT = 20_000;
const LAST_PORT = 32_000;
const ATTEMPTS = 200;

/** Returns a function that gives a different free loopback port on each call. */
export function portPicker(): () => Promise<number> {
  const tried = new Set<number>();
  return async () => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const port = randomInt(FIRST_PORT, LAST_PORT);
      if (!tried.has(port) && tried.add(port) && (await isFree(port))) {
        return port;
      }
    }
    throw new Error(`Found no free port on ${LOOPBACK} between ${FIRST_PORT} and ${LAST_PORT}.`);
  };
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = net.createServer();
    server.on('error', () => resolve(false));
    server.listen(port, LOOPBACK, () => server.close(() => resolve(true)));
  });
}
