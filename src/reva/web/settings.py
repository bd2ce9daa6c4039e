"""Django's settings, from the environment. `start.configure` fills that in from the command's options."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from reva.web.addresses import is_loopback

DATA = Path(os.environ.get("REVA_DATA", "reva-data")).resolve()
HOST = os.environ.get("REVA_HOST", "127.0.0.1")
PUBLIC_URL = os.environ.get("REVA_PUBLIC_URL", "")
MAX_UPLOAD_BYTES = int(os.environ.get("REVA_MAX_UPLOAD_MB", "50")) << 20
MAX_REQUEST_BYTES = MAX_UPLOAD_BYTES + (256 << 10)  # A file at the limit comes with the rest of its form.
SECRET_KEY = os.environ.get("REVA_SECRET_KEY", "")  # Django refuses to sign anything with an empty key

DEBUG = False
INSTALLED_APPS = [
    "django.forms",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "reva.web",
    "reva.web.access",
    "reva.web.events",
    "reva.web.analysis",
    "reva.web.deciding",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "reva.web.access.guards.headers",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "reva.web.access.guards.Gate",
    "django.middleware.csrf.CsrfViewMiddleware",
    "reva.web.access.repeats.Repeats",
]
ROOT_URLCONF = "reva.web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "reva.web.access.guards.page_context",
            ]
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
TIME_ZONE = "UTC"
USE_I18N = False

_SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA / "reva.sqlite3",
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
    },
}
_database: dict[str, Any] = dict(dj_database_url.config() if os.environ.get("DATABASE_URL") else _SQLITE)
DATABASES = {"default": _database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Static files are served from where they are installed, so nothing is ever written there.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 600

DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_REQUEST_BYTES
DATA_UPLOAD_MAX_NUMBER_FILES = 200  # a class's work, at once; each is an open file meanwhile

# A laptop on a venue's network has several names and may change its address. Any is safe: a cookie is tied to the name
# it was set under, and the Host header only shapes links shown to an organiser who signed in under that name.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", HOST] if PUBLIC_URL or is_loopback(HOST) else ["*"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).netloc.removesuffix(f":{urlsplit(PUBLIC_URL).port}"))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
HTTPS = PUBLIC_URL.startswith("https:")
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = HTTPS
CSRF_COOKIE_NAME = "reva_csrf"
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "reva.web.access.guards.stale_form"
SECURE_HSTS_SECONDS = 86400 if HTTPS else 0
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if HTTPS else None

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "timed"}},
    "loggers": {name: {"handlers": ["stderr"], "level": "ERROR"} for name in ("django", "waitress", "reva.web")},
}
