import { z } from 'zod';
import { configSchema } from './schema';

function undescribed(schema, path) {
  const keys = Object.entries(schema.properties ?? {});
  const inner = [schema.items, schema.additionalProperties, ...(schema.anyOf ?? [])].filter(Boolean);
  return [
    ...keys.flatMap(([key, child]) => [
      ...(child.description ? [] : [`${path}.${key}`]),
      ...undescribed(child, `${path}.${key}`),
    ]),
    ...inner.flatMap((child) => undescribed(child, `${path}.*`)),
  ];
}

test('every key has a description, from which the reference and editors take theirs', () => {
  expect(undescribed({ properties: { key: {} } }, '')).toEqual(['.key']);
  expect(undescribed(z.toJSONSchema(configSchema('.'), { io: 'input' }), '')).toEqual([]);
});
