import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { tempFolder } from '../../../tests/support/cli';
import { fuzzing, garbledBytes } from '../../../tests/support/fuzz';
import { loadSamples, readPayloadFile } from './payload-file';

test('any bytes give lines that are not blank, or are refused', async () => {
  const path = join(tempFolder(), 'samples.txt');
  const text = '\ufeffone\r\n \r\ntwo';
  const property = fc.asyncProperty(garbledBytes(Buffer.from(text), Buffer.from(text, 'utf16le')), async (bytes) => {
    writeFileSync(path, bytes);
    await readPayloadFile(path)
      .then(loadSamples)
      .then(
        (samples) => expect(samples.toString('latin1')).toMatch(/^([ \t]*[^ \t\r\n][^\r\n]*\n)+$/),
        (error) => expect(error.code).toBe('bad-payload-file'),
      );
  });
  await fc.assert(property, fuzzing(100));
});
