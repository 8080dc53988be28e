import * as common from '@grafana/grafana-foundation-sdk/common';
import type * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import * as prometheus from '@grafana/grafana-foundation-sdk/prometheus';
import * as table from '@grafana/grafana-foundation-sdk/table';
import { DATASOURCE, plainColor, query, UNKNOWN } from './parts';

export interface Column {
  title: string;
  /** Left out for a label that the other columns' queries carry. */
  expr?: string;
  /** Shows this label, and not the query's value. */
  label?: string;
  /** Field options by their ids, such as `unit`. */
  options?: Record<string, unknown>;
}

export const PERCENT = { unit: 'percentunit', decimals: 0 };
/** With as many decimals as it has. */
export const THRESHOLD = { unit: PERCENT.unit };

const refIdOf = ({ title }: Column) => title.toLowerCase().replace(/\W+/g, '_');

/** One instant query for each column, joined by the labels that they share. */
export function joinedTable(title: string, columns: Column[], sort: { by: string; descending: boolean }) {
  const targets = columns.flatMap((column) =>
    column.expr ? query(refIdOf(column), column.expr).instant().format(prometheus.PromQueryFormat.Table) : [],
  );
  const byField = <T>(valueOf: (column: Column, index: number) => T) =>
    Object.fromEntries(
      columns.map((column, index) => [column.label ?? `Value #${refIdOf(column)}`, valueOf(column, index)]),
    );
  const names = byField((column) => column.title);
  const transformations: dashboard.DataTransformerConfig[] = [
    { id: 'merge', options: {} },
    { id: 'filterFieldsByName', options: { include: { names: Object.keys(names) } } },
    { id: 'organize', options: { indexByName: byField((_, index) => index), renameByName: names } },
  ];
  const panel = new table.PanelBuilder()
    .title(title)
    .datasource(DATASOURCE)
    .targets(targets)
    .transformations(transformations)
    .sortBy([new common.TableSortByFieldStateBuilder().displayName(sort.by).desc(sort.descending)])
    .thresholds(plainColor())
    .minWidth(90)
    .noValue(UNKNOWN);
  for (const { title: name, options } of columns) {
    if (options) {
      panel.overrideByName(
        name,
        Object.entries(options).map(([id, value]) => ({ id, value })),
      );
    }
  }
  return panel;
}
