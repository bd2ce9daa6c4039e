"""`reva serve`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from reva.cli.console import say

DataFolder = Annotated[
    Path, typer.Option("--data", envvar="REVA_DATA", metavar="DIR", help="Folder for the database and the secret key.")
]


def command(
    data: DataFolder = Path("reva-data"),
    host: Annotated[
        str, typer.Option(envvar="REVA_HOST", help="Address to listen on; 0.0.0.0 lets phones on the network in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="REVA_PORT", min=0, max=65535, help="0 picks a free port.")] = 8000,
    public_url: Annotated[
        str | None,
        typer.Option(envvar="REVA_PUBLIC_URL", metavar="URL", help="Address that people use, as behind a proxy."),
    ] = None,
) -> None:
    """Run judging events in the browser.

    Example: reva serve --host 0.0.0.0
    """
    from reva.web import addresses, start

    start.configure(data, host, public_url)
    start.migrate()
    from reva.web import database  # needs the settings
    from reva.web.server import listen

    server = listen(host, port)
    say(f"Serving at {', '.join(server.origins)} with data in {database.name()}. Ctrl-C stops.")
    if addresses.is_loopback(host) and not public_url:
        say("Only this computer can connect. For judges' phones, add --host 0.0.0.0.")
    typer.echo(f"Organiser's sign-in link: {server.link}")
    server.run()
