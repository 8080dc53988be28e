import { Failure, messageOf } from '../../../core/failure';
import type { Steps } from '../../../core/history/steps';
import type { PrometheusServer } from '../../config/metrics-schema';
import { describeStatus, displayUrl, HttpClient } from '../http-client';
import { isSeries, type Series } from './series';

interface Envelope {
  status?: string;
  error?: unknown;
  data?: { result?: unknown };
}

function parseEnvelope(text: string): Envelope {
  try {
    const envelope: Envelope = JSON.parse(text);
    const result = envelope.data?.result;
    return Array.isArray(result) && !result.every(isSeries) ? {} : envelope;
  } catch {
    return {};
  }
}

/** The query endpoints of Prometheus, or of a server that speaks its API. */
export class PrometheusApi {
  readonly address: string;
  private readonly endpoint: URL;
  private readonly client: HttpClient;
  private readonly headers: Record<string, string>;

  constructor(config: PrometheusServer) {
    this.endpoint = new URL(config.url);
    this.address = displayUrl(this.endpoint).replace(/\/$/, '');
    this.endpoint.pathname = `${this.endpoint.pathname.replace(/(\/api\/v1(\/query)?)?\/*$/, '')}/api/v1/query`;
    this.client = new HttpClient(config);
    this.headers = { 'accept-encoding': 'gzip', ...(config.tenant && { [config.tenantHeader]: config.tenant }) };
  }

  query(query: string): Promise<Series[]> {
    return this.ask(this.endpoint, { query });
  }

  queryRange(query: string, { fromMs, toMs, stepMs }: Steps): Promise<Series[]> {
    const endpoint = new URL(this.endpoint);
    endpoint.pathname += '_range';
    return this.ask(endpoint, { query, start: String(fromMs / 1000), end: String(toMs / 1000), step: `${stepMs}ms` });
  }

  close(): void {
    this.client.close();
  }

  private async ask(endpoint: URL, fields: Record<string, string>): Promise<Series[]> {
    const pieces: string[] = [];
    try {
      const form = new URLSearchParams(fields);
      const request = { form, headers: this.headers, onText: (text: string) => pieces.push(text) };
      const { status } = await this.client.send(endpoint, request);
      const { data, error, status: outcome } = parseEnvelope(pieces.join(''));
      if (outcome === 'success' && Array.isArray(data?.result)) {
        return data.result as Series[];
      }
      // Only the complaints about a query are passed on. Other answers can quote the credentials.
      if (typeof error === 'string' && [400, 422].includes(status)) {
        throw new Failure('prometheus-query-failed', `it refused the query: ${error.slice(0, 300)}`);
      }
      throw new Failure(
        'unreachable',
        status === 200 ? 'its answer is not that of a query API' : describeStatus(status),
      );
    } catch (error) {
      throw new Failure(
        error instanceof Failure && error.code !== 'unreachable' ? error.code : 'prometheus-unreachable',
        `Cannot query Prometheus at ${this.address}: ${messageOf(error).replace(/\.$/, '')}.`,
      );
    }
  }
}
