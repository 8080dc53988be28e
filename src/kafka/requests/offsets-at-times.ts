import type { Request } from './request';

/** By topic. Null where no message is that late. A topic with an error is left out. */
type FirstMessages = Map<string, { offset: number; atMs: number } | null>;

const AS_A_CLIENT = -1;

/** The first message at or after a time, in one partition of each topic. It needs Describe on the topics. */
export function offsetsAtTimesRequest(
  asked: ReadonlyArray<{ topic: string; partition: number; atMs: number }>,
): Request<FirstMessages> {
  return {
    apiName: 'ListOffsets',
    apiKey: 2,
    versions: [1, 1],
    write: (fields) =>
      fields
        .int32(AS_A_CLIENT)
        .list(asked, ({ topic, partition, atMs }) =>
          fields.string(topic).list([partition], (number) => fields.int32(number).int64(atMs)),
        ),
    *read(fields) {
      const found: FirstMessages = new Map();
      yield* fields.nestedList(function* () {
        const topic = fields.string();
        yield* fields.list(() => {
          const [, errorCode, atMs, offset] = [fields.int32(), fields.int16(), fields.int64(), fields.int64()];
          // A message without a timestamp tells no time.
          if (errorCode === 0 && (offset < 0 || atMs > 0)) {
            found.set(topic, offset < 0 ? null : { offset, atMs });
          }
        });
      });
      return found;
    },
  };
}
