import { describe, expect, test } from "vitest";
import { judged } from "../../support/cli.js";
import { PLANTED, plantedProject, suiteOf } from "../../support/programs.js";

describe("one fault on one transport is one finding that names the field and the transport", () => {
  test.each([
    ["payload", "stream", "messages[0].data"],
    ["order", "stream", "messages[1].data"],
    ["count", "stream", "messages.length"],
    ["header", "stream", "headers.x-before"],
    ["leak", "stream", "headers.x-stray"],
    ["trailer", "stream", "trailers.x-after"],
    ["trailer", "failure", "error.metadata.x-after"],
    ["code", "failure", "error.code"],
    ["message", "failure", "error.message"],
    ["details", "failure", "error.details"],
    ["journal-headers", "stream", "journal.headers.x-asked"],
    ["journal-timeout", "stream", "journal.timeout"],
    ["journal-requests", "stream", "journal.requests[0]"],
    ["journal-input", "stream", "journal.inputEnd"],
    ["journal-cancelled", "stream", "journal.cancelled"],
    ["journal-ran", "stream", "journal.ran"],
  ] as const)("%s in a %s: %s", async (fault, call, path) => {
    const timeoutMs = fault === "journal-timeout" ? 60_000 : undefined;
    const suite = suiteOf(call, { expected: { timeoutMs }, open: { timeoutMs, level: "parity" } });
    const report = await judged(PLANTED, plantedProject(fault, suite));

    expect(report.exitCode).toBe(1);
    for (const name of ["Mine/expected", "Mine/open"]) {
      const findings = report.findings.filter((finding) => finding.cases.includes(name));
      expect(findings).toMatchObject([
        { path: expect.stringContaining(path), oddOneOut: "grpc-web-h2", waived: false },
      ]);
    }
    const failed = report.tests.filter(({ outcome }) => outcome === "failed");
    expect(failed.map(({ transport }) => transport)).toEqual(["grpc-web-h2", "grpc-web-h2"]);
  });
});

test("without a fault the same cases pass, and what cannot run says why", async () => {
  const suite = suiteOf("stream", {
    half: {},
    full: { streamType: "full_duplex_bidi_stream", requestMessages: [{ fullDuplex: true }] },
  });
  const report = await judged(PLANTED, plantedProject("none", suite));

  expect(report).toMatchObject({ exitCode: 0, findings: [] });
  const full = report.tests.filter((each) => each.case === "Mine/full");
  expect(full.map(({ transport, outcome, reason }) => [transport, outcome, reason])).toEqual([
    ["in-process", "passed", undefined],
    ["connect-h1", "not-run", "HTTP/1.1 cannot carry a full duplex stream"],
    ["connect-h2", "passed", undefined],
    ["grpc-h2", "passed", undefined],
    ["grpc-web-h1", "not-run", "HTTP/1.1 cannot carry a full duplex stream"],
    ["grpc-web-h2", "passed", undefined],
  ]);
});

test("a value that changes between attempts is unstable, and no transport is blamed", async () => {
  const report = await judged(PLANTED, plantedProject("random", suiteOf("stream", { a: {} })));

  expect(report.exitCode).toBe(1);
  expect(report.findings).toMatchObject([{ path: "headers.x-nonce", unstable: true, oddOneOut: null }]);
});

test("a broken `should` is a warning, and a failure under --strict", async () => {
  const project = plantedProject("code", suiteOf("failure", { a: { level: "should" } }));
  const words = [...PLANTED, "--transport", "grpc-web-h2"];

  expect(await judged(words, project)).toMatchObject({ exitCode: 0, findings: [{ level: "should" }] });
  expect(await judged([...words, "--strict"], project)).toMatchObject({ exitCode: 1, findings: [{ level: "must" }] });
});

test("a case's name may hold characters that a header cannot", async () => {
  const suite = suiteOf("stream", { "größe/名前 🚀": {} });

  expect(await judged(PLANTED, plantedProject("none", suite))).toMatchObject({ exitCode: 0, totals: { errored: 0 } });
});
