// Generates the example services' code. The shop imports buf/validate/validate.proto, which npm ships only as a
// descriptor, so declarations enough for the compiler are printed from that into a temporary folder.
import { cpSync, mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type DescEnum, type DescExtension, type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { file_buf_validate_validate as validate } from "@bufbuild/protovalidate/gen/buf/validate/validate_pb.js";
import { execa } from "execa";

/** By the first part of their protobuf package. */
const EXAMPLES = { shop: "server-under-test/example-service", outbox: "server-under-test/example-outbox" };

function printField(field: DescField | DescExtension): string {
  const label = field.oneof ? "" : field.fieldKind === "list" ? "repeated" : "optional";
  const type = field.scalar ? ScalarType[field.scalar].toLowerCase() : field.proto.typeName;
  return `${label} ${type} ${field.name} = ${field.number};`;
}

function printEnum({ name, values }: DescEnum): string {
  return `enum ${name} { ${values.map((value) => `${value.name} = ${value.number};`).join(" ")} }`;
}

function printMessage(message: DescMessage): string {
  const members = message.members.map((member) =>
    member.kind === "oneof"
      ? `oneof ${member.name} { ${member.fields.map(printField).join(" ")} }`
      : printField(member),
  );
  const nested = [...message.nestedEnums.map(printEnum), ...message.nestedMessages.map(printMessage)];
  return `message ${message.name} { ${[...members, ...nested].join("\n")} }`;
}

const validateProto = [
  'syntax = "proto2";',
  `package ${validate.proto.package};`,
  ...validate.dependencies.map(({ proto }) => `import "${proto.name}";`),
  ...validate.enums.map(printEnum),
  ...validate.messages.map(printMessage),
  ...validate.extensions.map((extension) => `extend .${extension.extendee.typeName} { ${printField(extension)} }`),
].join("\n");

const template = (example: string): object => ({
  version: "v2",
  clean: true,
  plugins: [
    {
      local: "protoc-gen-es",
      out: `${example}/gen`,
      opt: [
        "target=ts",
        "import_extension=js",
        "rewrite_imports=./buf/validate/**/*_pb.js:@bufbuild/protovalidate/gen",
      ],
    },
  ],
});

using scratch = mkdtempDisposableSync(join(tmpdir(), "rpc-parity-example-"));
const folder = scratch.path;
mkdirSync(join(folder, "buf/validate"), { recursive: true });
writeFileSync(join(folder, "buf/validate/validate.proto"), validateProto);
for (const [name, example] of Object.entries(EXAMPLES)) {
  cpSync(`${example}/proto`, folder, { recursive: true });
  const words = ["--path", join(folder, name), "--template", JSON.stringify(template(example))];
  await execa("buf", ["generate", folder, ...words], { preferLocal: true, stdio: "inherit" });
}
