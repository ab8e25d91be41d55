package rpcparity;

import connectrpc.conformance.v1.Service.Header;
import java.util.List;
import java.util.Optional;

/** The request headers that mean something to a program. */
final class Contract {
  static final String ATTEMPT_HEADER = "x-test-case-name";
  static final String REPEAT_HEADER = "x-parity-repeat";
  static final String OWN_CONNECTION_HEADER = "x-parity-own-connection";

  private Contract() {}

  static Optional<String> headerValue(List<Header> headers, String name) {
    return headers.stream()
        .filter(header -> header.getName().equalsIgnoreCase(name))
        .flatMap(header -> header.getValueList().stream())
        .findFirst();
  }
}
