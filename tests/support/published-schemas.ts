/** Holds what the product really says against what `schemas/` says of it. The API and command helpers do so always. */
import Ajv from 'ajv/dist/2020';
import commands from '../../schemas/commands.schema.json';
import openApi from '../../schemas/openapi.json';

const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false })
  .addSchema(commands, 'commands')
  .addSchema(openApi, 'api');

function assertFits(file: string, keys: string[], value: unknown): void {
  const pointer = keys.map((key) => encodeURIComponent(key.replaceAll('/', '~1'))).join('/');
  const fits = ajv.getSchema(`${file}#/${pointer}`)!;
  if (!fits(value)) {
    throw new Error(`This does not fit ${keys.join(' ')}: ${ajv.errorsText(fits.errors)}\n${JSON.stringify(value)}`);
  }
}

export function assertReplyFits(operationId: string, status: number, body: unknown): void {
  const [keys = []] = Object.entries(openApi.paths).flatMap(([path, methods]) =>
    Object.entries(methods)
      .filter(([, operation]) => operation.operationId === operationId)
      .map(([method, { responses }]) =>
        responses[status]?.content
          ? ['paths', path, method, 'responses', `${status}`]
          : ['components', 'responses', 'Error'],
      ),
  );
  assertFits('api', [...keys, 'content', 'application/json', 'schema'], body);
}

export function assertDocumentFits(args: string[], document: object): void {
  const words = args.filter((arg, at) => !arg.startsWith('-') && args[at - 1] !== '--config');
  const withFormat = `${words[0]} ${words[1]} --format ${args[args.indexOf('--format') + 1]}`;
  const command =
    'error' in document
      ? 'error'
      : [
          withFormat,
          ...[...args.filter((arg) => arg.startsWith('--')), words[1]].map((arg) => `${words[0]} ${arg}`),
          words[0],
        ].find((name) => name in commands.properties);
  // `report --output -` prints the report itself.
  if (!args.includes('-')) {
    assertFits('commands', ['properties', command ?? words[0]], document);
  }
}
