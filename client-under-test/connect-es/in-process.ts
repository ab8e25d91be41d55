import { anyUnpack } from "@bufbuild/protobuf/wkt";
import { createRouterTransport } from "@connectrpc/connect";
import type { CommonTransportOptions } from "@connectrpc/connect/protocol";
import { conformanceRegistry } from "../../runner/contract/registry.js";
import type { ClientCompatRequest } from "../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import type { Journal } from "../../runner/gen/rpcparity/v1/journal_pb.js";
import {
  type ConnectEsServerOptions,
  conformanceRoutes,
  routerOptions,
} from "../../server-under-test/connect-es/routes.js";
import { skippedJournal } from "../../server-under-test/shared/typescript/journal-keeper.js";
import type { StreamScripted, UnaryScripted } from "../../server-under-test/shared/typescript/script-player.js";
import type { CallResult } from "../shared/typescript/call-sequence.js";
import { callWithConnect } from "../shared/typescript/connect-call.js";

/** How long a handler gets to end, beyond its scripted delays. */
const GRACE_MS = 100;

/** Calls the server's handlers with no socket, and adds their journal to the result. */
export async function callInProcess(
  request: ClientCompatRequest,
  transport: Partial<CommonTransportOptions>,
  { routes = conformanceRoutes, ...server }: ConnectEsServerOptions,
): Promise<CallResult> {
  const watcher = new JournalWatcher();
  const router = routerOptions(request.inProcess?.serverReceiveLimit ?? 0, server);
  const hosted = routes((journal) => watcher.take(journal));
  const result = await callWithConnect(request, createRouterTransport(hosted, { transport, router }));
  const journal = await watcher.whenClosed(remainingDelayMs(request) + GRACE_MS);
  return { ...result, journal: journal ?? skippedJournal(request.testName) };
}

class JournalWatcher {
  private latest: Journal | undefined;
  private onClosed: (() => void) | undefined;

  take(journal: Journal): void {
    this.latest = journal;
    if (journal.closed) this.onClosed?.();
  }

  /** Gives the journal once it is closed, or as it stands after `limitMs`. */
  async whenClosed(limitMs: number): Promise<Journal | undefined> {
    if (this.latest?.closed) return this.latest;
    const { promise: closed, resolve } = Promise.withResolvers<void>();
    this.onClosed = resolve;
    const timer = setTimeout(resolve, limitMs);
    await closed;
    clearTimeout(timer);
    return this.latest;
  }
}

/** Nobody asks for another reply once the call has ended, so at most one of the script's delays remains. */
function remainingDelayMs({ requestMessages: [first] }: ClientCompatRequest): number {
  const message = first && (anyUnpack(first, conformanceRegistry) as UnaryScripted | StreamScripted | undefined);
  return message?.responseDefinition?.responseDelayMs ?? 0;
}
