// A file of scenarios. The messages in it are checked later, against the service's own schema.
import * as z from "zod";
import { CODE_NAMES } from "../../../contract/codes.js";
import {
  compareHeadersSchema,
  folderSchema,
  headersSchema,
  milliseconds,
  normalisersSchema,
  reasonSchema,
  segmentSchema,
} from "../../../plan/config/service-config.js";
import { transportsSchema } from "../../../plan/config/transport-names.js";
import { commandSchema, knownVariables, recipeShape } from "../../../process/recipe-schema.js";
import { ANY_CODE } from "./scenario.js";

const message = z.unknown();

const expectation = z.strictObject({
  code: z
    .enum([...CODE_NAMES, ANY_CODE])
    .default("ok")
    .describe("How the call ends. `any` leaves that to parity."),
  errorMessage: z.string().optional(),
  headers: headersSchema
    .unwrap()
    .optional()
    .describe("Some response headers or trailers, with their values. Null says that one is absent."),
  reply: message.optional().describe("Some fields of the reply, or of a stream's last one."),
  replies: z.array(message).optional().describe("Some fields of each reply of a stream."),
});

const anyStep = {
  name: z.string().min(1).optional().describe("What findings call the step."),
  capture: z
    .record(z.string(), z.union([z.string(), z.strictObject({ header: z.string().min(1) })]))
    .default({})
    .describe("Variables for later steps: each a path into the last reply or the JSON output, or a response header."),
  state: segmentSchema.optional().describe("Compare only the reply, or the JSON output, under this name."),
};

const method = z.string().describe("`Method`, `Service/Method` or `package.Service/Method`.");
const anyCall = {
  request: message.optional().describe("The request, shaped as in protobuf JSON."),
  requests: z.array(message).optional().describe("The messages of a request stream."),
  headers: headersSchema,
  timeoutMs: milliseconds.optional().describe("The call's deadline."),
  cancelAfter: z.int().min(1).optional().describe("Cancel a reply stream after this many messages."),
  ...anyStep,
};

const stepSchema = z.union([
  z.strictObject({ call: method, ...anyCall, expect: expectation.prefault({}) }),
  z.strictObject({
    poll: method,
    ...anyCall,
    until: expectation.describe("The call is repeated until this holds."),
    limitMs: milliseconds.default(5000),
    everyMs: milliseconds.default(25),
  }),
  z.strictObject({ command: commandSchema, env: recipeShape.env, ...anyStep }),
  z.strictObject({
    runSide: z.array(commandSchema.element).describe("Runs the side's command, with these further arguments."),
    env: recipeShape.env,
    ...anyStep,
  }),
]);

const sideSchema = z
  .strictObject({ ...recipeShape, folder: folderSchema })
  .superRefine(knownVariables(["side", "url", "transport"]));

/** What a suite may say for all of its scenarios, and a scenario for itself. */
const inherited = {
  headers: headersSchema,
  normalisers: normalisersSchema,
  compareHeaders: compareHeadersSchema,
  only: z
    .strictObject({ transports: transportsSchema, reason: reasonSchema })
    .optional()
    .describe("Skip the other transports."),
  sides: z.record(segmentSchema, sideSchema).optional().describe("Programs that `runSide` runs, one in each run."),
  timeoutMs: milliseconds.optional().describe("The limit for one run of a scenario."),
};

const name = z.string().regex(/^[^\s*](?:[^*\n]*[^\s*])?$/, "give a name on one line, without * or outer spaces");

export const scenarioSuiteSchema = z.strictObject({
  name,
  service: z.string().optional().describe("The service to run it on, when `--test-file` names the file."),
  define: z.unknown().optional().describe("A place for YAML anchors."),
  ...inherited,
  reset: z.array(stepSchema).default([]).describe("Steps that go before each run, and are not recorded."),
  scenarios: z.array(z.strictObject({ name, ...inherited, steps: z.array(stepSchema).min(1) })).min(1),
});

export type WrittenSuite = z.output<typeof scenarioSuiteSchema>;
export type WrittenStep = z.output<typeof stepSchema>;
