import { createRegistry, type Registry } from "@bufbuild/protobuf";
import * as wellKnown from "@bufbuild/protobuf/wkt";
import { file_connectrpc_conformance_v1_client_compat } from "../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { file_connectrpc_conformance_v1_config } from "../gen/connectrpc/conformance/v1/config_pb.js";
import { file_connectrpc_conformance_v1_server_compat } from "../gen/connectrpc/conformance/v1/server_compat_pb.js";
import { file_connectrpc_conformance_v1_service } from "../gen/connectrpc/conformance/v1/service_pb.js";

/** The types that may travel inside an `Any` in a conformance call. */
export const conformanceRegistry: Registry = createRegistry(
  file_connectrpc_conformance_v1_config,
  file_connectrpc_conformance_v1_service,
  file_connectrpc_conformance_v1_client_compat,
  file_connectrpc_conformance_v1_server_compat,
  wellKnown.file_google_protobuf_any,
  wellKnown.file_google_protobuf_descriptor,
  wellKnown.file_google_protobuf_duration,
  wellKnown.file_google_protobuf_empty,
  wellKnown.file_google_protobuf_field_mask,
  wellKnown.file_google_protobuf_struct,
  wellKnown.file_google_protobuf_timestamp,
  wellKnown.file_google_protobuf_wrappers,
);
