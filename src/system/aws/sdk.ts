// All that is needed of AWS's libraries. It is built as dist/runner/aws.js, and only signing.ts loads it, at first use.
import { fromIni, fromNodeProviderChain, fromTemporaryCredentials } from '@aws-sdk/credential-providers';
import { Sha256 } from '@smithy/core/checksum';
import { loadConfig, NODE_REGION_CONFIG_FILE_OPTIONS } from '@smithy/core/config';
import { SignatureV4 } from '@smithy/signature-v4';
import { generateAuthTokenFromCredentialsProvider } from 'aws-msk-iam-sasl-signer-js';
import type { OutgoingRequest } from '../http-client';
import { ignoreTlsOverride } from '../tls-checks';
import type { AwsIdentity, AwsKeys } from './identity';

const SESSION_NAME = 'kafka-headroom';
const STS_TIMEOUT_MS = 3000;

type StsPlugin = NonNullable<Parameters<typeof fromTemporaryCredentials>[0]['clientPlugins']>[number];

/**
 * The SDK puts the time into a session's name, which is part of the Kafka principal. A broker closes a connection that
 * logs in again as another principal, so every renewal of a role would cut the load.
 */
const STEADY_SESSION_NAME: StsPlugin = {
  applyToStack: (stack) =>
    stack.add(
      (next) => (call) => {
        const isMadeUp = /^aws-sdk-js-(session-)?\d+$/.test(call.input.RoleSessionName);
        return next(isMadeUp ? { ...call, input: { ...call.input, RoleSessionName: SESSION_NAME } } : call);
      },
      { step: 'initialize' },
    ),
};

/** From the environment or the profile. */
export function findRegion(profile?: string): Promise<string | undefined> {
  const sources = {
    environmentVariableSelector: (env: NodeJS.ProcessEnv) => env.AWS_REGION || env.AWS_DEFAULT_REGION || undefined,
    configFileSelector: (section: Record<string, string | undefined>) => section.region,
    default: undefined,
  };
  return loadConfig(sources, { ...NODE_REGION_CONFIG_FILE_OPTIONS, profile })();
}

/** Nothing is remembered from one call to the next, so files that another program rewrites are read again. */
export async function fetchKeys(identity: AwsIdentity): Promise<AwsKeys> {
  const { region, stsRegion = region, profile, keys, roleArn, roleSessionName, externalId } = identity;
  ignoreTlsOverride();
  // It is about later releases of the SDK, which is nothing that a user of this bundle can act on.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const requestHandler = {
    connectionTimeout: STS_TIMEOUT_MS,
    requestTimeout: STS_TIMEOUT_MS,
    throwOnRequestTimeout: true,
  };
  const sts = { clientConfig: { region: stsRegion, requestHandler }, clientPlugins: [STEADY_SESSION_NAME] };
  // The chain would go on past a profile that is missing, and sign as somebody else.
  const find = profile ? fromIni : fromNodeProviderChain;
  const own = keys ?? (await find({ ...sts, profile, ignoreCache: true })());
  const params = { RoleArn: roleArn, RoleSessionName: roleSessionName, ExternalId: externalId };
  return roleArn ? fromTemporaryCredentials({ ...sts, masterCredentials: own, params })() : own;
}

export async function makeMskToken(region: string, { expiration, ...keys }: AwsKeys): Promise<string> {
  // Given the keys' expiry, the signer writes a fraction into X-Amz-Expires, which must be a whole number.
  return (await generateAuthTokenFromCredentialsProvider({ region, awsCredentialsProvider: async () => keys })).token;
}

export async function signHeaders(
  { url, method, body }: OutgoingRequest,
  scope: { service: string; region: string; credentials: AwsKeys },
): Promise<Record<string, string>> {
  const { protocol, hostname, host, pathname: path, searchParams } = url;
  const query = Object.fromEntries([...searchParams.keys()].map((name) => [name, searchParams.getAll(name)]));
  const request = { method, protocol, hostname, path, query, headers: { host }, body };
  return (await new SignatureV4({ ...scope, sha256: Sha256 }).sign(request)).headers;
}
