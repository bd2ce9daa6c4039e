from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

import reva
from reva import RevaError
from reva.cli import main

RUN = (Path(__file__).parent / "cases" / "run_shared_document.txt").read_text()
FORMS = {
    "tabs": RUN,
    "spaces": RUN.replace("\t", " "),
    "padded": "# a comment\n\n" + RUN.replace("\t", "   ").replace("\n", " extra\r\n"),
    "zero": RUN.replace("Q0", "0"),
    "mark": "\ufeff" + RUN,
    "shuffled": "\n".join(RUN.splitlines()[at] for at in (4, 2, 0, 5, 3, 1)),
    "repeat": RUN + "1\tQ0\tdoc-a\t4\t0.1\trunx\n",
    "ranks that mislead": RUN.replace("\t1\t", "\t7\t"),
}


@pytest.mark.parametrize("form", FORMS)
def test_topics_stay_apart(form):
    ranking = reva.rank(reva.read(FORMS[form].encode()))
    orders = {topic: part.order for topic, part in ranking.parts.items()}
    assert orders == {"1": ["doc-a", "doc-b", "doc-c"], "2": ["doc-d", "doc-a", "doc-e"]}


def random_runs(seed):
    """Three runs, the last without topic 10."""
    rng = np.random.default_rng(seed)
    return [
        {
            topic: dict(zip([f"d{n}" for n in rng.permutation(12)[:6]], np.sort(rng.normal(size=6))[::-1], strict=True))
            for topic in ("2", "10", "7")
            if (run, topic) != (2, "10")
        }
        for run in range(3)
    ]


def text_of(run, tag="same"):
    rows = ((topic, *result) for topic, results in run.items() for result in enumerate(results.items(), 1))
    return "".join(f"{topic} Q0 {document} {rank} {score} {tag}\n" for topic, rank, (document, score) in rows).encode()


def slowly(runs, method):
    worths = defaultdict(list)
    for topic, results in (pair for run in runs for pair in run.items()):
        low, high = min(results.values()), max(results.values())
        for rank, (document, score) in enumerate(results.items(), 1):
            by_place = {"rrf": 1 / (60 + rank), "borda": len(results) - rank, "average-rank": rank}
            worths[topic, document].append(by_place.get(method, (score - low) / (high - low)))
    power = {"combmnz": 1, "average-rank": -1}.get(method, 0)
    return {key: sum(parts) * len(parts) ** power for key, parts in worths.items()}


@pytest.mark.parametrize("method", ["rrf", "combsum", "combmnz", "borda", "average-rank"])
def test_one_pass_agrees_with_the_definition_and_with_each_topic_alone(method):
    runs = random_runs(1)
    data = reva.read(list(map(text_of, runs)))
    table = reva.rank(data, method).table
    ratings = {(topic, item): rating for topic, item, rating in table.select("topic", "item", "rating").rows()}
    assert ratings == pytest.approx(slowly(runs, method))
    alone = reva.rank(data, method, within="query").table
    assert table.drop("rating").rows() == alone.drop("rating").rows()


@pytest.mark.parametrize("method", ["combmnz", "average-rank", "ranked-pairs"])
def test_the_command_writes_a_run_whose_scores_give_its_order(method, tmp_path):
    paths = [tmp_path / f"{at}.txt" for at in range(3)]
    for path, run in zip(paths, random_runs(2), strict=True):
        path.write_bytes(text_of(run))
    with pytest.raises(SystemExit, match="0"):
        main(["rank", *map(str, paths), "-m", method, "--top", "5", "-o", str(tmp_path / "fused.trec")])
    lines = [line.split(" ") for line in (tmp_path / "fused.trec").read_text().splitlines()]
    assert [(t, q, r, tag) for t, q, _, r, _, tag in lines] == [
        (topic, "Q0", str(rank), f"reva-{method}") for topic in ("2", "7", "10") for rank in range(1, 6)
    ]
    assert [line[2] for line in lines[:5]] == reva.rank(reva.read(paths), method).parts["2"].order[:5]
    assert (np.diff(np.array([float(line[4]) for line in lines]).reshape(3, 5)) <= 0).all()


def test_tags_tell_apart_the_runs_in_one_file():
    runs = random_runs(3)
    one_file = reva.read(b"".join(text_of(run, f"r{at}") for at, run in enumerate(runs)))
    assert reva.rank(one_file).table.equals(reva.rank(reva.read(list(map(text_of, runs)))).table)


def test_z_scores():
    lists = reva.Lists.of([{"a": 30, "b": 10}, {"a": 1, "b": 2, "c": 3}])
    assert reva.rank(lists, "combsum", norm="z-score").table["rating"].to_list() == pytest.approx(
        [1.5**0.5, 1 - 1.5**0.5, -1]
    )


def test_mistakes(tmp_path):
    with pytest.raises(RevaError, match="line 7"):
        reva.read((RUN + "2 Q0 doc-f 4 high runx\n").encode())
    with pytest.raises(RevaError, match="not a run"):
        reva.read([RUN.encode(), b"judge,item,score\nj,a,1\n"])
    with pytest.raises(RevaError, match="names with spaces"):
        reva.rank(reva.Lists.of([["a b", "c"]])).write(tmp_path / "x.trec")
