import * as common from '@grafana/grafana-foundation-sdk/common';
import * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import * as prometheus from '@grafana/grafana-foundation-sdk/prometheus';
import * as stat from '@grafana/grafana-foundation-sdk/stat';
import * as statetimeline from '@grafana/grafana-foundation-sdk/statetimeline';
import * as timeseries from '@grafana/grafana-foundation-sdk/timeseries';
import { STATE_LOOKS } from '../charts/status/looks';
import { RESOURCE_NAMES, RESOURCES } from '../core/capacity/resources';
import { annotationsOf } from './annotations';
import { type Queries, SHOWN_STATES, type ShownState, stateCode } from './promql';

/** A variable, because Grafana imports a plugin's dashboards without asking for inputs. */
export const DATASOURCE = { type: 'prometheus', uid: '${datasource}' };
export const UNKNOWN = 'Unknown';
const TAG = 'kafka-headroom';
const TONES = { error: 'red', warning: 'orange', success: 'green', info: 'blue', neutral: '#6e7079' };

export function lookOf(state: ShownState): { text: string; color: string } {
  const { word, tone } = state === 'no-runner' ? ({ word: 'No runner', tone: 'neutral' } as const) : STATE_LOOKS[state];
  return { text: word, color: TONES[tone] };
}

export function mapping(words: Record<string, { text: string; color?: string }>): dashboard.ValueMapping[] {
  return [{ type: dashboard.MappingType.ValueToText, options: words }];
}

export const STATE_WORDS = mapping(Object.fromEntries(SHOWN_STATES.map((state) => [stateCode(state), lookOf(state)])));

export const RESOURCE_WORDS = mapping(
  Object.fromEntries(RESOURCE_NAMES.map((name) => [name, { text: RESOURCES[name].label }])),
);

/** Thresholds are each cluster's own, so no figure is colored by a number that is fixed here. The state has the color. */
export function plainColor(color = 'text', ...steps: dashboard.Threshold[]) {
  return new dashboard.ThresholdsConfigBuilder()
    .mode(dashboard.ThresholdsMode.Absolute)
    .steps([{ value: null, color }, ...steps]);
}

export function query(refId: string, expr: string, legend = '__auto') {
  return new prometheus.DataqueryBuilder()
    .datasource(DATASOURCE)
    .editorMode(prometheus.QueryEditorMode.Code)
    .refId(refId)
    .expr(expr)
    .legendFormat(legend);
}

/** Give it instant queries: over a range it would show the last value that it finds, however old. */
export function figure(title: string, description: string) {
  return new stat.PanelBuilder()
    .title(title)
    .description(description)
    .datasource(DATASOURCE)
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(['last']))
    .graphMode(common.BigValueGraphMode.None)
    .thresholds(plainColor())
    .noValue(UNKNOWN)
    .height(4);
}

type Lines = Record<string, [legend: string, expr: string]>;

/** `bounds` are dashed, the first of them red. */
export function graph(title: string, unit: string, lines: Lines, bounds: Lines = {}) {
  const panel = new timeseries.PanelBuilder()
    .title(title)
    .datasource(DATASOURCE)
    .unit(unit)
    .min(0)
    .noValue(UNKNOWN)
    .spanNulls(false)
    .colorScheme(new dashboard.FieldColorBuilder().mode(dashboard.FieldColorModeId.PaletteClassic))
    .legend(new common.VizLegendOptionsBuilder().showLegend(true))
    .tooltip(new common.VizTooltipOptionsBuilder().mode(common.TooltipDisplayMode.Multi))
    .targets(Object.entries({ ...bounds, ...lines }).map(([id, [legend, expr]]) => query(id, expr, legend).range()))
    .span(12)
    .height(8);
  Object.keys(bounds).forEach((refId, index) =>
    panel.overrideByQuery(refId, [
      { id: 'custom.lineStyle', value: { fill: 'dash', dash: index === 0 ? [10, 6] : [3, 6] } },
      { id: 'color', value: { mode: 'fixed', fixedColor: index === 0 ? TONES.error : TONES.warning } },
    ]),
  );
  return panel;
}

export function stateTimeline(queries: Queries) {
  return new statetimeline.PanelBuilder()
    .title('State over time')
    .description('The worst state of each step. In a gap no runner reported the cluster.')
    .datasource(DATASOURCE)
    .withTarget(query('state', queries.stateOverTime(), '{{kafka_cluster}}').range())
    .mappings(STATE_WORDS)
    .colorScheme(new dashboard.FieldColorBuilder().mode(dashboard.FieldColorModeId.Fixed).fixedColor(TONES.neutral))
    .legend(new common.VizLegendOptionsBuilder().showLegend(true))
    .mergeValues(true)
    .spanNulls(false)
    .noValue(UNKNOWN);
}

/** Without `current`, Grafana takes the first data source by name, and not the default one. */
function dataSourcePicker() {
  return new dashboard.DatasourceVariableBuilder('datasource')
    .label('Data source')
    .type(DATASOURCE.type)
    .current({ text: 'default', value: 'default' });
}

/** What both dashboards have: the data source picker, annotations, and links to each other and the app. */
export function frame(title: string, uid: string, queries: Queries, appUrl: string) {
  const link = (name: string, type: dashboard.DashboardLinkType) =>
    new dashboard.DashboardLinkBuilder(name).type(type).keepTime(true);
  return new dashboard.DashboardBuilder(title)
    .uid(uid)
    .tags([TAG, 'kafka'])
    .refresh('30s')
    .tooltip(dashboard.DashboardCursorSync.Crosshair)
    .withVariable(dataSourcePicker())
    .annotations(annotationsOf(queries, DATASOURCE))
    .link(link('Dashboards', dashboard.DashboardLinkType.Dashboards).tags([TAG]).includeVars(true))
    .link(link('Open in Kafka Headroom', dashboard.DashboardLinkType.Link).url(appUrl));
}
