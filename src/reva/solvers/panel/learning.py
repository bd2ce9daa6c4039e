"""One step towards the variances and the judges' habits that best explain the scores.

The priors are weak and in standard units, where the scores have variance 1. They steady a tiny panel and fade in a
large one.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reva.arrays import Floats
from reva.solvers.panel.design import Design, reciprocal
from reva.solvers.panel.model import Parameters, Posterior

T = dict(
    u0=0.35,
    ut=1.5,
    b0=0.15,
    bt=1.0,
    g0=0.01,
    g1=0.5,
    gt=1.5,
    gt1=1.0,
    ts=0.2,
    nu=8,
    rho=0.4,
    back=0.5,
    eb=10,
    ebn=10,
    floor=0.1,
    tol=0.01,
    infl=1.0,
    cap=0,
    kh=1,
    rel=0,
    alone=1,
    gp=1,
    mem=3,
)


def starting_point(design: Design, covariates: int) -> Parameters:
    ones = np.ones(design.judges)
    return Parameters(
        np.zeros(covariates), T["u0"], _usual_batch(design), T["b0"], 0.45, T["ts"] ** 2, 2 / T["nu"], ones, ones
    )


def _usual_batch(design: Design) -> float:
    return float(T["g0"] + (T["g1"] - T["g0"]) * design.closedness ** T["gp"])


def improved(
    design: Design, old: Parameters, posterior: Posterior, covariates: Floats, quality: Floats, own: Floats
) -> Parameters:
    leniency, batch = posterior.effects
    judges = max(np.count_nonzero(design.judge_count), 1)
    batch_variance = old.batch * design.usual_count
    leniency_known, batch_known = 1 - posterior.effect_variance / [[old.leniency], [batch_variance]]

    level = np.array(
        [
            old.own / max(np.count_nonzero(design.item_count), 1),
            old.leniency / judges,
            batch_variance / judges,
            old.noise / max(design.size, 1),
        ]
    )
    spent = level / level.sum()
    steps = covariates @ own / old.own
    steps[0] *= level.sum()
    steps[1:] /= covariates[1:] ** 2 @ posterior.own_known / old.own + 4

    sums = design.weights_by_judge @ np.array([quality, quality**2]).T
    weight, total = design.judge_weight, design.judge_total
    per = reciprocal(weight)
    syy = design.judge_squares - total**2 * per
    sqy = design.marks_by_judge @ quality - total * sums[:, 0] * per
    sqq = sums[:, 1] - sums[:, 0] ** 2 * per
    a = old.scale
    misfit = (syy - 2 * a * sqy + a**2 * sqq + (total - a * sums[:, 0] - leniency * weight) ** 2 * per).clip(0)
    free = max(design.size - posterior.own_known.sum() - leniency_known.sum() - batch_known.sum() - spent[3], 0)
    noise = (misfit @ (1 / old.relative_noise) + 0.5 / (1 + free / 4)) / (free + 1)

    h = posterior.sway.clip(0, 0.98)
    sxy = (sqy - h / a * syy) / (1 - h)
    sxx = ((sqq - 2 * h / a * sqy + (h / a) ** 2 * syy) / (1 - h) ** 2).clip(0)
    own_noise = old.noise * old.relative_noise
    clarity = (1 - h) / own_noise
    s0 = old.relative_noise ** (T["rho"] / 2)
    info = sxx * clarity
    scale = (sxy * clarity + s0 / old.scale_spread) / (info + 1 / old.scale_spread)
    known = info / (info + 1 / old.scale_spread)
    scale_spread = (((scale - s0) ** 2).sum() + T["eb"] * T["ts"] ** 2) / (known.sum() + T["eb"])
    scale = scale.clip(T["floor"])

    df = ((design.judge_count - 1).clip(0) - known).clip(0) * (1 - h)
    squares = (syy - 2 * a * sxy + a**2 * sxx).clip(0) * (1 - h) ** 2 / old.noise
    nu = 2 / old.noise_spread
    r0 = scale ** T["back"]
    relative = (squares + nu * r0) / (df + nu)
    kn = df / (df + nu)
    load = design.judge_count / max(design.size, 1)
    dev = np.log(relative / r0)
    noise_spread = (dev @ dev + T["ebn"] * 2 / T["nu"]) / (kn.sum() + T["ebn"])
    relative /= np.exp(np.log(relative) @ load)
    scale /= scale @ load or 1

    return Parameters(
        old.trend + steps,
        _variance(old.own, own @ own / old.own, posterior.own_known, spent[0], T["u0"], T["ut"]),
        _variance(
            old.batch,
            batch @ batch / batch_variance,
            batch_known,
            spent[2],
            _usual_batch(design) * (old.own / T["u0"]) ** T["rel"],
            T["gt"] + (T["gt1"] - T["gt"]) * design.closedness,
        ),
        _variance(old.leniency, leniency @ leniency / old.leniency, leniency_known, spent[1], T["b0"], T["bt"]),
        noise,
        scale_spread,
        noise_spread,
        scale,
        relative,
    )


def _variance(old, squares, known, spent, usual, doubt):
    free = max(known.sum() - spent, 0)
    stiffness = 2 / doubt**2
    slope = squares - free - stiffness * np.log(old / usual)
    curve = known @ known if T["cap"] == 1 else free
    return float(old * np.exp(np.clip(slope / (curve + max(squares - free, 0) + stiffness), -1.5, 1.5)))
