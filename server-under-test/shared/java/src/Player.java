package rpcparity;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import connectrpc.conformance.v1.Service.BidiStreamRequest;
import connectrpc.conformance.v1.Service.ClientStreamRequest;
import connectrpc.conformance.v1.Service.ConformancePayload;
import connectrpc.conformance.v1.Service.ConformancePayload.RequestInfo;
import connectrpc.conformance.v1.Service.Error;
import connectrpc.conformance.v1.Service.ServerStreamRequest;
import connectrpc.conformance.v1.Service.StreamResponseDefinition;
import connectrpc.conformance.v1.Service.UnaryResponseDefinition;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import rpcparity.v1.JournalOuterClass.InputEnd;
import rpcparity.v1.JournalOuterClass.Journal;

/**
 * Plays the script of one call, whichever library carries it. Each method of the service blocks,
 * and returns the scripted error if there is one.
 */
final class Player implements AutoCloseable {
  private final Exchange exchange;
  private final RequestInfo info;
  private final CallLog log;
  private final CountDownLatch cancelled = new CountDownLatch(1);
  private long sent;

  Player(Exchange exchange, Consumer<Journal> journal) {
    this.exchange = exchange;
    info = exchange.describe();
    log = new CallLog(info, journal);
    exchange.cancellation().thenRun(log::noteCancellation).thenRun(cancelled::countDown);
  }

  Optional<Error> unary(Message request, UnaryResponseDefinition script)
      throws InterruptedException {
    log.noteRequest(request);
    return replyOnce(script);
  }

  Optional<Error> clientStream() throws InterruptedException {
    var first = (ClientStreamRequest) read();
    if (first == null) {
      return replyOnce(UnaryResponseDefinition.getDefaultInstance());
    }
    readRest();
    return replyOnce(first.getResponseDefinition());
  }

  Optional<Error> serverStream(ServerStreamRequest request) throws InterruptedException {
    log.noteRequest(request);
    long rounds =
        Contract.headerValue(info.getRequestHeadersList(), Contract.REPEAT_HEADER)
            .map(Long::parseLong)
            .orElse(1L);
    openStream(request.getResponseDefinition());
    return finishStream(request.getResponseDefinition(), rounds);
  }

  Optional<Error> bidiStream() throws InterruptedException {
    var first = (BidiStreamRequest) read();
    if (first == null) {
      exchange.sendHeaders();
      return Optional.empty();
    }
    boolean more = first.getFullDuplex();
    if (!more) {
      readRest();
    }
    StreamResponseDefinition script = first.getResponseDefinition();
    openStream(script);
    while (more && sent < script.getResponseDataCount()) {
      sendNext(script);
      more = read() != null;
    }
    return finishStream(script, 1);
  }

  @Override
  public void close() {
    log.close(exchange.cancellation().isDone());
  }

  private Message read() throws InterruptedException {
    try {
      Message request = exchange.receive();
      if (request == null) {
        log.noteInputEnd(InputEnd.INPUT_END_CLEAN);
      } else {
        log.noteRequest(request);
      }
      return request;
    } catch (CancellationException failure) {
      log.noteInputEnd(InputEnd.INPUT_END_FAILED);
      throw failure;
    }
  }

  private void readRest() throws InterruptedException {
    while (read() != null) {}
  }

  private Optional<Error> replyOnce(UnaryResponseDefinition script) throws InterruptedException {
    exchange.setMetadata(script.getResponseHeadersList(), script.getResponseTrailersList());
    pause(script.getResponseDelayMs());
    if (script.hasError()) {
      return Optional.of(withInfo(script.getError()));
    }
    send(script.getResponseData());
    return Optional.empty();
  }

  private void openStream(StreamResponseDefinition script) {
    exchange.setMetadata(script.getResponseHeadersList(), script.getResponseTrailersList());
    exchange.sendHeaders();
  }

  private void sendNext(StreamResponseDefinition script) throws InterruptedException {
    pause(script.getResponseDelayMs());
    send(script.getResponseData((int) (sent % script.getResponseDataCount())));
  }

  private Optional<Error> finishStream(StreamResponseDefinition script, long rounds)
      throws InterruptedException {
    while (sent < rounds * script.getResponseDataCount()) {
      sendNext(script);
    }
    if (!script.hasError()) {
      return Optional.empty();
    }
    return Optional.of(sent == 0 ? withInfo(script.getError()) : script.getError());
  }

  private void send(ByteString data) throws InterruptedException {
    var payload = ConformancePayload.newBuilder().setData(data);
    RequestInfo news = log.takeInfo();
    if (sent == 0 || news.getRequestsCount() > 0) {
      payload.setRequestInfo(news);
    }
    sent++;
    log.noteReply();
    exchange.send(payload.build());
  }

  private Error withInfo(Error error) {
    return error.toBuilder().addDetails(Any.pack(log.takeInfo())).build();
  }

  private void pause(int milliseconds) throws InterruptedException {
    if (cancelled.await(Integer.toUnsignedLong(milliseconds), MILLISECONDS)) {
      throw new CancellationException();
    }
  }
}
