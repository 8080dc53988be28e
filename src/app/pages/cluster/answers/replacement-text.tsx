import { css } from '@emotion/css';
import { Text } from '@grafana/ui';
import type { Replacement } from '../../../../core/cluster/recovery/answer';
import { describeReplacement, throttleCommands } from '../../../../core/cluster/recovery/words';

const commandsStyle = css({
  summary: { display: 'list-item', width: 'fit-content', cursor: 'pointer' },
  pre: { margin: 0, whiteSpace: 'pre', overflowX: 'auto' },
});

export function ReplacementText({ replacement }: { replacement: Replacement }) {
  return (
    <div>
      <Text element="p" color="secondary">
        {describeReplacement(replacement)}
      </Text>
      {replacement.throttle && (
        <details className={commandsStyle}>
          <summary>Commands for the throttle</summary>
          <pre tabIndex={0}>{throttleCommands(replacement).join('\n')}</pre>
        </details>
      )}
    </div>
  );
}
