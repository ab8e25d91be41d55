package rpcparity;

import connectrpc.conformance.v1.ClientCompat.ClientCompatRequest;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Server;
import io.grpc.TlsChannelCredentials;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import java.io.IOException;
import java.util.function.Consumer;
import rpcparity.v1.JournalOuterClass.Journal;

/** The client program for grpc-java. */
public final class GrpcClient implements Library {
  public static void main(String[] arguments) throws InterruptedException {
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
    public Call newCall(ClientCompatRequest request) {
      return new GrpcCall(channel, request);
    }

    @Override
    public void close() {
      channel.shutdown();
      stopServer.run();
    }
  }
}
