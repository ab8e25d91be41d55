name: grpc-java
version: 1.86.0
command:
  - "${tool:java}"
  # The JVM's own warnings would go to stdout, among the frames.
  - -Xlog:disable
  - -Xlog:all=warning:stderr
  # Netty loads a native library, of which Java would warn at every start.
  - --enable-native-access=ALL-UNNAMED
  # A short run is over before the optimising compiler or a parallel collector pays off.
  - -XX:TieredStopAtLevel=1
  - -XX:+UseSerialGC
  - -cp
  - "${build}/target/programs.jar"
  - rpcparity.GrpcServer
toolchain:
  - { name: java, install: "a JDK, 25 or later, from https://adoptium.net/" }
  - { name: mvn, install: "Maven 3.10 or later, from https://maven.apache.org/install.html" }
build:
  inputs:
    - ../../proto
    - ../../client-under-test/grpc-java
    - ../../client-under-test/shared/java
    - ../../server-under-test/grpc-java
    - ../../server-under-test/shared/java
  directory: ../../server-under-test/shared/java
  steps:
    - ["${tool:mvn}", --batch-mode, --quiet, package]
features:
  versions: [HTTP_VERSION_2]
  protocols: [PROTOCOL_GRPC]
  codecs: [CODEC_PROTO]
  supportsTlsClientCerts: true
  supportsConnectGet: false
extensions: [journal, flow-control]
