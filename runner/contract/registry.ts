import { createRegistry, type Registry } from "@bufbuild/protobuf";
import { file_google_protobuf_descriptor } from "@bufbuild/protobuf/wkt";
import { file_connectrpc_conformance_v1_client_compat } from "../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { file_connectrpc_conformance_v1_config } from "../gen/connectrpc/conformance/v1/config_pb.js";
import { file_connectrpc_conformance_v1_server_compat } from "../gen/connectrpc/conformance/v1/server_compat_pb.js";
import { file_connectrpc_conformance_v1_service } from "../gen/connectrpc/conformance/v1/service_pb.js";
import { WELL_KNOWN_FILES } from "./well-known.js";

/** The types that may travel inside an `Any` in a conformance call. */
export const conformanceRegistry: Registry = createRegistry(
  file_connectrpc_conformance_v1_config,
  file_connectrpc_conformance_v1_service,
  file_connectrpc_conformance_v1_client_compat,
  file_connectrpc_conformance_v1_server_compat,
  file_google_protobuf_descriptor,
  ...WELL_KNOWN_FILES,
);
