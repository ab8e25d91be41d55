import { before, CLIENT, type Fault, inArea, onBothSides, SERVER, WIRE } from "./fault.js";

export const METADATA: Fault[] = inArea("Metadata", [
  {
    side: "server",
    name: "sends -bin values in the URL-safe alphabet",
    patches: [
      before(
        `${SERVER}/handlers.ts`,
        "if (streamed && first && !fullDuplex)",
        'for (const [name, values] of responder.headers) if (name.endsWith("-bin")) responder.headers.set(name, values.map((value) => value.replaceAll("+", "-").replaceAll("/", "_")));',
      ),
    ],
    finding: { case: "Metadata Values/**", path: "header" },
  },
  {
    side: "server",
    name: "drops empty values",
    patches: [before(`${WIRE}/fields.ts`, "fields.getOrInsert(name.toLowerCase(), [])", 'if (value === "") return;')],
    finding: { case: "Metadata Values/**", path: "-bin" },
  },
  {
    side: "server",
    name: "copies request headers into the response",
    patches: [
      before(
        `${SERVER}/handlers.ts`,
        "if (streamed && first && !fullDuplex)",
        'for (const [name, values] of call.context.exchange.request.fields) if (name.startsWith("x-") && !responder.headers.has(name) && !responder.trailers.has(name)) responder.headers.set(name, values);',
      ),
    ],
    finding: { case: "Basic/**", path: "headers" },
  },
  {
    side: "server",
    name: "copies trailers into the headers",
    patches: [
      before(
        `${SERVER}/handlers.ts`,
        "if (streamed && first && !fullDuplex)",
        "if (definition?.responseData?.length) for (const [name, values] of responder.trailers) if (!responder.headers.has(name)) responder.headers.set(name, values);",
      ),
    ],
    finding: { case: "Basic/**", path: "headers" },
  },
  {
    side: "server",
    name: "swaps the headers and trailers of a Connect unary error",
    patches: [
      before(
        `${SERVER}/responder.ts`,
        "const fields = this.headFields();",
        "if (status) [this.headers, this.trailers] = [this.trailers, this.headers];",
      ),
    ],
    finding: { case: "Errors/**", path: "trailers" },
  },
  {
    side: "server",
    name: "merges the headers into the trailers of a failed stream",
    patches: [
      before(
        `${SERVER}/responder.ts`,
        "const ending = {",
        "if (status && this.started) for (const [name, values] of this.headers) this.trailers.set(name, [...values, ...(this.trailers.get(name) ?? [])]);",
      ),
    ],
    finding: { case: "Metadata Blocks/**", path: "trailers" },
  },
  {
    side: "server",
    name: "drops the trailers of a failed stream",
    patches: [before(`${SERVER}/responder.ts`, "const ending = {", "if (status) this.trailers.clear();")],
    finding: { case: "Errors/**", path: "trailers" },
  },
  ...onBothSides({
    name: "keeps only the last value of a repeated name",
    patches: [[`${WIRE}/fields.ts`, "[]).push(value)", "[])[0] = value"]],
    finding: { case: "Duplicate Metadata/**", path: "eaders" },
  }),
  {
    side: "client",
    name: "drops a value that it has seen under the same name",
    patches: [
      before(
        `${WIRE}/fields.ts`,
        "fields.getOrInsert(name.toLowerCase(), [])",
        "if (fields.get(name.toLowerCase())?.includes(value)) return;",
      ),
    ],
    finding: { case: "Metadata Values/**/repeated", path: "eaders" },
  },
  {
    side: "client",
    name: "shows trailers among the headers",
    patches: [
      [
        `${CLIENT}/call.ts`,
        "listOfFields(response.headers)",
        "listOfFields(new Map([...response.trailers, ...response.headers]))",
      ],
    ],
    finding: { case: "Basic/**", path: "headers" },
  },
  {
    side: "client",
    name: "percent-decodes metadata",
    patches: [[`${WIRE}/fields.ts`, "value.map(asText)", "value.map(decodePercent).map(asText)"]],
    finding: { case: "Metadata Values/**/percent-signs", path: "headers" },
  },
  {
    side: "client",
    name: "cuts a gRPC-Web trailer at its second colon",
    patches: [[`${WIRE}/protocols/grpc-web/end-frame.ts`, "line.slice(colon + 1)", 'line.split(":")[1]']],
    finding: { case: "Metadata Values/**/colons-and-spaces", path: "trailers" },
    report: "https://github.com/timostamm/protobuf-ts/issues/166",
  },
  {
    side: "client",
    name: "needs a space after the colon of a gRPC-Web trailer",
    patches: [[`${WIRE}/protocols/grpc-web/end-frame.ts`, 'line.indexOf(":")', 'line.indexOf(": ")']],
    finding: { case: "Response Metadata Forms/**/optional-spaces", path: "error" },
    report: "https://github.com/improbable-eng/js-browser-headers/issues/14",
  },
  {
    side: "client",
    name: "keeps the space after the colon of a gRPC-Web trailer",
    patches: [
      [
        `${WIRE}/protocols/grpc-web/end-frame.ts`,
        "addField(trailers, name, value)",
        "addField(trailers, name, line.slice(colon + 1))",
      ],
    ],
    finding: { case: "Basic/**", path: "error" },
    report: "https://github.com/grpc/grpc-rust/pull/2053",
  },
]);
