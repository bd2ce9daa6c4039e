"""A ranking as a run that trec_eval reads: `topic Q0 document rank score tag`."""

from __future__ import annotations

import io

import polars as pl

from reva.core.errors import RevaError
from reva.core.result import Result
from reva.core.wording import quoted
from reva.ranking.result import Ranking


def run_bytes(ranking: Result) -> bytes:
    """With `top`, the run stops at that depth.

    trec_eval orders by the score alone, so where the ratings do not fall with the rank, it is minus the rank.
    """
    if not isinstance(ranking, Ranking):
        raise RevaError("Only a ranking can be written as a TREC run.", kind="bad-output")
    table = ranking.table
    topic = table[ranking.within] if ranking.within else pl.repeat("1", len(table), eager=True)
    for names, pattern in ((table["item"], r"\s"), (topic.unique(), r"\s|^#")):
        if (unfit := names.str.contains(pattern)).any():
            cause = f"A TREC run cannot hold names with spaces, such as {quoted(names.filter(unfit), 3)}. Write .csv."
            raise RevaError(cause, kind="bad-output")
    run = pl.DataFrame({"topic": topic, "item": table["item"], "rating": table["rating"], "shared": table["rank"]})
    row = pl.int_range(pl.len())
    opens = (pl.col("topic") != pl.col("topic").shift()).fill_null(True)
    falls = opens | (pl.col("shared").diff() == 0) | (pl.col("rating").diff() < 0)
    is_score = run.select((falls & pl.col("rating").is_finite()).fill_null(False).all()).item()
    run = run.select(
        "topic",
        pl.lit("Q0").alias("iteration"),
        "item",
        (row - pl.when(opens).then(row).forward_fill() + 1).alias("rank"),
        pl.col("rating") if is_score else -pl.col("shared"),
        pl.lit(f"reva-{ranking.info['method']}").alias("tag"),
    )
    buffer = io.BytesIO()
    run = run if ranking.top is None else run.filter(pl.col("rank") <= ranking.top)
    run.write_csv(buffer, separator=" ", include_header=False, quote_style="never")
    return buffer.getvalue()
