import { readFileSync } from 'node:fs';
import { buildGrafana13Host, installGrafana13, typeCheckWithGrafana13 } from '../support/grafana-13';
import { describeJourneys } from '../support/journeys/journeys';

const INSTALL_TIMEOUT_MS = 900_000;

beforeAll(installGrafana13, INSTALL_TIMEOUT_MS);

test("the plugin type-checks against Grafana 13.2's packages and React 19", async () => {
  const files = await typeCheckWithGrafana13();
  const shared = files.filter((file) => /node_modules\/(@grafana\/(data|runtime|ui)|@types\/react)\//.test(file));
  expect(files).toContainEqual(expect.stringMatching(/src\/module\.tsx$/));
  expect(shared.length).toBeGreaterThan(0);
  expect(shared.filter((file) => !file.includes('/grafana-13/'))).toEqual([]);
});

describe("in a host of Grafana 13.2's packages", () =>
  describeJourneys(async () => {
    const distDir = await buildGrafana13Host();
    // A package that is missing there would silently come from the root install.
    const reactVersions = readFileSync(`${distDir}/preview/public/host.js`, 'utf8').match(
      /\.version="1[89]\.\d+\.\d+"/g,
    );
    expect(new Set(reactVersions.map((version) => /\d+/.exec(version)[0]))).toEqual(new Set(['19']));
    return distDir;
  }));
