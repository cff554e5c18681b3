"""Put on a peer's PYTHONPATH: stops any look-up or connection beyond loopback, and writes it down."""

import os
import sys
from pathlib import Path

_LOOPBACK = ("127.0.0.1", "::1", "localhost", b"127.0.0.1", None)


def _audit(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in _LOOPBACK:
        with Path(os.environ["REFUSED_HOSTS_FILE"]).open("a") as record:
            print(host, file=record)
        raise OSError(f"only loopback may be reached, not {host}")


sys.addaudithook(_audit)
