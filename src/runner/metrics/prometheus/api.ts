import { Failure, messageOf, type Problem } from '../../../core/base/failure';
import type { Labels } from '../../../core/metrics/selector';
import type { Steps } from '../../../core/planning/history/steps';
import { displayUrl, type HttpClient, NO_ANSWER } from '../../../system/http-client';
import type { PrometheusServer } from '../../config/metrics-schema';
import { describeStatus, metricsClient } from '../metrics-client';

/** Seconds since 1970 on the server's clock, and a number as text. */
type Point = [number, string];

export interface Series {
  metric: Labels;
  value?: Point;
  values?: Point[];
}

/** Number() would make a zero of null or of empty text, and so calm of nothing. */
const isPoint = (point: unknown) =>
  Array.isArray(point) && Number.isFinite(point[0]) && typeof point[1] === 'string' && point[1].trim() !== '';

/** Checked in place: a schema would copy an answer of up to 64 MB. */
function isSeries(series: unknown): series is Series {
  const { metric, value, values = [] } = (series ?? {}) as Record<string, unknown>;
  return (
    typeof metric === 'object' &&
    metric !== null &&
    Object.values(metric).every((label) => typeof label === 'string') &&
    (value === undefined || isPoint(value)) &&
    Array.isArray(values) &&
    values.every(isPoint)
  );
}

interface Envelope {
  status?: string;
  error?: unknown;
  data?: { result?: unknown };
  warnings?: unknown;
  /** VictoriaMetrics has this in place of a warning. */
  isPartial?: unknown;
}

/** A series with one value for each step of a range query. NaN stands where it has none. */
export interface Column {
  metric: Labels;
  values: Float64Array;
}

export interface Answer<Each = Series> {
  series: Each[];
  /** Some of the server's storage did not answer. */
  isPartial: boolean;
}

/** A remark of the query engine, such as that a counter's name lacks `_total`. Thanos may put words before it. */
const ABOUT_THE_QUERY = /^PromQL |\bPromQL (info|warning)\b/;

/** Remote read, Thanos and Mimir tell of a failed store in a warning, in words of their own. */
function isPartial({ warnings, isPartial: isFlagged }: Envelope): boolean {
  return (
    isFlagged === true || (Array.isArray(warnings) && warnings.some((text) => !ABOUT_THE_QUERY.test(String(text))))
  );
}

/** A label cannot hold this, since its quotes would be escaped. */
const POINTS = /"values":(\[\[[^{}]*\]\])/g;

function columnOf(points: readonly Point[], { fromMs, toMs, stepMs }: Steps): Float64Array {
  const values = new Float64Array(Math.round((toMs - fromMs) / stepMs) + 1).fill(NaN);
  for (const point of points) {
    // A server that moves the steps to multiples of their length is out by less than one.
    values[Math.round((point[0] * 1000 - fromMs) / stepMs)] = isPoint(point) ? Number(point[1]) : NaN;
  }
  return values;
}

function parseEnvelope(text: string, shorten = (whole: string) => whole): Envelope {
  try {
    const envelope: Envelope = JSON.parse(shorten(text));
    const result = envelope.data?.result;
    return Array.isArray(result) && !result.every(isSeries) ? {} : envelope;
  } catch {
    return {};
  }
}

/** The server would answer a query for less. */
export class QueryTooBig extends Failure {
  constructor(
    { code, message }: Problem,
    /** It ran out of time, and not into a limit. */
    readonly wasSlow: boolean,
  ) {
    super(code, message);
  }
}

/** How Prometheus, Thanos, Mimir and VictoriaMetrics word their limits on one query. */
const OVER_LIMIT = /too many|exceed|\blimit|cannot select more|not enough memory/i;
const OUT_OF_TIME = /timed out|timeout|deadline exceeded/i;

/** The query endpoints of Prometheus, or of a server that speaks its API. */
export class PrometheusApi {
  readonly address: string;
  private readonly endpoint: URL;
  private readonly client: HttpClient;
  private readonly headers: Record<string, string>;
  /** Who shares a wait that the server asks for. A shared server limits each tenant apart. */
  private readonly scope: string;
  /** Whether it answers as of some time ago, unless told not to. Null until it has been asked for its time. */
  private isBehind: boolean | null = null;

  constructor(config: PrometheusServer) {
    this.endpoint = new URL(config.url);
    this.address = displayUrl(this.endpoint).replace(/\/$/, '');
    this.endpoint.pathname = `${this.endpoint.pathname.replace(/(\/api\/v1(\/query)?)?\/*$/, '')}/api/v1/query`;
    this.client = metricsClient(config);
    this.headers = { 'accept-encoding': 'gzip', ...(config.tenant && { [config.tenantHeader]: config.tenant }) };
    this.scope = `${displayUrl(this.endpoint)} ${config.tenant ?? ''}`;
  }

  /** The warning itself is not passed on: it can quote an address with its credentials. */
  get partial(): Problem {
    const message = `Prometheus at ${this.address} warns that its answer is incomplete. Any query there shows why.`;
    return { code: 'prometheus-partial', message };
  }

  /** The time on the server's clock, in milliseconds. Null if it does not tell. */
  async timeMs(): Promise<number | null> {
    const { series } = await this.ask(this.endpoint, { query: 'vector(time())' });
    const [seconds, evaluatedAt] = series[0]?.value ?? [];
    this.isBehind = Number(seconds) - Number(evaluatedAt) > 1;
    return seconds === undefined ? null : Math.round(seconds * 1000);
  }

  /**
   * VictoriaMetrics evaluates a query 30 s ago (`-search.latencyOffset`), and dates the result now. `nocache` stops
   * that. It goes only to a server that needs it, since others may refuse a field that they do not know.
   */
  async answer(query: string): Promise<Answer> {
    if (this.isBehind === null) {
      await this.timeMs();
    }
    return this.ask(this.endpoint, { query, ...(this.isBehind && { nocache: '1' }) });
  }

  /** Fails unless the answer is whole. */
  async query(query: string): Promise<Series[]> {
    const { series, isPartial } = await this.answer(query);
    if (isPartial) {
      throw new Failure(this.partial.code, this.partial.message);
    }
    return series;
  }

  /** The points are parsed one series at a time. All at once, they would take ten times the memory of the columns. */
  async queryColumns(query: string, steps: Steps): Promise<Answer<Column>> {
    const columns: Float64Array[] = [];
    const { series, isPartial } = await this.queryRange(query, steps, (text) =>
      text.replace(POINTS, (_, points) => `"column":${columns.push(columnOf(JSON.parse(points), steps)) - 1}`),
    );
    const valuesOf = ({ column = -1, values = [] }: Series & { column?: number }) =>
      columns[column] ?? columnOf(values, steps);
    return { series: series.map((each) => ({ metric: each.metric, values: valuesOf(each) })), isPartial };
  }

  queryRange(query: string, { fromMs, toMs, stepMs }: Steps, shorten?: (text: string) => string): Promise<Answer> {
    const endpoint = new URL(this.endpoint);
    endpoint.pathname += '_range';
    const fields = { query, start: String(fromMs / 1000), end: String(toMs / 1000), step: `${stepMs}ms` };
    return this.ask(endpoint, fields, shorten);
  }

  close(): void {
    this.client.close();
  }

  private async ask(
    endpoint: URL,
    fields: Record<string, string>,
    shorten?: (text: string) => string,
  ): Promise<Answer> {
    const pieces: string[] = [];
    let complaint = '';
    try {
      const form = new URLSearchParams(fields);
      const request = { form, headers: this.headers, scope: this.scope, onText: (text: string) => pieces.push(text) };
      const { status } = await this.client.send(endpoint, request);
      const envelope = parseEnvelope(pieces.join(''), shorten);
      const { data, error, status: outcome } = envelope;
      if (outcome === 'success' && Array.isArray(data?.result)) {
        return { series: data.result as Series[], isPartial: isPartial(envelope) };
      }
      complaint = status === 504 ? 'timeout' : typeof error === 'string' ? error : '';
      // Only the complaints about a query are passed on. Other answers can quote the credentials.
      if ([400, 422].includes(status)) {
        const why = typeof error === 'string' ? `it refused the query: ${error.slice(0, 300)}` : describeStatus(status);
        throw new Failure('prometheus-query-failed', why);
      }
      throw new Failure(
        'unreachable',
        status === 200 ? 'its answer is not that of a query API' : describeStatus(status),
      );
    } catch (error) {
      const code = error instanceof Failure && error.code !== 'unreachable' ? error.code : 'prometheus-unreachable';
      const message = `Cannot query Prometheus at ${this.address}: ${messageOf(error).replace(/\.$/, '')}.`;
      const wasSlow = messageOf(error) === NO_ANSWER || OUT_OF_TIME.test(complaint);
      throw wasSlow || code === 'response-too-large' || OVER_LIMIT.test(complaint)
        ? new QueryTooBig({ code, message }, wasSlow)
        : new Failure(code, message);
    }
  }
}
