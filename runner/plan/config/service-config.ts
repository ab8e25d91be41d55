// The keys of rpc-parity.yaml that describe a user's own service.
import * as z from "zod";
import { LONGEST_TIMER_MS } from "../../contract/constants.js";
import { orUndefined } from "../../input/or-undefined.js";
import { knownVariables, recipeShape } from "../../process/recipe-schema.js";
import type { UserNormaliser } from "../../recording/records.js";
import { transportsSchema } from "./transport-names.js";

export const milliseconds = z.int().min(1).max(LONGEST_TIMER_MS);
export const reasonSchema = z.string().trim().min(1, "say why").describe("Why. Reports list it.");
export const segmentSchema = z.string().regex(/^\w[\w.+@-]*$/, "use letters, digits, dots and hyphens");

export const headersSchema = z
  .record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]))
  .default({})
  .describe("Request headers. `${env:NAME}` is a secret from the environment, and null removes an inherited header.");

export const compareHeadersSchema = z
  .array(z.string().min(1).toLowerCase())
  .default([])
  .describe("Headers to compare although they usually belong to the transport, such as vary, host and those of CORS.");

function isRegularExpression(text: string): boolean {
  return orUndefined(() => new RegExp(text)) !== undefined;
}

const rule = (description: string): z.ZodOptional<z.ZodString> => z.string().min(1).optional().describe(description);

export const normalisersSchema = z
  .array(
    z
      .strictObject({
        mask: rule("Hides a field's value. The field is named by the last keys of its path."),
        id: rule("Renames a field's values consistently, so that references are still compared."),
        header: rule("Leaves out a header or trailer."),
        attribute: rule("Leaves out a span attribute."),
        label: rule("Leaves out a metric label."),
        metric: rule("Leaves out a metric."),
        text: rule("Hides what this regular expression matches, in any string."),
        reason: reasonSchema,
      })
      .refine(
        (keys) => Object.keys(keys).length === 2,
        "give exactly one of mask, id, header, attribute, label, metric, text",
      )
      .refine(({ text = "" }) => isRegularExpression(text), { path: ["text"], error: "it is no regular expression" })
      .transform((normaliser) => normaliser as UserNormaliser),
  )
  .default([])
  .describe("What scenarios do not compare, each with its reason.");

export const folderSchema = z.string().default(".").describe("Where it runs, and what its paths are relative to.");

const serverSchema = z
  .strictObject({
    ...recipeShape,
    folder: folderSchema,
    ready: z
      .strictObject({
        http: z.string().startsWith("/").optional().describe("A path that answers GET with a 2xx status."),
        log: z.string().min(1).optional().describe("Text that the server prints, on stdout or stderr."),
        limitMs: milliseconds.default(30_000),
      })
      .prefault({})
      .describe("When it is ready, besides accepting connections on `${port}`."),
    shared: z.boolean().default(false).describe("One server for all scenarios and transports, in place of fresh ones."),
  })
  .superRefine(knownVariables(["port", "tmp"]))
  .refine(({ command, env }) => JSON.stringify([command, env]).includes("${port}"), {
    path: ["command"],
    error: "pass ${port} to the server, in `command` or in `env`",
  });

const paths = z
  .union([z.string().min(1), z.array(z.string().min(1)).min(1)])
  .transform((value) => (Array.isArray(value) ? value : [value]));

export const serviceSchema = z
  .strictObject({
    schema: paths.describe("A folder of .proto files, a descriptor set, a generated module, or a list of those."),
    routes: z.string().optional().describe("A module that exports `routes`, and maybe `interceptors`."),
    server: serverSchema.optional().describe("A command that starts the server on `${port}`."),
    url: z.string().optional().describe("The address of a server that is already running."),
    transportsModule: z.string().optional().describe("A module that exports `transports`: a factory for each name."),
    transports: transportsSchema.optional().describe("The transports to run on. A server has to list them."),
    suites: paths.default([]).describe("Files of scenarios, or folders of them."),
    headers: headersSchema,
    normalisers: normalisersSchema,
    compareHeaders: compareHeadersSchema,
    secrets: z
      .array(z.union([z.string(), z.number()]))
      .default([])
      .describe("Further values to keep out of recordings and reports, each written out or as `${env:NAME}`."),
    telemetry: z.boolean().default(false).describe("Also compare OpenTelemetry spans and metrics."),
  })
  .superRefine((service, context) => {
    const refuse = (message: string, ...path: string[]): void => context.addIssue({ code: "custom", path, message });
    const [place, rival] = (["routes", "server", "url"] as const).filter((key) => service[key] !== undefined);
    if (rival) refuse(`give only one of ${place} and ${rival}`, rival);
    if (!place && !service.transportsModule) refuse("give one of routes, server and url");
    if (place && place !== "routes" && !service.transports && !service.transportsModule) {
      refuse("list what the server speaks, as in `transports: [connect-h1, grpc-h2]`");
    }
    if (service.url && service.telemetry) {
      refuse("a server that is already running cannot be told where to export; use `server` or `routes`", "telemetry");
    }
  });

export type ServiceConfig = z.output<typeof serviceSchema>;
export type ServerConfig = z.output<typeof serverSchema>;
