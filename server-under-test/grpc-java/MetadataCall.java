package rpcparity;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;

/** Lets a handler read and write metadata, which grpc-java shows only to interceptors. */
final class MetadataCall<Q, R> extends SimpleForwardingServerCall<Q, R> {
  static final Context.Key<MetadataCall<?, ?>> CURRENT = Context.key("metadata-call");

  final Metadata requestHeaders;
  final Metadata responseHeaders = new Metadata();
  final Metadata responseTrailers = new Metadata();
  private boolean headersSent;

  private MetadataCall(ServerCall<Q, R> call, Metadata requestHeaders) {
    super(call);
    this.requestHeaders = requestHeaders;
  }

  static <Q, R> ServerCall.Listener<Q> intercept(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    var wrapped = new MetadataCall<>(call, headers);
    return Contexts.interceptCall(
        Context.current().withValue(CURRENT, wrapped), wrapped, headers, next);
  }

  /** The stub calls this before the first reply, even if the handler already has. */
  @Override
  public void sendHeaders(Metadata headers) {
    if (!headersSent) {
      headersSent = true;
      headers.merge(responseHeaders);
      super.sendHeaders(headers);
    }
  }

  @Override
  public void close(Status status, Metadata trailers) {
    if (!responseHeaders.keys().isEmpty()) {
      sendHeaders(new Metadata());
    }
    trailers.merge(responseTrailers);
    super.close(status, trailers);
  }
}
