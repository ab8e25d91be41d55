// What `rpc-parity show` prints: one case as it is sent and as it is expected.
import { stringify } from "yaml";
import { ClientCompatRequestSchema } from "../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { ServerScriptSchema } from "../../gen/rpcparity/v1/wire_pb.js";
import { abbreviate } from "../../judge/findings/abbreviate.js";
import type { ScriptedCase } from "../../plan/suites/scripted-case.js";
import type { Json } from "../../recording/json.js";
import type { Expectation, Level, PlannedCase, RunRecord } from "../../recording/records.js";
import { COORDINATE_KEYS } from "../../recording/waiver.js";
import { count, indented, inert, paint, type TextStyle } from "../common/text.js";
import { readableMessage, readableMetadata } from "./readable-message.js";
import { blocks } from "./terminal.js";

const LEVELS: Record<Level, string> = {
  must: "must (a mismatch fails the run)",
  should: "should (a mismatch warns, and fails under --strict)",
  parity: "parity (there is no expected answer; the runs have to agree with each other)",
};
const MAX_ITEMS_SHOWN = 12;
const METADATA_KEYS = ["headers", "trailers", "query"];

interface ShownCase extends PlannedCase {
  scripted?: ScriptedCase;
  scenario?: { written?: Json };
}

export function caseText({ case: record, runs, scripted, scenario }: ShownCase, style: TextStyle): string {
  const { name, expectation, expectedJournal, normalisers } = record;
  const section = (title: string, content: unknown): string =>
    content ? [paint(style, "bold", title), ...indented(yamlOf(content), "   ")].join("\n") : "";
  const rule = expectation?.rule ?? scripted?.testCase.rule;
  const level = scenario ? "each step must end as it expects, and the runs have to agree with each other" : undefined;
  return blocks([
    [
      paint(style, "bold", inert(name)),
      `Level: ${level ?? LEVELS[expectation?.level ?? "parity"]}`,
      ...(rule ? [inert(`Rule: ${rule}`)] : []),
    ].join("\n"),
    section("Sent", scripted && sentOf(scripted)),
    section("Scenario", scenario?.written),
    section("Expected at the client", expectation && expectedOf(expectation)),
    section("Expected at the handler", expectedJournal),
    section("Not compared", normalisers?.length ? normalisers : undefined),
    section(count(runs.length, "run"), runsOf(runs)),
  ]);
}

function sentOf({ request, testCase: { serverScript, repeatResponses } }: ScriptedCase): object {
  const { testName: _name, service, method, ...rest } = readableMessage(ClientCompatRequestSchema, request);
  return {
    method: `${service}/${method}`,
    ...rest,
    serverScript: serverScript && readableMessage(ServerScriptSchema, serverScript),
    repeatResponses: repeatResponses || undefined,
  };
}

function expectedOf({ level, headers, messages, trailers, error, httpStatus }: Expectation): object {
  const ending = error && {
    code: error.codes.join(" or "),
    codeLevel: error.codeLevel === level ? undefined : LEVELS[error.codeLevel],
    message: error.message ?? "(any)",
    details: error.details,
  };
  return { httpStatus, headers, messages, error: ending ?? "none", trailers };
}

function runsOf(runs: RunRecord[]): object {
  const made = runs.filter(({ skipped }) => !skipped);
  const valuesOf = (key: (typeof COORDINATE_KEYS)[number]): string | undefined =>
    [...new Set(made.flatMap(({ at }) => at[key] ?? []))].join(", ") || undefined;
  const skips = [...Map.groupBy(runs, ({ skipped }) => skipped)].flatMap(([reason, some]) =>
    reason ? [[count(some.length, "run"), reason].join(", as ")] : [],
  );
  return {
    ...Object.fromEntries(COORDINATE_KEYS.map((key) => [key, valuesOf(key)])),
    skipped: skips.length > 0 ? skips : undefined,
  };
}

function yamlOf(content: unknown): string {
  const shortened = (key: unknown, value: unknown): unknown => {
    if (typeof value === "string") return abbreviate(value);
    if (!Array.isArray(value)) return value;
    const isMetadata = METADATA_KEYS.includes(String(key)) && value.every(Array.isArray);
    if (isMetadata) return readableMetadata(value as [string, string[]][]);
    const more = value.length - MAX_ITEMS_SHOWN;
    return more > 1 ? [...value.slice(0, MAX_ITEMS_SHOWN), `... and ${more} more`] : value;
  };
  return stringify(content, shortened, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd();
}
