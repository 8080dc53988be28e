import { setMaxListeners } from 'node:events';
import type { AddressInfo } from 'node:net';
import { Server as TlsServer } from 'node:tls';
import type { FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import type { Readiness } from '../../core/api/replies';
import { READ_ONLY_REASON } from '../../core/api/roles';
import { Failure, messageOf, type Problem } from '../../core/base/failure';
import { retireConnections } from '../../system/http-client';
import { rest } from '../../system/waiting';
import type { ListenAddress } from '../config/listen-address';
import type { Config } from '../config/schema';
import { Replicas } from '../replicas/replicas';
import { keepCleaningUp } from '../testing/runs/cleanup-loop';
import { LockLookout } from '../testing/runs/lock-lookout';
import type { Store } from '../store/store';
import { keepEstimating } from '../watching/estimate-loop';
import { keepForecasting } from '../watching/forecast-loop';
import { ChartReader } from '../watching/history/chart-reader';
import { type Access, accessFor } from './access';
import { assertNoneExpired, findExpiry } from './certificate';
import type { Parts } from './handlers/contract';
import type { Reloader } from './reloader';
import { RetestSchedule } from './retests';
import { RunManager } from './run-manager';
import { createServer, type Runner } from './server';
import { Watchers } from './watchers';

const LOOKOUT_MS = 1000;
/** The first estimates of a large fleet take longer than a rollout waits. */
const LONGEST_HANDOVER_MS = 120_000;

/**
 * Watches every cluster of the config, serves the API and /metrics, and executes the runs that the API starts. The
 * config can be replaced at any time, so a loop is given a function or `watchers.byName`, and never a copy of either.
 */
export class Service implements Runner {
  access: Access;
  readonly replicas: Replicas;
  started: Promise<unknown> = Promise.resolve();
  private config: Config;
  private history: ChartReader;
  private wasReady = false;
  private readonly watchers: Watchers;
  private readonly runManager: RunManager;
  private readonly lookout: LockLookout;
  private readonly retests: RetestSchedule;
  private readonly server: FastifyInstance;
  private readonly stopping = new AbortController();

  constructor(
    private readonly reloader: Reloader,
    readonly store: () => Store,
    private readonly listen: ListenAddress,
    private readonly log: Logger,
  ) {
    this.config = reloader.config;
    this.access = accessFor(this.config, listen);
    this.history = new ChartReader(this.config, store);
    const isReady = () => this.readiness().status === 'ready';
    this.replicas = new Replicas({
      store,
      isReady,
      problems: () => this.problems(),
      offers: () => reloader.offers,
      log,
    });
    this.lookout = new LockLookout((text) => log.warn(text));
    const remarks = () => this.allProblems();
    this.watchers = new Watchers(store, { remarks, isLoaded: (name) => this.lookout.isLoaded(name) }, log);
    const offerings = () => [{ offers: reloader.offers }, ...this.replicas.offerings()];
    this.runManager = new RunManager(store, () => this.replicas.notifyAll(), offerings, log);
    const conducts = () => this.replicas.conductor() === null;
    const mayLackRecords = () => this.replicas.mayLackRecords;
    this.retests = new RetestSchedule({ runManager: this.runManager, store, conducts, mayLackRecords, log });
    this.server = createServer(this, log);
  }

  /** Gives its address, with the real port where port 0 was asked for. */
  async start(): Promise<string> {
    const { listen, log, store, server, watchers } = this;
    const { signal } = this.stopping;
    try {
      await server.listen(listen);
    } catch (error) {
      const cause = (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'the port is in use' : messageOf(error);
      throw new Failure('cannot-listen', `Cannot listen on ${listen.host}:${listen.port}: ${cause}.`);
    }
    this.warnOfAccess();
    this.replicas.follow(this.config, this.access.credentials);
    await (this.started = this.replicas.awaitFirstCopy().then(() => watchers.follow(this.config)));
    this.retests.follow(this.config);

    setMaxListeners(0, signal);
    const clusterNamed = (name: string) => this.config.clusters.get(name);
    // Never awaited: a stop must not wait for Prometheus, nor for a cluster that an earlier run has left topics in.
    void keepCleaningUp(clusterNamed, store, (text) => log.info(text), signal);
    void keepEstimating(watchers.byName, log, signal);
    void keepForecasting(watchers.byName, signal);
    void this.keepLookingOut();
    void this.reloader.files.watch(() => this.reload(), signal);

    const { address, family, port } = server.server.address() as AddressInfo;
    return `${this.access.certificate ? 'https' : 'http'}://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
  }

  /** It never throws: a config that is refused becomes a problem of every cluster. */
  reload(): void {
    if (!this.runManager.isStopping) {
      const { offers } = this.reloader;
      this.reloader.reload((config) => this.apply(config));
      this.runManager.stopWithdrawn();
      this.runManager.tellOthers(offers, this.reloader.offers);
    }
  }

  async stop(): Promise<void> {
    // First, so that pages and alerts can follow the runs to their end.
    await this.runManager.stop();
    await this.replicas.notifyAll();
    this.stopping.abort();
    this.replicas.close();
    this.retests.stop();
    await Promise.all([this.watchers.stop(), this.server.close()]);
  }

  parts(): Parts {
    const { config, store, history, runManager } = this;
    const needsToken = this.access.tokens.length > 0;
    return {
      config,
      store,
      watchers: this.watchers.byName,
      history,
      runManager,
      needsToken,
      runnerProblems: () => this.allProblems(),
    };
  }

  /** Once ready it stays so, or adding a cluster would take every replica out of service at once. */
  readiness(): Readiness {
    const watchers = [...this.watchers.byName.values()];
    // A rollout ends the other replica as soon as this one is ready, which should then know as much.
    const mayWait = this.replicas.isCovered && performance.now() < LONGEST_HANDOVER_MS;
    this.wasReady ||= watchers.length > 0 && watchers.every((one) => one.hasJudged && !(mayWait && one.isStarting));
    return { status: this.runManager.isStopping ? 'stopping' : this.wasReady ? 'ready' : 'starting' };
  }

  figures() {
    return {
      configApplied: this.reloader.problem === null,
      configLoadedAt: this.reloader.loadedAtMs / 1000,
      certificateExpiry: this.access.certificate && this.access.certificate.validToMs / 1000,
      conducting: this.replicas.conductor() === null,
      replicasMissing: this.config.replicas && this.replicas.missingCount,
    };
  }

  /** What is wrong with the runner itself. */
  private problems(): Problem[] {
    const { certificate } = this.access;
    return [this.reloader.problem ?? [], certificate ? findExpiry(certificate, Date.now()) : []].flat();
  }

  private allProblems(): Problem[] {
    return [...this.problems(), ...this.replicas.problems()];
  }

  private apply(config: Config): void {
    // All that can be refused comes first.
    const access = accessFor(config, this.listen);
    assertNoneExpired(this.access.certificate, access.certificate, Date.now());
    const { server: listener } = this.server;
    if (access.certificate && listener instanceof TlsServer) {
      // For new connections. Those that are open go on.
      listener.setSecureContext({ cert: access.certificate.cert, key: access.certificate.key });
    }
    this.readiness();
    [this.config, this.access] = [config, access];
    this.history = new ChartReader(config, this.store);
    retireConnections();
    this.replicas.follow(config, access.credentials);
    this.watchers.follow(config);
    this.retests.follow(config);
    this.warnOfAccess();
  }

  /** Follows what the other runners offer and do. */
  private async keepLookingOut(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      this.runManager.stopWithdrawn();
      // While their tests may not show in the store, Kafka is asked, or this runner would page for them.
      this.lookout.lookAt(this.replicas.mayMissRuns ? [...this.config.clusters.values()] : []);
      await rest(LOOKOUT_MS, signal);
    }
    this.lookout.lookAt([]);
  }

  private warnOfAccess(): void {
    const { tokens, isLoopback, certificate } = this.access;
    if (tokens.length === 0) {
      this.log.warn(READ_ONLY_REASON);
    }
    if (!isLoopback && !certificate) {
      this.log.warn('Tokens cross the network in the clear, unless a proxy or a mesh encrypts them. Set api.tls.');
    }
  }
}
