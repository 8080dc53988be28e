import { useEffect, useState } from 'react';
import { type Resolver, useForm } from 'react-hook-form';
import { KIND_NAMES } from '../../../core/testing/run-words';
import { LAUNCHER_NAMES } from '../../../core/testing/workers';
import { changeQuery, presentQuery, useQueryParams } from '../../navigation/use-query-params';
import { type Draft, draftOf } from './draft';
import { listMistakes, readDraft } from './read-draft';

const USUAL = draftOf();
const NAMES = Object.keys(USUAL) as Array<keyof Draft>;

/** These decide which fields there are. A wrong value in any other is a mistake that the form names. */
const CHOICES: Partial<Record<keyof Draft, readonly string[]>> = {
  kind: Object.keys(KIND_NAMES),
  source: ['cluster', 'file', 'earlier'],
  launcher: ['', ...LAUNCHER_NAMES],
};

const resolver: Resolver<Draft> = (values) => {
  const errors = listMistakes(readDraft(values).mistakes).map(([name, message]) => [
    name,
    { type: 'validate', message },
  ]);
  return errors.length > 0 ? { values: {}, errors: Object.fromEntries(errors) } : { values, errors: {} };
};

function draftInAddress(base: Draft): Draft {
  const query = presentQuery();
  const given = NAMES.flatMap((name) => {
    const text = query.get(name);
    const isUsable = text !== null && (CHOICES[name]?.includes(text) ?? true);
    return isUsable ? [[name, typeof USUAL[name] === 'boolean' ? text === 'true' : text]] : [];
  });
  return { ...base, ...Object.fromEntries(given) };
}

/** What came from `base` is written too, since a cluster's traffic would give another base tomorrow. */
function writeToAddress(draft: Draft, base: Draft): void {
  const isLeftOut = (name: keyof Draft) => draft[name] === USUAL[name] && draft[name] === base[name];
  const changes = NAMES.map((name) => [name, isLeftOut(name) ? undefined : String(draft[name])]);
  changeQuery(Object.fromEntries(changes), 'replace');
}

/** Whether one of these fields is not as a new form has it. */
export const isFilledIn = (draft: Draft, names: Array<keyof Draft>) =>
  names.some((name) => draft[name] !== USUAL[name]);

/** A form whose fields the address holds, by their names. So it outlasts Back and a reload, and can be shared. */
export function useDraftForm(startsFrom: Draft) {
  const [base] = useState(startsFrom);
  const form = useForm<Draft>({ defaultValues: draftInAddress(base), resolver, mode: 'onTouched' });
  const query = useQueryParams();
  useEffect(
    () => form.subscribe({ formState: { values: true }, callback: ({ values }) => writeToAddress(values, base) }),
    [form, base],
  );
  useEffect(() => {
    const draft = draftInAddress(base);
    if (NAMES.some((name) => draft[name] !== form.getValues(name))) {
      form.reset(draft);
    }
    writeToAddress(draft, base);
  }, [form, base, query]);
  // Nobody will touch the field that a link has filled in wrongly.
  useEffect(() => void form.trigger(), [form]);
  return form;
}
