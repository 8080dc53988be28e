import { randomBytes } from 'node:crypto';
import { RESOURCE_PREFIX } from '../../../core/base/resource-prefix';

/** For asking what Kafka would allow. It has the form of a test topic's name, and is too random to be anyone's. */
export function unusedName(): string {
  return `${RESOURCE_PREFIX}${randomBytes(4).toString('hex')}-${randomBytes(3).toString('hex')}-topic0`;
}
