from django.apps import AppConfig


class AnalysisConfig(AppConfig):
    name = "reva.web.analysis"
    label = "studio"  # Stored databases and backups know the tables by this name.
