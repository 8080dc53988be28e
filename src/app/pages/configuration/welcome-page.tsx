import { Box, LinkButton, Stack, Text } from '@grafana/ui';
import { Page } from '../../components/page';
import { Section } from '../../components/section';
import { userIs } from '../../grafana/user';
import { links } from '../../navigation/links';
import { SetupSteps } from './setup-steps';

/** Every page of the app, until a runner's address is saved. */
export function WelcomePage() {
  return (
    <Page subTitle="Measure the traffic that Kafka can safely take, and see how close each cluster is to it.">
      <Box maxWidth={90}>
        <Section title="No runner is set up">
          <Text element="p" color="secondary">
            The runner is a separate process that reads your brokers&apos; metrics and runs the tests, so load never
            comes from Grafana and Kafka credentials never reach a browser.
          </Text>
          <SetupSteps />
          <Stack>
            {userIs('Admin') ? (
              <LinkButton href={links.configuration()} icon="plug">
                Connect a runner
              </LinkButton>
            ) : (
              <Text weight="medium">Ask a Grafana Admin to connect a runner.</Text>
            )}
          </Stack>
        </Section>
      </Box>
    </Page>
  );
}
