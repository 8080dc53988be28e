export interface AwsKeys {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  expiration?: Date;
}

/** Who signs, and for which region. Whatever is left out is found as AWS's own tools find it. */
export interface AwsIdentity {
  region?: string;
  profile?: string;
  /** A role that the other credentials assume. */
  roleArn?: string;
  roleSessionName?: string;
  externalId?: string;
  stsRegion?: string;
  /** In place of the credential chain. */
  keys?: AwsKeys;
}

export const ROLE_ARN = /^arn:[\w-]+:iam::\d+:role\/\S+$/;

/** As in b-1.shop.a1b2.c2.kafka.eu-west-1.amazonaws.com, and in the names of VPC endpoints and of IPv6. */
const AWS_HOST = /\.([a-z]{2,4}(?:-[a-z]+)+-\d+)\.(?:(?:vpce\.)?amazonaws\.com(?:\.cn)?|(?:api|on)\.aws)\.?$/;

export function regionOfHost(host: string): string | undefined {
  return AWS_HOST.exec(host.toLowerCase())?.[1];
}
