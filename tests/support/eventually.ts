import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats an attempt until it stops throwing. After the deadline, its last error stands. */
export async function eventually<T>(attempt: () => T | Promise<T>, timeoutMs = 60_000): Promise<T> {
  const deadlineMs = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadlineMs) {
        throw error;
      }
    }
    await sleep(200);
  }
}
