"""One pass over the outbox: `dispatch.py URL NAME`."""

import json
import sys
from contextlib import closing
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit


def post(url: str, method: str, request: dict[str, Any]) -> dict[str, Any]:
    headers = {"content-type": "application/json"}
    with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("POST", f"/outbox.v1.{method}", json.dumps(request), headers)
        reply: dict[str, Any] = json.load(connection.getresponse())
        return reply


def outbox(url: str, method: str, request: dict[str, Any]) -> dict[str, Any]:
    reply = post(url, f"OutboxService/{method}", request)
    if "code" in reply:
        sys.exit(f"{method} failed: {reply}")
    return reply


def main(url: str, name: str) -> None:
    for effect_id in outbox(url, "Claim", {}).get("effectIds", []):
        delivery = post(url, "ConnectorService/Deliver", {"effectId": effect_id})
        receipt, error = delivery.get("receipt"), delivery.get("code")
        attempt = {"dispatcher": name, "receipt": receipt, "error": error}
        outbox(url, "RecordAttempt", {"effectId": effect_id, "attempt": attempt})


if __name__ == "__main__":
    main(*sys.argv[1:])
