// Reads one topic from its start over and over, as fast as the broker gives it. It ends by itself after `seconds`.
const { readFileSync } = require('node:fs');
const { Kafka, logLevel } = require('kafkajs');

const { brokers, caFile, topic, readers, seconds } = JSON.parse(process.argv[2]);
const kafka = new Kafka({
  brokers,
  ssl: caFile && { ca: readFileSync(caFile) },
  connectionTimeout: 20_000,
  logLevel: logLevel.NOTHING,
});

async function reread(groupId) {
  const consumer = kafka.consumer({ groupId, maxWaitTimeInMs: 10 });
  await consumer.subscribe({ topic, fromBeginning: true });
  await consumer.run({
    autoCommit: false,
    async eachBatch({ batch }) {
      if (batch.offsetLag() === '0') {
        consumer.seek({ topic, partition: batch.partition, offset: '0' });
      }
    },
  });
}

setTimeout(() => process.exit(), seconds * 1000);
Array.from({ length: readers }, (_, index) => reread(`reread-${process.pid}-${index}`));
