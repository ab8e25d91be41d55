package rpcparity;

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
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import rpcparity.v1.JournalOuterClass.Journal;

/** The part of a client program that differs between RPC libraries. */
interface Library {
  /** Opens a connection that has the request's settings. */
  Connection dial(ClientCompatRequest request) throws IOException;

  /** Serves the library's own handlers in this process. */
  Connection host(ClientCompatRequest request, Consumer<Journal> journal) throws IOException;

  /** Carries any number of calls at once. */
  interface Connection {
    Call newCall(ClientCompatRequest request) throws InterruptedException;

    void close();
  }

  /** One RPC, through one of the service's methods. A failure shows only in the report. */
  interface Call {
    Optional<ConformancePayload> unary(UnaryRequest request);

    Optional<ConformancePayload> idempotentUnary(IdempotentUnaryRequest request);

    Optional<ConformancePayload> unimplemented(UnimplementedRequest request);

    Replies serverStream(ServerStreamRequest request);

    Stream<ClientStreamRequest> clientStream();

    Stream<BidiStreamRequest> bidiStream();

    /** May be called from any thread. */
    void cancel();

    /** The metadata and the status, once the call has ended. */
    ClientResponseResult.Builder report();
  }

  interface Replies {
    /** Waits for the next reply, and gives none once the call has ended. */
    Optional<ConformancePayload> receive() throws InterruptedException;
  }

  interface Stream<Q extends Message> extends Replies {
    /** Returns false if the call has already ended. */
    boolean send(Q request);

    void closeSend();
  }
}
