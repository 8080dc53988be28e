import { CODES } from '../../src/core/base/codes/catalog';
import { code, page, prose, table } from './markdown';

const INTRODUCTION = `Every problem and failure has a code: in \`--json\`, in the API, and in the series \`kafka_headroom_problem_info\`. Programs should
match on the code, because the sentence beside it may change. [Troubleshooting](../troubleshooting.md) says what to do about the common ones.`;

export const codesPage = () =>
  page('Codes', 'src/core/base/codes', [
    INTRODUCTION,
    table(
      ['Code', 'Meaning'],
      Object.entries(CODES)
        .sort()
        .map(([name, meaning]) => [code(name), prose(meaning)]),
    ),
  ]);
