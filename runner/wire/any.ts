import type { Any } from "@bufbuild/protobuf/wkt";

/** Packs a message that is already encoded. */
export function packBytes(typeName: string, value: Uint8Array): Any {
  return { $typeName: "google.protobuf.Any", typeUrl: `type.googleapis.com/${typeName}`, value };
}

export function packedTypeName(typeUrl: string): string {
  return typeUrl.slice(typeUrl.lastIndexOf("/") + 1);
}
