package rpcparity;

import static java.util.concurrent.TimeUnit.SECONDS;

import connectrpc.conformance.v1.ClientCompat.ClientCompatRequest;
import io.grpc.ChannelCredentials;
import io.grpc.ConnectivityState;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Server;
import io.grpc.TlsChannelCredentials;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import rpcparity.v1.JournalOuterClass.Journal;

/** The client program for grpc-java. */
public final class GrpcClient implements Library {
  private static final int CONNECT_WAIT_SECONDS = 3;

  public static void main(String[] arguments) {
    new ClientProgram(new GrpcClient()).run();
  }

  @Override
  public Connection dial(ClientCompatRequest request) throws IOException {
    var builder =
        Grpc.newChannelBuilderForAddress(
            request.getHost(), request.getPort(), credentials(request));
    return new GrpcConnection(channel(builder, request), () -> {});
  }

  @Override
  public Connection host(ClientCompatRequest request, Consumer<Journal> journal)
      throws IOException {
    String name = InProcessServerBuilder.generateName();
    int limit = request.getInProcess().getServerReceiveLimit();
    Server server = GrpcService.start(InProcessServerBuilder.forName(name), limit, journal);
    return new GrpcConnection(
        channel(InProcessChannelBuilder.forName(name), request), server::shutdownNow);
  }

  private static ManagedChannel channel(
      ManagedChannelBuilder<?> builder, ClientCompatRequest request) {
    return builder
        .maxInboundMessageSize(GrpcValues.maxSize(request.getMessageReceiveLimit()))
        .build();
  }

  private static ChannelCredentials credentials(ClientCompatRequest request) throws IOException {
    if (request.getServerTlsCert().isEmpty()) {
      return InsecureChannelCredentials.create();
    }
    var tls =
        TlsChannelCredentials.newBuilder().trustManager(request.getServerTlsCert().newInput());
    if (request.hasClientTlsCreds()) {
      var identity = request.getClientTlsCreds();
      tls.keyManager(identity.getCert().newInput(), Keys.asPkcs8(identity.getKey()));
    }
    return tls.build();
  }

  private record GrpcConnection(ManagedChannel channel, Runnable stopServer) implements Connection {
    @Override
    public Call newCall(ClientCompatRequest request) throws InterruptedException {
      if (request.hasTimeoutMs()) {
        awaitConnection();
      }
      return new GrpcCall(channel, request);
    }

    /**
     * A new JVM can spend a second loading the transport's classes, which would come out of the
     * call's deadline. If connecting fails, the call will say so.
     */
    private void awaitConnection() throws InterruptedException {
      for (ConnectivityState state = channel.getState(true);
          state == ConnectivityState.IDLE || state == ConnectivityState.CONNECTING;
          state = channel.getState(false)) {
        CountDownLatch changed = new CountDownLatch(1);
        channel.notifyWhenStateChanged(state, changed::countDown);
        if (!changed.await(CONNECT_WAIT_SECONDS, SECONDS)) {
          return;
        }
      }
    }

    @Override
    public void close() {
      channel.shutdown();
      stopServer.run();
    }
  }
}
