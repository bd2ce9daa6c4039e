"""Ticked criteria and their typed weights become one list of pairs, and the order of a date becomes a yes or a no."""

from typing import Any

from django.db import migrations


def convert(apps: Any, _: Any) -> None:
    for job in apps.get_model("studio", "Job").objects.defer("result").order_by("pk"):
        options = job.settings.get("options", {})
        weights = dict.fromkeys(options.pop("criteria", ()), 1.0)
        for criterion in filter(None, options.pop("weights", "").split(",")):
            name, _, weight = criterion.rpartition("=") if "=" in criterion else (criterion, "", "1")
            try:
                weights[name.strip()] = float(weight)
            except ValueError:  # The reading was refused for it.
                weights[name.strip()] = 1.0
        if weights:
            options["criteria"] = [[name, weight] for name, weight in weights.items()]
        if "day_first" in options:
            options["day_first"] = options["day_first"] == "day"
        job.save(update_fields=["settings"])
        if job.task == "analyse":
            choices = {name: job.settings[name] for name in ("methods", "shared")}
            apps.get_model("studio", "DataSet").objects.filter(pk=job.dataset_id).update(choices=choices)


class Migration(migrations.Migration):
    dependencies = (("studio", "0003_choices"),)
    operations = (migrations.RunPython(convert),)
