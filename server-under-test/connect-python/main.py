"""Serves service.py with pyvoy, an ASGI server that runs in an Envoy child process.

Hypercorn is lighter, but data for a stream that it has answered breaks the whole HTTP/2
connection, and with it whichever calls happen to be open.
"""

import asyncio
import signal
import sys

from pyvoy import PyvoyServer

from parity_server.program import HOST, announce, read_settings
from stubs.connectrpc.conformance.v1.server_compat_pb import ServerCompatRequest


def new_server(settings: ServerCompatRequest) -> PyvoyServer:
    creds = settings.server_creds if settings.use_tls else None
    return PyvoyServer(
        "service:app",
        address=HOST,
        tls_cert=creds.cert if creds else None,
        tls_key=creds.key if creds else None,
        tls_ca_cert=settings.client_tls_cert or None,
        tls_enable_http3=False,
        env={
            "PARITY_KEEP_JOURNAL": "1" if settings.keep_journal else "",
            "PARITY_RECEIVE_LIMIT": str(settings.message_receive_limit),
        },
        # The handlers write their journals there.
        stdout=sys.stdout.buffer,
        stderr=sys.stderr.buffer,
    )


async def serve(settings: ServerCompatRequest) -> None:
    async with new_server(settings) as server:
        announce(settings, server.listener_port)
        sys.exit(await server.wait())


if __name__ == "__main__":
    # Leaving by an exception cancels serve(), which stops the child.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    asyncio.run(serve(read_settings()))
