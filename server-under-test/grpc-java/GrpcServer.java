package rpcparity;

import connectrpc.conformance.v1.ServerCompat.ServerCompatRequest;
import io.grpc.InsecureServerCredentials;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;

/** The server program for grpc-java. */
public final class GrpcServer {
  private GrpcServer() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    ServerProgram.run((request, address, journal) -> {
      var builder = NettyServerBuilder.forAddress(address, credentials(request));
      return GrpcService.start(builder, request.getMessageReceiveLimit(), journal).getPort();
    });
  }

  private static ServerCredentials credentials(ServerCompatRequest request) throws IOException {
    if (!request.getUseTls()) {
      return InsecureServerCredentials.create();
    }
    var identity = request.getServerCreds();
    var tls =
        TlsServerCredentials.newBuilder()
            .keyManager(identity.getCert().newInput(), Keys.asPkcs8(identity.getKey()));
    if (!request.getClientTlsCert().isEmpty()) {
      tls.clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
          .trustManager(request.getClientTlsCert().newInput());
    }
    return tls.build();
  }
}
