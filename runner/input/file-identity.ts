// What tells one file from another, whatever it is called. Nothing here throws: that is for whoever opens the file.
import { fstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { orUndefined } from "./or-undefined.js";

const MAX_LINKS = 40;

/** The absolute path past all symbolic links, also of a file that does not exist yet. */
export function realPathOf(path: string, links = 0): string {
  const real = orUndefined(() => realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? resolve(path);
  const folder = realPathOf(dirname(path), links);
  const link = links < MAX_LINKS ? orUndefined(() => readlinkSync(path)) : undefined;
  return link === undefined ? join(folder, basename(path)) : realPathOf(resolve(folder, link), links + 1);
}

/** The same for all hard links to a file, and for a descriptor that has it open. */
export function inodeOf(file: string | number): string | undefined {
  const stats = orUndefined(() =>
    typeof file === "number" ? fstatSync(file, { bigint: true }) : statSync(file, { bigint: true }),
  );
  return stats?.ino ? `${stats.dev}:${stats.ino}` : undefined;
}

/** The descriptor through which whoever started the command is writing to this file, if there is one. */
export function descriptorOf(path: string): number | undefined {
  const inode = inodeOf(path);
  const named = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path)?.slice(1).map(Number) ?? [];
  return [1, 2, ...named].find((descriptor) => inode !== undefined && inodeOf(descriptor) === inode);
}
