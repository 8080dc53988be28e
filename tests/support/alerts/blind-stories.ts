import { at, begin, beginIncident, HOT, HOT_ONCE } from './beginnings';
import { Story } from './story';

/** Metrics and runners that go missing. */
export function testBlindStories(rulesFile: string): void {
  test('when metrics vanish during an incident, something pages until they are back', () => {
    const { cluster, story } = beginIncident(rulesFile);
    cluster.silent.add(2);
    story.pass(2).firing(...HOT, 'NearLimit', 'MetricsLost');
    story.pass(18).firing('MetricsLost', 'MetricsMissing');
    const lost = 'production: the metrics of kafka-2 have been missing for over 30m, or since a recent page.';
    story.says('MetricsLost', lost, 'kafka-2');
    cluster.brokers.forEach((_, index) => cluster.silent.add(index));
    story.pass(45).firing('MetricsLost', 'MetricsMissing');
    cluster.silent.clear();
    cluster.setAll(at(0.5));
    story
      .pass(7)
      .firing()
      .end({ ...HOT_ONCE, NearLimit: 1, MetricsLost: 1, MetricsMissing: 1 });
  });

  test('an overloaded broker that stops answering is judged down, and its page still does not resolve', () => {
    const { cluster, story } = beginIncident(rulesFile);
    cluster.brokers[0].set({ underReplicated: 3 });
    story.pass(0.5);
    cluster.silent.add(2);
    story.pass(2).firing(...HOT, 'NearLimit', 'MetricsLost');
    const lost = 'production: the metrics of kafka-2 have been missing for over 30m, or since a recent page.';
    story.pass(18).firing('MetricsLost', 'Degraded').says('MetricsLost', lost, 'kafka-2');
    expect(story.states.production.at(-1)).toBe('degraded');
    cluster.silent.clear();
    cluster.setAll({ ...at(0.5), underReplicated: 0 });
    story
      .pass(7)
      .firing()
      .end({ ...HOT_ONCE, NearLimit: 1, MetricsLost: 1, Degraded: 1 });
  });

  test('metrics that vanish soon after a page ended page at once, and go on paging', () => {
    const { cluster, story } = beginIncident(rulesFile);
    cluster.setAll(at(0.5));
    story.pass(17).firing();
    cluster.silent.add(2);
    story.pass(2).firing('MetricsLost');
    story.pass(40).end({ ...HOT_ONCE, NearLimit: 1, MetricsLost: 1, MetricsMissing: 1 });
  });

  test('metrics that vanish from a calm cluster warn, and page after 30 minutes', () => {
    const { cluster, story } = beginIncident(rulesFile);
    cluster.setAll(at(0.5));
    story.pass(25).firing();
    cluster.silent.add(3);
    const missing = 'production: the metrics of kafka-3 have been missing or old for over 5m.';
    story.pass(29).firing('MetricsMissing').says('MetricsMissing', missing, 'kafka-3');
    story.pass(2).end({ ...HOT_ONCE, NearLimit: 1, MetricsMissing: 1, MetricsLost: 1 });
  });

  test('a runner that goes warns, and pages after 30 minutes, with the labels and links that it had', () => {
    const { story } = begin(rulesFile);
    story.runners.clear();
    story.pass(29).firing('RunnerGone').says('RunnerGone', 'production: no runner has watched it for over 5m.');
    story.pass(2).says('RunnerLost', 'production: no runner has watched it for over 30m, or since a recent page.');
    story.runners.add('runner-b');
    story.pass(6).firing().end({ RunnerGone: 1, RunnerLost: 1 });
  });

  test('a runner that goes during an incident pages at once', () => {
    const { story } = beginIncident(rulesFile);
    story.runners.clear();
    story.pass(2).firing(...HOT, 'NearLimit', 'RunnerLost');
    story
      .pass(40)
      .firing('RunnerLost', 'RunnerGone')
      .end({ ...HOT_ONCE, NearLimit: 1, RunnerLost: 1, RunnerGone: 1 });
  });

  test('a runner that was never scraped warns', () => {
    const story = new Story(rulesFile, {});
    story.runners.clear();
    story.pass(6).end({ '/NoRunner': 1 });
  });

  test('a cluster that leaves the config is not missed', () => {
    const { story } = begin(rulesFile);
    delete story.clusters.production;
    story.pass(40).end({});
  });

  test('two runners raise one alert, which outlasts either', () => {
    const { story } = beginIncident(rulesFile);
    story.runners.add('runner-b');
    story
      .pass(3)
      .says(
        'NearLimit',
        `production: kafka-2 is using 110% of its limit on incoming traffic (threshold: 95%).`,
        'kafka-2',
        'boundary',
      );
    story.runners.delete('runner-a');
    story
      .pass(10)
      .firing(...HOT, 'NearLimit')
      .end({ ...HOT_ONCE, NearLimit: 1 });
  });
}
