// The servers of a workload between its batches, so that a later batch need not start its own.
import type { ServerCompatResponse } from "../../gen/connectrpc/conformance/v1/server_compat_pb.js";
import type { Launch } from "../../process/child.js";
import { ServerProcess } from "../../subjects/programs/processes/server-process.js";
import type { DriveOptions } from "../play-options.js";
import type { Sink } from "../subject.js";

export interface ReadyServer {
  server: ServerProcess;
  address: ServerCompatResponse;
}

/** A batch's right to one server process. */
export interface Berth {
  /** One that an earlier batch of the same kind left running. */
  kept?: ReadyServer;
  /** Ends the right, and leaves `reusable` running. */
  leave(reusable?: ReadyServer): void;
}

export class ServerPool {
  /** Oldest first. */
  private readonly idle = new Map<string, ReadyServer>();
  private readonly shared: { launch: Launch; server: ServerProcess }[] = [];
  private inUse = 0;

  /** A new process, or the one that is running already if the program can be shared. */
  processFor(launch: Launch, shared: boolean, options: DriveOptions): ServerProcess {
    const running = shared && this.shared.find((each) => each.launch === launch && each.server.isRunning);
    if (running) return running.server;
    const server = new ServerProcess(launch, shared, options);
    if (shared) this.shared.push({ launch, server });
    return server;
  }

  has(key: string): boolean {
    return this.idle.has(key);
  }

  /** Stops an idle server if a new one would take the number alive past `limit`. */
  async enter(key: string, limit: number, sink: Sink): Promise<Berth> {
    this.inUse++;
    const own = this.idle.get(key);
    const kept = own?.server.isRunning ? own : undefined;
    const [oldest] = this.idle.keys();
    if (kept) this.idle.delete(key);
    else if (own) await this.stop(key, sink);
    else if (oldest !== undefined && this.inUse + this.idle.size > limit) await this.stop(oldest, sink);
    const leave: Berth["leave"] = (reusable) => {
      this.inUse--;
      if (reusable) this.idle.set(key, reusable);
    };
    return { kept, leave };
  }

  async close(sink: Sink): Promise<void> {
    await Promise.all([
      ...[...this.idle.keys()].map((key) => this.stop(key, sink)),
      ...this.shared.map(({ server }) => stopServer(server, sink)),
    ]);
  }

  private async stop(key: string, sink: Sink): Promise<void> {
    const server = this.idle.get(key)?.server;
    this.idle.delete(key);
    if (server && !server.shared) await stopServer(server, sink);
  }
}

export async function stopServer(server: ServerProcess, sink: Sink): Promise<void> {
  const complaint = await server.stop();
  if (complaint) sink.fault(complaint);
}
