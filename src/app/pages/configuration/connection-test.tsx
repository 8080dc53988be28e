import { Text } from '@grafana/ui';
import type { Me } from '../../../core/api/replies';
import { READ_ONLY_REASON } from '../../../core/api/roles';
import { counted } from '../../../core/base/words';
import type { RequestFailure } from '../../api/failure';
import type { Polled } from '../../api/polling';
import { FAILURE_TITLES } from '../../components/failure-alert';
import { Notice } from '../../components/notice';

interface Props {
  me: Polled<Me>;
  runnerUrl: string;
  hasToken: boolean;
}

function diagnose(
  { kind, code, message }: RequestFailure,
  { runnerUrl, hasToken }: Props,
): [title: string, advice: string] {
  if (kind === 'bad-token') {
    const fix = `${hasToken ? 'Reset the token and enter' : 'Enter'} the one that its config has under api.token or api.tokenFile.`;
    return [
      hasToken ? 'The token is wrong' : 'The runner needs a token',
      `The address is right: a runner answers at ${runnerUrl}. ${fix}`,
    ];
  }
  if (kind === 'unreachable') {
    const inContainer = /\/\/(localhost|127\.|\[::1\])/i.test(runnerUrl)
      ? ' If Grafana runs in a container, this address is that container itself.'
      : '';
    // Grafana's proxy gives the same answer for a certificate that it does not trust, and has no setting for an authority.
    const tls = /^https/i.test(runnerUrl)
      ? " Or Grafana does not trust its certificate: put your authority's certificate in a folder on the Grafana server, add that folder to SSL_CERT_DIR, and restart Grafana."
      : ' If its config has api.tls, the address starts with https://.';
    return [`Nothing answers at ${runnerUrl}`, `${message}${inContainer}${tls} The token was not tested.`];
  }
  if (kind === 'wrong-address' && code !== 'foreign-host') {
    return [
      'The address is wrong',
      `No runner answers at ${runnerUrl}. ${code === 'not-found' ? 'Leave out any path, such as /api/v1.' : message}`,
    ];
  }
  return [code === 'foreign-host' ? 'The runner refuses this address' : FAILURE_TITLES[kind], message];
}

/** Tests the saved settings, since only Grafana's proxy holds the token. It repeats, so a repair shows by itself. */
export function ConnectionTest(props: Props) {
  const { answer, failure } = props.me;
  if (failure) {
    const [title, advice] = diagnose(failure, props);
    return (
      <Notice severity="error" title={title}>
        {advice}
      </Notice>
    );
  }
  if (!answer) {
    return (
      <Text role="status" color="secondary">
        Testing the connection…
      </Text>
    );
  }
  const { version, clusterCount, name, role, needsToken, problems = [] } = answer.value;
  return (
    <>
      <Notice severity={needsToken ? 'success' : 'warning'} title={needsToken ? 'Connected' : 'Connected, read-only'}>
        Runner {version} watches {counted(clusterCount, 'cluster')}, and knows you as {name} ({role}).
        {!needsToken && ` ${READ_ONLY_REASON}`}
      </Notice>
      {problems.map(({ message }) => (
        <Notice key={message} severity="warning" title="The runner needs attention" style={{ whiteSpace: 'pre-line' }}>
          {message}
        </Notice>
      ))}
    </>
  );
}
