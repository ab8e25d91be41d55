import type { DescMessage, DescMethod } from "@bufbuild/protobuf";
import { SERVER_RECEIVE_LIMIT } from "../../contract/constants.js";
import { DEFAULT_METHODS } from "../../contract/methods.js";
import { conformanceRegistry as registry } from "../../contract/registry.js";
import { ClientCompatRequestSchema } from "../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { ConformanceService } from "../../gen/connectrpc/conformance/v1/service_pb.js";
import { type TestCase, TestCaseSchema, type TestSuite } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import { Level } from "../../gen/rpcparity/v1/wire_pb.js";
import { quote } from "../../input/input-error.js";
import { fieldNamed, placeOf, readMessage } from "../../input/protobuf/proto-yaml.js";
import type { YamlFile } from "../../input/yaml/yaml-file.js";
import { exceededLimit } from "../../input/yaml/yaml-limits.js";
import type { YamlMap, YamlNode } from "../../input/yaml/yaml-node.js";
import { type Constraint, caseConstraints } from "./constraints.js";
import { effectConstraints } from "./effects.js";
import { resize } from "./padding.js";
import { nestRequest, rewriteField } from "./shorthand.js";

export function enforce(file: YamlFile, node: YamlNode, schema: DescMessage, constraints: readonly Constraint[]): void {
  const broken = constraints.find(([isBroken]) => isBroken);
  if (broken) throw file.errorOn(placeOf(node, schema, broken[1]), broken[2]);
}

/** Reads the cases of one suite, and completes each from the suite and the defaults. */
export class CaseReader {
  private readonly names = new Set<string>();
  private paddedBytes = 0;

  constructor(
    private readonly file: YamlFile,
    private readonly suite: TestSuite,
    private readonly needsRule: boolean,
  ) {}

  read(written: YamlNode): TestCase {
    const { testCase: node, request } = nestRequest(this.file, written);
    const method = this.methodOf(request);
    const isRaw = request.entries.some(
      ({ key }) => fieldNamed(ClientCompatRequestSchema, key.text)?.name === "raw_request",
    );
    const types = { request: method.input, rawBody: isRaw ? method.input : method.output };
    const testCase = readMessage(this.file.withRoot(node), TestCaseSchema, [], {
      registry,
      shorthand: true,
      rewrite: (field, value) => (field.kind === "field" ? rewriteField(field, value, types) : value),
    });
    enforce(this.file, node, TestCaseSchema, caseConstraints(testCase, this.suite));
    this.complete(testCase, method);
    enforce(this.file, node, TestCaseSchema, effectConstraints(testCase, this.suite));
    const name = testCase.request?.testName ?? "";
    enforce(this.file, node, TestCaseSchema, [
      [this.names.has(name), ["request", "testName"], `the suite already has a case named ${quote(name)}.`],
      [this.needsRule && testCase.level !== Level.PARITY && !testCase.rule, [], `${quote(name)} names no rule.`],
    ]);
    this.names.add(name);
    this.pad(testCase, node);
    return testCase;
  }

  /** Read ahead of the rest, because it gives the messages their type. */
  private methodOf(request: YamlMap): DescMethod {
    const entries = request.entries.filter(({ key }) =>
      ["method", "stream_type"].includes(fieldNamed(ClientCompatRequestSchema, key.text)?.name ?? ""),
    );
    const file = this.file.withRoot({ ...request, entries });
    const { method, streamType } = readMessage(file, ClientCompatRequestSchema, [], { registry, shorthand: true });
    const named = ConformanceService.methods.find(({ name }) => name === method);
    // A missing stream type is reported once the whole case has been read, as a misspelt key may be the cause.
    return named ?? DEFAULT_METHODS[streamType] ?? ConformanceService.method.unary;
  }

  private complete(testCase: TestCase, method: DescMethod): void {
    testCase.level ||= this.suite.level || Level.MUST;
    testCase.rule ||= this.suite.rule;
    if (testCase.axes.length === 0) testCase.axes = [...this.suite.axes];
    if (!testCase.request) return;
    testCase.request.service ||= ConformanceService.typeName;
    testCase.request.method ||= method.name;
  }

  private pad({ request, expandRequests }: TestCase, node: YamlNode): void {
    for (const [index, { sizeRelativeToLimit }] of expandRequests.entries()) {
      const message = request?.requestMessages[index];
      if (sizeRelativeToLimit === undefined || !message) continue;
      const size = SERVER_RECEIVE_LIMIT + sizeRelativeToLimit;
      this.paddedBytes += Math.max(size, 0);
      const limit = exceededLimit({ values: 0, depth: 0, characters: this.paddedBytes });
      const fault = limit
        ? `with its messages padded, the suite is past the limit of ${limit}.`
        : resize(message, size);
      if (fault) throw this.file.errorOn(placeOf(node, TestCaseSchema, ["expandRequests", index]), fault);
    }
  }
}
