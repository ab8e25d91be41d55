package rpcparity;

import com.google.protobuf.Message;
import connectrpc.conformance.v1.Service.ConformancePayload;
import connectrpc.conformance.v1.Service.ConformancePayload.RequestInfo;
import connectrpc.conformance.v1.Service.Header;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/** One call as its handler sees it: the part of a handler that differs between RPC libraries. */
interface Exchange {
  /** The call's headers and timeout. */
  RequestInfo describe();

  /** Completes when the library says that the call was cancelled or is past its deadline. */
  CompletableFuture<Void> cancellation();

  /**
   * Waits for the next message of a request stream, and returns null at its clean end.
   *
   * @throws CancellationException if the library reports a failure instead
   */
  Message receive() throws InterruptedException;

  void setMetadata(List<Header> headers, List<Header> trailers);

  void sendHeaders();

  /** Waits until the library is ready for a reply, and hands it over. */
  void send(ConformancePayload payload) throws InterruptedException;
}
