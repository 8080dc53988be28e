import type { AlertVariant } from '@grafana/ui';
import type { RequestFailure } from '../../api/failure';
import { FailureAlert } from '../../components/failure-alert';
import { Notice } from '../../components/notice';
import { inPageWords } from './labels';

/** The runner's reason, whose last paragraph may be a line for its config file. */
export function Reason({ title, severity, text }: { title: string; severity: AlertVariant; text: string }) {
  const [words = '', configLine] = inPageWords(text).split(/\n\n {4}/);
  return (
    <Notice severity={severity} title={title}>
      <div style={{ whiteSpace: 'pre-line' }}>{words}</div>
      {configLine && <pre style={{ margin: '8px 0 0', whiteSpace: 'pre-wrap' }}>{configLine}</pre>}
    </Notice>
  );
}

export function Refusal({ title, failure }: { title: string; failure: RequestFailure }) {
  return failure.kind === 'refused' ? (
    <Reason title={title} severity="error" text={failure.message} />
  ) : (
    <FailureAlert title={title} failure={failure} />
  );
}
