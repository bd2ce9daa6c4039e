"""Open a data folder: its secret key, Django's settings and the database's tables."""

from __future__ import annotations

import os
import secrets
from pathlib import Path

import django
from django.core.exceptions import ImproperlyConfigured

from reva.core.errors import RevaError
from reva.web.addresses import public_origin


def configure(data: Path, host: str = "127.0.0.1", public_url: str | None = None) -> None:
    """Set Django up on `data`, creating what is missing there so that only its owner can read it."""
    origin = public_origin(public_url) if public_url else ""
    if not os.environ.get("REVA_MAX_UPLOAD_MB", "1").isdecimal():
        raise RevaError("REVA_MAX_UPLOAD_MB must be a whole number of megabytes.")
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.environ.get("DATABASE_URL"):
            (data / "reva.sqlite3").touch(mode=0o600)  # SQLite gives its side files the same mode
        os.environ.setdefault("REVA_SECRET_KEY", _secret_key(data / "secret-key"))
    except OSError as error:
        raise RevaError(f"Cannot keep data in {data}: {error.strerror}. Choose another folder with --data.") from None
    os.environ.update(
        DJANGO_SETTINGS_MODULE="reva.web.settings", REVA_DATA=str(data), REVA_HOST=host, REVA_PUBLIC_URL=origin
    )
    try:
        django.setup()
    except (ImproperlyConfigured, ValueError):  # their messages may quote the password
        raise RevaError(
            "Cannot use DATABASE_URL. It must look like postgres://user:password@host/name, "
            "and the driver must be installed: pip install 'psycopg[binary]'."
        ) from None


def migrate() -> None:
    from reva.web import database  # needs the settings

    database.check()
    database.migrate()


def _secret_key(path: Path) -> str:
    path.touch(mode=0o600)
    if not path.read_text():
        path.write_text(secrets.token_urlsafe(48))
    return path.read_text().strip()
