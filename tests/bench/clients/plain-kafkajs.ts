import { randomBytes } from 'node:crypto';
import { Kafka, logLevel } from 'kafkajs';

// kafkajs as its manual shows it, with the same batches in a request and the same requests in flight as the generator.
const [address = '', topic = '', ...numbers] = process.argv.slice(2);
const [messageBytes = 0, partitionCount = 0, messagesPerBatch = 0] = numbers.map(Number);
const IN_FLIGHT = 5;

const messages = Array.from({ length: partitionCount * messagesPerBatch }, (_, index) => ({
  partition: index % partitionCount,
  value: randomBytes(messageBytes),
}));
// It is suspended between its turns, which must not count as a timeout.
const producer = new Kafka({ brokers: [address], logLevel: logLevel.NOTHING, enforceRequestTimeout: false }).producer();

async function sendForever(): Promise<void> {
  for (;;) {
    await producer.send({ topic, acks: 1, messages });
  }
}

void producer.connect().then(() => Promise.all(Array.from({ length: IN_FLIGHT }, sendForever)));
