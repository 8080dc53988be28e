import { asTyped } from '../../../base/shell-words';
import type { AdviceFile } from '../answer';

/** Shell text that writes the files into a new folder and enters it, for a machine that a download does not reach. */
export function asOnePaste(files: readonly AdviceFile[]): string {
  let end = 'END_OF_FILE';
  while (files.some(({ text }) => text.includes(end))) {
    end += '_';
  }
  const writes = files.map(({ fileName, text }) => `cat >${asTyped([fileName])} <<'${end}'\n${text}${end}\n`);
  return `folder=$(mktemp -d "$PWD/advice-XXXXXX") && cd "$folder" && {\n${writes.join('')}pwd; }\n`;
}
