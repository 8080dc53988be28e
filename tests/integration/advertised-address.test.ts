import { MetadataReader } from '../../src/runner/watching/kafka/metadata-reader';
import { KafkaCluster } from '../../src/kafka/cluster';
import { failure, naming } from '../support/failure';
import {
  API,
  array,
  frameSplitter,
  int16,
  int32,
  readRequest,
  response,
  string,
} from '../../src/lab/scripted/kafka-frames';
import { listen } from '../../src/lab/scripted/loopback-server';
import { LOOPBACK } from '../../src/lab/ports';

test('a broker that answers at the bootstrap address, and not at the one that it advertises, is named', async () => {
  const deaf = await listen((socket) => socket.resetAndDestroy());
  const answer = (frame) => {
    const { apiKey, correlationId } = readRequest(frame);
    const brokers = array([7], (id) => [int32(id), string(LOOPBACK), int32(deaf.port), int16(-1)]);
    return apiKey === API.metadata
      ? response(correlationId, int32(0), brokers, string('id'), int32(7), int32(0))
      : response(correlationId, int16(0), int32(1), [API.metadata, 0, 5].map(int16), int32(0));
  };
  const front = await listen((socket) => {
    socket
      .on(
        'data',
        frameSplitter((frame) => socket.write(answer(frame))),
      )
      .on('error', () => undefined)
      .resume();
  });
  const bootstrap = [`${LOOPBACK}:${front.port}`];
  const expected = failure('broker-unreachable', 'Broker 7', `${LOOPBACK}:${deaf.port}`, 'advertised.listeners');
  const cluster = await KafkaCluster.connect({ bootstrap });
  try {
    await expect(cluster.assertAllReachable()).rejects.toThrow(expected);
    expect((await new MetadataReader({ bootstrap }).read()).message).toEqual(
      naming('Broker 7', 'advertised.listeners'),
    );
  } finally {
    [cluster, front, deaf].forEach((one) => one.close());
  }
});
