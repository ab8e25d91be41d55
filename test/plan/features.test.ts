import { expect, test } from "vitest";
import { readFeatureFile, readFeatures } from "../../runner/plan/implementations/features.js";
import { configWarnings, expandConfig } from "../../runner/plan/implementations/settings.js";
import { saved, yaml } from "../input/files.js";

const settings = (text) => expandConfig(readFeatures(yaml(text)));
const distinct = (text, axis) => [...new Set(settings(text).map((setting) => setting[axis]))].sort();

test("an empty file means the defaults", () => {
  expect(expandConfig(readFeatureFile(saved("empty.yaml", "")))).toHaveLength(464);
});

test.each([
  ["features: {supportsTls: false, supportsH2c: false}", "version", [1]],
  ["features: {supportsTrailers: false}", "protocol", [1, 3]],
  ["features: {versions: [1]}", "streamType", [1, 2, 3]],
  ["features: {versions: [1], supportsHalfDuplexBidiOverHttp1: true}", "streamType", [1, 2, 3, 4]],
  ["features: {versions: [2], supportsH2c: false}", "tls", [true]],
  ["features: {codecs: [CODEC_JSON, CODEC_TEXT]}", "codec", [2]],
  ["features: {protocols: [PROTOCOL_GRPC_WEB]}", "get", [false]],
  ["includeCases: [{compression: COMPRESSION_ZSTD}]", "compression", [1, 2, 4]],
  ["{includeCases: [{version: 3}], exclude_cases: [{useTls: false}, {version: 1}]}", "version", [2, 3]],
])("%s", (text, axis, values) => {
  expect(distinct(text, axis)).toEqual(values);
});

test.each([
  ["features:\n  supportsTls: false\n  supports_tls_client_certs: true", "3:3: client certificates need TLS"],
  ["features: {versions: [1], supportsH2c: true}", "h2c needs HTTP/2"],
  ["features: {versions: [3], supportsTls: false}", "HTTP/3 needs TLS"],
  ["features: {versions: [2], supportsTls: false, supportsH2c: false}", "HTTP/2 needs TLS or supportsH2c"],
  ["features: {protocols: [2], supportsTrailers: false}", "gRPC needs supportsTrailers"],
  ["features: {protocols: [2], versions: [1]}", "gRPC needs HTTP/2"],
  ["features: {streamTypes: [5], versions: [1]}", "no full duplex"],
  ["features:\n  versions: [1, 11]", "2:3: versions holds a value that does not exist"],
  ["includeCases: [{codec: 9}]", "codec holds a value that does not exist"],
  ["excludeCases:\n- {codec: 1}\n- {version: 1, protocol: 2}", "3:16: gRPC needs HTTP/2"],
  ["includeCases: [{useTls: false, useTlsClientCerts: true}]", "client certificates need TLS"],
  ["excludeCases: [{}]", "nothing to test"],
])("refuses %j", (text, message) => {
  expect(() => readFeatures(yaml(text))).toThrow(message);
});

test("other keys pass in a larger file, and not in a feature file", () => {
  expect(distinct("name: x\nfeatures: {versions: [2]}", "version")).toEqual([2]);
  expect(() => readFeatureFile(saved("typo.yaml", "feature: {}"))).toThrow('Did you mean "features"?');
});

test("the text codec earns a warning", () => {
  expect(configWarnings(readFeatures(yaml("includeCases: [{codec: CODEC_TEXT}]")))).toHaveLength(1);
  expect(configWarnings(readFeatures(yaml("")))).toEqual([]);
});
