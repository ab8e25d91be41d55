import { CodeSchema } from "../gen/connectrpc/conformance/v1/config_pb.js";

/** Status names as the Connect protocol spells them, indexed by number, with `ok` at 0. */
export const CODE_NAMES: readonly string[] = CodeSchema.values.map(({ number, localName }) =>
  number === 0 ? "ok" : localName.toLowerCase(),
);

export function codeName(code: number): string {
  return CODE_NAMES[code] ?? `code_${code}`;
}
