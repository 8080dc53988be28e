// Which system programs each command needs, and how each system installs them. Pure, so that it can be tested.

const MIN_JAVA = 17;

// `commands`: any one of them will do. `apt`: packages in order of preference, as releases differ in what they have.
// Where a system has no package, `download` says where to get the program.
const PROGRAMS = [
  {
    name: `Java ${MIN_JAVA} or later`,
    neededBy: 'lab',
    commands: ['java'],
    apt: ['openjdk-17-jre-headless', 'openjdk-21-jre-headless', 'openjdk-25-jre-headless'],
    packages: {
      brew: 'temurin',
      dnf: 'java-21-openjdk-headless',
      pacman: 'jre-openjdk-headless',
      apk: 'openjdk21-jre-headless',
    },
    download: 'https://adoptium.net/',
  },
  {
    name: 'Maven',
    neededBy: 'lab',
    commands: ['mvn'],
    apt: ['maven'],
    packages: { brew: 'maven', dnf: 'maven', pacman: 'maven', apk: 'maven' },
    download: 'https://maven.apache.org/download.cgi',
  },
  {
    name: 'Chromium',
    neededBy: 'test',
    commands: ['chromium', 'chromium-browser', 'google-chrome'],
    apt: ['chromium', 'chromium-browser'],
    packages: { brew: 'chromium', dnf: 'chromium', pacman: 'chromium', apk: 'chromium' },
    download: 'https://www.chromium.org/getting-involved/download-chromium/',
  },
  {
    name: 'Prometheus',
    neededBy: 'fleet',
    commands: ['prometheus'],
    apt: ['prometheus'],
    service: 'prometheus',
    packages: { brew: 'prometheus', pacman: 'prometheus', apk: 'prometheus' },
    download: 'https://prometheus.io/download/',
  },
  {
    name: 'promtool',
    neededBy: 'fleet',
    commands: ['promtool'],
    apt: ['promtool', 'prometheus'],
    packages: { brew: 'prometheus', pacman: 'prometheus', apk: 'prometheus' },
    download: 'https://prometheus.io/download/',
  },
  {
    name: 'Alertmanager',
    neededBy: 'test',
    commands: ['prometheus-alertmanager', 'alertmanager'],
    apt: ['prometheus-alertmanager'],
    service: 'prometheus-alertmanager',
    packages: { pacman: 'alertmanager', apk: 'alertmanager' },
    download: 'https://prometheus.io/download/',
  },
  {
    name: 'node_exporter',
    neededBy: 'test',
    commands: ['prometheus-node-exporter', 'node_exporter'],
    apt: ['prometheus-node-exporter'],
    service: 'prometheus-node-exporter',
    packages: { brew: 'node_exporter', pacman: 'prometheus-node-exporter', apk: 'prometheus-node-exporter' },
    download: 'https://prometheus.io/download/',
  },
  {
    name: 'VictoriaMetrics',
    neededBy: 'test',
    // The makers' own download has the second name.
    commands: ['victoria-metrics', 'victoria-metrics-prod'],
    apt: ['victoria-metrics'],
    service: 'victoria-metrics',
    packages: { brew: 'victoriametrics' },
    download: 'https://github.com/VictoriaMetrics/VictoriaMetrics/releases',
  },
  {
    name: 'OpenSSL',
    neededBy: 'test',
    commands: ['openssl'],
    apt: ['openssl'],
    packages: { brew: 'openssl', dnf: 'openssl', pacman: 'openssl', apk: 'openssl' },
    download: 'https://openssl-library.org/source/',
  },
  {
    // For a pseudo-terminal.
    name: 'Python 3',
    neededBy: 'test',
    commands: ['python3'],
    apt: ['python3'],
    packages: { brew: 'python', dnf: 'python3', pacman: 'python', apk: 'python3' },
    download: 'https://www.python.org/downloads/',
  },
  {
    name: 'UnZip',
    neededBy: 'test',
    commands: ['unzip'],
    apt: ['unzip'],
    packages: { brew: 'unzip', dnf: 'unzip', pacman: 'unzip', apk: 'unzip' },
    download: 'https://infozip.sourceforge.net/',
  },
  {
    // Only to check docker-compose.yml, which needs no engine.
    name: 'Docker Compose',
    neededBy: 'test',
    commands: ['docker-compose', 'docker compose'],
    apt: ['docker-compose', 'docker-compose-v2'],
    packages: { brew: 'docker-compose', dnf: 'docker-compose', pacman: 'docker-compose', apk: 'docker-cli-compose' },
    download: 'https://docs.docker.com/compose/install/',
  },
];

const INSTALL_COMMANDS = {
  apt: 'apt-get install --no-install-recommends',
  brew: 'brew install',
  dnf: 'dnf install',
  pacman: 'pacman -S --needed',
  apk: 'apk add',
};

const MANAGERS_BY_SYSTEM = {
  debian: 'apt',
  ubuntu: 'apt',
  fedora: 'dnf',
  rhel: 'dnf',
  arch: 'pacman',
  alpine: 'apk',
};

/** The package manager of a system, from Node's `process.platform` and the text of /etc/os-release. */
function packageManager(platform, osRelease) {
  if (platform === 'darwin') {
    return 'brew';
  }
  const field = (key) => new RegExp(`^${key}=["']?([^"'\\r\\n]*)`, 'm').exec(osRelease)?.[1] ?? '';
  const systems = `${field('ID')} ${field('ID_LIKE')}`.toLowerCase().split(' ');
  return MANAGERS_BY_SYSTEM[systems.find((system) => Object.hasOwn(MANAGERS_BY_SYSTEM, system))];
}

/** Whether the output of `java -version` shows a Java that Kafka 4 runs on. Java 8 calls itself 1.8. */
function isRecentJava(versionOutput) {
  return Number(/ version "(\d+)/.exec(versionOutput)?.[1]) >= MIN_JAVA;
}

/** The demo is the lab's real brokers beside a scripted fleet. */
const PARTS = { lab: ['lab'], fleet: ['fleet'], demo: ['lab', 'fleet'], test: ['lab', 'fleet', 'test'] };

function missingPrograms(purpose, isUsable) {
  return PROGRAMS.filter(({ neededBy, commands }) => PARTS[purpose].includes(neededBy) && !commands.some(isUsable));
}

function aptPackages(programs, isAvailable) {
  return [...new Set(programs.map(({ apt }) => apt.find(isAvailable) ?? apt[0]))];
}

/** The lines that tell a person how to install these programs: one command, then downloads for what it lacks. */
function installAdvice(programs, { manager, isRoot, isInApt }) {
  const packageOf = (program) => (manager === 'apt' ? aptPackages([program], isInApt)[0] : program.packages[manager]);
  const packages = [...new Set(programs.map(packageOf).filter(Boolean))];
  const sudo = isRoot || manager === 'brew' ? '' : 'sudo ';
  const update = manager === 'apt' ? `${sudo}apt-get update && ` : '';
  const downloads = programs.filter((program) => !packageOf(program));
  return [
    ...(packages.length > 0 ? [`${update}${sudo}${INSTALL_COMMANDS[manager]} ${packages.join(' ')}`] : []),
    ...downloads.map(({ name, download }) => `${name}: get it from ${download} and put it on the PATH`),
  ];
}

const namesOf = (programs) => programs.map((program) => program.name).join(', ');

module.exports = { aptPackages, installAdvice, isRecentJava, missingPrograms, namesOf, packageManager };
