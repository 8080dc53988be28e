import type { Request } from './request';

/** The groups that this broker coordinates, and that the login may describe. Null if it gave an error. */
export const groupsRequest: Request<string[] | null> = {
  apiName: 'ListGroups',
  apiKey: 16,
  versions: [0, 0],
  write: () => undefined,
  *read(fields) {
    const errorCode = fields.int16();
    // Each id is followed by its protocol's type.
    const groups = yield* fields.list(() => [fields.string(), fields.string()][0]!);
    return errorCode === 0 ? groups : null;
  },
};

/** What a group has committed for one topic, by partition, from its coordinator. It needs Describe on both. */
export function committedOffsetsRequest(
  group: string,
  topic: string,
  partitions: readonly number[],
): Request<Map<number, number>> {
  return {
    apiName: 'OffsetFetch',
    apiKey: 9,
    versions: [1, 1],
    write: (fields) =>
      fields.string(group).list([topic], (name) => fields.string(name).list(partitions, (each) => fields.int32(each))),
    *read(fields) {
      const readPartition = () => {
        const [partition, offset, , errorCode] = [fields.int32(), fields.int64(), fields.string(), fields.int16()];
        return { partition, offset: errorCode === 0 ? offset : -1 };
      };
      const topics = yield* fields.nestedList(function* () {
        fields.string();
        return yield* fields.list(readPartition);
      });
      return new Map(topics.flat().flatMap(({ partition, offset }) => (offset >= 0 ? [[partition, offset]] : [])));
    },
  };
}
