import { constants } from "node:http2";
import { HoldUntil, type ServerScript } from "../../gen/rpcparity/v1/wire_pb.js";
import { Arrivals } from "../arrivals.js";
import type { Frame } from "../body-reader.js";
import { type Latch, startTimer } from "../latch.js";
import type { CallReport } from "../report.js";
import type { ServerExchange } from "./exchange.js";

const DEFAULT_HOLD_MS = 5000;

/** What a ServerScript waits for and checks. */
export class ServerScriptChecks {
  private readonly arrivals: Arrivals | undefined;
  private held = false;
  private onHalfClose: (() => void) | undefined;

  constructor(
    private readonly script: ServerScript,
    private readonly exchange: ServerExchange,
    private readonly declaresCompression: boolean,
    private readonly report: CallReport,
  ) {
    this.arrivals = script.expectRequestGapMs > 0 ? new Arrivals(report) : undefined;
  }

  noteRequest({ data, compressed }: Frame): void {
    this.arrivals?.note();
    if (this.script.expectCompressed && this.declaresCompression && !compressed && data.length > 0) {
      this.report.complain("message-not-compressed", "a request is not compressed");
    }
  }

  noteChange(): void {
    if (this.exchange.inbox.complete) this.onHalfClose?.();
  }

  /** Waits for the client, if this is the point that the script names. */
  async hold(repliesSent: number, interrupted: Latch): Promise<void> {
    const { hold } = this.script;
    if (!hold || this.held || repliesSent < hold.afterMessages) return;
    this.held = true;
    const forHalfClose = hold.until === HoldUntil.HALF_CLOSE;
    if (forHalfClose && this.exchange.inbox.complete) return;
    const limitMs = hold.limitMs || DEFAULT_HOLD_MS;
    let timer: NodeJS.Timeout | undefined;
    await interrupted.until((done) => {
      if (forHalfClose) this.onHalfClose = done;
      // What is waiting in the socket is read first, in case this process was kept from running.
      timer = startTimer(limitMs, () => setImmediate(done));
    });
    clearTimeout(timer);
    if (interrupted.tripped || (forHalfClose && this.exchange.inbox.complete)) return;
    if (forHalfClose)
      this.report.complain("half-close-missing", `the request stream had not ended after ${limitMs} ms`);
    else
      this.report.complain(
        hold.until === HoldUntil.RESET ? "reset-missing" : "cancel-missing",
        `no cancellation had arrived after ${limitMs} ms`,
      );
  }

  conclude(cancelled: boolean): void {
    const { arrivals, script } = this;
    const { resetCode = constants.NGHTTP2_CANCEL } = this.exchange;
    arrivals?.stop();
    if (arrivals?.cameTogether(0, arrivals.count - 1, script.expectRequestGapMs)) {
      this.report.complain(
        "messages-held-back",
        `requests that were due ${script.expectRequestGapMs} ms apart all came together`,
      );
    }
    if (
      cancelled &&
      script.hold &&
      (script.hold.until || HoldUntil.CANCEL) === HoldUntil.CANCEL &&
      resetCode !== constants.NGHTTP2_CANCEL
    ) {
      this.report.complain("cancel-code", `the stream was reset with code ${resetCode}`);
    }
  }
}
