from django.apps import AppConfig


class EventsConfig(AppConfig):
    name = "reva.web.events"
    label = "web"  # Stored databases and backups know the tables by this name.
