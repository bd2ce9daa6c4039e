"""Serve the app with waitress."""

from __future__ import annotations

import gc
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from threadpoolctl import threadpool_limits
from waitress.server import create_server

from reva.core.errors import RevaError
from reva.web.access import keys
from reva.web.addresses import origins
from reva.web.analysis import runner

THREADS = 12
CONNECTIONS = 900  # Phones keep theirs open.
_OTHER_FILES = 124  # Each thread's database files, static files being sent, and the workers' pipes.
_SELECT_LIMIT = 500  # Windows has no poll, and its select stops at 512 sockets.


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
        runner.resume()
        with threadpool_limits(1):  # a fit leaves the other cores to the judges
            self.waitress.run()


def listen(host: str, port: int) -> Server:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise RevaError(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host.") from None
    import_module(settings.ROOT_URLCONF)  # now, so that the first judge does not wait for the library to load
    connections = _most_connections()
    is_tight = connections < CONNECTIONS  # Then idle connections must soon make way for those that wait.
    waitress = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=connections,
        channel_timeout=3 if is_tight else 30,
        cleanup_interval=1 if is_tight else 5,
        asyncore_use_poll=True,
        max_request_body_size=settings.MAX_REQUEST_BYTES + 1,  # refused on the header, before the body is read
        url_scheme="https" if settings.HTTPS else "http",
        ident="reva",
    )
    waitress.maintenance = partial(_dismiss_idle, waitress)
    found = origins(host, listener.getsockname()[1])
    return Server(found, keys.link(settings.PUBLIC_URL or found[0], keys.new_organiser_link()), waitress)


def _dismiss_idle(waitress: Any, now: float) -> None:
    """waitress would close them while it polls them, and so reset a new connection that takes a freed number."""
    for channel in list(waitress.active_channels.values()):
        if not channel.requests and channel.last_activity < now - waitress.adj.channel_timeout:
            channel.will_close = True


def _most_connections() -> int:
    """Ask for enough open files, which macOS does not give unasked, and keep within what is granted."""
    if sys.platform == "win32":
        return _SELECT_LIMIT
    import resource

    granted, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * CONNECTIONS + _OTHER_FILES  # A connection may also hold the file that it is being sent.
    if granted != resource.RLIM_INFINITY and granted < wanted:
        with suppress(ValueError, OSError):
            raised = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, ceiling))
            granted = raised
        return min(CONNECTIONS, max(granted - _OTHER_FILES, granted // 4))
    return CONNECTIONS
