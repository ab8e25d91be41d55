package rpcparity;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import connectrpc.conformance.v1.ClientCompat.ClientCompatRequest;
import connectrpc.conformance.v1.Service.ServerStreamRequest;
import connectrpc.conformance.v1.Service.UnaryRequest;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import rpcparity.v1.JournalOuterClass.Journal;

/** Passes the journals of in-process handlers to the calls that wait for them. */
final class Journals {
  /** The time that a handler gets to end, beyond its scripted delays. */
  private static final long GRACE_MS = 1000;

  private final Map<String, Expected> byAttempt = new ConcurrentHashMap<>();

  Expected expect(ClientCompatRequest request) {
    Expected expected = new Expected(request);
    byAttempt.put(expected.attempt, expected);
    return expected;
  }

  void take(Journal journal) {
    Expected expected = byAttempt.get(journal.getAttempt());
    if (expected != null) {
      expected.latest = journal;
      if (journal.getClosed()) {
        expected.closed.countDown();
      }
    }
  }

  final class Expected implements AutoCloseable {
    private final ClientCompatRequest request;
    private final String attempt;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile Journal latest;

    private Expected(ClientCompatRequest request) {
      this.request = request;
      attempt =
          Contract.headerValue(request.getRequestHeadersList(), Contract.ATTEMPT_HEADER).orElse("");
    }

    /** Gives the journal once it closes or the time is up, and none if no handler ran. */
    Optional<Journal> await(int replies)
        throws InterruptedException, InvalidProtocolBufferException {
      closed.await(remainingDelayMs(replies) + GRACE_MS, MILLISECONDS);
      return Optional.ofNullable(latest);
    }

    /** The longest that the script can still pause for, once so many replies have come. */
    private long remainingDelayMs(int replies) throws InvalidProtocolBufferException {
      if (request.getRequestMessagesCount() == 0) {
        return 0;
      }
      // Every request has its script in field 1, so one type can read each kind of script.
      Any first = request.getRequestMessages(0);
      return switch (request.getStreamType()) {
        case STREAM_TYPE_UNARY, STREAM_TYPE_CLIENT_STREAM ->
            UnaryRequest.parseFrom(first.getValue()).getResponseDefinition().getResponseDelayMs();
        default -> {
          var script = ServerStreamRequest.parseFrom(first.getValue()).getResponseDefinition();
          long left = Math.max(0, script.getResponseDataCount() - replies);
          yield left * script.getResponseDelayMs();
        }
      };
    }

    @Override
    public void close() {
      byAttempt.remove(attempt);
    }
  }
}
