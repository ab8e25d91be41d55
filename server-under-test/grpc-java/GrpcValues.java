package rpcparity;

import connectrpc.conformance.v1.Service.Header;
import io.grpc.Metadata;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;

/** Converts between the contract's values and grpc-java's. */
final class GrpcValues {
  private static final Metadata.BinaryMarshaller<String> BASE64 =
      new Metadata.BinaryMarshaller<>() {
        @Override
        public byte[] toBytes(String text) {
          return Base64.getDecoder().decode(text);
        }

        @Override
        public String parseBytes(byte[] bytes) {
          return Base64.getEncoder().withoutPadding().encodeToString(bytes);
        }
      };

  private GrpcValues() {}

  /** Converts a receive limit, in which 0 means none. */
  static int maxSize(int limit) {
    return limit > 0 ? limit : Integer.MAX_VALUE;
  }

  static Metadata toMetadata(List<Header> headers) {
    Metadata metadata = new Metadata();
    for (Header header : headers) {
      Metadata.Key<String> key = key(header.getName());
      header.getValueList().forEach(value -> metadata.put(key, value));
    }
    return metadata;
  }

  static List<Header> fromMetadata(Metadata metadata) {
    List<Header> headers = new ArrayList<>();
    for (String name : new TreeSet<>(metadata.keys())) {
      var header = Header.newBuilder().setName(name);
      try {
        Iterable<String> values = metadata.getAll(key(name));
        if (values != null) {
          header.addAllValue(values);
        }
      } catch (IllegalArgumentException illegalName) {
        // grpc-java lists such a name, but refuses the key that would read its values.
      }
      headers.add(header.build());
    }
    return headers;
  }

  private static Metadata.Key<String> key(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(Metadata.BINARY_HEADER_SUFFIX)
        ? Metadata.Key.of(name, BASE64)
        : Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
  }
}
