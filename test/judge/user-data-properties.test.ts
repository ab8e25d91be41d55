import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Judge } from "../../runner/judge/judge.js";
import { Secrets } from "../../runner/recording/secrets/secrets.js";
import { openRecording } from "../../runner/recording/storage/reader.js";
import { PLAIN } from "../../runner/report/common/text.js";
import { pageModel } from "../../runner/report/html/page-data.js";
import { jsonReport } from "../../runner/report/json.js";
import { junitReport } from "../../runner/report/junit.js";
import { markdownReport } from "../../runner/report/markdown/markdown.js";
import { terminalReport } from "../../runner/report/terminal/terminal.js";
import { startRecording } from "../../runner/session/recorded-session.js";
import { judgeRecordings } from "../../runner/session/stored-recordings.js";
import { scratch } from "../support/cli.js";
import { JOURNAL, RULES } from "./runs.js";

const RUNS = ["connect-h2", "grpc-h2", "grpc-web-h2"].map((name) => ({ name, at: { transport: name } }));
const OUR_WORDS =
  `calls code message details status metadata timeout method error headers trailers messages requests journal
  result unmet path value expected kind observation outcome ran cancelled cleanedUp inputEnd type spans metrics attributes
  events name parent length not_found ok true clean`.split(/\s+/);
const word = fc.constantFrom(...OUR_WORDS);
const observed = (observation) => ({ kind: "observed", observation });
const caseWith = (more) => ({
  case: { name: "S/a", suite: "S", subject: "S", timingSensitive: false, ...more },
  runs: RUNS,
});

/** The places in an observation that have a value. Those with `field` in them hold a field, header or attribute. */
function observationWith(field, changed?: string) {
  const at = (place, usual = "usual", other = "other") => (place === changed ? other : usual);
  const own = (place) => ({ [field]: at(`field of ${place}`) });
  const header = (place) => [[field, [at(`field of ${place}`)]]];
  const answered = {
    method: at("method"),
    requests: [own("request")],
    messages: [own("reply")],
    headers: header("headers"),
  };
  const journal = {
    ...JOURNAL,
    headers: header("journal headers"),
    requests: [own("journal request")],
    timeoutMs: at("timeout", 1000, null) ?? undefined,
    cancelled: at("cancelled", false, true),
    inputEnd: at("inputEnd", "clean", "failed"),
  };
  const details = [{ type: at("detail type"), value: own("detail") }];
  const error = { code: at("code", "not_found", "aborted"), message: at("message"), details };
  const span = { name: "s", kind: "server", attributes: own("span"), events: [], parent: null };
  return {
    calls: [
      { ...answered, trailers: header("trailers"), journal },
      { method: "s/M", headers: [], messages: [], trailers: header("error metadata"), error },
    ],
    result: own("result"),
    telemetry: { spans: [{ ...span, status: { code: at("span status", "ok", "error"), message: "" } }], metrics: [] },
    unmet: changed === "unmet" ? [{ path: "calls[0].error.code", value: "ok", expected: "not_found" }] : undefined,
  };
}

const OURS = ["method", "timeout", "cancelled", "inputEnd", "detail type", "code", "message", "span status", "unmet"];
const THEIRS = [
  "request",
  "reply",
  "headers",
  "trailers",
  "journal headers",
  "journal request",
  "detail",
  "error metadata",
  "span",
  "result",
];

test("whatever fields, masks and secrets are called, a change to an unmasked value on one transport fails", async () => {
  const carveOut = fc.tuple(fc.constantFrom("mask", "id", "header"), fc.array(word, { minLength: 1, maxLength: 2 }));
  const place = fc.constantFrom(...OURS, ...THEIRS.map((each) => `field of ${each}`));
  const secret = fc.constantFrom(...OUR_WORDS, "usual", "other");
  await fc.assert(
    fc.property(word, fc.array(carveOut), fc.array(secret), place, (field, carveOuts, secretValues, changed) => {
      const namesIt = ([, keys]) => keys.at(-1).toLowerCase() === field.toLowerCase();
      const normalisers = carveOuts
        .filter((each) => OURS.includes(changed) || !namesIt(each))
        // An id is renamed wherever it occurs, so one that names the field covers the error's text too.
        .filter((each) => !(each[0] === "id" && namesIt(each) && changed === "message"))
        .map(([kind, keys]) => ({ [kind]: keys.join("."), reason: "r" }));
      const secrets = new Secrets();
      for (const value of secretValues) secrets.add(value);
      const failedWith = (oddOne) => {
        const judge = new Judge(RULES);
        const seen = (name) =>
          secrets.hideIn(observed(observationWith(field, name === "grpc-h2" ? oddOne : undefined)), false);
        judge.add({
          planned: caseWith({ normalisers }),
          attempts: RUNS.map(({ name }) => ({ run: name, pace: "full", outcome: seen(name) })),
        });
        return judge.finish().verdicts.flatMap(({ name, outcome }) => (outcome === "passed" ? [] : [name]));
      };
      expect([failedWith(undefined), failedWith(changed)]).toEqual([[], ["grpc-h2"]]);
    }),
    { seed: 7, numRuns: 1500 },
  );
});

test("a field that is null differs from one that is absent, and a user's text is never taken for unobserved", () => {
  for (const [usual, odd] of [
    [{ a: null }, {}],
    [{ a: "x" }, { a: "\u0000not observed" }],
  ]) {
    const judge = new Judge(RULES);
    const outcome = (name) => observed({ calls: [], result: name === "grpc-h2" ? odd : usual });
    judge.add({
      planned: caseWith({}),
      attempts: RUNS.map(({ name }) => ({ run: name, pace: "full", outcome: outcome(name) })),
    });
    expect(judge.finish().totals).toMatchObject({ passed: 2, failed: 1 });
  }
});

const FORMS = [(text) => text, (text) => Buffer.from(text).toString("base64"), encodeURIComponent];
const call = (more) => observed({ calls: [{ method: "s/M", headers: [], messages: [], trailers: [], ...more }] });
const SHOWINGS = [
  (text) => call({ messages: [{ note: `a ${text} b` }] }),
  (text) => call({ messages: [{ byName: { [text]: 1 } }] }),
  (text) => call({ messages: [{ note: `${".".repeat(3000)}${text}` }] }),
  (text) => call({ headers: [["x-plain", [text]]] }),
  (text) => call({ error: { code: "internal", message: text, details: [] } }),
  (text) => call({ trace: [`> body ${text}`] }),
  (text) => observed({ calls: [], result: 1, unmet: [{ path: "steps[0]", value: text, expected: "x", note: text }] }),
  (text) => ({ kind: "errored", message: `it logged ${text}` }),
  (text) => ({ kind: "hung", waitedMs: 1, context: text }),
];
const TEACHINGS = [
  (secret) => call({ journal: { ...JOURNAL, headers: [["authorization", [`Bearer ${secret}`]]] } }),
  (secret) => call({ headers: [["set-cookie", [`sid=${secret}; Path=/`]]] }),
  (secret) => call({ requests: [{ login: { password: secret } }] }),
];

test("no secret is in any output, in any form, whenever it is learnt", async () => {
  const path = join(scratch(), "run.jsonl");
  const secret = fc.stringMatching(/^[A-Z]{3}[\w/+:@&%]{8,30}[a-z]$/);
  const showing = fc.tuple(fc.constantFrom(...SHOWINGS), fc.constantFrom(...FORMS));
  const rules = { waivers: [], blindSpots: [] };
  const description = { invocation: { before: [], after: [] }, programs: [], rules, waiverFile: "w.yaml" };
  process.setMaxListeners(0);
  await fc.assert(
    fc.property(
      secret,
      fc.array(showing, { minLength: 5, maxLength: 5 }),
      fc.constantFrom(...TEACHINGS),
      fc.nat(5),
      (value, showings, teach, when) => {
        const outcomes = showings.map(([show, form]) => show(form(value))).toSpliced(when, 0, teach(value));
        const plan = [caseWith({}), caseWith({ name: "S/b" })];
        const live = startRecording({ plan, schemas: [] }, description, { record: path });
        live.addFault(`it printed ${value}`);
        for (const [index, outcome] of outcomes.entries()) {
          live.addAttempt(index % 2, { run: RUNS[index % 3].name, pace: "full", outcome });
        }
        live.end(1);
        const report = judgeRecordings([live]);
        const texts = [jsonReport, junitReport, markdownReport].map((render) => [...render(report)].join(""));
        const all = [
          readFileSync(path, "utf8"),
          terminalReport(report, { ...PLAIN, columns: 9999 }),
          JSON.stringify(pageModel(report)),
          ...texts,
        ];
        for (const form of FORMS) expect(all.join().replaceAll("\\", "")).not.toContain(form(value).slice(0, 11));
        expect(judgeRecordings([openRecording(path)]).judgement).toEqual(report.judgement);
      },
    ),
    { seed: 7, numRuns: 150 },
  );
});
