// Neither module ships types.
declare module "snappyjs" {
  export function compress(content: Uint8Array): Uint8Array;
  export function uncompress(block: Uint8Array, maxLength: number): Uint8Array;
}

declare module "crc-32/crc32c.js" {
  export function buf(data: Uint8Array): number;
}
