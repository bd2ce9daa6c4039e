"""Rating games, from a frame of text names to a ranked table. Each side gets the kind of frame that it prefers."""

from __future__ import annotations

from functools import cached_property, partial

import numpy as np
import polars as pl
from leagues import league, names, pairings
from race import Race

import reva

RANKIT = {"massey": "MasseyRanker", "colley": "ColleyRanker", "markov": "MarkovRanker", "offense-defense": "ODRanker"}
STYLES = {"length": 0.3, "headers": 0.05, "lists": 0.05, "bold": 0.1}
METHODS = ["spread", "bradley-terry", "keener", "hits", *RANKIT]


class League:
    """The peers' forms of the input are made in the first, cold run and kept for the timed ones."""

    def __init__(self, teams: int, games: int, seed: int, shape: str = "random", points: bool = True) -> None:
        self.frame = league(teams, games, seed, shape, points)[0]

    @cached_property
    def pandas(self):
        return self.frame.to_pandas()

    @cached_property
    def for_evalica(self):
        """Plain lists, which it reads faster than a frame's columns."""
        from evalica import Winner

        winners = [Winner.X if side == "home" else Winner.Y for side in self.frame["winner"]]
        return self.frame["home"].to_list(), self.frame["away"].to_list(), winners


def ours(method: str, data: League | Judged) -> object:
    return reva.rank(reva.Games(data.frame), method).table


def rankit(method: str, data: League) -> object:
    from rankit import Ranker
    from rankit.Table import Table

    return getattr(Ranker, RANKIT[method])().rank(Table(data.pandas, list(data.pandas.columns)))


def evalica(method: str, data: League) -> object:
    import evalica

    return getattr(evalica, method.replace("-", "_"))(*data.for_evalica).scores


def arena_rank(data: League) -> object:
    from arena_rank.models.bradley_terry import BradleyTerry
    from arena_rank.utils.data_utils import PairDataset

    dataset = PairDataset.from_pandas(data.pandas, ["home", "away"], outcome_map={"home": 1.0, "away": 0.0})
    return np.asarray(BradleyTerry(len(dataset.competitors)).fit(dataset).params["ratings"])


class Judged:
    """The size of a large study of marking: 35 judges of mixed care make 35,000 comparisons of 2,150 scripts."""

    def __init__(self, seed: int, items: int = 2_150, votes: int = 35_000, judges: int = 35) -> None:
        random = np.random.default_rng(seed)
        (a, b), judge = pairings(items, votes, "random", random), random.integers(judges, size=votes)
        quality, care = random.normal(size=items), random.uniform(0.5, 1.5, judges)
        won = care[judge] * (quality[a] - quality[b]) > random.logistic(size=votes)
        sides = {"left": names(a), "right": names(b), "winner": names(np.where(won, a, b))}
        self.frame = pl.DataFrame({"judge": "j" + names(judge), **sides})

    @cached_property
    def pandas(self):
        return self.frame.rename({"judge": "worker", "winner": "label"}).to_pandas()


def crowd_kit(data: Judged) -> object:
    from crowdkit.aggregation import NoisyBradleyTerry

    return NoisyBradleyTerry().fit_predict(data.pandas)


class Styled:
    """Votes between 130 models, a fifth of them ties, swayed by four features of style."""

    def __init__(self, seed: int, models: int = 130, votes: int = 1_000_000) -> None:
        random = np.random.default_rng(seed)
        (a, b), quality = pairings(models, votes, "random", random), random.normal(0, 0.6, models)
        habits, columns = random.normal(size=(len(STYLES), models)), {"model_a": names(a), "model_b": names(b)}
        lead = quality[a] - quality[b] + random.logistic(size=votes)
        for (style, worth), habit in zip(STYLES.items(), habits, strict=True):
            of_a, of_b = (habit[side] + random.normal(size=votes) for side in (a, b))
            columns |= {f"{style}_a": of_a, f"{style}_b": of_b}
            lead += worth * (of_a - of_b)
        columns["winner"] = pl.Series(["model_b", "tie", "model_a"]).gather(np.digitize(lead, [-0.5, 0.5]))
        self.frame = pl.DataFrame(columns)

    @cached_property
    def pandas(self):
        gaps = {style: pl.col(f"{style}_a") - pl.col(f"{style}_b") for style in STYLES}
        return self.frame.select("model_a", "model_b", "winner", **gaps).to_pandas()


def style_control(data: Styled) -> object:
    from arena_rank.models.contextual_bradley_terry import ContextualBradleyTerry
    from arena_rank.utils.data_utils import ContextualPairDataset

    dataset = ContextualPairDataset.from_pandas(data.pandas, list(STYLES))
    model = ContextualBradleyTerry(len(dataset.competitors), len(STYLES))
    return np.asarray(model.compute_ratings_and_cis(dataset)["rating_lower"])


def dated(seed: int) -> pl.DataFrame:
    days = pl.Series("date", np.random.default_rng(seed).integers(20_000, size=1_000_000)).cast(pl.Date)
    return league(200, len(days), seed)[0].with_columns(days.cast(pl.String))


def every_method(data: League) -> None:
    games = reva.Games(data.frame)
    for method in METHODS:
        assert reva.rank(games, method).info["converged"], method


def job(method: str, teams: int, games: int) -> str:
    return f"{method}, {teams:,} teams x {games:,} games"


RACES = [
    Race(
        job(method, teams, games),
        partial(League, teams, games),
        partial(ours, method),
        "rankit",
        partial(rankit, method),
        target,
    )
    for teams, games, target in [(350, 5_500, 2), (200, 1_000_000, 5), (20_000, 1_000_000, 5)]
    for method in RANKIT
    if (method, teams) != ("colley", 20_000)
]
RACES += [
    Race(
        job(method, 200, 1_000_000),
        partial(League, 200, 1_000_000, points=False),
        partial(ours, method),
        "evalica",
        partial(evalica, method),
        10,
    )
    for method in ("bradley-terry", "elo")
]
RACES += [
    Race(
        job("bradley-terry with intervals", 20_000, 1_000_000),
        partial(League, 20_000, 1_000_000, points=False),
        partial(ours, "bradley-terry"),
        "arena-rank, without intervals",
        arena_rank,
        5,
        compiles=True,
    ),
    Race(
        "bradley-terry with 35 judges, 2,150 items x 35,000 votes",
        Judged,
        partial(ours, "bradley-terry"),
        "crowd-kit's NoisyBradleyTerry",
        crowd_kit,
        20,
    ),
    Race(
        "bradley-terry with four covariates and intervals, 130 models x 1,000,000 votes",
        Styled,
        lambda data: reva.rank(reva.Games(data.frame, covariates=list(STYLES))).table,
        "arena-rank's style control",
        style_control,
        5,
        compiles=True,
    ),
    Race(
        "spread with a half-life, 200 teams x 1,000,000 games in text dates",
        dated,
        lambda frame: reva.rank(reva.Games(frame).by_recency(half_life=365)),
        budget=1,
    ),
]
# rankit's Colley forms a dense matrix, which takes over 6 GB and minutes at 20,000 teams.
RACES += [
    Race(job(method, teams, games), partial(League, teams, games), partial(ours, method), budget=budget)
    for method, teams, games, budget in [
        ("colley", 20_000, 1_000_000, 1),
        ("spread", 350, 5_500, 0.1),
        ("spread", 20_000, 1_000_000, 2),
        ("keener", 20_000, 1_000_000, 1),
    ]
]
RACES += [
    Race(
        f"{job('eight methods', 5_000, 50_000)}, {shape}",
        partial(League, 5_000, 50_000, shape=shape),
        every_method,
        budget=5,
    )
    for shape in ("ladder", "groups", "power law")
]
RACES += [
    Race(
        "only reading the names and results, 200 teams x 1,000,000 games",
        partial(League, 200, 1_000_000, points=False),
        lambda data: reva.Games(data.frame),
    )
]
