import { CODES } from '../../src/core/base/codes/catalog';
import { DOCUMENTS } from '../../src/runner/cli/documents';
import { configDocument, limitDocument } from './input-schemas';
import { openApiDocument } from './openapi';
import { outputSchemas } from './output-schemas';

function commandsSchema() {
  const { members, named } = outputSchemas(DOCUMENTS, '#/$defs/');
  return {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: 'What kafka-headroom prints with --json',
    description: "Each property is a command's document. Null is unknown. Later releases may add fields and values.",
    type: 'object',
    properties: members,
    $defs: named,
  };
}

/** The files that ship in `schemas/`, by their name in it. */
export function schemaFiles(): Record<string, string> {
  const documents = {
    'openapi.json': openApiDocument(),
    'commands.schema.json': commandsSchema(),
    'config.schema.json': configDocument(),
    'limit.schema.json': limitDocument(),
    'codes.json': CODES,
  };
  return Object.fromEntries(
    Object.entries(documents).map(([name, each]) => [name, `${JSON.stringify(each, null, 2)}\n`]),
  );
}
