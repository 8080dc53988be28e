/** Something that lasts for a time, counted from when it was asked for. */
export interface Expiring<T> {
  value: T;
  lifeSeconds: number;
}

/** A token or a key that all callers share for the first half of its life. A failure is not kept. */
export class Renewed<T> {
  private value: Promise<T> | null = null;
  private staleAtMs = Infinity;

  constructor(private readonly fetch: () => Promise<Expiring<T>>) {}

  get(): Promise<T> {
    if (!this.value || performance.now() >= this.staleAtMs) {
      const askedAtMs = performance.now();
      this.staleAtMs = Infinity;
      this.value = this.fetch().then(({ value, lifeSeconds }) => {
        this.staleAtMs = askedAtMs + (1000 * lifeSeconds) / 2;
        return value;
      });
      this.value.catch(() => (this.value = null));
    }
    return this.value;
  }
}
