import { once } from "node:events";
import http from "node:http";
import http2 from "node:http2";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { afterAll, expect, test } from "vitest";
import { makeCredentials } from "../../../runner/contract/certificates.js";
import { conformanceRoutes, routerOptions } from "../../../server-under-test/connect-es/routes.js";
import { cli, judged, scratch } from "../../support/cli.js";
import { suiteOf } from "../../support/programs.js";

const handler = connectNodeAdapter({ ...routerOptions(0, {}), routes: conformanceRoutes() });
const { cert, key } = await makeCredentials("server");
const cwd = scratch({ "suite.yaml": suiteOf("failure", { a: {} }), "ca.pem": cert.toString() });
const servers = [http.createServer(handler), http2.createSecureServer({ cert, key, allowHTTP1: true }, handler)];
const [plain, secure] = await Promise.all(servers.map(portOf));
afterAll(() => {
  for (const server of servers) server.close();
});

async function portOf(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

const at = (url: string) => ["--test-file", "suite.yaml", "--server-url", url];

test.each([[["run"]], [["--mode", "server"]]])("%j tests a server over https, and leaves it running", async (form) => {
  const report = await judged([...form, ...at(`https://127.0.0.1:${secure}`), "--server-ca", "ca.pem"], cwd);

  expect(report.exitCode).toBe(0);
  expect(new Set(report.tests.map(({ transport, tls }) => `${transport} ${tls}`)).size).toBe(5);
});

test("an HTTP version that the server lacks is an error for those runs alone", async () => {
  const { exitCode, stdout, totals } = await judged(["run", ...at(`http://127.0.0.1:${plain}`)], cwd);

  expect([exitCode, totals.passed, totals.errored]).toEqual([1, 2, 3]);
  expect(stdout).toContain("does not answer in HTTP/2");
});

test("a server that is down, or not trusted, is an error that names the cause", async () => {
  const gone = http.createServer();
  const port = await portOf(gone);
  await once(gone.close(), "close");

  for (const [url, cause] of [
    [`http://127.0.0.1:${port}`, "ECONNREFUSED"],
    [`https://127.0.0.1:${secure}`, "self-signed certificate; name its certificate authority with --server-ca"],
  ]) {
    expect(await cli(["run", ...at(url)], cwd)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining(cause) });
  }
});

test.each([`127.0.0.1:${plain}`, `http://127.0.0.1:${plain}/api`])(
  "an address that is no origin is refused",
  async (url) => {
    expect(await cli(["run", ...at(url)], cwd)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("no path"),
    });
  },
);
