import { useState, useEffect } from 'react';

/** The browser's clock. Its ticks render the component again, so that data ages even when nothing arrives. */
export function useNowMs(tickMs: number): number {
  const [nowMs, setNowMs] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNowMs(Date.now()), tickMs);
    return () => clearInterval(timer);
  }, [tickMs]);
  return nowMs;
}
