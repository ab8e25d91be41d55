// One server program. Each time it listens, it serves one protocol, HTTP version and kind of TLS.
import { toBinary } from "@bufbuild/protobuf";
import { MAX_PORT } from "../../../contract/constants.js";
import { encodeFrame, FrameError } from "../../../contract/frames.js";
import {
  type ServerCompatRequest,
  ServerCompatRequestSchema,
  type ServerCompatResponse,
  ServerCompatResponseSchema,
} from "../../../gen/connectrpc/conformance/v1/server_compat_pb.js";
import { JournalSchema } from "../../../gen/rpcparity/v1/journal_pb.js";
import type { Launch } from "../../../process/child.js";
import { within } from "../../../process/wait.js";
import type { PlayOptions } from "../../../session/play-options.js";
import type { Sink } from "../../../session/subject.js";
import { Journals } from "./journals.js";
import { decodeFrame, MIB, Program } from "./program.js";

const START_LIMIT_MS = 15_000;

export interface ReadyServer {
  server: ServerProcess;
  address: ServerCompatResponse;
}

export class ServerProcess {
  readonly journals: Journals = new Journals();
  /** Settles with a message if the server breaks the contract or dies. */
  readonly failure: Promise<string>;
  /** Each is told of that failure. */
  readonly watchers: Set<(message: string) => void> = new Set();
  private readonly program: Program;
  /** The requests that it has yet to answer, oldest first. */
  private readonly awaited: { request: ServerCompatRequest; announce(address: ServerCompatResponse): void }[] = [];

  /** A `shared` process has the `reuse` extension, and is asked to listen any number of times. */
  constructor(
    launch: Launch,
    readonly shared: boolean,
    private readonly options: PlayOptions,
  ) {
    this.program = new Program(launch, MIB, (bytes) => this.receive(bytes), options);
    this.failure = this.program.failure;
    void this.failure.then((message) => {
      for (const watcher of this.watchers) watcher(message);
    });
  }

  get lastLog(): string | undefined {
    return this.program.child.lastLog;
  }

  get isRunning(): boolean {
    return this.program.child.isRunning;
  }

  report(what: string): string {
    return this.program.child.report(what);
  }

  /** Its address, or a message saying why there is none. */
  async listen(request: ServerCompatRequest): Promise<ServerCompatResponse | string> {
    const announced = new Promise<ServerCompatResponse>((announce) => this.awaited.push({ request, announce }));
    const { stdin } = this.program.child;
    stdin.write(encodeFrame(toBinary(ServerCompatRequestSchema, { ...request, moreFollow: this.shared })));
    if (!this.shared) stdin.end();
    const limit = this.options.noTimeLimits ? Number.POSITIVE_INFINITY : START_LIMIT_MS;
    const outcome = await within(limit, Promise.race([announced, this.failure]));
    if (outcome) return outcome;
    const got = this.program.decoder.progress;
    this.program.break(
      `did not say where it listens within ${START_LIMIT_MS / 1000} s${got ? `: it wrote only ${got}` : ""}`,
    );
    return this.failure;
  }

  /** Returns a message if the server had broken, or did not stop as it should. */
  async stop(): Promise<string | undefined> {
    const { child } = this.program;
    if (!child.isRunning) await child.exited;
    if (!this.program.release()) return this.failure;
    this.program.stopListening();
    const { clean, description } = await child.stop();
    // A process that a debugger holds cannot obey.
    return clean || this.options.compat || this.options.noTimeLimits
      ? undefined
      : child.report(`was asked to stop, and ${description}`);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stop();
  }

  private receive(bytes: Buffer): void {
    if (!this.shared && this.awaited.length === 0) {
      this.journals.add(decodeFrame(JournalSchema, bytes));
      return;
    }
    const response = decodeFrame(ServerCompatResponseSchema, bytes);
    if (response.journal) this.journals.add(response.journal);
    else this.accept(response);
  }

  private accept(address: ServerCompatResponse): void {
    const { request, announce } = this.awaited.shift() ?? {};
    if (!request || !announce) throw new FrameError("answered more often than it was asked to listen");
    if (address.port === 0 || address.port > MAX_PORT)
      throw new FrameError(`said that it listens on port ${address.port}`);
    if (request.useTls && address.pemCert.length === 0) throw new FrameError("was asked for TLS and gave no pem_cert");
    if (request.keepJournal) this.program.decoder.maxBytes = 64 * MIB;
    else if (!this.shared) this.program.stopListening();
    announce(address);
  }
}

export async function stopServer(server: ServerProcess, sink: Sink): Promise<void> {
  const complaint = await server.stop();
  if (complaint) sink.fault(complaint);
}
