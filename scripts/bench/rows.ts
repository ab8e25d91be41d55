// The programs and features that the two runners are timed on.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { toJsonString } from "@bufbuild/protobuf";
import { build } from "esbuild";
import { Compression, ConfigSchema, type Features } from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import { readYamlFile } from "../../runner/input/yaml/yaml-file.js";
import { Catalogue } from "../../runner/plan/implementations/catalogue.js";
import { readFeatures } from "../../runner/plan/implementations/features.js";
import type { Role } from "../../runner/plan/implementations/implementation.js";
import { MANIFEST_NAME } from "../../runner/plan/implementations/manifest.js";
import { prepareLaunch } from "../../runner/process/launch.js";

export interface Row {
  name: string;
  /** Builds what the row needs in `folder`. */
  prepare(folder: string): Promise<{ flags: string[]; program: string[]; env: NodeJS.ProcessEnv }>;
}

const ONE_CASE =
  "Basic/HTTPVersion:2/Protocol:PROTOCOL_CONNECT/Codec:CODEC_PROTO/Compression:COMPRESSION_IDENTITY/TLS:false/unary/success";

const DEFAULTS: Partial<Features> = {
  compressions: [Compression.IDENTITY, Compression.GZIP],
  supportsTlsClientCerts: false,
  supportsHalfDuplexBidiOverHttp1: false,
};

export const ROWS: Row[] = [
  ...["connect-go", "connect-python", "connect-es"].flatMap((name) =>
    (["server", "client"] as const).flatMap((role) => [
      row(name, role, "default", DEFAULTS),
      row(name, role, "all", {}),
    ]),
  ),
  row("connect-es", "server", "one case", DEFAULTS, ["--run", ONE_CASE]),
];

function row(name: string, role: Role, title: string, changes: Partial<Features>, filter: string[] = []): Row {
  const serial = name === "connect-es" && role === "client";
  return {
    name: `${name} ${role}${serial ? " (serial)" : ""}, ${title}`,
    prepare: async (folder) => {
      const implementation = new Catalogue().find(role, name, ".");
      const launch = await prepareLaunch(implementation, role, console.error);
      if (typeof launch === "string") throw new Error(launch);
      const config = readFeatures(readYamlFile(join(implementation.folder ?? "", MANIFEST_NAME)));
      Object.assign(config.features ?? {}, changes);
      const conf = join(folder, "features.yaml");
      writeFileSync(conf, toJsonString(ConfigSchema, config));
      const program = serial ? await serialClient(folder) : launch.command;
      return { flags: ["--mode", role, "--conf", conf, ...filter], program, env: launch.env ?? {} };
    },
  };
}

async function serialClient(folder: string): Promise<string[]> {
  const outfile = join(folder, "serial-client.mjs");
  await build({
    entryPoints: ["scripts/bench/serial-client.ts"],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
  });
  return [process.execPath, outfile];
}
