package rpcparity;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.Message;
import connectrpc.conformance.v1.ClientCompat.ClientCompatRequest;
import connectrpc.conformance.v1.ClientCompat.ClientResponseResult;
import connectrpc.conformance.v1.ConformanceServiceGrpc;
import connectrpc.conformance.v1.ConformanceServiceGrpc.ConformanceServiceBlockingStub;
import connectrpc.conformance.v1.ConformanceServiceGrpc.ConformanceServiceStub;
import connectrpc.conformance.v1.Service.BidiStreamRequest;
import connectrpc.conformance.v1.Service.BidiStreamResponse;
import connectrpc.conformance.v1.Service.ClientStreamRequest;
import connectrpc.conformance.v1.Service.ClientStreamResponse;
import connectrpc.conformance.v1.Service.ConformancePayload;
import connectrpc.conformance.v1.Service.Error;
import connectrpc.conformance.v1.Service.IdempotentUnaryRequest;
import connectrpc.conformance.v1.Service.ServerStreamRequest;
import connectrpc.conformance.v1.Service.ServerStreamResponse;
import connectrpc.conformance.v1.Service.UnaryRequest;
import connectrpc.conformance.v1.Service.UnimplementedRequest;
import io.grpc.Channel;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.AbstractStub;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** One call: on the blocking stub if it is unary, and on the asynchronous stub if it streams. */
final class GrpcCall implements Library.Call {
  private final Channel channel;
  private final ClientCompatRequest settings;
  private final Context.CancellableContext context = Context.ROOT.withCancellation();
  private final AtomicReference<Metadata> headers = new AtomicReference<>();
  private final AtomicReference<Metadata> trailers = new AtomicReference<>();
  private Throwable failure;

  GrpcCall(Channel channel, ClientCompatRequest settings) {
    this.channel = channel;
    this.settings = settings;
  }

  @Override
  public Optional<ConformancePayload> unary(UnaryRequest request) {
    return block(() -> blockingStub().unary(request).getPayload());
  }

  @Override
  public Optional<ConformancePayload> idempotentUnary(IdempotentUnaryRequest request) {
    return block(() -> blockingStub().idempotentUnary(request).getPayload());
  }

  @Override
  public Optional<ConformancePayload> unimplemented(UnimplementedRequest request) {
    return block(() -> {
      blockingStub().unimplemented(request);
      return ConformancePayload.getDefaultInstance();
    });
  }

  @Override
  public Library.Replies serverStream(ServerStreamRequest request) {
    return open(ServerStreamResponse::getPayload, replies -> stub().serverStream(request, replies));
  }

  @Override
  public Library.Stream<ClientStreamRequest> clientStream() {
    return open(ClientStreamResponse::getPayload, stub()::clientStream);
  }

  @Override
  public Library.Stream<BidiStreamRequest> bidiStream() {
    return open(BidiStreamResponse::getPayload, stub()::bidiStream);
  }

  @Override
  public void cancel() {
    context.cancel(null);
  }

  @Override
  public ClientResponseResult.Builder report() {
    var result = ClientResponseResult.newBuilder();
    if (headers.get() != null) {
      result.addAllResponseHeaders(GrpcValues.fromMetadata(headers.get()));
    }
    if (trailers.get() != null) {
      result.addAllResponseTrailers(GrpcValues.fromMetadata(trailers.get()));
    }
    return failure == null ? result : result.setError(toError(failure));
  }

  private static Error.Builder toError(Throwable failure) {
    Status status = Status.fromThrowable(failure);
    var error = Error.newBuilder().setCodeValue(status.getCode().value());
    if (status.getDescription() != null) {
      error.setMessage(status.getDescription());
    }
    try {
      Metadata trailers = Status.trailersFromThrowable(failure);
      error.addAllDetails(StatusProto.fromStatusAndTrailers(status, trailers).getDetailsList());
    } catch (IllegalArgumentException refused) {
      // grpc-java gives no details if they are malformed or have another code than the status.
    }
    return error;
  }

  private ConformanceServiceBlockingStub blockingStub() {
    return configure(ConformanceServiceGrpc.newBlockingStub(channel));
  }

  private ConformanceServiceStub stub() {
    return configure(ConformanceServiceGrpc.newStub(channel));
  }

  private <S extends AbstractStub<S>> S configure(S plain) {
    Metadata requestHeaders = GrpcValues.toMetadata(settings.getRequestHeadersList());
    S stub =
        plain.withInterceptors(
            MetadataUtils.newAttachHeadersInterceptor(requestHeaders),
            MetadataUtils.newCaptureMetadataInterceptor(headers, trailers));
    if (settings.hasTimeoutMs()) {
      stub = stub.withDeadlineAfter(Integer.toUnsignedLong(settings.getTimeoutMs()), MILLISECONDS);
    }
    return switch (settings.getCompression()) {
      case COMPRESSION_UNSPECIFIED, COMPRESSION_IDENTITY -> stub;
      case COMPRESSION_GZIP -> stub.withCompression("gzip");
      default ->
          throw new IllegalArgumentException(
              "grpc-java does not ship " + settings.getCompression());
    };
  }

  private Optional<ConformancePayload> block(Supplier<ConformancePayload> method) {
    Context previous = context.attach();
    try {
      return Optional.of(method.get());
    } catch (StatusRuntimeException status) {
      failure = status;
      return Optional.empty();
    } finally {
      context.detach(previous);
    }
  }

  private <Q extends Message, R> Library.Stream<Q> open(
      Function<R, ConformancePayload> toPayload, Consumer<StreamObserver<R>> method) {
    OpenStream<Q, R> stream = new OpenStream<>(toPayload);
    context.run(() -> method.accept(stream));
    return stream;
  }

  /** Asks for one reply at a time, so that a caller who stops reading holds the server back. */
  private final class OpenStream<Q extends Message, R> extends Inbox<R>
      implements ClientResponseObserver<Q, R>, Library.Stream<Q> {
    private final Function<R, ConformancePayload> toPayload;
    private ClientCallStreamObserver<Q> requests;

    OpenStream(Function<R, ConformancePayload> toPayload) {
      this.toPayload = toPayload;
    }

    @Override
    public void beforeStart(ClientCallStreamObserver<Q> requests) {
      this.requests = requests;
      requests.disableAutoRequestWithInitial(0);
    }

    @Override
    public boolean send(Q request) {
      boolean open = trailers.get() == null;
      if (open) {
        requests.onNext(request);
      }
      return open;
    }

    @Override
    public void closeSend() {
      requests.onCompleted();
    }

    @Override
    public Optional<ConformancePayload> receive() throws InterruptedException {
      requests.request(1);
      R reply = take();
      if (reply == null) {
        GrpcCall.this.failure = failure();
      }
      return Optional.ofNullable(reply).map(toPayload);
    }
  }
}
