import { clientMeasureOf, clientNameOf, clientRatesOf } from './clients';
import { ExpositionReader } from './exposition';
import { Vocabulary } from './vocabulary';

test("reads clients under each rule file's names, as kafka-configs would name them", () => {
  const reader = new ExpositionReader(new Vocabulary());
  reader.write(
    [
      'kafka_server_Produce_byte_rate{client_id="app1"} 500000.0',
      'kafka_server_quota_request_time{clientId="app1",resource="Request",} 12.5',
      'kafka_server_fetch_byte_rate{user="CN%3Dbilling%2CO%3DShop",client_id="\\"a:b\\""} 7',
      'kafka_server_quota_byte_rate{clientId="gone",resource="Fetch"} NaN',
      'kafka_server_quota_byte_rate{resource="LeaderReplication"} 9',
      'kafka_server_produce_byte_rate 9',
    ].join('\n'),
  );
  reader.end();
  const readings = reader.clients.flatMap(({ labels, value }) => {
    const measure = clientMeasureOf(labels);
    return measure ? { ...clientNameOf(labels), broker: 'a', measure, value } : [];
  });
  expect(clientRatesOf(readings)).toEqual([
    { broker: 'a', user: '', clientId: 'app1', produceBytesPerSecond: 500_000, requestPercent: 12.5 },
    { broker: 'a', user: 'CN=billing,O=Shop', clientId: 'a:b', fetchBytesPerSecond: 7 },
  ]);
});
