import { FixedCanvas } from '../charts/parts/canvas';
import { type Mark, Marks, marksOfLimit, marksOfSearch } from '../charts/region/marks';
import { framePlaces } from '../charts/region/place-chart';
import { planeOf } from '../charts/region/plane';
import { RegionLegend } from '../charts/region/region-legend';
import { RegionPlot } from '../charts/region/region-plot';
import { headroomRatio } from '../core/capacity/utilization';
import type { Report } from '../core/testing/report/report';

const SIZE = { width: 500, height: 360 };

/** A limit draws its own points. */
export function marksOfReport({ run, limit }: Report): Mark[] {
  return [...marksOfSearch(limit ? { ...run, points: [] } : run), ...marksOfLimit(limit?.points ?? [])];
}

/** The app's own chart of the safe region, in both units. There must be a mark. */
export function Charts({ report, marks }: { report: Report; marks: Mark[] }) {
  const line = headroomRatio(report.thresholds);
  const drawings = (['bytes', 'messages'] as const).map((unit) => {
    const scale = { unit, brokerCount: null };
    // Rates in messages span powers of ten. In bytes, half of the limit should look like half.
    const { axes, stretches } = framePlaces(report.limit, marks, scale, unit === 'bytes' ? 'linear' : 'log');
    return { unit, stretches, plane: planeOf(axes, SIZE, scale) };
  });
  return (
    <>
      <div className="pair">
        {drawings.map(({ unit, plane, stretches }) => (
          <figure key={unit}>
            <figcaption>In {unit}</figcaption>
            <FixedCanvas size={SIZE} label={`The trials and the safe region, in ${unit}`}>
              {() => (
                <>
                  <RegionPlot stretches={stretches} headroomRatio={line} oneBrokerRatio={null} plane={plane} />
                  <Marks marks={marks} plane={plane} />
                </>
              )}
            </FixedCanvas>
          </figure>
        ))}
      </div>
      <RegionLegend kinds={marks.map(({ kind }) => kind)} stretches={drawings[0]!.stretches} />
    </>
  );
}
