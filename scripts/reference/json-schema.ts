import type { z } from 'zod';
import { code, codes, prose } from './markdown';

export type Schema = z.core.JSONSchema.JSONSchema;

const formsOf = (schema: Schema): Schema[] => [
  schema,
  ...((schema.anyOf ?? schema.oneOf ?? []) as Schema[]).flatMap(formsOf),
];

/** The named keys of an object, in any of the forms that it may take. */
export function keysOf(schema: Schema): Array<{ key: string; schema: Schema; isRequired: boolean }> {
  const keys = formsOf(schema).flatMap(({ properties = {}, required = [] }) =>
    Object.entries(properties).map(([key, child]) => ({
      key,
      schema: child as Schema,
      isRequired: required.includes(key),
    })),
  );
  return keys.filter(({ key }, index) => keys.findIndex((other) => other.key === key) === index);
}

/** The schema of each value, where the user chooses the keys. */
export function valuesOf({ additionalProperties: values }: Schema): Schema | null {
  return typeof values === 'object' && keysOf(values).length > 0 ? values : null;
}

export function meaningOf(schema: Schema): string {
  const choices = formsOf(schema).flatMap((form) => form.enum?.map(String) ?? []);
  return [prose(schema.description), choices.length > 0 ? `One of ${codes(choices)}.` : ''].join(' ').trim();
}

export function defaultOf({ default: value }: Schema, isRequired: boolean): string {
  if (value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0)) {
    return isRequired ? 'Required' : '';
  }
  return Array.isArray(value) ? codes(value.map(String)) : code(String(value));
}
