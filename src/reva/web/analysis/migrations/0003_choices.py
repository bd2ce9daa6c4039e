from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("studio", "0002_claims"),)
    operations = (migrations.AddField("dataset", "choices", models.JSONField(default=dict)),)
