// The calls that one client makes to one server process, from the server's start to its stop.
import { setTimeout as sleep } from "node:timers/promises";
import type { PlannedCall } from "../../../plan/runs/planned-call.js";
import { within } from "../../../process/wait.js";
import type { PlayOptions } from "../../../session/play-options.js";
import { isDelayed, type JobEnd } from "../../../session/scheduler/job.js";
import type { Sink } from "../../../session/subject.js";
import { type Keys, RequestEncoder, serverRequest } from "../processes/requests.js";
import { type ReadyServer, type ServerProcess, stopServer } from "../processes/server-process.js";
import { conclusiveAttempts, needsSpareTime } from "./conclusive.js";
import { JobGroup } from "./job-group.js";
import type { PairState } from "./pair-state.js";
import { reach } from "./reach.js";
import { type CallResult, type MakeCall, resultOf } from "./result.js";

/**
 * The first calls open connections and warm both programs, before any call that races a clock is sent. They are
 * several, since a client can go wrong over a call that begins while its connection is still being made.
 */
const WARM_UP_CALLS = 3;
const WARM_UP_LIMIT_MS = 1000;
/** For the server to part from the client, and for the client to notice. */
const BETWEEN_CALLS_MS = 300;
const SLOW_FAILURE_MS = 5000;

type TakeResult = (call: PlannedCall, attempt: CallResult) => void | Promise<void>;

export class Batch {
  private readonly groups: JobGroup[] = [];
  private server: ServerProcess | undefined;
  private address: ReadyServer["address"] | undefined;
  private hung = false;
  private unsent: number;
  private answered = false;
  private failure: string | undefined;

  /** `allSent` is called once the server has only to finish what it has been given. */
  constructor(
    private readonly calls: [PlannedCall, ...PlannedCall[]],
    private readonly pair: PairState,
    private readonly sink: Sink,
    private readonly options: PlayOptions,
    private readonly allSent: () => void,
  ) {
    this.unsent = calls.length;
  }

  /** Uses `kept` in place of a new server. With `keep`, returns a server that has behaved and leaves it running. */
  async run(keys: Keys, kept: ReadyServer | undefined, keep: boolean): Promise<ReadyServer | undefined> {
    this.answered = kept !== undefined && this.pair.everAnswered;
    const encoder = await this.start(keys, kept);
    if (typeof encoder === "string") {
      const unsent = this.server === undefined && this.pair.dispatcher.failure !== undefined;
      for (const { run } of this.calls) this.sink.attempt(run, { kind: "errored", message: encoder, unsent });
      return kept;
    }
    this.pair.active.add(this.abandon);
    await this.makeCalls(encoder);
    this.pair.active.delete(this.abandon);
    const { server, address } = this;
    server?.watchers.delete(this.abandon);
    if (keep && server?.isRunning && address && !this.failure && !this.hung) return { server, address };
    if (server && !server.shared) await stopServer(server, this.sink);
    const [first] = this.calls;
    const reached =
      first.server.location && (await reach(first.server.location, first.setting.version, this.options.noTimeLimits));
    if (typeof reached === "string") this.sink.fault(`after its calls, ${reached}`);
    return undefined;
  }

  /** Gives a message if the calls cannot be made. */
  private async start(keys: Keys, kept: ReadyServer | undefined): Promise<RequestEncoder | string> {
    const { pair, options } = this;
    const failure = pair.dispatcher.failure ?? pair.failure;
    if (failure) return failure;
    if (!pair.serverProcess) return new RequestEncoder(undefined, keys, options);
    const [first] = this.calls;
    if (kept && pair.names.hasSent(first.run)) return this.use(kept, keys);
    options.log?.server(this.calls);
    if (kept) return this.use(kept, keys);
    if (first.server.location) {
      const reached = await reach(first.server.location, first.setting.version, options.noTimeLimits);
      return typeof reached === "string" ? reached : new RequestEncoder(reached, keys, options);
    }
    const began = performance.now();
    this.server = pair.serverProcess();
    const address = await this.server.listen(serverRequest(first, keys, options));
    if (typeof address === "string") {
      // A quick failure may be about this setting alone, and costs little to meet again.
      if (!pair.everStarted && performance.now() - began > SLOW_FAILURE_MS) pair.failure = address;
      return address;
    }
    pair.everStarted = true;
    return this.use({ server: this.server, address }, keys);
  }

  private use({ server, address }: ReadyServer, keys: Keys): RequestEncoder {
    [this.server, this.address] = [server, address];
    server.watchers.add(this.abandon);
    return new RequestEncoder(address, keys, this.options);
  }

  private async makeCalls(encoder: RequestEncoder): Promise<void> {
    const { dispatcher } = this.pair;
    const { calledTwice } = this.calls[0].case;
    // Such a batch does little but wait.
    if (calledTwice) this.allSent();
    const quick = calledTwice ? [] : this.calls.filter((call) => !isDelayed(call.case)).slice(0, WARM_UP_CALLS);
    const counts = quick.length > 0;
    const record = this.recorder(encoder);
    const warmUp = this.group(counts ? quick : this.rehearsal(), encoder, counts ? record : () => {});
    for (const job of warmUp.jobs) dispatcher.submitFirst(job);
    await (counts ? within(WARM_UP_LIMIT_MS, warmUp.done) : warmUp.done);
    if (calledTwice) await sleep(BETWEEN_CALLS_MS);
    const others = this.calls.filter((call) => !quick.includes(call));
    const rest = this.group(others, encoder, record);
    this.submit(rest);
    await Promise.all([warmUp.done, rest.done]);
  }

  private submit({ jobs }: JobGroup): void {
    const failure = this.failure ?? this.pair.failure;
    if (failure) for (const job of jobs) job.end({ kind: "errored", message: failure, unsent: false });
    else this.pair.dispatcher.submit(jobs);
  }

  private recorder(encoder: RequestEncoder): TakeResult {
    const play: MakeCall = (call) =>
      new Promise((resolve, reject) => {
        this.unsent++;
        const group = this.group([call], encoder, (_, attempt) => resolve(attempt));
        group.done.catch(reject);
        this.submit(group);
      });
    return async (call, first) => {
      const attempts = needsSpareTime(call) ? await conclusiveAttempts(call, first, play) : [first];
      for (const { outcome } of attempts) this.sink.attempt(call.run, outcome);
    };
  }

  /** A call that is not judged. A repeat gets one too, as a server that has just started is slower than under load. */
  private rehearsal(): PlannedCall[] {
    const [call] = this.calls;
    const isRepeat = this.server && call.case.record.timingSensitive && this.pair.names.hasSent(call.run);
    if (!isRepeat && !call.case.calledTwice) return [];
    this.unsent++;
    return [call];
  }

  private group(calls: PlannedCall[], encoder: RequestEncoder, take: TakeResult): JobGroup {
    const group = new JobGroup(calls, {
      followsHang: () => this.pair.everHung,
      nextAttempt: (call) => {
        if (--this.unsent === 0) this.allSent();
        const name = this.pair.names.next(call.run);
        return { name, frame: encoder.frame(call, name) };
      },
      record: async (call, end) => take(call, await this.attempt(call, end)),
    });
    this.groups.push(group);
    return group;
  }

  private attempt(call: PlannedCall, end: JobEnd): CallResult | Promise<CallResult> {
    if (end.kind === "answered") {
      // An answer that the client's own timer or cancel produced says nothing for the server.
      if (!call.case.record.timingSensitive) this.answered = this.pair.everAnswered = true;
      return resultOf(call, end, this.server, this.options.noTimeLimits);
    }
    if (end.kind === "errored") {
      return { outcome: { ...end, unsent: end.unsent && this.pair.dispatcher.failure !== undefined } };
    }
    this.afterHang(call);
    const logs = [end.lastLog, this.server?.lastLog].filter(Boolean);
    const context = [`client ${call.client.name} gave no result for its call to server ${call.server.name}`, ...logs];
    return { outcome: { kind: "hung", waitedMs: end.waitedMs, context: context.join("; ") } };
  }

  private afterHang({ client, server, run }: PlannedCall): void {
    const { pair } = this;
    this.hung = true;
    pair.everHung = true;
    const both = `client ${client.name} and server ${server.name}`;
    const report = (what: string): string => this.server?.report(what) ?? `server ${server.name} ${what}`;
    if (pair.dispatcher.hasStalledTooLong || !pair.everAnswered) {
      pair.giveUp(
        pair.everAnswered
          ? `calls between ${both} kept hanging, so the rest were given up`
          : report(`answered no call from client ${client.name}, so the rest were given up`),
      );
    } else if (!this.answered) {
      this.abandon(
        report(`answered no call from client ${client.name} on ${run.at.transport}, so the rest were given up`),
      );
    }
  }

  private readonly abandon = (message: string): void => {
    if (this.failure) return;
    this.failure = message;
    this.pair.dispatcher.abandon((job) => this.groups.some((group) => group.has(job)), message);
  };
}
