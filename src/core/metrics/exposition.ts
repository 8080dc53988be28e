import { isClientSeries } from './clients';
import type { Pattern, Reading } from './interpret';
import { MBEAN_NAMING } from './namings';
import type { Labels } from './selector';
import type { Vocabulary } from './vocabulary';

const NAME = /[ \t\uFEFF]*([a-zA-Z_:][\w:]*)[ \t]*/y;
const LABEL = /[ \t]*([a-zA-Z_]\w*)[ \t]*=[ \t]*"([^"\\\n]*(?:\\.[^"\\\n]*)*)"[ \t]*,?/y;
const LABELS_END = /[ \t]*\}/y;
const VALUE = /[ \t]*([^\s]+)/y;

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function unescape(value: string): string {
  // Joining makes a copy. A mere slice would keep the whole page in memory for as long as a topic's name is kept.
  return [...value.replace(/\\(.)/g, (_, letter: string) => (letter === 'n' ? '\n' : letter))].join('');
}

function parseRest(name: string, line: string, start: number): { labels: Labels; value: number } | null {
  const labels: Record<string, string> = { __name__: name };
  let index = start;
  if (line[index] === '{') {
    index++;
    for (let label; (label = matchAt(LABEL, line, index)); index = LABEL.lastIndex) {
      labels[label[1] ?? ''] = unescape(label[2] ?? '');
    }
    if (!matchAt(LABELS_END, line, index)) {
      return null;
    }
    index = LABELS_END.lastIndex;
  }
  return { labels, value: Number(matchAt(VALUE, line, index)?.[1]) };
}

const isPlainLogSize = ({ signal, naming }: Pattern) => signal === 'logBytes' && naming === MBEAN_NAMING;

/**
 * Picks the known series out of a page in the Prometheus or OpenMetrics text format, piece by piece. Most of a page is
 * of no interest, so only a line's name is looked at unless it is known. TYPE lines are ignored: they can be wrong.
 */
export class ExpositionReader {
  /** The clients' series, which are no signals of the broker. */
  readonly clients: Array<Pick<Reading, 'labels' | 'value'>> = [];
  private readonly readings: Reading[] = [];
  /** The sizes of the logs so far, as one series for each pattern. */
  private readonly logs = new Map<Pattern, Reading>();
  private unfinished = '';
  private lastName = '';
  private isLastOfClients = false;
  private lastPatterns: readonly Pattern[] | undefined;

  constructor(private readonly vocabulary: Vocabulary) {}

  write(text: string): void {
    let start = 0;
    for (let end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
      this.readLine(this.unfinished + text.slice(start, end));
      this.unfinished = '';
    }
    // No series of interest has a line this long, so an endless one need not be kept.
    this.unfinished = this.unfinished.length > 65_536 ? '#' : this.unfinished + text.slice(start);
  }

  end(): Reading[] {
    this.write('\n');
    return [...this.readings, ...this.logs.values()];
  }

  private readLine(line: string): void {
    const name = matchAt(NAME, line, 0)?.[1];
    if (name === undefined) {
      return;
    }
    if (name !== this.lastName) {
      this.lastName = name;
      this.lastPatterns = this.vocabulary.named(name);
      this.isLastOfClients = isClientSeries(name);
    }
    if (this.isLastOfClients) {
      return void this.clients.push(...[parseRest(name, line, NAME.lastIndex) ?? []].flat());
    }
    if (this.lastPatterns?.every(isPlainLogSize)) {
      return this.addLog(this.lastPatterns, name, line);
    }
    const rest = this.lastPatterns && parseRest(name, line, NAME.lastIndex);
    if (rest && this.lastPatterns) {
      this.readings.push({ patterns: this.lastPatterns, ...rest });
    }
  }

  /** A broker has thousands of these lines, and of their labels only the first line's are taken apart. */
  private addLog(patterns: readonly Pattern[], name: string, line: string): void {
    const start = NAME.lastIndex;
    for (const pattern of patterns) {
      if (pattern.matchers.every(({ label, value }) => line.includes(`${label}="${value}"`))) {
        const total = this.logs.get(pattern);
        const first = total ? null : parseRest(name, line, start);
        const bytes = first?.value ?? Number(matchAt(VALUE, line, Math.max(start, line.indexOf('}') + 1))?.[1]);
        if (total && bytes >= 0) {
          total.value += bytes;
        } else if (first && bytes >= 0) {
          this.logs.set(pattern, { patterns: [pattern], ...first });
        }
      }
    }
  }
}
