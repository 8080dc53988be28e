import { useMemo } from 'react';

/** The same array for as long as its options are equal. A new one would move an open menu's highlight. */
export function useSteadyOptions<Option extends { value: string }>(options: Option[]): Option[] {
  const listed = JSON.stringify(options);
  return useMemo(() => JSON.parse(listed) as Option[], [listed]);
}
