import { TimeRangePicker } from '@grafana/ui';
import { setQueryParams } from '../../../navigation/use-query-params';
import { type TimeChoice, resolveTime, chooseTime, useZoneInAddress } from './time-choice';

export function TimePicker({ choice }: { choice: TimeChoice }) {
  useZoneInAddress(choice);
  /** Moves each end by this many lengths of the range, but not into the future. */
  const move = (fromLengths: number, toLengths: number) => () => {
    const { from, to } = resolveTime(choice);
    const lengthMs = to.valueOf() - from.valueOf();
    const [fromMs, toMs] = [from.valueOf() + fromLengths * lengthMs, to.valueOf() + toLengths * lengthMs];
    const aheadMs = toMs - Date.now();
    return aheadMs >= 0 ? chooseTime(relative(toMs - fromMs), 'now') : chooseTime(Math.max(0, fromMs), toMs);
  };
  return (
    <TimeRangePicker
      isOnCanvas
      value={resolveTime(choice)}
      timeZone={choice.timeZone}
      onChange={({ raw }) => chooseTime(raw.from, raw.to)}
      onChangeTimeZone={(timezone) => setQueryParams({ timezone })}
      onMoveBackward={move(-0.5, -0.5)}
      onMoveForward={move(0.5, 0.5)}
      onZoom={move(-0.5, 0.5)}
    />
  );
}

/** A range that reaches the present goes on following it. */
function relative(lengthMs: number): string {
  const minutes = Math.max(1, Math.round(lengthMs / 60_000));
  return minutes % 60 === 0 ? `now-${minutes / 60}h` : `now-${minutes}m`;
}
