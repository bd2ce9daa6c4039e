"""Results of every shape, with names that could be mistaken for markup or mathematics."""

from functools import cache

import numpy as np

import reva

ODD = ["$x^{$", "a $5 or $6 \\frac", "東京 🎉", "<script>alert(1)</script>", '"><img src=//x>', "{{ 7*7 }}\x07"]


def scores(size, **options):
    random = np.random.default_rng(size)
    names = [*ODD, *(f"P{n}" for n in range(size))][:size]
    item = np.repeat(np.arange(size), 3)
    judge = (item * 2 + np.tile([0, 1, 3], size)) % max(size // 3, 5)
    frame = {
        "judge": [names[at % size] + str(at) for at in judge],
        "item": [names[at] for at in item],
        "title": [f"{ODD[at % 6]} and a long title {at}" for at in item],
        "track": [ODD[at % 2 + 2] for at in item],
        "room": item % 9,
        "score": np.rint(5 + 2 * random.normal(size=size)[item] + random.normal(size=3 * size) + judge % 3),
    }
    return reva.Scores(frame, **options)


def games():
    first, second = np.triu_indices(len(ODD), 1)
    sides = {"a": [ODD[at] for at in first], "b": [ODD[at] for at in second]}
    dates = [f"2024-01-{day:02}" for day in np.random.default_rng(0).permutation(15) + 1]
    return reva.Games(sides | {"score_a": second * 2, "score_b": first * 3, "date": dates})


MAKERS = {
    "panel": lambda: reva.rank(scores(20), top=5),
    "one item": lambda: reva.rank(scores(1), top=3),
    "long": lambda: reva.rank(scores(700), "zscore", top=300),
    "lower is better": lambda: reva.rank(scores(16, lower_is_better=True), "mean", top=4),
    "tracks": lambda: reva.rank(scores(12), top=2, within="track"),
    "rooms": lambda: reva.rank(scores(18), "mean", within="room"),
    "order": lambda: reva.rank(games(), "ranked-pairs", top=2),
    "all tied": lambda: reva.rank(reva.Lists.of([ODD, ODD[::-1]])),
    "infinite": lambda: reva.rank(reva.Lists.of([ODD, ODD]), "rating-aggregation", by="ratio", top=1),
    "methods": lambda: reva.compare(games(), ["massey", "elo", "colley"], test_from="2024-01-12", top=2),
    "methods in tracks": lambda: reva.compare(scores(12), ["mean", "zscore"], within="track"),
    "partial lists": lambda: reva.compare({ODD[0]: ODD[:3], ODD[3]: ODD[3:]}, top=2),
}


@cache
def made(name):
    return MAKERS[name]()
