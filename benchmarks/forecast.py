"""Log loss on decided games, each foreseen from earlier days: dynamic against a tuned Elo, or against other packages.

    python benchmarks/forecast.py [FILE=SINCE...] [--peers]

Each file is tested with its points and without, and then come generated sports. Elo's k and home advantage are those
that do best on the tested games themselves, which flatters it. With --peers, everyone gets the last ten years without
points and is tested on the last three.
"""

from __future__ import annotations

import argparse
import copy
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import sports
from rating_peers import PEERS, peer_losses

import reva
from reva.core.calendar import spelled


def contests(files: list[str], are_halved: bool) -> Iterator[tuple[str, reva.Games, str | None]]:
    for path, _, since in (file.partition("=") for file in files):
        games = reva.read(path)
        if not are_halved:
            yield Path(path).stem, games, since or None
        wins = copy.copy(games)
        wins.points_a = wins.points_b = None
        yield f"{Path(path).stem}, wins only", wins, since or None
    yield "generated seasons", reva.Games(sports.seasons(0)[0]), None
    yield "generated tour", reva.Games(sports.tour(0, draws_a_week=1 if are_halved else 2)), None
    if not are_halved:
        yield "generated server", reva.Games(sports.server(0)), None


def against_elo(games: reva.Games, since: str | None) -> str:
    homes = (0, 25, 50, 75, 100) if games.home.any() else (0,)
    grid = [("elo", {"k": k, "home_advantage": home}) for k in (10, 15, 20, 25, 30, 40, 50, 65, 80) for home in homes]
    table = reva.backtest(games, ["dynamic", *grid], since=since).table
    ours, elo = (
        table.filter((table["method"] == "dynamic") == is_ours).row(0, named=True) for is_ours in (True, False)
    )
    error = elo["standard_error"] or ours["standard_error"]
    losses = f"{ours['log_loss']:.4f} | {elo['log_loss']:.4f} | {error:.4f}"
    return f"{ours['games']:,} | {losses} | {ours['log_loss'] / elo['log_loss']:.3f}"


def against_peers(games: reva.Games, _: str | None) -> str:
    end = games.date.max()
    games, start = games.since(spelled(end - 3652)), end - 1095
    games_in_order = np.argsort(games.date, kind="stable")
    ours = reva.backtest(games, ["dynamic"], since=spelled(start)).table.row(0, named=True)
    theirs = (peer_losses(peer, games, games_in_order, start) for peer in PEERS.values())
    return " | ".join([f"{ours['games']:,}", *(f"{loss:.4f}" for loss in (ours["log_loss"], *theirs))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--peers", action="store_true")
    given = parser.parse_args()
    others = list(PEERS) if given.peers else ["Tuned Elo", "Standard error of the difference", "Ratio"]
    print(f"| Games | Tested | `dynamic` | {' | '.join(others)} |\n|---|{'--:|' * (2 + len(others))}")
    for name, games, since in contests(given.files, given.peers):
        print(f"| {name} | {(against_peers if given.peers else against_elo)(games, since)} |", flush=True)


if __name__ == "__main__":
    main()
