"""`reva verify`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from reva.cli import common
from reva.cli.decide import deliver


def command(
    record: Annotated[Path, typer.Argument(metavar="RECORD", help="A .reva file that `reva decide` wrote.")],
    fingerprint: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The fingerprint in the minutes, or its first 16 characters.")
    ] = None,
    hide_judges: common.HideJudgesFlag = False,
    outputs: common.OutputFlag = None,
) -> None:
    """Redo a decision from its record, and say whether today's model would differ. A changed record is refused.

    Example: reva verify call.reva -o meeting.html
    """
    from reva.decision.verify import verify
    from reva.report.terminal import printable
    from reva.report.text.decision import draws, headline

    common.check_outputs(outputs, [record])
    decision = verify(record, fingerprint=fingerprint)
    if outputs:
        deliver(decision, hide_judges, common.Format.table, outputs)
    match = ", as you gave it." if fingerprint else ". Check it against the minutes."
    lines = [
        f"Verified: the estimates, rules and seed in {record.name} give its outcome exactly.",
        f"It was written by reva {decision.info['reva']}. Its fingerprint is {decision.fingerprint}{match}",
        headline(decision),
        *draws(decision),
        decision.notes[0],
    ]
    common.emit("\n".join(map(printable, lines)))
