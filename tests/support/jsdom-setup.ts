import { TextDecoder, TextEncoder } from 'node:util';

// What Grafana's packages expect of a browser and jsdom lacks.
class IdleObserver {
  observe() {}
  unobserve() {}
  disconnect() {}
}

Object.assign(globalThis, {
  TextDecoder,
  TextEncoder,
  ResizeObserver: IdleObserver,
  IntersectionObserver: IdleObserver,
  matchMedia: () => ({ matches: false, addEventListener() {}, removeEventListener() {} }),
});
Object.assign(HTMLCanvasElement.prototype, {
  getContext: () => ({ measureText: (text: string) => ({ width: text.length * 8 }) }),
});

// Or a dependency of @grafana/ui prints an advertisement in each test file.
process.env.I18NEXT_NO_SUPPORT_NOTICE = '1';

Element.prototype.scrollIntoView = () => {};
