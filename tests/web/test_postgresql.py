"""A part of what `.ci/web` runs, so that a plain test run also tries PostgreSQL or says that it is missing."""

import os
import subprocess
import sys
from pathlib import Path

from web.support import need

SCRIPT = Path(__file__).parents[2] / ".ci" / "web"


def test_the_races_hold_on_postgresql():
    environment = os.environ | {"PYTHON": sys.executable}
    done = subprocess.run([SCRIPT, "tests/web/test_races.py"], env=environment, capture_output=True, text=True)
    need("PostgreSQL is not installed" not in done.stderr, "PostgreSQL is not installed")
    assert done.returncode == 0 and " passed" in done.stdout, done.stdout + done.stderr
