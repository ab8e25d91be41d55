import { Arrivals } from "../arrivals.js";
import type { Frame } from "../body-reader.js";
import type { CallReport } from "../report.js";
import type { ClientExchange } from "./exchange.js";
import { type RequestPlan, responseDefinitionOf } from "./plan.js";

/** The checks that a ClientScript asks for. */
export class ClientScriptChecks {
  /** The headers are arrival 0, and the replies follow. */
  private readonly arrivals: Arrivals | undefined;

  constructor(
    private readonly plan: RequestPlan,
    exchange: ClientExchange,
    private readonly report: CallReport,
  ) {
    const script = plan.request.clientScript;
    if (!script?.expectIncremental && !script?.expectEarlyHeaders) return;
    this.arrivals = new Arrivals(report);
    void exchange.head.then(() => this.arrivals?.note());
  }

  noteReply({ data, compressed }: Frame): void {
    const { request, compression } = this.plan;
    this.arrivals?.note();
    if (request.clientScript?.expectCompressed && compression !== "identity" && !compressed && data.length > 0) {
      this.report.complain("message-not-compressed", "a reply is not compressed");
    }
  }

  conclude(): void {
    const { arrivals } = this;
    if (!arrivals) return;
    arrivals.stop();
    const script = this.plan.request.clientScript;
    const delayMs = responseDefinitionOf(this.plan)?.responseDelayMs ?? 0;
    if (script?.expectEarlyHeaders && arrivals.cameTogether(0, 1, delayMs)) {
      this.report.complain("headers-held-back", `the headers came with a reply that was due ${delayMs} ms after them`);
    }
    if (script?.expectIncremental && arrivals.cameTogether(1, arrivals.count - 1, delayMs)) {
      this.report.complain("messages-held-back", `replies that were due ${delayMs} ms apart all came together`);
    }
  }
}
