export interface Compressor {
  /** The token in an encoding header. */
  readonly name: string;
  compress(data: Uint8Array): Buffer;
  /** Throws `tooLarge` without producing much more than `limit` bytes, and any other error for bad data. */
  decompress(data: Buffer, limit: number): Buffer;
}
