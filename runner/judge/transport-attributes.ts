/** OpenTelemetry attributes and labels that name the transport, under their present and former names. */
export const TRANSPORT_ATTRIBUTES: ReadonlySet<string> = new Set(
  `
    rpc.system rpc.system.name server.address server.port client.address client.port
    network.protocol.name network.protocol.version network.transport network.type
    network.peer.address network.peer.port network.local.address network.local.port
    net.transport net.peer.name net.peer.port net.host.name net.host.port net.sock.peer.addr net.sock.peer.port`
    .trim()
    .split(/\s+/),
);
