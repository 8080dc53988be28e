import { Button, Combobox, Field, Stack, Text } from '@grafana/ui';
import { useState } from 'react';
import type { Input } from '../../../core/api/routes';
import { counted } from '../../../core/base/words';
import { callRunner } from '../../api/call-runner';
import { useAction } from '../../api/use-action';
import { FailureAlert } from '../../components/failure-alert';
import { Section } from '../../components/section';
import { useSteadyOptions } from '../../components/use-steady-options';
import { userIs } from '../../grafana/user';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';
import { useInstalledRules } from '../../shared/alerts/use-installed-rules';
import { DownloadMenu, saveFile } from '../../shared/files/download';
import { installRules, listPrometheusSources } from './install';
import { InstalledNotice } from './installed-notice';

type Format = Input<'ruleFile'>['format'];

const FORMATS: Array<[Format, string]> = [
  ['prometheus', 'Prometheus rule file'],
  ['prometheus-rule', 'PrometheusRule for Kubernetes'],
  ['grafana', 'Grafana provisioning file'],
];

export function InstallSection({ ruleCount }: { ruleCount: number }) {
  const isAdmin = userIs('Admin');
  const [sources] = useState(listPrometheusSources);
  const { answer, failure } = useInstalledRules();
  const installed = answer?.value;
  const isFromFile = installed?.rules.some(({ provenance }) => provenance === 'file');
  const inUse = sources.find(({ uid }) => uid === installed?.rules[0]?.queriedDatasourceUIDs?.[0]);
  const [chosenUid, setChosenUid] = useState<string>();
  const datasourceUid = chosenUid ?? (inUse ?? sources[0])?.uid;
  const options = useSteadyOptions(sources.map(({ uid, name }) => ({ value: uid, label: name })));
  const install = useAction(installRules);
  const download = useAction(async (format: Format) =>
    saveFile(await callRunner('ruleFile', { format, datasourceUid: format === 'grafana' ? datasourceUid : undefined })),
  );
  return (
    <Section title="Install the rules">
      {installed && <InstalledNotice installed={installed} source={inUse} />}
      <Text element="p" color="secondary">
        {installed === null &&
          'This Grafana has none of them yet. If Prometheus evaluates them already, you need not install them here. '}
        {failure && !answer && `${failure.message} `}
        {isFromFile
          ? 'A provisioning file made them. To update them, put the download in its place.'
          : isAdmin
            ? `Grafana runs the ${ruleCount} rules on the Prometheus that scrapes the runner.${installed === null ? '' : ' Installing again replaces them, and any edits to them.'}`
            : `Only an Admin can install the ${ruleCount} rules into Grafana. Anyone can download them.`}
      </Text>
      <Stack wrap="wrap" alignItems="flex-end">
        {sources.length > 0 && (
          <Field label="Data source" description="For the rules in Grafana" noMargin>
            <Combobox
              id="rule-data-source"
              width={30}
              options={options}
              value={datasourceUid}
              onChange={({ value }) => setChosenUid(value)}
            />
          </Field>
        )}
        {isAdmin && !isFromFile && (
          <Button
            icon="bell"
            variant={installed ? 'secondary' : 'primary'}
            disabled={!datasourceUid || install.isPending}
            onClick={() => datasourceUid && install.run(datasourceUid)}
          >
            {install.isPending ? 'Installing…' : installed ? 'Install again' : 'Install in Grafana'}
          </Button>
        )}
        <DownloadMenu formats={FORMATS} onChoose={download.run} />
      </Stack>
      {sources.length === 0 && (
        <Text element="p">
          Grafana has no Prometheus data source.{' '}
          <AppLink href={links.grafana('/connections/datasources/new')}>Add one</AppLink> first.
        </Text>
      )}
      {install.result && (
        <Text role="status">{`Installed ${counted(install.result.body.rules.length, 'rule')} just now.`}</Text>
      )}
      {install.failure && <FailureAlert failure={install.failure} title="The rules were not installed" />}
      {download.failure && <FailureAlert failure={download.failure} title="The rules were not downloaded" />}
    </Section>
  );
}
