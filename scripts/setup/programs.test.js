const { aptPackages, installAdvice, isRecentJava, missingPrograms, packageManager } = require('./programs');

const nothingInstalled = () => false;
const names = (programs) => programs.map((program) => program.name);

test.each([
  ['linux', 'PRETTY_NAME="Debian GNU/Linux 12"\nVERSION_ID="12"\nID=debian\n', 'apt'],
  ['linux', 'ID=linuxmint\r\nID_LIKE="ubuntu debian"\r\n', 'apt'],
  ['linux', 'ID="rocky"\nID_LIKE="rhel centos fedora"\n', 'dnf'],
  ['linux', "ID='manjaro'\nID_LIKE=arch\n", 'pacman'],
  ['linux', 'ID=alpine\n', 'apk'],
  ['linux', 'ID=nixos\n', undefined],
  ['freebsd', '', undefined],
  ['darwin', '', 'brew'],
])('%s with os-release %j uses %s', (platform, osRelease, manager) => {
  expect(packageManager(platform, osRelease)).toBe(manager);
});

test.each([
  ['openjdk version "17.0.15" 2025-04-15', true],
  ['Picked up JAVA_TOOL_OPTIONS: -Xmx1g\nopenjdk version "25" 2025-09-16', true],
  ['openjdk version "11.0.22" 2024-01-16', false],
  ['java version "1.8.0_401"', false],
  ['', false],
])('java -version printing %j is recent: %s', (output, recent) => {
  expect(isRecentJava(output)).toBe(recent);
});

test('real brokers need only Java and Maven, and the scripted fleet only Prometheus', () => {
  expect(names(missingPrograms('lab', nothingInstalled))).toEqual(['Java 17 or later', 'Maven']);
  expect(names(missingPrograms('fleet', nothingInstalled))).toEqual(['Prometheus', 'promtool']);
});

test('a program counts under any of its names', () => {
  const installed = ['java', 'mvn', 'chromium-browser', 'prometheus', 'alertmanager', 'openssl', 'docker compose'];
  expect(names(missingPrograms('test', (command) => installed.includes(command)))).toEqual([
    'promtool',
    'node_exporter',
    'VictoriaMetrics',
    'Python 3',
    'UnZip',
  ]);
});

test('apt takes the first package that the release has, and each package once', () => {
  const all = missingPrograms('test', nothingInstalled);
  const lacking = (absent) => (name) => !absent.includes(name);
  expect(aptPackages(all, lacking(['promtool'])).join(' ')).toBe(
    'openjdk-17-jre-headless maven chromium prometheus prometheus-alertmanager prometheus-node-exporter victoria-metrics openssl python3 unzip docker-compose',
  );
  expect(aptPackages(all, lacking(['openjdk-17-jre-headless', 'chromium'])).join(' ')).toBe(
    'openjdk-21-jre-headless maven chromium-browser prometheus promtool prometheus-alertmanager prometheus-node-exporter victoria-metrics openssl python3 unzip docker-compose',
  );
});

test.each([
  ['apt', false, 'sudo apt-get update && sudo apt-get install --no-install-recommends openjdk-17-jre-headless maven'],
  ['brew', false, 'brew install temurin maven'],
  ['dnf', false, 'sudo dnf install java-21-openjdk-headless maven'],
  ['pacman', false, 'sudo pacman -S --needed jre-openjdk-headless maven'],
  ['apk', true, 'apk add openjdk21-jre-headless maven'],
])('advice for %s (root: %s) is one command', (manager, isRoot, command) => {
  expect(installAdvice(missingPrograms('lab', nothingInstalled), { manager, isRoot, isInApt: () => true })).toEqual([
    command,
  ]);
});

test('a program that the system does not package gets a download address', () => {
  expect(installAdvice(missingPrograms('test', nothingInstalled), { manager: 'brew' })).toEqual([
    'brew install temurin maven chromium prometheus node_exporter victoriametrics openssl python unzip docker-compose',
    expect.stringMatching(/^Alertmanager: get it from https:/),
  ]);
  expect(installAdvice(missingPrograms('lab', nothingInstalled), {})).toEqual([
    expect.stringMatching(/^Java 17 or later: get it from https:/),
    expect.stringMatching(/^Maven: get it from https:/),
  ]);
});
