import type { ReactNode } from 'react';
import { type Size, useSize } from './use-size';

interface Props {
  /** What a screen reader says in place of the picture. */
  label: string;
  children(size: Size): ReactNode;
}

/** A picture that is laid out for the room that it has. It grows to fill a flex column. */
export function Canvas({ label, minHeight, children }: Props & { minHeight: number | string }) {
  const [ref, size] = useSize();
  return (
    <div ref={ref} style={{ position: 'relative', minHeight, flexGrow: 1 }}>
      <svg {...size} style={{ position: 'absolute', overflow: 'visible' }} role="img" aria-label={label}>
        {children(size)}
      </svg>
    </div>
  );
}

/** For the report, which has no script to measure with: a picture that is laid out once, and scaled to fit. */
export function FixedCanvas({ label, size, children }: Props & { size: Size }) {
  return (
    <svg viewBox={`0 0 ${size.width} ${size.height}`} role="img" aria-label={label}>
      {children(size)}
    </svg>
  );
}
