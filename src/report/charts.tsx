import { type Mark, Marks } from '../charts/parts/shape';
import { axesOf } from '../charts/region/axes';
import { Grid } from '../charts/region/log-grid';
import { marksOfLimit, marksOfSearch } from '../charts/region/marks';
import { planeOf } from '../charts/region/plane';
import { useRegionEntries } from '../charts/region/region-legend';
import { Region } from '../charts/region/region-plot';
import { stretchesOf } from '../charts/region/stretches';
import type { Scale } from '../core/limit/scale';
import { headroomRatio } from '../core/limit/utilization';
import type { Report } from '../core/report/report';
import { Key } from './parts';

const SIZE = { width: 500, height: 360 };
const CAPTIONS = { bytes: 'In bytes', messages: 'In messages' };

function drawingOf({ limit }: Report, marks: Mark[], unit: Scale['unit']) {
  const scale = { unit, brokerCount: null };
  const spots = marks.map(({ spot }) => spot);
  const plane = planeOf(axesOf(limit, spots, [], scale)!, SIZE, scale);
  return { unit, plane, stretches: limit ? stretchesOf(limit, plane.axes.bytesPerMessage) : [] };
}

/** A limit draws its own points. */
export function marksOfReport({ run, limit }: Report): Mark[] {
  return [...marksOfSearch(limit ? { ...run, points: [] } : run), ...marksOfLimit(limit?.points ?? [])];
}

/** The app's own chart of the safe region, in both units. There must be a mark. */
export function Charts({ report, marks }: { report: Report; marks: Mark[] }) {
  const line = headroomRatio(report.thresholds);
  const drawings = (['bytes', 'messages'] as const).map((unit) => drawingOf(report, marks, unit));
  const kinds = marks.map(({ kind }) => kind);
  const entries = useRegionEntries({ kinds, stretches: drawings[0]!.stretches, headroomRatio: line });
  return (
    <>
      <div className="pair">
        {drawings.map(({ unit, plane, stretches }) => (
          <figure key={unit}>
            <figcaption>{CAPTIONS[unit]}</figcaption>
            <svg
              viewBox={`0 0 ${SIZE.width} ${SIZE.height}`}
              role="img"
              aria-label={`The trials and the safe region, in ${unit}`}
            >
              <Grid plane={plane} />
              <Region stretches={stretches} headroomRatio={line} oneBrokerRatio={null} plane={plane} />
              <Marks marks={marks} plane={plane} />
            </svg>
          </figure>
        ))}
      </div>
      <Key entries={entries} />
    </>
  );
}
