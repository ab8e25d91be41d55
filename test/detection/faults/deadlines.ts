import { before, CLIENT, type Fault, inArea, SERVER, WIRE } from "./fault.js";

export const DEADLINES: Fault[] = inArea("Deadlines", [
  {
    side: "server",
    name: "never enforces a deadline",
    patches: [[`${SERVER}/incoming-request.ts`, "this.checksClient ? undefined : timeoutMs", "undefined"]],
    finding: { case: "Server Deadlines/*/enforced/*", path: "error" },
  },
  {
    side: "server",
    name: "reads minutes as milliseconds",
    patches: [[`${WIRE}/protocols/grpc/timeout.ts`, "M: 60e9", "M: 1e6"]],
    finding: { case: "Server Deadlines/grpc/read/3M", path: "timeout" },
  },
  {
    side: "server",
    name: "reads hours as minutes",
    patches: [[`${WIRE}/protocols/grpc/timeout.ts`, "H: 3600e9", "H: 60e9"]],
    finding: { case: "Server Deadlines/grpc/read/2H", path: "timeout" },
  },
  {
    side: "server",
    name: "accepts a malformed timeout",
    patches: [[`${SERVER}/incoming-request.ts`, "timeout !== undefined && timeoutMs === undefined", "false"]],
    finding: { case: "Server Deadlines/*/malformed/*", path: "error" },
  },
  {
    side: "server",
    name: "lets a long timeout overflow and expire at once",
    patches: [
      [
        `${SERVER}/incoming-request.ts`,
        "startTimer(timeoutMs, () => call.interrupt(DEADLINE_PASSED))",
        "setTimeout(() => call.interrupt(DEADLINE_PASSED), timeoutMs)",
      ],
    ],
    finding: { case: "Deadline Values/**", path: "error" },
    report: "https://github.com/grpc-ecosystem/grpc-gateway/pull/7382",
  },
  {
    side: "server",
    name: "refuses a Connect timeout of nine digits",
    patches: [[`${WIRE}/protocols/connect/timeout.ts`, "{1,10}", "{1,8}"]],
    finding: { case: "Deadline Values/**", path: "error" },
  },
  {
    side: "client",
    name: "writes more than eight digits in grpc-timeout",
    patches: [[`${WIRE}/protocols/grpc/timeout.ts`, "ms <= MAX_VALUE", "true"]],
    finding: { case: "Deadline Values/**", path: "wire.timeout-syntax" },
    report: "https://github.com/JuliaIO/gRPCClient.jl/pull/118",
  },
  {
    side: "client",
    name: "cuts a gRPC timeout down to whole seconds",
    patches: [[`${WIRE}/protocols/grpc/timeout.ts`, "ms <= MAX_VALUE", "ms < 1000"]],
    finding: { case: "Deadline Values/**", path: "timeout" },
    report: "https://github.com/elixir-grpc/grpc/pull/574",
  },
  {
    side: "client",
    name: "sends no timeout",
    patches: [[`${CLIENT}/plan.ts`, "request.clientScript?.timeoutHeader ?? timeout", "undefined"]],
    finding: { case: "Deadline Propagation/**", path: "timeout" },
  },
  {
    side: "client",
    name: "starts the deadline anew at each reply",
    patches: [
      before(
        `${CLIENT}/call.ts`,
        "this.record(next.value);",
        "if (!this.plan.request.cancel) this.timers[0]?.refresh();",
      ),
    ],
    finding: { case: "Deadline Values/**/covers-the-whole-call", path: "error" },
  },
  {
    side: "client",
    name: "leaves the deadline to the server",
    patches: [[`${CLIENT}/call.ts`, "this.abortAfter(request.timeoutMs, DEADLINE_PASSED);", ""]],
    finding: { case: "Timeouts/**", path: "error" },
  },
]);

export const CANCELLATION: Fault[] = inArea("Cancellation", [
  {
    side: "client",
    name: "never tells the server of a cancel",
    patches: [[`${CLIENT}/http2.ts`, "if (reset) this.sendReset();", "if (reset) return;"]],
    finding: { case: "Cancel Notices/**", path: "wire.cancel-missing" },
  },
  {
    side: "client",
    name: "ends a cancelled upload as if it were whole",
    patches: [
      before(
        `${CLIENT}/http2.ts`,
        "if (reset) this.sendReset();",
        "if (reset && !stream.writableEnded) return void stream.end(() => setTimeout(() => this.sendReset(), 50));",
      ),
    ],
    finding: { case: "Cancelled Handlers/**", path: "journal.inputEnd" },
  },
  {
    side: "client",
    name: "cancels with INTERNAL_ERROR",
    patches: [[`${CLIENT}/http2.ts`, "this.resetCode ?? NGHTTP2_CANCEL", "2"]],
    finding: { case: "Cancel Notices/**", path: "wire.cancel-code" },
  },
  {
    side: "client",
    name: "reports its own cancel as aborted",
    patches: [[`${CLIENT}/exchange.ts`, "Code.CANCELED", "Code.ABORTED"]],
    finding: { case: "Client Cancellation/**", path: "error.code" },
  },
  {
    side: "server",
    name: "never tells the handler of a cancel",
    patches: [
      [
        `${SERVER}/call.ts`,
        "noteChange();\n      if (exchange.over.tripped) this.interrupt(CLIENT_GONE);",
        "noteChange();",
      ],
    ],
    finding: { case: "Cancelled Handlers/**", path: "journal.cancelled" },
    extensions: ["journal"],
  },
  {
    side: "server",
    name: "shows the handler a cancelled upload as whole",
    patches: [
      before(
        `${SERVER}/call.ts`,
        "journal.inputEnd = InputEnd.FAILED;",
        "if (error === CLIENT_GONE) return void (journal.inputEnd = InputEnd.CLEAN);",
      ),
    ],
    finding: { case: "Cancelled Handlers/**", path: "journal.inputEnd" },
    extensions: ["journal"],
  },
]);
