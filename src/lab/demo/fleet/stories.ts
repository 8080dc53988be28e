/** The demo's scripted clusters. Their names say that they are scripted, so every page, command and alert does. */
import { type Flow, NO_FLOW, type USES } from './broker-model';

export interface TopicStory {
  name: string;
  partitions: number;
  /** Into the whole topic, on a weekday's afternoon. */
  peakBytesPerSecond: number;
  messageBytes: number;
  producer: string;
  /** Each reads all of it. */
  consumers: string[];
  /** It keeps all that it was sent from this many days before the demo's start. Other topics keep `retentionHours`. */
  hoardsForDays?: number;
}

export interface Incident {
  turn: number;
  topic: string;
  client: string;
  /** The proportions of what the client adds. It adds as much as takes the mean broker a little over its limit. */
  mix: Flow;
  fills: keyof typeof USES;
}

export interface Story {
  name: string;
  /** For the person who starts the demo. */
  about: string;
  team: string;
  brokers: number;
  historyDays: number;
  hasLimit: boolean;
  /** The night's traffic, as a share of the afternoon's. */
  trough: number;
  /** As a share of the traffic at the demo's start. It stops growing a month later. */
  growthPerDay: number;
  retentionHours: number;
  diskBytes: number;
  topics: TopicStory[];
  incident?: Incident;
}

const topic = (
  name: string,
  partitions: number,
  peakBytesPerSecond: number,
  messageBytes: number,
  producer: string,
  ...consumers: string[]
): TopicStory => ({ name, partitions, peakBytesPerSecond, messageBytes, producer, consumers });

/** A week and a day show the weekly cycle, and a forecast needs three weeks. */
const USUAL = { historyDays: 8, hasLimit: true, trough: 0.6, growthPerDay: 0, retentionHours: 8, diskBytes: 8e12 };

export const STORIES: readonly Story[] = [
  {
    ...USUAL,
    name: 'scripted-checkout',
    about: 'an incident: a client floods a small topic',
    team: 'shop',
    brokers: 6,
    topics: [
      topic('orders', 24, 85e6, 1800, 'order-service', 'billing', 'fulfillment'),
      topic('inventory', 26, 50e6, 900, 'warehouse', 'storefront'),
      topic('carts', 24, 25e6, 600, 'storefront', 'recommendations'),
      topic('cart.debug', 24, 0.4e6, 110, 'cart-service', 'log-shipper'),
    ],
    incident: {
      ...{ turn: 0, topic: 'cart.debug', client: 'cart-service', fills: 'boundary' },
      mix: { messagesIn: 1, bytesIn: 110, batchesIn: 1 / 140, bytesOut: 110 },
    },
  },
  {
    ...USUAL,
    name: 'scripted-clickstream',
    about: 'never tested: an estimate, a forecast and safe hours from its history',
    team: 'analytics',
    ...{ brokers: 4, historyDays: 29, hasLimit: false, trough: 0.35, growthPerDay: 0.006 },
    topics: [
      topic('page-views', 24, 100e6, 800, 'web-tracker', 'sessionizer', 'lake-sink'),
      topic('ad-clicks', 12, 45e6, 1200, 'ad-server', 'lake-sink'),
    ],
  },
  {
    ...USUAL,
    name: 'scripted-logs',
    about: 'a disk that is filling',
    team: 'platform',
    ...{ brokers: 3, trough: 0.7, diskBytes: 5e12 },
    topics: [
      topic('app-logs', 18, 36e6, 500, 'log-agent', 'log-indexer'),
      { ...topic('audit-trail', 9, 9e6, 1500, 'audit-service', 'log-indexer'), hoardsForDays: 4.5 },
    ],
  },
  {
    ...USUAL,
    name: 'scripted-payments',
    about: 'has room, until a producer loses its batching in 40 hours',
    team: 'payments',
    brokers: 3,
    topics: [
      topic('ledger', 12, 44e6, 1400, 'ledger-service', 'reporting'),
      topic('card-events', 12, 14e6, 400, 'card-gateway', 'fraud-check'),
    ],
    incident: {
      ...{ turn: 2, topic: 'card-events', client: 'card-gateway', fills: 'batches' },
      mix: { ...NO_FLOW, batchesIn: 1 },
    },
  },
  {
    ...USUAL,
    name: 'scripted-search',
    about: 'has room, until a reader replays a topic in 20 hours',
    team: 'search',
    brokers: 3,
    topics: [
      topic('catalog', 12, 42e6, 4000, 'catalog-service', 'search-indexer'),
      topic('queries', 6, 15e6, 700, 'search-api', 'ranking'),
    ],
    incident: {
      ...{ turn: 1, topic: 'catalog', client: 'search-reindex', fills: 'bytesOut' },
      mix: { ...NO_FLOW, bytesOut: 1 },
    },
  },
];
