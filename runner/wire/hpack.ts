// Just enough of HPACK (RFC 7541) to take long values out of a header block.

/** The Huffman code is canonical, so the symbols of each length define it. These cover all of printable ASCII. */
export const SYMBOLS_BY_BITS: Readonly<Record<number, string>> = {
  5: "012aceiost",
  6: " %-./3456789=A_bdfghlmnpru",
  7: ":BCDEFGHIJKLMNOPQRSTUVWYjkqvwxyz",
  8: "&*,;XZ",
  10: '!"()?',
  11: "'+|",
  12: "#>",
  13: "\0$@[]~",
  14: "^}",
  15: "<`{",
  19: "\\",
};
const LONGEST_BITS = 19;
const HUFFMAN_FLAG = 0x80;

/** Replaces each literal value of more than `maxBytes` by what `replace` makes of it. Throws on a broken block. */
export function replaceLongValues(block: Buffer, maxBytes: number, replace: (value: string) => string): Buffer {
  const parts: Buffer[] = [];
  let at = 0;
  let copied = 0;
  const readInteger = (prefixBits: number): number => {
    const full = (1 << prefixBits) - 1;
    let value = block.readUInt8(at++) & full;
    for (let more = value === full, scale = 1; more; scale *= 128) {
      const byte = block.readUInt8(at++);
      value += (byte & 0x7f) * scale;
      more = byte >= 0x80;
    }
    return value;
  };
  const readString = (): Buffer => {
    const length = readInteger(7);
    at += length;
    return block.subarray(at - length, at);
  };
  while (at < block.length) {
    const kind = block.readUInt8(at);
    const [indexed, indexing, resize] = [kind >= 0x80, kind >> 6 === 1, kind >> 5 === 1];
    const index = readInteger(indexed ? 7 : indexing ? 6 : resize ? 5 : 4);
    if (indexed || resize) continue;
    if (index === 0) readString();
    const start = at;
    const bytes = readString();
    if (bytes.length <= maxBytes) continue;
    const value = block.readUInt8(start) & HUFFMAN_FLAG ? decodeHuffman(bytes) : bytes.toString("latin1");
    parts.push(block.subarray(copied, start), encodeString(replace(value)));
    copied = at;
  }
  return Buffer.concat([...parts, block.subarray(copied)]);
}

function encodeString(text: string): Buffer {
  const length = [Math.min(text.length, 0x7f)];
  for (let rest = text.length - 0x7f; rest >= 0; rest = rest >= 0x80 ? rest >> 7 : -1) {
    length.push(rest >= 0x80 ? (rest & 0x7f) | 0x80 : rest);
  }
  return Buffer.concat([Buffer.from(length), Buffer.from(text, "latin1")]);
}

function decodeHuffman(bytes: Buffer): string {
  let text = "";
  // How far the bits so far lie past the first code of their length.
  let offset = 0;
  let bits = 0;
  for (const byte of bytes) {
    for (let shift = 7; shift >= 0; shift--) {
      offset = offset * 2 + ((byte >> shift) & 1);
      const symbols = SYMBOLS_BY_BITS[++bits] ?? "";
      if (offset < symbols.length) {
        text += symbols[offset];
        offset = bits = 0;
      } else if (bits === LONGEST_BITS) {
        throw new Error("a long header value is not printable ASCII");
      } else {
        offset -= symbols.length;
      }
    }
  }
  return text;
}
