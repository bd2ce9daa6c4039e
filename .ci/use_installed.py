"""Use an installed reva as a newcomer would: the command, compiled loops, templates and static files."""

import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import reva

REVA = str(Path(sys.executable).with_name("reva"))
assert not os.access(Path(reva.__file__).parent, os.W_OK), "the install should be read-only"

subprocess.run([REVA, "rank", "conference.csv", "--top", "20", "-o", "report.html", "-o", "out.xlsx"], check=True)
assert "P01" in Path("report.html").read_text("utf-8")
subprocess.run([REVA, "rank", "league.csv", "-m", "kemeny", "-o", "out.csv"], check=True)
subprocess.run([REVA, "decide", "conference.csv", "--top", "20", "--seed", "public", "-o", "call.reva"], check=True)
subprocess.run([REVA, "verify", "call.reva"], check=True, stdout=subprocess.DEVNULL)
subprocess.run([REVA, "feedback", "call.reva", "-o", "letters"], check=True)
assert "P01" in Path("letters", "feedback-P01.html").read_text("utf-8")

with socket.create_server(("127.0.0.1", 0)) as probe:
    port = probe.getsockname()[1]
site, fetch = f"http://127.0.0.1:{port}", build_opener(ProxyHandler({})).open
with subprocess.Popen(
    [REVA, "serve", "--data", "data", "--port", str(port)], stdout=subprocess.PIPE, text=True
) as server:
    try:
        link = next(found[0] for line in server.stdout if (found := re.search(rf"http://\S+:{port}/\S{{16,}}", line)))
        time.sleep(1)
        page = fetch(site + link.partition(str(port))[2], timeout=30).read().decode()
        stylesheet = re.search(r'href="(/static/[^"]+\.css[^"]*)"', page)[1]
        assert "{" in fetch(site + stylesheet, timeout=30).read().decode()
    finally:
        server.terminate()
print("The installed wheel works.")
