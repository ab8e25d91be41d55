package rpcparity;

import static connectrpc.conformance.v1.ConfigOuterClass.StreamType.STREAM_TYPE_FULL_DUPLEX_BIDI_STREAM;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import connectrpc.conformance.v1.ClientCompat.ClientCompatRequest;
import connectrpc.conformance.v1.ClientCompat.ClientResponseResult;
import connectrpc.conformance.v1.Service.BidiStreamRequest;
import connectrpc.conformance.v1.Service.ClientStreamRequest;
import connectrpc.conformance.v1.Service.ConformancePayload;
import connectrpc.conformance.v1.Service.IdempotentUnaryRequest;
import connectrpc.conformance.v1.Service.ServerStreamRequest;
import connectrpc.conformance.v1.Service.UnaryRequest;
import connectrpc.conformance.v1.Service.UnimplementedRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import rpcparity.Library.Call;
import rpcparity.Library.Replies;
import rpcparity.Library.Stream;

/** Takes one call through the steps of its stream type. */
final class Sequence {
  private static final String SERVICE = "connectrpc.conformance.v1.ConformanceService";

  private final ClientCompatRequest request;
  private final Call call;
  private final List<ConformancePayload> payloads = new ArrayList<>();
  private int unsent;

  Sequence(ClientCompatRequest request, Call call) {
    this.request = request;
    this.call = call;
  }

  /** Throws only if the call cannot be made. */
  ClientResponseResult.Builder run() throws InvalidProtocolBufferException, InterruptedException {
    if (!request.getService().equals(SERVICE)) {
      throw new IllegalArgumentException("unknown service " + request.getService());
    }
    switch (request.getMethod()) {
      case "Unary" -> unary(message(UnaryRequest.class), call::unary);
      case "IdempotentUnary" -> unary(message(IdempotentUnaryRequest.class), call::idempotentUnary);
      case "Unimplemented" -> unary(message(UnimplementedRequest.class), call::unimplemented);
      case "ServerStream" -> serverStream(message(ServerStreamRequest.class));
      case "ClientStream" -> stream(messages(ClientStreamRequest.class), call.clientStream());
      case "BidiStream" -> stream(messages(BidiStreamRequest.class), call.bidiStream());
      default -> throw new IllegalArgumentException("unknown method " + request.getMethod());
    }
    return call.report().addAllPayloads(payloads).setNumUnsentRequests(unsent);
  }

  private <Q extends Message> List<Q> messages(Class<Q> type)
      throws InvalidProtocolBufferException {
    List<Q> messages = new ArrayList<>();
    for (Any packed : request.getRequestMessagesList()) {
      messages.add(packed.unpack(type));
    }
    return messages;
  }

  private <Q extends Message> Q message(Class<Q> type) throws InvalidProtocolBufferException {
    int count = request.getRequestMessagesCount();
    if (count != 1) {
      throw new IllegalArgumentException(
          request.getMethod() + " takes one request message, not " + count);
    }
    return messages(type).getFirst();
  }

  private <Q> void unary(Q message, Function<Q, Optional<ConformancePayload>> method) {
    cancelAfterCloseSend();
    method.apply(message).ifPresent(payloads::add);
  }

  private void serverStream(ServerStreamRequest message) throws InterruptedException {
    Replies replies = call.serverStream(message);
    cancelAfterCloseSend();
    afterReplies();
    readToEnd(replies);
  }

  private <Q extends Message> void stream(List<Q> messages, Stream<Q> stream)
      throws InterruptedException {
    unsent = messages.size();
    afterReplies();
    for (Q message : messages) {
      Thread.sleep(Integer.toUnsignedLong(request.getRequestDelayMs()));
      if (!stream.send(message)) {
        break;
      }
      unsent--;
      if (request.getStreamType() == STREAM_TYPE_FULL_DUPLEX_BIDI_STREAM && !read(stream)) {
        return;
      }
    }
    if (request.getCancel().hasBeforeCloseSend()) {
      call.cancel();
    } else {
      stream.closeSend();
      cancelAfterCloseSend();
    }
    readToEnd(stream);
  }

  /** Takes one reply, and returns false once the call has ended. */
  private boolean read(Replies replies) throws InterruptedException {
    Optional<ConformancePayload> payload = replies.receive();
    if (payload.isPresent()) {
      payloads.add(payload.get());
      afterReplies();
    }
    return payload.isPresent();
  }

  private void readToEnd(Replies replies) throws InterruptedException {
    while (read(replies)) {}
  }

  /** Stalls and cancels, if either is due at the present number of replies. */
  private void afterReplies() throws InterruptedException {
    var stall = request.getReadStall();
    if (request.hasReadStall() && stall.getAfterNumResponses() == payloads.size()) {
      Thread.sleep(Integer.toUnsignedLong(stall.getDurationMs()));
    }
    var cancel = request.getCancel();
    if (cancel.hasAfterNumResponses() && cancel.getAfterNumResponses() == payloads.size()) {
      call.cancel();
    }
  }

  private void cancelAfterCloseSend() {
    var cancel = request.getCancel();
    if (request.hasCancel() && !cancel.hasBeforeCloseSend() && !cancel.hasAfterNumResponses()) {
      long delay = Integer.toUnsignedLong(cancel.getAfterCloseSendMs());
      CompletableFuture.delayedExecutor(delay, MILLISECONDS, Runnable::run).execute(call::cancel);
    }
  }
}
