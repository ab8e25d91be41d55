package rpcparity;

import com.google.protobuf.Message;
import connectrpc.conformance.v1.ConformanceServiceGrpc.ConformanceServiceImplBase;
import connectrpc.conformance.v1.Service.BidiStreamRequest;
import connectrpc.conformance.v1.Service.BidiStreamResponse;
import connectrpc.conformance.v1.Service.ClientStreamRequest;
import connectrpc.conformance.v1.Service.ClientStreamResponse;
import connectrpc.conformance.v1.Service.ConformancePayload;
import connectrpc.conformance.v1.Service.Error;
import connectrpc.conformance.v1.Service.IdempotentUnaryRequest;
import connectrpc.conformance.v1.Service.IdempotentUnaryResponse;
import connectrpc.conformance.v1.Service.ServerStreamRequest;
import connectrpc.conformance.v1.Service.ServerStreamResponse;
import connectrpc.conformance.v1.Service.UnaryRequest;
import connectrpc.conformance.v1.Service.UnaryResponse;
import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import rpcparity.v1.JournalOuterClass.Journal;

/** ConformanceService on grpc-java. The client program hosts it too, for in-process calls. */
final class GrpcService extends ConformanceServiceImplBase {
  /** A script blocks, and on the library's thread it would hold up the call's own callbacks. */
  private static final Executor SCRIPTS = Executors.newVirtualThreadPerTaskExecutor();

  private final Consumer<Journal> journal;

  private interface Script {
    Optional<Error> play(Player player) throws InterruptedException;
  }

  private GrpcService(Consumer<Journal> journal) {
    this.journal = journal;
  }

  static Server start(ServerBuilder<?> builder, int receiveLimit, Consumer<Journal> journal)
      throws IOException {
    return builder
        .maxInboundMessageSize(GrpcValues.maxSize(receiveLimit))
        .addService(new GrpcService(journal))
        .intercept(MetadataCall::intercept)
        .build()
        .start();
  }

  @Override
  public void unary(UnaryRequest request, StreamObserver<UnaryResponse> replies) {
    handle(
        replies,
        payload -> UnaryResponse.newBuilder().setPayload(payload).build(),
        player -> player.unary(request, request.getResponseDefinition()));
  }

  @Override
  public void idempotentUnary(
      IdempotentUnaryRequest request, StreamObserver<IdempotentUnaryResponse> replies) {
    handle(
        replies,
        payload -> IdempotentUnaryResponse.newBuilder().setPayload(payload).build(),
        player -> player.unary(request, request.getResponseDefinition()));
  }

  @Override
  public void serverStream(
      ServerStreamRequest request, StreamObserver<ServerStreamResponse> replies) {
    handle(
        replies,
        payload -> ServerStreamResponse.newBuilder().setPayload(payload).build(),
        player -> player.serverStream(request));
  }

  @Override
  public StreamObserver<ClientStreamRequest> clientStream(
      StreamObserver<ClientStreamResponse> replies) {
    return handle(
        replies,
        payload -> ClientStreamResponse.newBuilder().setPayload(payload).build(),
        Player::clientStream);
  }

  @Override
  public StreamObserver<BidiStreamRequest> bidiStream(StreamObserver<BidiStreamResponse> replies) {
    return handle(
        replies,
        payload -> BidiStreamResponse.newBuilder().setPayload(payload).build(),
        Player::bidiStream);
  }

  private <Q extends Message, R> StreamObserver<Q> handle(
      StreamObserver<R> replies, Function<ConformancePayload, R> toReply, Script script) {
    GrpcExchange<Q, R> exchange = new GrpcExchange<>(replies, toReply);
    SCRIPTS.execute(() -> finish(exchange, script, replies));
    return exchange.requests;
  }

  private void finish(Exchange exchange, Script script, StreamObserver<?> replies) {
    try {
      play(exchange, script)
          .map(GrpcService::toException)
          .ifPresentOrElse(replies::onError, replies::onCompleted);
    } catch (InterruptedException | RuntimeException failure) {
      // grpc-java ends a cancelled call itself, and a second status can break the whole connection.
      if (!exchange.cancellation().isDone()) {
        replies.onError(Status.UNKNOWN.withDescription(failure.toString()).asException());
      }
    }
  }

  /** The journal closes before the call does, since closing a call cancels its context. */
  private Optional<Error> play(Exchange exchange, Script script) throws InterruptedException {
    try (Player player = new Player(exchange, journal)) {
      return script.play(player);
    }
  }

  private static Exception toException(Error error) {
    if (error.getDetailsCount() == 0) {
      Status status = Status.fromCodeValue(error.getCodeValue());
      return status.withDescription(error.hasMessage() ? error.getMessage() : null).asException();
    }
    return StatusProto.toStatusException(
        com.google.rpc.Status.newBuilder()
            .setCode(error.getCodeValue())
            .setMessage(error.getMessage())
            .addAllDetails(error.getDetailsList())
            .build());
  }
}
