package rpcparity;

import connectrpc.conformance.v1.ServerCompat.ServerCompatRequest;
import connectrpc.conformance.v1.ServerCompat.ServerCompatResponse;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Consumer;
import rpcparity.v1.JournalOuterClass.Journal;

/** Runs the process as a server program. */
final class ServerProgram {
  private static final String HOST = "127.0.0.1";

  interface Library {
    /** Starts a server and returns its port. */
    int listen(ServerCompatRequest request, InetSocketAddress address, Consumer<Journal> journal)
        throws IOException;
  }

  private ServerProgram() {}

  /** Serves until SIGTERM ends the process. */
  static void run(Library library) throws IOException, InterruptedException {
    byte[] frame = Stdio.read();
    if (frame == null) {
      throw new EOFException("stdin closed before a ServerCompatRequest arrived");
    }
    ServerCompatRequest request = ServerCompatRequest.parseFrom(frame);
    Consumer<Journal> journal = request.getKeepJournal() ? Stdio::write : unwanted -> {};
    int port = library.listen(request, new InetSocketAddress(HOST, 0), journal);
    var response = ServerCompatResponse.newBuilder().setHost(HOST).setPort(port);
    if (request.getUseTls()) {
      response.setPemCert(request.getServerCreds().getCert());
    }
    Stdio.write(response.build());
    Thread.currentThread().join();
  }
}
