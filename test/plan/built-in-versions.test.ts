// Reports name the version in a manifest, so that has to be the one that is built.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";

const GO = "server-under-test/shared/go/go.mod";
const PYTHON = "server-under-test/shared/python/requirements.txt";
const read = (path) => readFileSync(path, "utf8");
const npm = (name) => ["package.json", `"${name}": "`, '"'];

test.each([
  ["client-under-test/connect-es", ...npm("@connectrpc/connect-node")],
  ["server-under-test/connect-es", ...npm("@connectrpc/connect-node")],
  ["client-under-test/connect-web", ...npm("@connectrpc/connect-web")],
  ["client-under-test/grpc-web", ...npm("grpc-web")],
  ["client-under-test/grpc-js", ...npm("@grpc/grpc-js")],
  ["server-under-test/grpc-js", ...npm("@grpc/grpc-js")],
  ["server-under-test/grpc-js-web", ...npm("@grpc/grpc-js")],
  ["client-under-test/connect-python", PYTHON, "\nconnectrpc==", " "],
  ["server-under-test/connect-python", "server-under-test/connect-python/requirements.txt", "\nconnectrpc==", " "],
  ...["client-under-test", "server-under-test"].flatMap((side) => [
    [`${side}/connect-go`, GO, "connectrpc.com/connect/v2 v", "\n"],
    [`${side}/grpc-go`, GO, "google.golang.org/grpc v", "\n"],
    [`${side}/grpcio`, PYTHON, "\ngrpcio==", " "],
    [`${side}/grpc-java`, "server-under-test/shared/java/pom.xml", "<grpc.version>", "<"],
  ]),
])("%s names the version that %s pins", (folder, file, before, after) => {
  const { version } = parse(read(`${folder}/manifest.yaml`));
  expect(read(file)).toContain(before + version + after);
});
