"""Serve the app with waitress."""

from __future__ import annotations

import gc
import socket
import sys
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from threadpoolctl import threadpool_limits
from waitress.server import create_server

from reva.core.errors import RevaError
from reva.web.access import keys
from reva.web.addresses import origins

THREADS = 12
CONNECTIONS = 900  # phones keep theirs open; this stays under the usual limit of 1,024 open files


@dataclass(frozen=True)
class Server:
    """A server that is listening, with the addresses it answers at and a fresh link for the organiser."""

    origins: list[str]
    link: str
    waitress: Any

    def run(self) -> None:
        """Answer requests until Ctrl-C."""
        # A judge's request gives up the interpreter at each query, and would wait 5 ms each time behind a fit.
        sys.setswitchinterval(0.0005)
        gc.freeze()  # or each full collection would stop everyone to walk the imported libraries
        with threadpool_limits(1):  # a fit leaves the other cores to the judges
            self.waitress.run()


def listen(host: str, port: int) -> Server:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise RevaError(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host.") from None
    import_module(settings.ROOT_URLCONF)  # now, so that the first judge does not wait for the library to load
    waitress = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=CONNECTIONS,
        channel_timeout=30,
        cleanup_interval=5,
        asyncore_use_poll=True,
        max_request_body_size=settings.MAX_UPLOAD_BYTES + 1,  # refused on the header, before the body is read
        url_scheme="https" if settings.HTTPS else "http",
        ident="reva",
    )
    found = origins(host, listener.getsockname()[1])
    return Server(found, keys.link(settings.PUBLIC_URL or found[0], keys.new_organiser_link()), waitress)
