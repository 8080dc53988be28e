import { Failure, messageOf, type Problem } from '../../core/base/failure';
import type { KnownKinds } from '../../core/metrics/checks/series-kinds';
import { clientMeasureOf, clientNameOf, type ClientRates, clientRatesOf } from '../../core/metrics/clients';
import { ExpositionReader } from '../../core/metrics/exposition';
import { identifyNodes, type KafkaNode } from '../../core/metrics/nodes';
import { SampleBuffer } from '../../core/metrics/sample-buffer';
import type { Vocabulary } from '../../core/metrics/vocabulary';
import { mayHaveSlept } from '../../core/metrics/moved-clock';
import { nowMs, wallClockOffsetMs } from '../../system/clock';
import type { Access } from '../config/metrics-schema';
import { displayUrl, type HttpClient } from '../../system/http-client';
import { describeStatus, metricsClient } from './metrics-client';
import type { MetricsSource, SourceOptions } from './source';

interface Exporter {
  url: URL;
  name: string;
  address?: string;
  history: SampleBuffer;
  /** On the latest page. */
  clients: ClientRates[];
  /** The wall clock's, when the scrape of the latest sample began. */
  clockOffsetMs: number;
  failure: Problem | null;
  scraping: Promise<void> | null;
}

/** The shortest form of the addresses that tells them all apart. */
function namesOf(urls: readonly URL[]): string[] {
  const forms = [(url: URL) => url.host, (url: URL) => url.host + url.pathname];
  const names = forms.map((form) => urls.map(form)).find((all) => new Set(all).size === urls.length);
  // What is left to differ in is the query, which may hold a secret.
  return names ?? urls.map((url, index) => `${url.host}#${index + 1}`);
}

/** Scrapes each broker's exporter directly. */
export class ExporterSource implements MetricsSource {
  private readonly client: HttpClient;
  private readonly exporters: Exporter[];
  private readonly knownKinds: KnownKinds = new Map();

  constructor(
    addresses: readonly string[],
    access: Access | undefined,
    private readonly vocabulary: Vocabulary,
    private readonly options: SourceOptions,
  ) {
    this.client = metricsClient(access);
    const urls = [...new Set(addresses.map((address) => new URL(address).href))].map((href) => new URL(href));
    const names = namesOf(urls);
    this.exporters = urls.map((url, index) => ({
      url,
      name: names[index] ?? url.host,
      history: new SampleBuffer(options.retention, this.knownKinds),
      clients: [],
      clockOffsetMs: Infinity,
      failure: null,
      scraping: null,
    }));
  }

  async poll(): Promise<void> {
    await Promise.all(
      this.exporters.map(
        (exporter) => (exporter.scraping ??= this.scrape(exporter).finally(() => (exporter.scraping = null))),
      ),
    );
  }

  nodes(fromMs: number): KafkaNode[] {
    return identifyNodes(
      this.exporters.map(({ name, address, history, failure }) => ({
        name,
        address,
        labels: {},
        samples: history.reaching(fromMs),
        failure,
      })),
    );
  }

  async clientRates(): Promise<ClientRates[]> {
    return this.exporters.flatMap(({ clients, failure }) => (failure ? [] : clients));
  }

  failure(): null {
    return null;
  }

  close(): void {
    this.client.close();
  }

  private async scrape(exporter: Exporter): Promise<void> {
    const { url } = exporter;
    const reader = new ExpositionReader(this.vocabulary);
    const [startMs, clockOffsetMs] = [nowMs(), wallClockOffsetMs()];
    let firstByteMs: number | undefined;
    try {
      const { status, peer } = await this.client.send(url, {
        // Packing a page would cost the broker more than sending it. A connection that was kept would stay with one of
        // the brokers behind a load balancer, and hide that there are others.
        headers: { accept: 'text/plain;version=0.0.4, */*;q=0.1', connection: 'close' },
        onText(text) {
          firstByteMs ??= nowMs();
          reader.write(text);
        },
      });
      if (status !== 200) {
        throw new Failure('unreachable', describeStatus(status));
      }
      const reading = this.vocabulary.interpret(reader.end());
      if (!reading) {
        const advice = 'Check the address, or give your own metric names under metrics.names';
        throw new Failure('no-kafka-metrics', `its page has no Kafka metrics under any known naming. ${advice}`);
      }
      if (this.options.startsOverAfterSleep && mayHaveSlept(exporter.clockOffsetMs, wallClockOffsetMs())) {
        exporter.history = new SampleBuffer(this.options.retention, this.knownKinds);
      }
      exporter.clockOffsetMs = clockOffsetMs;
      // Exporters read every value before they send the first, so the time to transfer the page does not count.
      const uncertaintyMs = ((firstByteMs ?? nowMs()) - startMs) / 2;
      exporter.history.add({ ...reading, atMs: startMs + uncertaintyMs, uncertaintyMs });
      exporter.clients = clientRatesOf(
        reader.clients.flatMap(({ labels, value }) => {
          const measure = clientMeasureOf(labels);
          return measure ? { ...clientNameOf(labels), broker: exporter.name, measure, value } : [];
        }),
      );
      exporter.address = peer + url.pathname + url.search;
      exporter.failure = null;
    } catch (error) {
      exporter.failure = {
        code: error instanceof Failure && error.code !== 'unreachable' ? error.code : 'exporter-unreachable',
        message: `Cannot read the exporter at ${displayUrl(url)}: ${messageOf(error).replace(/\.$/, '')}.`,
      };
    }
    exporter.history.forgetOld(nowMs());
  }
}
