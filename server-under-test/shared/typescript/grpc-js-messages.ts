// Messages and metadata in the forms that grpc-js takes and gives, for its client and its server.
import { type DescMessage, type DescMethod, fromBinary, type Message, toBinary } from "@bufbuild/protobuf";
import { Metadata, type MethodDefinition } from "@grpc/grpc-js";
import type { HeaderList } from "./header-list.js";

export function methodDefinition(method: DescMethod): MethodDefinition<Message, Message> {
  const { parent, name, methodKind, input, output } = method;
  return {
    path: `/${parent.typeName}/${name}`,
    requestStream: methodKind === "client_streaming" || methodKind === "bidi_streaming",
    responseStream: methodKind === "server_streaming" || methodKind === "bidi_streaming",
    requestSerialize: (message) => serialize(input, message),
    requestDeserialize: (bytes) => fromBinary(input, bytes),
    responseSerialize: (message) => serialize(output, message),
    responseDeserialize: (bytes) => fromBinary(output, bytes),
  };
}

export function serialize(schema: DescMessage, message: Message): Buffer {
  const { buffer, byteOffset, byteLength } = toBinary(schema, message);
  return Buffer.from(buffer, byteOffset, byteLength);
}

export function toMetadata(list: HeaderList): Metadata {
  const metadata = new Metadata();
  for (const { name, value } of list) {
    const isBinary = name.toLowerCase().endsWith("-bin");
    for (const one of value) metadata.add(name, isBinary ? Buffer.from(one, "base64") : one);
  }
  return metadata;
}

export function fromMetadata(metadata: Metadata): HeaderList {
  return Object.entries(metadata.toJSON()).map(([name, values]) => ({
    name,
    value: values.map((one) => (typeof one === "string" ? one : one.toBase64({ omitPadding: true }))),
  }));
}
