import fc from 'fast-check';
import { attempt, fuzzing, garbledText, longRuns } from '../../../tests/support/fuzz';
import { ExpositionReader } from './exposition';
import { formatMatchers, LABEL_NAME, parseSelector } from './selector';
import { Vocabulary } from './vocabulary';

const NAME = 'kafka_server_brokertopicmetrics_bytesin_total';
const vocabulary = new Vocabulary();

function readingsOf(...pieces) {
  const reader = new ExpositionReader(vocabulary);
  pieces.forEach((piece) => reader.write(piece));
  return reader.end();
}

describe('a metrics page', () => {
  const PAGE = `# TYPE ${NAME} counter\n${NAME} 1.5E3 1700000000\n${NAME}{topic="a\\"b",} 7\n`;

  test('that is damaged gives only figures that can be, wherever it is cut', () => {
    const property = fc.property(garbledText(PAGE), fc.nat(200), (page, cut) => {
      const readings = readingsOf(page);
      const { values, topics } = vocabulary.interpret(readings) ?? {};
      const figures = [values ?? {}, ...(topics?.values() ?? [])].flatMap(Object.values);
      expect(figures.filter((figure) => !(figure >= 0 && figure < Infinity))).toEqual([]);
      expect(readingsOf(page.slice(0, cut), page.slice(cut))).toEqual(readings);
    });
    fc.assert(property, fuzzing(1000));
  });

  test('reads back any label and figure', () => {
    const property = fc.property(garbledText('orders'), fc.double({ min: 0 }), (topic, value) => {
      const escaped = topic.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
      expect(readingsOf(`${NAME}{topic="${escaped}"} ${value}`)).toMatchObject([{ labels: { topic }, value }]);
    });
    fc.assert(property, fuzzing(500));
  });

  test('is read on after a very long line', () => {
    for (const line of longRuns('{a="b"} ')) {
      expect(readingsOf(`${NAME}${line}\n${NAME} 5`).at(-1).value).toBe(5);
    }
  });
});

describe('a selector', () => {
  test('that is damaged is refused, or holds only names and values', () => {
    const property = fc.property(garbledText('up{job="kafka",env=~`a|b`}', "a!='b\\n'"), (text) => {
      const { matchers = [] } = attempt(() => parseSelector(text)).value ?? {};
      matchers.forEach(({ label }) => expect(label).toMatch(LABEL_NAME));
      // Control characters are written with escapes that Prometheus reads, and that a config may not use.
      fc.pre(!/\p{Cs}|[^\P{Cc}\n\r\t]/u.test(text));
      expect(parseSelector(formatMatchers(matchers)).matchers).toEqual(matchers);
    });
    fc.assert(property, fuzzing(2000));
  });

  test('that is long and left open is refused', () => {
    expect(longRuns('a{b="c"').filter((text) => attempt(() => parseSelector(text)).value)).toEqual([]);
  });
});
