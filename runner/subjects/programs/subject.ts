// Runs scripted calls through client and server programs.
import { type Credentials, makeCredentials } from "../../contract/certificates.js";
import { HTTPVersion } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { file_connectrpc_conformance_v1_service } from "../../gen/connectrpc/conformance/v1/service_pb.js";
import { type Implementation, isReference } from "../../plan/implementations/implementation.js";
import type { CallPlan, PlannedCall } from "../../plan/runs/planned-call.js";
import type { Launch } from "../../process/child.js";
import { prepareLaunch } from "../../process/launch.js";
import type { Pace, PlannedCase, RunRecord } from "../../recording/records.js";
import type { DriveOptions } from "../../session/play-options.js";
import { ClientLane } from "../../session/scheduler/dispatcher.js";
import { ServerPool } from "../../session/scheduler/server-pool.js";
import { Slots } from "../../session/scheduler/slots.js";
import type { Sink, Workload } from "../../session/subject.js";
import { AttemptNames } from "./calls/attempt-names.js";
import { Batch } from "./calls/batch.js";
import { needsSpareTime } from "./calls/conclusive.js";
import { Pairing } from "./calls/pairing.js";
import type { Keys } from "./processes/requests.js";

const DEFAULT_BUSY_SERVERS = 6;
/** Counting those that only wait for a scripted delay or are shutting down. */
const DEFAULT_LIVE_SERVERS = 16;
/** Counting those that are kept for a later batch. */
const DEFAULT_KEPT_SERVERS = 32;
const CALLS_IN_FLIGHT: Record<Pace, number> = { full: Number.POSITIVE_INFINITY, quiet: 8, alone: 1 };

type Calls = [PlannedCall, ...PlannedCall[]];

export class CallWorkload implements Workload {
  readonly schemas: Workload["schemas"] = [file_connectrpc_conformance_v1_service];
  /** A message stands for a program that could not be built. */
  private readonly launches = new Map<Implementation, Launch | string>();
  private readonly lanes = new Map<Implementation, ClientLane>();
  private readonly pairings = new Map<string, Pairing>();
  private readonly credentials = new Map<"server" | "client", Promise<Credentials>>();
  private readonly servers = new ServerPool();
  private readonly names = new AttemptNames(() => this.plan);

  /** Between calls of `drive`, `plan` may be replaced with one for the same implementations. */
  constructor(
    public plan: CallPlan,
    private readonly options: DriveOptions,
  ) {}

  get cases(): PlannedCase[] {
    return this.plan.cases;
  }

  /** Builds the programs that `calls` need, before any clock starts. */
  async prepare(calls: PlannedCall[], sink: Sink): Promise<void> {
    for (const program of new Set(
      calls.flatMap(({ client, server, inProcess }) => (inProcess ? [client] : [client, server])),
    )) {
      if (!this.launches.has(program)) this.launches.set(program, await prepareLaunch(program, program.role, sink));
    }
  }

  async drive(runs: RunRecord[], pace: Pace, sink: Sink): Promise<void> {
    const calls = runs.flatMap((run) => this.plan.calls.get(run) ?? []);
    await this.prepare(calls, sink);
    const { maxServers, keepServers = false } = this.options;
    const live = new Slots(pace === "alone" ? 1 : (maxServers ?? DEFAULT_LIVE_SERVERS));
    const busy = new Slots(maxServers ?? DEFAULT_BUSY_SERVERS);
    // Kept servers go before they are stopped to make room. Those without TLS have work while the keys are being made.
    const needsStart = (call: PlannedCall): number => Number(!this.servers.has(serverKey(call)));
    const byServer = [...Map.groupBy(calls, serverKey).values()].sort(
      ([a], [b]) => needsStart(a) - needsStart(b) || Number(a.setting.tls) - Number(b.setting.tls),
    );
    const serve = async (served: Calls, allSent: () => void): Promise<void> => {
      const releaseLive = await live.take();
      const releaseBusy = await busy.take();
      // One more listener costs nothing, and the sooner its sleepers start, the sooner they end.
      if (this.isShared(served[0].server)) releaseBusy();
      // A stand-in goes first: the reference client's malformed requests might leave the server in a bad way.
      const batches = [...Map.groupBy(served, ({ client }) => client).values()].sort(
        ([a], [b]) => Number(isReference(a.client)) - Number(isReference(b.client)),
      );
      for (const batch of batches) {
        const isLast = batch === batches.at(-1);
        const batchSent = (): void => {
          releaseBusy();
          if (isLast) allSent();
        };
        await this.runBatch(batch, { pace, keep: keepServers || pace !== "full" || !isLast, allSent: batchSent }, sink);
      }
      releaseBusy();
      releaseLive();
      allSent();
    };
    const ends: Promise<void>[] = [];
    for (const late of [false, true]) {
      const groups = byServer.filter(([call]) => needsSpareTime(call) === late);
      const sent = groups.map((served) => new Promise<void>((resolve) => ends.push(serve(served, resolve))));
      // Not until they have ended, since a call that hangs would hold up the late ones for nothing.
      await Promise.race([Promise.all(sent), Promise.all(ends)]);
    }
    await Promise.all(ends);
  }

  async close(sink: Sink): Promise<void> {
    const complaints = await Promise.all([...this.lanes.values()].map((lane) => lane.close()));
    for (const message of complaints.flat()) sink.fault(message);
    await this.servers.close(sink);
  }

  private async runBatch(
    calls: Calls,
    { pace, keep, allSent }: { pace: Pace; keep: boolean; allSent(): void },
    sink: Sink,
  ): Promise<void> {
    const { maxServers = DEFAULT_KEPT_SERVERS, parallel = Number.POSITIVE_INFINITY } = this.options;
    const [first] = calls;
    const pairing = this.pairingFor(first);
    if (typeof pairing === "string") {
      for (const { run } of calls) sink.attempt(run, { kind: "errored", message: pairing });
      return;
    }
    pairing.lane.limit = Math.min(parallel, CALLS_IN_FLIGHT[pace]);
    const keys = await this.keysFor(first);
    const berth = pairing.serverProcess && (await this.servers.enter(serverKey(first), maxServers, sink));
    const reusable = await new Batch(calls, pairing, sink, this.options, allSent).run(
      keys,
      berth?.kept,
      keep && !first.case.calledTwice,
    );
    berth?.leave(reusable);
  }

  private pairingFor(call: PlannedCall): Pairing | string {
    const key = [call.client.name, call.server.name, call.inProcess].join("\n");
    const clientLaunch = this.launches.get(call.client) ?? "";
    const serverLaunch = call.inProcess ? undefined : this.launches.get(call.server);
    if (typeof clientLaunch === "string") return clientLaunch;
    if (typeof serverLaunch === "string") return serverLaunch;
    const lane = this.lanes.getOrInsertComputed(
      call.client,
      () => new ClientLane(clientLaunch, call.client.concurrent, this.options),
    );
    const shared = this.isShared(call.server);
    const serverProcess = serverLaunch && (() => this.servers.processFor(serverLaunch, shared, this.options));
    return this.pairings.getOrInsertComputed(key, () => new Pairing(lane, serverProcess, this.names));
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
