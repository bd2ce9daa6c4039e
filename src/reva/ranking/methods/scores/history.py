"""Earlier scores by the same judges, which teach the model their habits and do not compete."""

from __future__ import annotations

from dataclasses import replace
from functools import partial, update_wrapper

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.names import MISSING, locate
from reva.core.notes import Note, Setting
from reva.core.scores import Scores
from reva.core.wording import counted
from reva.models.scores import PanelFit
from reva.models.scores.screening import Screened, screen
from reva.ranking.registry import Method

_SAME_SPREAD = 1.5  # a history whose scores are spread more unlike today's than this was on another scale


def taught_by(history: object, method: Method, data: object) -> Method:
    """The method with the history bound to it, or an error that says why it can make no use of one."""
    if method.name != "calibrated" or not isinstance(data, Scores):
        cause = f" goes with judges' scores ranked by calibrated. {method.name} learns nothing from earlier scores."
    elif not isinstance(history, Scores):
        cause = f" must be Scores, as from reva.read(path), not {type(history).__name__}."
    elif data.anonymous or history.anonymous:
        cause = " tells of named judges, and these scores are anonymous."
    elif data.lower_is_better != history.lower_is_better:
        cause = " and the scores must run the same way, but in only one of them is lower better."
    elif (locate(history.judges, data.judges) == MISSING).all():
        cause = " shares no judge with these scores, so it can tell nothing of them. Are the names spelled alike?"
    else:
        return replace(method, function=update_wrapper(partial(method.function, history=history), method.function))
    raise RevaError(Setting("history"), cause, kind="history")


def with_history(scores: Scores, history: Scores) -> tuple[Scores, Note]:
    """Today's scores, items and judges, followed by the history's. An item of the same name is another item."""
    seat = locate(history.judges, scores.judges)
    returning, judges = seat[seat != MISSING], len(scores.judges)
    others = history.judges.filter(seat == MISSING)
    seat[seat == MISSING] = judges + np.arange(len(others))

    now, then = (screen(s.item, s.judge, s.score, s.weight, s.size, len(s.judges)) for s in (scores, history))
    judge, past = seat[history.judge][then.kept], then.score[then.kept]
    # Another year has another level, and perhaps another scale. The returning judges link the two.
    theirs, today = past[judge < judges], now.score[now.kept][np.isin(scores.judge[now.kept], returning)]
    if not len(theirs) or not len(today):  # as in one of several groups that are ranked on their own
        return scores, Note("history", "The history tells nothing of these judges.")
    stretch = now.score[now.kept].std() / past.std() if past.std() else 1
    past = today.mean() + (past - theirs.mean()) * (1 if 1 / _SAME_SPREAD < stretch < _SAME_SPREAD else stretch)

    weight = None
    if scores.weight is not None or history.weight is not None:
        usual = np.append(_by_judge(scores), np.ones(len(others)))
        relative = _weights(history) / _by_judge(history)[history.judge]
        weight = np.append(_weights(scores), usual[judge] * relative[then.kept])
    cluster = None
    if scores.cluster is not None or history.cluster is not None:
        cluster = np.append(_clusters(scores), _clusters(scores).max() + 1 + _clusters(history)[then.kept])
    joined = Scores(
        pl.concat([scores.items, history.items]),
        pl.concat([scores.judges, others]),
        np.append(scores.item, scores.size + history.item[then.kept]),
        np.append(scores.judge, judge),
        np.append(scores.score, past),
        weight=weight,
        cluster=cluster,
    )
    cause = (
        f"The history adds {counted(len(theirs), 'earlier score')} by {len(set(returning)):,} of the "
        f"{counted(judges, 'judge')}. They tell of the judges' habits, and their items do not compete."
    )
    return joined, Note("history", cause)


def without_history(fit: PanelFit, scores: Scores) -> PanelFit:
    """The fit of today's items, for the average of today's judges."""
    items, judges, size, screened = scores.size, len(scores.judges), len(scores.score), fit.screened
    average, belief = float(fit.leniency[:judges].mean()), fit.posterior.take(np.arange(items))
    return replace(
        fit,
        posterior=replace(belief, mean=belief.mean + average),
        quality_sd=fit.quality_sd[:items],
        screened=Screened(
            screened.score[:size],
            screened.wild[screened.wild < size],
            screened.pulled_in[screened.pulled_in < size],
            screened.rescaled[screened.rescaled < judges],
        ),
        screened_mean=fit.screened_mean[:items],
        difficulty_met=fit.difficulty_met[:items],
        leniency_met=fit.leniency_met[:items] - average,
        unshrunk=fit.unshrunk[:items] + average,
        disagree=fit.disagree[:items],
        leniency=fit.leniency[:judges] - average,
        leniency_sd=fit.leniency_sd[:judges],
        scale=fit.scale[:judges],
        noise=fit.noise[:judges],
        contrary=fit.contrary[:judges],
    )


def _weights(scores: Scores) -> Floats:
    return np.ones(len(scores.score)) if scores.weight is None else scores.weight


def _by_judge(scores: Scores) -> Floats:
    return np.bincount(scores.judge, _weights(scores)) / scores.judge_counts()


def _clusters(scores: Scores) -> Ints:
    return np.zeros_like(scores.item) if scores.cluster is None else scores.cluster
