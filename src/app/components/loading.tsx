import { Box, Text } from '@grafana/ui';

export function Loading() {
  return (
    <Box role="status" paddingY={4}>
      <Text color="secondary">Asking the runner…</Text>
    </Box>
  );
}
