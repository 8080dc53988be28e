import { config } from '@grafana/runtime';
import { Box, LinkButton } from '@grafana/ui';
import { PLUGIN_ID } from '../settings';

export function ConfigurationLink({ small = false }: { small?: boolean }) {
  return (
    <Box marginTop={1}>
      <LinkButton
        href={`${config.appSubUrl}/plugins/${PLUGIN_ID}?page=configuration`}
        icon="cog"
        variant={small ? 'secondary' : 'primary'}
        size={small ? 'sm' : 'md'}
      >
        Open configuration
      </LinkButton>
    </Box>
  );
}
