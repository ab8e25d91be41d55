// The example services, with faults planted in copies of them outside the checkout.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { packageRoot } from "../../../runner/input/package-root.js";
import { judged, writeFiles } from "../../support/cli.js";
import { copyOf } from "./project.js";

test("the caller's context, which only an in-process handler inherits, shows in span parents", async () => {
  const { exitCode, findings } = await judged(["run", "--no-waivers", "--run", "shop-plain-client/**"], packageRoot);
  const path = 'spans["server shop.v1.ShopService/WhoAmI"][0].parent';
  expect(findings).toMatchObject([
    { where: [{ transport: ["in-process"] }], differences: [{ path, value: "caller (internal)", reference: null }] },
  ]);
  expect(exitCode).toBe(1);
});

test("a trailer that one transport loses is one finding", async () => {
  const folder = copyOf(join(packageRoot, "server-under-test/example-service"));
  const { shop } = parse(readFileSync(join(packageRoot, "rpc-parity.yaml"), "utf8")).services;
  const paths = { schema: "gen/shop/v1/shop_pb.ts", routes: "routes.ts", suites: "suites/interceptors.yaml" };
  writeFiles(folder, {
    "rpc-parity.yaml": stringify({ services: { shop: { ...shop, ...paths, transportsModule: "planted.js" } } }),
    "planted.js": `
      import { builtInTransports } from "${pathToFileURL(join(packageRoot, "dist/library/parity.js"))}";
      const lose = (next) => async (request) => {
        const response = await next(request);
        if (!response.stream) return response;
        const message = (async function* () {
          yield* response.message;
          response.trailer.delete("x-order-count");
        })();
        return { ...response, message };
      };
      export const transports = {
        "grpc-h2": (service) => builtInTransports["grpc-h2"]({ ...service, interceptors: [lose, ...service.interceptors] }),
      };`,
  });
  const { exitCode, findings } = await judged(["run"], folder);
  const difference = { path: "calls[0].trailers.x-order-count", value: null, reference: "1" };
  expect(findings).toMatchObject([{ where: [{ transport: ["grpc-h2"] }], differences: [difference] }]);
  expect(exitCode).toBe(1);
});

test("a span attribute that a server command leaves out on one protocol is found over OTLP", async () => {
  const folder = copyOf(join(packageRoot, "server-under-test/example-service"));
  const telemetry = readFileSync(join(folder, "interceptors/telemetry.ts"), "utf8");
  const server = { command: ["${node}", "--import", "tsx", "server.ts", "${port}"], shared: true };
  const transports = ["connect-h1", "connect-h2", "grpc-h2"];
  const shop = {
    schema: "gen/shop/v1/shop_pb.ts",
    server,
    transports,
    telemetry: true,
    suites: "plain-client-suite.yaml",
  };
  writeFiles(folder, {
    "rpc-parity.yaml": stringify({ services: { shop } }),
    "interceptors/telemetry.ts": telemetry.replace(
      "attributes: labels",
      'attributes: protocolOf(request) === "grpc" ? {} : labels',
    ),
  });
  const { findings } = await judged(["run"], folder);
  const path = 'spans["server shop.v1.ShopService/WhoAmI"][0].attributes["rpc.method"]';
  expect(findings).toMatchObject([{ where: [{ transport: ["grpc-h2"] }], differences: [{ path, value: null }] }]);
});

test("a dispatcher that records an extra attempt is named, with the field", async () => {
  const folder = copyOf(join(packageRoot, "server-under-test/example-outbox"));
  const source = readFileSync(join(folder, "dispatchers/typescript/dispatch.ts"), "utf8");
  const sides = `sides:
  twin: { folder: dispatchers/typescript, command: ["\${node}", --import, tsx, dispatch.ts] }
  eager: { command: ["\${node}", --import, tsx, eager.ts] }`;
  writeFiles(folder, {
    "eager.ts": source.replace(/^ +await outbox\("RecordAttempt".*\n/m, "$&$&"),
    "dispatch.yaml": readFileSync(join(folder, "dispatch.yaml"), "utf8").replace("sides:", sides),
  });
  const { exitCode, findings, stdout } = await judged(["run", "--run", "**/an effect is sent once"], folder);
  const difference = { path: "result.journal.effects[0].attempts.length", value: 2, reference: 1 };
  expect(stdout).toContain("Odd one out: side eager");
  expect(findings).toMatchObject([{ where: [{ side: ["eager"] }], differences: [difference] }]);
  expect(exitCode).toBe(1);
});
