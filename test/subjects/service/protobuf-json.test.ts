// A scenario's messages mean what they do in protobuf JSON.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createFileRegistry, fromBinary, fromJson, toJson } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { readMessage } from "../../../runner/input/protobuf/proto-yaml.js";
import { yaml } from "../../input/files.js";
import { cli, writeFiles } from "../../support/cli.js";
import { oneScenario, store } from "./project.js";

const PROTO = `syntax = "proto2";
package store.v1;
import "google/protobuf/struct.proto";
import "google/protobuf/wrappers.proto";
service Store { rpc Put(Item) returns (Item); }
enum Colour { RED = 0; BLUE = 1; }
message Item {
  optional string key = 1;
  optional int32 count = 2;
  optional Item part = 3;
  repeated string tags = 4;
  map<bool, string> by_flag = 5;
  map<int32, string> by_number = 6;
  optional google.protobuf.Value value = 7;
  repeated google.protobuf.Value values = 8;
  optional google.protobuf.NullValue nothing = 9;
  optional google.protobuf.StringValue wrapped = 10;
  oneof choice { string left = 11; string right = 12; }
  extensions 100 to 199;
}
extend Item {
  optional int64 big = 100;
  repeated bytes blobs = 101;
  optional Item inner = 102;
  optional google.protobuf.DoubleValue ratio = 103;
  optional Colour colour = 104;
}`;
const cwd = store("", {}, { "store.proto": PROTO });
execaSync("buf", ["build", "store.proto", "--as-file-descriptor-set", "-o", "store.binpb"], { cwd, preferLocal: true });
const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, readFileSync(join(cwd, "store.binpb"))));
const Item = registry.getMessage("store.v1.Item");
const read = (text) => readMessage(yaml(text), Item, [], { registry, shorthand: true, nullUnsets: true });

test.each([
  ...Item.fields.map(({ jsonName }) => ({ [jsonName]: null })),
  { left: null, right: "r" },
  { values: [null, 1] },
  { byFlag: { true: "t", false: "f" } },
  { "[store.v1.big]": "9007199254740993", "[store.v1.blobs]": ["AP8=", ""], "[store.v1.colour]": "BLUE" },
  { "[store.v1.inner]": { "[store.v1.ratio]": "-Infinity" } },
])("%j reads as protobuf-es reads it", (json) => {
  const shown = (message) => toJson(Item, message, { registry });

  expect(shown(read(JSON.stringify(json)))).toEqual(shown(fromJson(Item, json, { registry })));
});

test.each([
  ["tags: [a, null]", "1:11: expected an entry of tags, found no value"],
  ["byFlag: { true: ~ }", "expected an entry of byFlag"],
  ["byNumber: { 1: a, 0x1: b }", '1:19: the key "1" is given twice'],
  ["'[store.v1.small]': 1", "unknown key"],
  ["[store.v1.big]: 1", "in quotes"],
  ["'[store.v1.colour]': 7", "f.yaml:1:"],
])("%s is refused", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("a null leaves an extension unset too", () => {
  expect(toJson(Item, read("'[store.v1.big]': null"), { registry })).toEqual({});
});

test("a scenario sends and expects them", async () => {
  const message = { key: null, part: null, byFlag: { true: "t" }, "[store.v1.big]": "7" };
  const run = async (reply) => {
    const step = { call: "Put", request: message, expect: { reply } };
    writeFiles(cwd, { "suite.yaml": JSON.stringify({ name: "S", ...oneScenario(step) }) });
    return cli(["run"], cwd);
  };

  expect(await run(message)).toMatchObject({ exitCode: 0 });
  const { exitCode, stdout } = await run({ key: "null", part: {}, "[store.v1.big]": "8" });
  expect(exitCode).toBe(1);
  for (const path of ["key", "part", "store.v1.big"]) expect(stdout).toContain(path);
});
