package rpcparity;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.Message;
import connectrpc.conformance.v1.Service.ConformancePayload;
import connectrpc.conformance.v1.Service.ConformancePayload.RequestInfo;
import connectrpc.conformance.v1.Service.Header;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** One call on a grpc-java server. It has to be made before the service's method returns. */
final class GrpcExchange<Q extends Message, R> implements Exchange {
  final Inbox<Q> requests = new Inbox<>();
  private final ServerCallStreamObserver<R> replies;
  private final Function<ConformancePayload, R> toReply;
  private final Context context = Context.current();
  private final MetadataCall<?, ?> call = MetadataCall.CURRENT.get();
  private final CompletableFuture<Void> cancellation = new CompletableFuture<>();

  GrpcExchange(StreamObserver<R> observer, Function<ConformancePayload, R> toReply) {
    this.toReply = toReply;
    replies = (ServerCallStreamObserver<R>) observer;
    replies.disableAutoRequest();
    replies.setOnReadyHandler(this::wake);
    context.addListener(cancelled -> cancellation.complete(null), Runnable::run);
    cancellation.thenRun(this::wake);
    // After a request that it cannot parse, grpc-java cancels the context but tells no observer.
    cancellation.thenRun(() -> requests.onError(new CancellationException()));
  }

  @Override
  public RequestInfo describe() {
    var info =
        RequestInfo.newBuilder().addAllRequestHeaders(GrpcValues.fromMetadata(call.requestHeaders));
    Deadline deadline = context.getDeadline();
    if (deadline != null) {
      info.setTimeoutMs(Math.max(0, deadline.timeRemaining(MILLISECONDS)));
    }
    return info.build();
  }

  @Override
  public CompletableFuture<Void> cancellation() {
    return cancellation;
  }

  @Override
  public Message receive() throws InterruptedException {
    replies.request(1);
    Q request = requests.take();
    if (request == null && requests.failure() != null) {
      // A cancellation is the only failure that grpc-java reports here. The context may lag.
      cancellation.complete(null);
      throw new CancellationException();
    }
    return request;
  }

  @Override
  public void setMetadata(List<Header> headers, List<Header> trailers) {
    call.responseHeaders.merge(GrpcValues.toMetadata(headers));
    call.responseTrailers.merge(GrpcValues.toMetadata(trailers));
  }

  @Override
  public void sendHeaders() {
    call.sendHeaders(new Metadata());
  }

  @Override
  public void send(ConformancePayload payload) throws InterruptedException {
    if (!call.getMethodDescriptor().getType().serverSendsOneMessage()) {
      awaitReady();
    }
    replies.onNext(toReply.apply(payload));
  }

  /** onNext never blocks: grpc-java leaves it to the handler to heed flow control. */
  private synchronized void awaitReady() throws InterruptedException {
    while (!replies.isReady()) {
      if (cancellation.isDone()) {
        throw new CancellationException();
      }
      wait();
    }
  }

  private synchronized void wake() {
    notifyAll();
  }
}
