import { PanelOptionsEditorBuilder, standardEditorsRegistry } from '@grafana/data';
import { expectSurface } from '../../tests/support/surface';
import { plugin } from './module';

test("the panel's options, which saved dashboards hold", () => {
  // Grafana's core registers the editors.
  standardEditorsRegistry.setInit(() =>
    ['radio', 'boolean', 'number'].map((id) => ({ id, name: id, editor: () => null })),
  );
  const builder = new PanelOptionsEditorBuilder();
  plugin.getPanelOptionsSupplier()(builder, { data: [] });
  const lines = builder
    .getItems()
    .flatMap(({ path, defaultValue, settings }) => [
      `${path} is ${JSON.stringify(defaultValue)} by default`,
      ...(settings?.options ?? []).map(({ value }) => `${path} takes ${JSON.stringify(value)}`),
    ]);
  expectSurface('panel', lines);
});
