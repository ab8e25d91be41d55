package rpcparity;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import connectrpc.conformance.v1.Service.ConformancePayload.RequestInfo;
import connectrpc.conformance.v1.Service.Header;
import java.util.function.Consumer;
import rpcparity.v1.JournalOuterClass.InputEnd;
import rpcparity.v1.JournalOuterClass.Journal;
import rpcparity.v1.Wire.HeaderField;

/** Keeps what one handler has seen, both for echoing and for the journal. */
final class CallLog {
  private final Consumer<Journal> sink;
  private final Journal.Builder journal = Journal.newBuilder();
  private final RequestInfo.Builder notEchoed;

  CallLog(RequestInfo info, Consumer<Journal> sink) {
    this.sink = sink;
    notEchoed = info.toBuilder();
    Contract.headerValue(info.getRequestHeadersList(), Contract.ATTEMPT_HEADER)
        .ifPresent(journal::setAttempt);
    for (Header header : info.getRequestHeadersList()) {
      journal.addRequestHeaders(
          HeaderField.newBuilder().setName(header.getName()).addAllValue(header.getValueList()));
    }
    if (info.hasTimeoutMs()) {
      journal.setTimeoutMs(info.getTimeoutMs());
    }
    sink.accept(journal.build());
  }

  /** Returns the whole info the first time, and then only the requests since the last time. */
  RequestInfo takeInfo() {
    RequestInfo info = notEchoed.build();
    notEchoed.clear();
    return info;
  }

  synchronized void noteRequest(Message request) {
    Any packed = Any.pack(request);
    notEchoed.addRequests(packed);
    journal.addRequests(packed);
  }

  synchronized void noteInputEnd(InputEnd end) {
    journal.setInputEnd(end);
  }

  synchronized void noteReply() {
    if (!journal.getCancelled()) {
      journal.setResponsesSent(journal.getResponsesSent() + 1);
    }
  }

  synchronized void noteCancellation() {
    if (!journal.getClosed()) {
      sink.accept(journal.setCancelled(true).build());
    }
  }

  synchronized void close(boolean cancelled) {
    sink.accept(journal.setCancelled(cancelled).setClosed(true).build());
  }
}
