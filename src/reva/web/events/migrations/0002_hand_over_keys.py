"""The table of keys passes to the access app."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = (("web", "0001_initial"),)
    operations = (migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Key")]),)
