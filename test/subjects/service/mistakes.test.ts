import { expect, test } from "vitest";
import { cli } from "../../support/cli.js";
import { oneScenario, served, store } from "./project.js";

const withStep = (step) => `name: S\nscenarios:\n  - name: a\n    steps:\n      - ${step}\n`;

test.concurrent.each([
  ["call: Putt", '5:15: the schema has no method "Putt". Did you mean "Put"?'],
  ["{ call: Put, request: { txet: a } }", '5:33: unknown key "txet" in Item. Did you mean "text"?'],
  ['{ call: Put, request: { txet: "${node}" } }', '5:33: unknown key "txet" in Item'],
  ['{ call: Put, request: { key: "${node}", count: many } }', "5:56: expected a whole number"],
  ["{ call: Put, expect: { reply: { parts: [{ kye: a }] } } }", '5:51: unknown key "kye" in Item'],
  ["{ call: Put, expect: { code: notfound } }", 'Did you mean "not_found"?'],
  ["{ call: Put, requests: [{}] }", "5:22: Put takes one message"],
  ["{ call: Put, capture: { a: parts.key } }", "5:36: parts is a list"],
  ['{ call: Put, request: { key: "${id}" }, capture: { id: key } }', '5:38: unknown variable "id"'],
  [
    '{ call: Put, headers: { a: "${env:NOT_SET_ANYWHERE}" } }',
    '5:36: the environment variable "NOT_SET_ANYWHERE" is not',
  ],
  ['{ command: [curl, "${url}"], state: a }', "Only a service with `server` or `url` has one"],
  ["{ cal: Put }", 'unknown key "cal". Did you mean "call"?'],
  ["{ poll: Tick }", "until is missing"],
  ["runSide: []", "5:9: the scenario has no `sides`"],
  ["command: [true]", "3:5: the scenario compares nothing"],
])("the step %s is refused", async (step, message) => {
  const { exitCode, stderr } = await cli(["run"], store(withStep(step)));
  expect(stderr).toMatch(/^suite\.yaml:\d+:\d+: /);
  expect(stderr).toContain(message);
  expect(exitCode).toBe(2);
});

const broken = {
  "proto/a.proto": 'syntax = "proto3";\nmessage A { Nope b = 1; }\n',
  "throws.mjs": 'throw new Error("no database");',
  "empty.mjs": "",
};

test.concurrent.each([
  [{ schema: "proto" }, /3:5: cannot use proto: it does not compile:\n.*proto.a\.proto:2:13:.*Nope/s],
  [{ schema: "nowhere" }, /cannot use nowhere: it does not exist/],
  [{ schema: "suite.yaml" }, /no complete, binary FileDescriptorSet/],
  [{ schema: "empty.mjs" }, /exports nothing that protoc-gen-es/],
  [{ routes: "throws.mjs" }, /4:5: cannot use throws.mjs: no database/],
  [{ routes: "empty.mjs" }, /has to export `routes`/],
  [{ url: "http://127.0.0.1:1" }, /give only one of routes and url/],
  [{ routes: undefined, url: "127.0.0.1:1", transports: ["grpc-h2"] }, /starts with http/],
  [served({}, ["in-process"]), /in-process needs a `routes` module/],
  [served({ command: ["server"] }), /pass \$\{port\} to the server/],
  [{ normalisers: [{ mask: "id" }] }, /reason is missing/],
  [{ normalisers: [{ text: "(", reason: "r" }] }, /no regular expression/],
])("the service %j is refused", async (service, message) => {
  const { exitCode, stderr } = await cli(["run"], store(oneScenario({ call: "Tick" }), service, broken));
  expect(stderr).toMatch(/^rpc-parity\.yaml:\d+:\d+: /);
  expect(stderr).toMatch(message);
  expect(exitCode).toBe(2);
});
