"""Note how many reviews each round dealt. Its tasks do not tell, since a later round may have taken some over."""

from typing import Any

from django.db import migrations


def note_sizes(apps: Any, editor: Any) -> None:
    dealt = apps.get_model("web", "Round").objects.using(editor.connection.alias).exclude(state="preview")
    for round in dealt:
        is_last = not dealt.filter(event=round.event_id, number__gt=round.number).exists()
        round.size = round.tasks.count() if is_last else len(round.plan)
        round.save(update_fields=["size"])


class Migration(migrations.Migration):
    dependencies = (("web", "0003_ways_to_judge"),)
    operations = (migrations.RunPython(note_sizes, migrations.RunPython.noop),)
