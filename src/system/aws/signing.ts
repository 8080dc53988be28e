import { Failure, messageOf } from '../../core/base/failure';
import type { OutgoingRequest } from '../http-client';
import { type Expiring, Renewed } from '../renewed';
import { waitAtMost } from '../waiting';
import type { AwsIdentity, AwsKeys } from './identity';

/** Keys that tell no expiry are read again after half of this, because a program may rewrite their file. */
const ASSUMED_LIFE_SECONDS = 600;
const MSK_TOKEN_SECONDS = 900;
/** Under the deadline of a request, so that the message names the right cause. */
const FETCH_SECONDS = 8;
/** How long new keys are waited for, while the old ones still hold. */
const RENEWAL_MS = 1000;
const MAX_REASON_CHARACTERS = 400;
const WHERE_TO_PUT_KEYS =
  'None is in the environment or in ~/.aws, and no role of a pod, container or instance answers. "aws sts get-caller-identity" must work where the runner runs';

const loadSdk = () => import('./sdk');

interface Signer {
  region: string;
  keys: AwsKeys;
}

const secondsLeft = ({ expiration }: AwsKeys) => (expiration ? (expiration.getTime() - Date.now()) / 1000 : Infinity);

function noKeys(reason: string): Failure {
  const told = /from any providers/.test(reason) ? WHERE_TO_PUT_KEYS : reason.split('\n')[0]!.replace(/\.$/, '');
  return new Failure('no-aws-credentials', `AWS credentials cannot be had. ${told.slice(0, MAX_REASON_CHARACTERS)}.`);
}

async function findSigner(identity: AwsIdentity): Promise<Expiring<Signer>> {
  const sdk = await loadSdk();
  const region = identity.region ?? (await sdk.findRegion(identity.profile));
  if (!region) {
    throw new Failure('no-aws-credentials', 'The AWS region is not in the host name. Set AWS_REGION.');
  }
  const tooSlow = () => Promise.reject(new Error(`Their source did not answer in ${FETCH_SECONDS} s`));
  const keys = await waitAtMost(FETCH_SECONDS * 1000, sdk.fetchKeys({ ...identity, region }), tooSlow).catch(
    (error: unknown) => Promise.reject(noKeys(messageOf(error) || String((error as { code?: string }).code))),
  );
  if (secondsLeft(keys) <= 0) {
    throw noKeys("Those that were found have expired, by this host's clock");
  }
  return { value: { region, keys }, lifeSeconds: keys.expiration ? secondsLeft(keys) : ASSUMED_LIFE_SECONDS };
}

/** By identity, so that a hundred clusters under one role ask AWS once. */
const signers = new Map<string, { renewed: Renewed<Signer>; last?: Signer }>();

/** Keys that are still good are used for as long as new ones cannot be had. */
async function signerOf(identity: AwsIdentity): Promise<Signer> {
  const key = JSON.stringify(identity);
  const entry = signers.get(key) ?? { renewed: new Renewed(() => findSigner(identity)) };
  signers.set(key, entry);
  const { renewed, last } = entry;
  const next = renewed.get().then((signer) => (entry.last = signer));
  if (!last) {
    return next;
  }
  const lastIfGood = () => (secondsLeft(last.keys) > 0 ? last : next);
  return await waitAtMost(RENEWAL_MS, next.catch(lastIfGood), lastIfGood);
}

/** What MSK takes as an OAUTHBEARER token: a signed request to connect. */
export async function signMskToken(identity: AwsIdentity): Promise<Expiring<string>> {
  const { region, keys } = await signerOf(identity);
  const value = await (await loadSdk()).makeMskToken(region, keys);
  return { value, lifeSeconds: Math.min(MSK_TOKEN_SECONDS, secondsLeft(keys)) };
}

/** The headers of Signature Version 4. */
export async function signRequest(identity: AwsIdentity, service: string, request: OutgoingRequest) {
  const { region, keys } = await signerOf(identity);
  return (await loadSdk()).signHeaders(request, { service, region, credentials: keys });
}
