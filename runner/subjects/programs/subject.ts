// Client and server programs, as a subject whose cases are scripted calls.
import type { DescFile } from "@bufbuild/protobuf";
import { type Credentials, makeCredentials } from "../../contract/certificates.js";
import { HTTPVersion } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { file_connectrpc_conformance_v1_service } from "../../gen/connectrpc/conformance/v1/service_pb.js";
import { type Implementation, isReference } from "../../plan/implementations/implementation.js";
import type { PlanEntry } from "../../plan/runs/accounting.js";
import type { CallPlan, PlannedCall } from "../../plan/runs/planned-call.js";
import type { Launch } from "../../process/child.js";
import { Clock } from "../../process/clock.js";
import { prepareLaunch } from "../../process/launch.js";
import type { Pace, RunRecord } from "../../recording/records.js";
import type { PlayOptions } from "../../session/play-options.js";
import { Dispatcher } from "../../session/scheduler/dispatcher.js";
import { type ServerTurn, takeTurns } from "../../session/scheduler/server-order.js";
import { ServerPool } from "../../session/scheduler/server-pool.js";
import type { Client, ClientListener } from "../../session/scheduler/worker.js";
import type { Sink, Subject } from "../../session/subject.js";
import { AttemptNames } from "./calls/attempt-names.js";
import { Batch } from "./calls/batch.js";
import { needsSpareTime } from "./calls/conclusive.js";
import { PairState } from "./calls/pair-state.js";
import { ClientProcess } from "./processes/client-process.js";
import type { Keys } from "./processes/requests.js";
import { type ReadyServer, ServerProcess, stopServer } from "./processes/server-process.js";

/** Counting those that are kept for a later batch. */
const DEFAULT_KEPT_SERVERS = 32;
const CALLS_IN_FLIGHT: Record<Pace, number> = { full: Number.POSITIVE_INFINITY, quiet: 8, alone: 1 };

type Calls = [PlannedCall, ...PlannedCall[]];

export class ProgramsSubject implements Subject {
  readonly schemas: DescFile[] = [file_connectrpc_conformance_v1_service];
  /** A message stands for a program that could not be built. */
  private readonly launches = new Map<Implementation, Launch | string>();
  private readonly dispatchers = new Map<Implementation, Dispatcher>();
  private readonly pairs = new Map<string, PairState>();
  private readonly credentials = new Map<"server" | "client", Promise<Credentials>>();
  private readonly servers: ServerPool<ReadyServer>;
  /** Each listens for many settings at once. */
  private readonly sharedServers: { launch: Launch; server: ServerProcess }[] = [];
  private readonly names = new AttemptNames(() => this.plan);

  /** Between sessions, `plan` may be replaced with one for the same implementations. */
  constructor(
    public plan: CallPlan,
    private readonly options: PlayOptions,
  ) {
    this.servers = new ServerPool(options.maxServers ?? DEFAULT_KEPT_SERVERS, ({ server }) => server.isRunning);
  }

  get cases(): PlanEntry[] {
    return this.plan.cases;
  }

  async start(runs: RunRecord[], { notice }: Sink): Promise<void> {
    const needed = this.callsOf(runs).flatMap(({ client, server, inProcess }) =>
      inProcess ? client : [client, server],
    );
    for (const program of new Set(needed).difference(this.launches)) {
      this.launches.set(program, await prepareLaunch(program, program.role, notice));
    }
  }

  play(runs: RunRecord[], pace: Pace, sink: Sink): Promise<void> {
    const keepLast = this.options.keepServers || pace !== "full";
    const turns = [...Map.groupBy(this.callsOf(runs), serverKey)].map(([key, calls]): ServerTurn => {
      // A stand-in goes first: the reference client's malformed requests might leave the server in a bad way.
      const batches = [...Map.groupBy(calls, ({ client }) => client).values()].sort(
        ([a], [b]) => Number(isReference(a.client)) - Number(isReference(b.client)),
      );
      return {
        kept: this.servers.has(key),
        tls: calls[0].setting.tls,
        shared: this.isShared(calls[0].server),
        needsSpareTime: needsSpareTime(calls[0]),
        batches: batches.map(
          (batch) => (allSent) =>
            this.playBatch(batch, { pace, keep: keepLast || batch !== batches.at(-1), allSent }, sink),
        ),
      };
    });
    return takeTurns(turns, pace, this.options.maxServers);
  }

  async stop(sink: Sink): Promise<void> {
    const complaints = await Promise.all(this.dispatchers.values().map((dispatcher) => dispatcher.close()));
    for (const message of complaints.flat()) sink.fault(message);
    const servers = new Set([...this.servers.drain(), ...this.sharedServers].map(({ server }) => server));
    await Promise.all(servers.values().map((server) => stopServer(server, sink)));
  }

  private callsOf(runs: RunRecord[]): PlannedCall[] {
    return runs.flatMap((run) => this.plan.calls.get(run) ?? []);
  }

  private async playBatch(
    calls: Calls,
    { pace, keep, allSent }: { pace: Pace; keep: boolean; allSent(): void },
    sink: Sink,
  ): Promise<void> {
    const [first] = calls;
    const pair = this.pairOf(first);
    if (typeof pair === "string") {
      for (const { run } of calls) sink.attempt(run, { kind: "errored", message: pair });
      return;
    }
    pair.dispatcher.limit = Math.min(this.options.parallel ?? Number.POSITIVE_INFINITY, CALLS_IN_FLIGHT[pace]);
    const keys = await this.keysFor(first);
    const stopUnshared = async ({ server }: ReadyServer): Promise<void> => {
      if (!server.shared) await stopServer(server, sink);
    };
    const lease = pair.serverProcess && (await this.servers.lease(serverKey(first), stopUnshared));
    const batch = new Batch(calls, pair, sink, this.options, allSent);
    const reusable = await batch.run(keys, lease?.kept, keep && !first.case.calledTwice);
    lease?.release(reusable);
  }

  private pairOf(call: PlannedCall): PairState | string {
    const key = [call.client.name, call.server.name, call.inProcess].join("\n");
    const clientLaunch = this.launches.get(call.client) ?? "";
    const serverLaunch = call.inProcess ? undefined : this.launches.get(call.server);
    if (typeof clientLaunch === "string") return clientLaunch;
    if (typeof serverLaunch === "string") return serverLaunch;
    const dispatcher = this.dispatchers.getOrInsertComputed(call.client, ({ concurrent }) => {
      const startClient = (listener: ClientListener): Client => new ClientProcess(clientLaunch, listener, this.options);
      return new Dispatcher(startClient, new Clock(), { ...this.options, concurrent });
    });
    const serverProcess = serverLaunch && (() => this.serverProcess(serverLaunch, this.isShared(call.server)));
    return this.pairs.getOrInsertComputed(key, () => new PairState(dispatcher, serverProcess, this.names));
  }

  /** A new process, or the one that is running already if the program can be shared. */
  private serverProcess(launch: Launch, shared: boolean): ServerProcess {
    const running = shared && this.sharedServers.find((each) => each.launch === launch && each.server.isRunning);
    if (running) return running.server;
    const server = new ServerProcess(launch, shared, this.options);
    if (shared) this.sharedServers.push({ launch, server });
    return server;
  }

  /** A limit on servers is a limit on what listens, and a shared process never stops listening. */
  private isShared({ extensions }: Implementation): boolean {
    return extensions.has("reuse") && this.options.maxServers === undefined;
  }

  private async keysFor({ setting, server }: PlannedCall): Promise<Keys> {
    const made = (role: "server" | "client"): Promise<Credentials> =>
      this.credentials.getOrInsertComputed(role, () => makeCredentials(role));
    const given = server.extensions.has("wire") ? this.options.bind?.credentials : undefined;
    return {
      server: setting.tls ? (given ?? (await made("server"))) : undefined,
      client: setting.clientCerts ? await made("client") : undefined,
    };
  }
}

/** The calls that go to one server. A stand-in client shares the reference client's, which saves a start. */
function serverKey(call: PlannedCall): string {
  const { client, server, run, case: scripted, setting } = call;
  const caller = run.standIn || isReference(client) ? "" : client.name;
  // A client chooses its own connections, so only a server of its own keeps such a run from breaking others.
  const apart = scripted.calledTwice || (scripted.breaksConnection && setting.version === HTTPVersion.HTTP_VERSION_2);
  const own = apart && scripted.record.name + JSON.stringify(run.at);
  return [caller, server.name, run.at.transport, run.at.tls, own, needsSpareTime(call)].join("\n");
}
