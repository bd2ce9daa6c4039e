"""Write the example files. Everything in them is generated: no real paper, person or game.

python examples/generate.py [FOLDER]
"""

from __future__ import annotations

import sys
from datetime import date, timedelta
from itertools import permutations, product
from pathlib import Path

import numpy as np
import polars as pl

ADJECTIVES = ["Sparse", "Robust", "Online", "Private", "Fair", "Causal", "Streaming", "Verified", "Adaptive", "Tiny"]
SUBJECTS = ["Indexes", "Schedulers", "Parsers", "Caches", "Auctions", "Sketches"]
TEAMS = ["Otters", "Herons", "Lynxes", "Badgers", "Falcons", "Marmots", "Vipers", "Bisons", "Ravens", "Wolves"]


def conference(rng: np.random.Generator) -> dict[str, pl.DataFrame]:
    """60 papers with three reviews each, from 15 reviewers who differ in leniency and in care."""
    titles = rng.permutation([f"{adjective} {subject}" for adjective in ADJECTIVES for subject in SUBJECTS])
    papers = pl.DataFrame({"paper": [f"P{n:02}" for n in range(1, 61)], "title": titles.tolist()})
    papers = papers.with_columns(track=pl.Series(rng.choice(["systems", "theory"], 60)))
    reviewers = pl.Series("reviewer", [f"R{n:02}" for n in range(1, 16)])
    quality, leniency, noise = rng.normal(5.5, 1.6, 60), rng.normal(0, 1.1, 15), rng.uniform(0.5, 1.2, 15)
    load, rows = np.zeros(15), []
    for paper in range(60):
        chosen = np.argsort(load + rng.uniform(0, 2, 15))[:3]
        load[chosen] += 1
        rows += [(paper, reviewer) for reviewer in sorted(chosen)]
    paper, reviewer = np.array(rows).T
    score = np.clip(np.round(rng.normal(quality[paper] + leniency[reviewer], noise[reviewer])), 1, 10).astype(int)
    free = [(p, r) for p in range(60) for r in range(15) if (p, r) not in rows]
    picked = np.array(sorted(map(tuple, rng.permutation(free)[:200])))
    bids = pl.DataFrame({"reviewer": reviewers[picked[:, 1]], "paper": papers["paper"][picked[:, 0]]})
    is_conflict = np.arange(200) % 20 == 0
    return {
        "conference": papers[paper].with_columns(reviewers[reviewer], score=score),
        "papers": papers,
        "reviewers": reviewers.to_frame().with_columns(load=2),
        "conflicts": bids.filter(is_conflict),
        "bids": bids.with_columns(bid=pl.Series(rng.choice(["yes", "maybe"], 200))).filter(~is_conflict),
    }


def hackathon(rng: np.random.Generator) -> dict[str, pl.DataFrame]:
    """Twelve projects, each seen by four of eight judges, on three criteria."""
    quality, leniency = rng.normal(3, 0.8, 12), rng.normal(0, 0.5, 8)
    project, judge = np.array([(p, j) for p in range(12) for j in sorted(rng.permutation(8)[:4])]).T
    marks = np.clip(np.round(rng.normal(quality[project] + leniency[judge], 0.6, (3, 48))), 1, 5).astype(int)
    names = {"Project": [f"project-{p + 1:02}" for p in project], "Judge": [f"judge-{j + 1}" for j in judge]}
    return {"hackathon": pl.DataFrame(names | dict(zip(["Impact", "Design", "Novelty"], marks, strict=True)))}


def league(rng: np.random.Generator) -> dict[str, pl.DataFrame]:
    """Ten teams that meet at home and away."""
    strength = rng.normal(0, 7, 10)
    home, away = rng.permutation(list(permutations(range(10), 2))).T
    edge = (strength[home] - strength[away] + 3) / 2
    games = {
        "date": [date(2026, 1, 3) + timedelta(weeks=n // 5) for n in range(90)],
        "home_team": np.array(TEAMS)[home],
        "away_team": np.array(TEAMS)[away],
        "home_score": rng.poisson(70 + edge),
        "away_score": rng.poisson(70 - edge),
    }
    polls = {f"poll-{n}": np.array(TEAMS)[np.argsort(-rng.normal(strength, 4))] for n in range(1, 6)}
    return {"league": pl.DataFrame(games), "polls": pl.DataFrame(polls)}


def seasons(rng: np.random.Generator) -> dict[str, pl.DataFrame]:
    """Six seasons of football among ten teams whose strengths wander, and the first fixtures of the next."""
    strength, rounds = rng.normal(0, 0.25, 10), []
    for year, week in product(range(2020, 2026), range(36)):
        strength = 0.995 * strength + rng.normal(0, 0.1 if week == 0 else 0.02, 10)
        home, away = rng.permutation(10).reshape(2, 5)
        edge = strength[home] - strength[away] + 0.12
        games = {
            "date": date(year, 3, 1) + timedelta(weeks=week),
            "home": np.array(TEAMS)[home],
            "away": np.array(TEAMS)[away],
        }
        goals = {"home_score": rng.poisson(1.3 * np.exp(edge)), "away_score": rng.poisson(1.3 * np.exp(-edge))}
        rounds.append(pl.DataFrame(games | goals))
    fixtures = {"date": date(2026, 3, 1), "home": TEAMS[:5], "away": TEAMS[5:]}
    return {"seasons": pl.concat(rounds), "fixtures": pl.DataFrame(fixtures)}


def doubles(rng: np.random.Generator) -> dict[str, pl.DataFrame]:
    """60 games of table football to ten, among eight players who change partners."""
    players, skill = np.array(["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]), rng.normal(0, 1.5, 8)
    sides = np.array([rng.permutation(8)[:4] for _ in range(60)]).reshape(60, 2, 2)
    lead = rng.normal(skill[sides].sum(axis=2) @ [1, -1], 3)
    behind = np.clip(10 - np.ceil(np.abs(lead)), 0, 9).astype(int)
    names = {f"team_{side}": [" & ".join(pair) for pair in players[sides[:, at]]] for at, side in enumerate("ab")}
    scores = {"score_a": np.where(lead > 0, 10, behind), "score_b": np.where(lead > 0, behind, 10)}
    return {"doubles": pl.DataFrame(names | scores)}


def grants(rng: np.random.Generator) -> dict[str, pl.DataFrame]:
    """40 proposals that ask for money, each reviewed by three of ten panellists, on three criteria."""
    aims = ["Mapping", "Modelling", "Measuring", "Restoring", "Predicting"]
    fields = {"Soil Fungi": "Life", "Coral Reefs": "Life", "Bee Colonies": "Life", "Glacier Melt": "Physical"}
    fields |= {"Solar Storms": "Physical", "Ocean Currents": "Physical", "Rural Markets": "Social", "Trust": "Social"}
    aim, subject = rng.permutation([(aim, subject) for aim in aims for subject in fields]).T
    proposals = pl.DataFrame({"proposal": [f"G{n:02}" for n in range(1, 41)], "title": np.char.add(aim, " " + subject)})
    proposals = proposals.with_columns(
        field=pl.Series([fields[name] for name in subject]),
        amount=rng.integers(12, 50, 40) * 5000,
        email=pl.format("{}@example.org", pl.col("proposal").str.to_lowercase()),
    )
    quality, leniency = rng.normal(6, 1.1, (40, 1)) + rng.normal(0, 0.7, (40, 3)), rng.normal(0, 0.8, (10, 1))
    proposal, reviewer = np.array([(p, r) for p in range(40) for r in sorted(rng.permutation(10)[:3])]).T
    taste = rng.normal(0, 0.9, (120, 1))
    marks = np.clip(np.round(rng.normal(quality[proposal] + leniency[reviewer] + taste, 0.8)), 1, 10).astype(int)
    praise = np.array(["The question is new. ", "The plan is realistic. ", "The results would be widely used. "])
    advice = np.array(["Say how it differs from earlier work.", "The timetable is tight.", "Say who will benefit."])
    reviews = {
        "proposal": proposals["proposal"][proposal],
        "reviewer": [f"Panellist {number + 1:02}" for number in reviewer],
        **dict(zip(["Originality", "Feasibility", "Impact"], marks.T, strict=True)),
        "Comments for applicant": np.char.add(praise[marks.argmax(1)], advice[marks.argmin(1)]),
        "Notes": np.where(rng.random(120) < 0.15, "This is at the edge of my field.", None).tolist(),
    }
    return {"proposals": proposals, "grant-reviews": pl.DataFrame(reviews)}


def essays(rng: np.random.Generator) -> dict[str, pl.DataFrame]:
    """30 essays, each marked out of 20 by three of six markers."""
    quality, leniency = rng.normal(12, 3, 30), rng.normal(0, 1.5, 6)
    essay, marker = np.array([(e, m) for e in range(30) for m in sorted(rng.permutation(6)[:3])]).T
    marks = np.clip(np.round(rng.normal(quality[essay] + leniency[marker], 1.3)), 0, 20).astype(int)
    names = {"entry": [f"essay-{e + 1:02}" for e in essay], "marker": [f"marker-{m + 1}" for m in marker]}
    return {"essays": pl.DataFrame(names | {"mark": marks})}


def essay_pairs(rng: np.random.Generator) -> dict[str, pl.DataFrame]:
    """Eight teachers each choose the better of two essays 50 times. One takes the buttons the wrong way round."""
    quality, teacher, a = rng.normal(0, 1.5, 30), np.repeat(np.arange(8), 50), np.arange(400) % 30
    b = (a + rng.integers(1, 30, 400)) % 30
    won = (quality[a] - quality[b] > rng.logistic(size=400)) != (teacher == 5)
    sides = {"chosen": np.where(won, a, b), "not_chosen": np.where(won, b, a)}
    names = {column: [f"essay-{e + 1:02}" for e in essay] for column, essay in sides.items()}
    return {"essay-pairs": pl.DataFrame({"judge": [f"teacher-{t + 1}" for t in teacher], **names})}


def model_votes(rng: np.random.Generator) -> dict[str, pl.DataFrame]:
    """Six models answer 25 prompts, and every two answers are judged both ways round, with a taste for length."""
    models = np.array(["alder", "birch", "cedar", "hazel", "maple", "rowan"])
    quality = np.array([[0.9], [0.5], [0.2], [0], [-0.5], [-1.1]]) + rng.normal(0, 0.7, (6, 25))
    words = np.round(np.array([[200], [220], [420], [210], [260], [190]]) * rng.lognormal(0, 0.4, (6, 25))).astype(int)
    prompt, a, b = np.array([(p, *pair) for p in range(25) for pair in permutations(range(6), 2)]).T
    appeal = quality + words / 200
    lead = appeal[a, prompt] - appeal[b, prompt] + 0.5 + rng.logistic(size=len(a))
    votes = {"prompt": [f"q{p + 1:02}" for p in prompt], "model_a": models[a], "model_b": models[b]}
    votes |= {"winner": np.array(["model_b", "tie", "model_a"])[np.digitize(lead, [-0.4, 0.4])]}
    return {"model-votes": pl.DataFrame(votes | {"words_a": words[a, prompt], "words_b": words[b, prompt]})}


def panel_sheet(rng: np.random.Generator) -> dict[str, pl.DataFrame]:
    """Four judges mark eight projects out of 10, and write 99 where they did not."""
    marks = np.clip(np.round(rng.normal(6, 1.5, (8, 1)) + rng.normal(0, 1, (8, 4))), 1, 10).astype(int)
    marks[rng.permutation(8)[:4], np.arange(4)] = 99
    judges = {f"judge-{j + 1}": column for j, column in enumerate(marks.T)}
    return {"panel-sheet": pl.DataFrame({"Project": [f"project-{p + 1}" for p in range(8)], **judges})}


def search_runs(rng: np.random.Generator) -> dict[str, str]:
    """Two search engines' top ten of 30 documents, for three topics, in TREC's format."""
    relevance, runs = rng.normal(size=(3, 30)), {}
    for name, scale in (("bm25", 4.0), ("dense", 0.1)):
        scores = scale * (5 + relevance + rng.normal(0, 0.7, relevance.shape))
        runs[name] = "".join(
            f"{topic} Q0 doc-{document:02} {rank} {row[document]:.4f} {name}\n"
            for topic, row in enumerate(scores, 301)
            for rank, document in enumerate(np.argsort(-row)[:10], 1)
        )
    return runs


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    for example in (
        conference,
        grants,
        essays,
        essay_pairs,
        model_votes,
        hackathon,
        panel_sheet,
        league,
        seasons,
        doubles,
    ):
        for name, table in example(np.random.default_rng(0)).items():
            table.write_csv(folder / f"{name}.csv")
    for name, run in search_runs(np.random.default_rng(0)).items():
        (folder / f"{name}.trec").write_text(run)
