import { type ISocketFactory, Kafka, logLevel } from 'kafkajs';

/** How to reach a Kafka cluster. It travels to the workers as JSON. */
export interface KafkaConnection {
  bootstrap: string[];
}

/** Quotas are matched against this, so it is the same for every connection. */
export const CLIENT_ID = 'kafka-headroom';

export function createKafka({ bootstrap }: KafkaConnection, socketFactory?: ISocketFactory): Kafka {
  return new Kafka({
    clientId: CLIENT_ID,
    brokers: bootstrap,
    socketFactory,
    // Every error reaches its caller, which says it once and in the user's terms.
    logLevel: logLevel.NOTHING,
    // The default of 1 s is too short for a broker that is being overloaded on purpose.
    connectionTimeout: 5000,
    retry: { retries: 2, initialRetryTime: 200 },
  });
}
