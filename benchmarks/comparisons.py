"""How bradley-terry does on generated votes with one flaw each, and on real comparative judgement data.

python benchmarks/comparisons.py [FILE...]

Each FILE has the columns judge, candidate_chosen and candidate_not_chosen. Without files, the flaws are measured.
"""

from __future__ import annotations

import argparse
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
from leagues import names, pairings

import reva
from reva.models.comparisons.bradley_terry import fit_votes
from reva.models.comparisons.votes import Votes

ITEMS, REPEATS, FOLDS = 20, 100, 5
TEXTBOOK = dict.fromkeys(["advantage", "ties", "judges", "clusters", "divisions", "covariates"], False)
RELIABILITIES = {"one judge of five backwards": [-1, 1, 1, 1, 1], "two judges of five at random": [0, 0, 1, 1, 1]}
FLAWS = ["none", "the first shown is favoured", "length is favoured", "15 shared prompts", "two divisions, four links"]


def flawed(flaw: str, random: np.random.Generator) -> tuple[reva.Games, np.ndarray]:
    """950 votes by five judges. Strengths have a deviation of 0.7."""
    truth, (a, b) = random.normal(0, 0.7, ITEMS), pairings(ITEMS, 950, "random", random)
    lead, more, judge = np.zeros(len(a)), {}, random.integers(5, size=len(a))
    if flaw == "the first shown is favoured":
        (a, b), lead = np.repeat(list(combinations(range(ITEMS), 2)), 5, axis=0).T, lead + 0.8
    elif flaw == "length is favoured":
        habit = random.normal(size=ITEMS)
        more = {"length": habit[a] - habit[b] + random.normal(size=len(a))}
        lead = 0.6 * more["length"]
    elif flaw == "15 shared prompts":
        prompt, knack = random.integers(15, size=len(a)), random.normal(0, 1.2, (ITEMS, 15))
        lead, more = knack[a, prompt] - knack[b, prompt], {"prompt": prompt}
    elif flaw == "two divisions, four links":
        truth[:10] += 1.4
        b = a // 10 * 10 + (a + random.integers(1, 10, len(a))) % 10
        b[:4] = (a[:4] + 10) % ITEMS
    lead = lead + np.array(RELIABILITIES.get(flaw, [1] * 5))[judge] * (truth[a] - truth[b])
    winner = np.where(lead > random.logistic(size=len(a)), a, b)
    frame = pl.DataFrame({"judge": judge, "a": names(a), "b": names(b), "winner": names(winner), **more})
    return reva.Games(frame, **({"covariates": ["length"]} if "length" in more else {})), truth


def judged(games: reva.Games, truth: np.ndarray, options: dict[str, bool]) -> tuple[float, float]:
    """The share of pairs in the wrong order, and of 90% rank ranges that hold the true rank."""
    table = reva.rank(games, **options).table
    truth = truth[table["item"].str.slice(1).cast(int)]
    place = 1 + (truth > truth[:, None]).sum(axis=1)
    wrong = (truth > truth[:, None])[np.triu_indices(ITEMS, 1)]
    return wrong.mean(), np.mean((table["rank_low"].to_numpy() <= place) & (place <= table["rank_high"].to_numpy()))


def flaws() -> None:
    print("| Flaw | Wrong pairs | textbook | Ranges that hold | textbook |\n|---|--:|--:|--:|--:|")
    for flaw in [*FLAWS, *RELIABILITIES]:
        trials = [flawed(flaw, np.random.default_rng(seed)) for seed in range(REPEATS)]
        ours, textbook = np.mean([[judged(*trial, options) for options in ({}, TEXTBOOK)] for trial in trials], axis=0)
        print(f"| {flaw} | {ours[0]:.1%} | {textbook[0]:.1%} | {ours[1]:.0%} | {textbook[1]:.0%} |", flush=True)


def paired_by_results(truth: np.ndarray, rounds: int, random: np.random.Generator) -> reva.Games:
    """Each round pairs neighbours in the ratings so far, which are only lightly shrunk."""
    size, (winner, loser), standing = len(truth), np.zeros((2, 0), dtype=int), np.zeros(len(truth))
    for _ in range(rounds):
        a, b = np.argsort(standing + random.normal(0, 0.1, size)).reshape(-1, 2).T
        won = truth[a] - truth[b] > random.logistic(size=len(a))
        winner, loser = np.append(winner, np.where(won, a, b)), np.append(loser, np.where(won, b, a))
        standing = fit_votes(Votes(size, winner, loser, np.ones(len(winner))), 0.2).strengths
    return reva.Games({"winner": names(winner), "loser": names(loser)})


def adaptive() -> None:
    print("\n| True deviation | Intervals that hold | Rank ranges that hold |\n|--:|--:|--:|")
    for deviation in (1, 2, 3):
        held = []
        for random in map(np.random.default_rng, range(REPEATS // 2)):
            truth = random.normal(0, deviation, 60)
            table = reva.rank(paired_by_results(truth, 10, random)).table
            truth = (truth - truth.mean())[table["item"].str.slice(1).cast(int)]
            place = 1 + (truth > truth[:, None]).sum(axis=1)
            low, high, first, last = table.select("low", "high", "rank_low", "rank_high").to_numpy().T
            held.append([np.mean((low <= truth) & (truth <= high)), np.mean((first <= place) & (place <= last))])
        print("| {} | {:.0%} | {:.0%} |".format(deviation, *np.mean(held, axis=0)), flush=True)


def held_out_loss(games: reva.Games, weigh_judges: bool) -> float:
    """The log loss of votes left out of the fit, predicted from the ratings alone."""
    losses = []
    for seed in range(int(np.clip(20_000 // len(games), 1, 6))):
        fold = np.random.default_rng(seed).integers(FOLDS, size=len(games))
        for out in (fold == number for number in range(FOLDS)):
            judge = games.judge[~out] if weigh_judges else None
            strengths = fit_votes(
                Votes(games.size, games.a[~out], games.b[~out], games.result[~out], judge=judge)
            ).strengths
            losses.append(np.logaddexp(0, strengths[games.b[out]] - strengths[games.a[out]]))
    return float(np.concatenate(losses).mean())


def real(files: list[Path]) -> None:
    print("| Data | Separation | Split-half | Log loss | with judges alike |\n|---|--:|--:|--:|--:|")
    for path in files:
        games = reva.read(path, winner="candidate_chosen", loser="candidate_not_chosen")
        separation, split_half = reva.rank(games, reliability=True).info["reliability"].values()
        losses = " | ".join(f"{held_out_loss(games, weigh):.4f}" for weigh in (True, False))
        print(f"| {path.stem} | {separation:.3f} | {split_half:.3f} | {losses} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    if files := parser.parse_args().files:
        real(files)
    else:
        flaws()
        adaptive()
