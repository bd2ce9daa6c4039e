from django.apps import AppConfig


class ProjectConfig(AppConfig):
    """Holds the templates and static files that all apps share."""

    name = "reva.web"
    label = "project"
