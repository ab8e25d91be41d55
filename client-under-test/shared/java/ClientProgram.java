package rpcparity;

import connectrpc.conformance.v1.ClientCompat.ClientCompatRequest;
import connectrpc.conformance.v1.ClientCompat.ClientCompatResponse;
import connectrpc.conformance.v1.ClientCompat.ClientErrorResult;
import connectrpc.conformance.v1.ClientCompat.ClientResponseResult;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import rpcparity.Library.Connection;

/** Runs the process as a client program. */
final class ClientProgram {
  private final Library library;
  private final Journals journals = new Journals();
  private final Map<List<Object>, Connection> connections = new HashMap<>();

  ClientProgram(Library library) {
    this.library = library;
  }

  /** Makes each call on stdin as it arrives, and exits after the last. */
  void run() {
    try (ExecutorService calls = Executors.newVirtualThreadPerTaskExecutor()) {
      for (byte[] frame = Stdio.read(); frame != null; frame = Stdio.read()) {
        ClientCompatRequest request = ClientCompatRequest.parseFrom(frame);
        calls.execute(() -> Stdio.write(answer(request)));
      }
    } catch (IOException | IllegalArgumentException failure) {
      System.err.println("reading a ClientCompatRequest from stdin: " + failure.getMessage());
      System.exit(1);
    }
    // The threads of in-process servers would keep the process alive.
    System.exit(0);
  }

  private ClientCompatResponse answer(ClientCompatRequest request) {
    var response = ClientCompatResponse.newBuilder().setTestName(request.getTestName());
    try {
      response.setResponse(invoke(request));
    } catch (IOException | InterruptedException | RuntimeException notMade) {
      response.setError(ClientErrorResult.newBuilder().setMessage(notMade.toString()));
    }
    return response.build();
  }

  private ClientResponseResult.Builder invoke(ClientCompatRequest request)
      throws IOException, InterruptedException {
    if (Contract.headerValue(request.getRequestHeadersList(), Contract.OWN_CONNECTION_HEADER)
        .isEmpty()) {
      return call(shared(request), request);
    }
    // This call may break the connection, which must not fail other calls.
    Connection own = open(request);
    try {
      return call(own, request);
    } finally {
      own.close();
    }
  }

  private ClientResponseResult.Builder call(Connection connection, ClientCompatRequest request)
      throws IOException, InterruptedException {
    Sequence sequence = new Sequence(request, connection.newCall(request));
    if (!request.hasInProcess()) {
      return sequence.run();
    }
    try (Journals.Expected journal = journals.expect(request)) {
      ClientResponseResult.Builder result = sequence.run();
      journal.await(result.getPayloadsCount()).ifPresent(result::setJournal);
      return result;
    }
  }

  private synchronized Connection shared(ClientCompatRequest request) throws IOException {
    List<Object> setting =
        List.of(
            request.getHost(),
            request.getPort(),
            request.getServerTlsCert(),
            request.getClientTlsCreds(),
            request.getMessageReceiveLimit(),
            request.hasInProcess(),
            request.getInProcess());
    if (!connections.containsKey(setting)) {
      connections.put(setting, open(request));
    }
    return connections.get(setting);
  }

  private Connection open(ClientCompatRequest request) throws IOException {
    return request.hasInProcess() ? library.host(request, journals::take) : library.dial(request);
  }
}
