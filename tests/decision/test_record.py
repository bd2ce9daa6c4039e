import csv
import hashlib
import io
import json
import zipfile
from pathlib import Path

import polars as pl
import pytest
from decision.calls import EXAMPLES, GRANT_RULES, grant_ranking, ranked
from report.results import ODD, games, scores

import reva
from reva.decision.outcome import settle
from reva.decision.record import packed

RUNS = b"1 Q0 d1 1 9 a\n1 Q0 d2 2 5 a\n2 Q0 d2 1 4 a\n2 Q0 d3 2 3 a\n"
RELEASED = Path(__file__).with_name("format-1.reva")


def files_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def resealed(files):
    """As someone would who knows the format."""
    names = sorted(files.keys() - {"SHA256SUMS"})
    sums = "".join(f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in names)
    return packed(files | {"SHA256SUMS": sums.encode()})


def conference(**options):
    return reva.rank(reva.read(EXAMPLES / "conference.csv"), **options)


def odd_text():
    texts = ["=1+1", "'=2", "a\r\nb", "", None, ' "q", ']
    ranking = ranked([6, 5, 4, 4, 2, 1], names=["=a", "'b", "007", "7", "NA", "-"], **{"a,\n=b": texts})
    return reva.decide(ranking, top=3, seed="=ü|")


DECISIONS = {
    "budget": lambda: reva.decide(grant_ranking(), **GRANT_RULES, lottery="equal", seed="x"),
    "undrawn": lambda: reva.decide(conference(top=9, exclude=["P01"]), lottery="chance", include="P02"),
    "fitted apart": lambda: reva.decide(conference(within="Track"), top={"theory": 0, "systems": 4}, lottery="equal"),
    "with history": lambda: reva.decide(conference(history=reva.read(EXAMPLES / "conference.csv")), top=9),
    "lower is better": lambda: reva.decide(reva.rank(scores(16, lower_is_better=True)), top=4, exclude=ODD[:1]),
    "nobody": lambda: reva.decide(conference(), top=4, min_rating=11, lottery="equal"),
    "grades": lambda: reva.decide(conference(), bands="A=33,B=67", within="track"),
    "anchors": lambda: reva.decide(reva.rank(games()), anchors={ODD[0]: "pass", ODD[5]: "fail"}),
    "games": lambda: reva.decide(reva.rank(reva.read(EXAMPLES / "league.csv")), top=3, lottery="chance", seed=1),
    "an order": lambda: reva.decide(reva.rank(games(), "ranked-pairs"), top=2),
    "lists": lambda: reva.decide(reva.rank(reva.Lists.of([ODD, ODD[::-1]])), top=2, seed=1),
    "infinite": lambda: reva.decide(reva.rank(reva.Lists.of([ODD, ODD]), "rating-aggregation", by="ratio"), top=1),
    "runs": lambda: reva.decide(reva.rank(reva.read(RUNS, name="a.trec")), top=1),
    "odd text": odd_text,
}


@pytest.mark.parametrize("name", DECISIONS)
def test_a_record_gives_its_decision_back(name, tmp_path):
    decision = DECISIONS[name]()
    decision.write(tmp_path / "call.reva")
    again = reva.verify(tmp_path / "call.reva", fingerprint=decision.fingerprint)
    assert again.table.equals(decision.table) and again.groups.equals(decision.groups)
    assert again.agenda.equals(decision.agenda) and again.feedback().sheet().equals(decision.feedback().sheet())
    assert again.notes[1:] == decision.notes and again.rules == decision.rules
    assert again.info["today"] == {"same": True, "differ": []}, again.notes[0]
    assert again.record() == decision.record()


def test_the_same_decision_has_the_same_fingerprint():
    assert DECISIONS["budget"]().record() == DECISIONS["budget"]().record()


def test_a_record_of_the_first_format_still_gives_its_outcome():
    decision = reva.verify(RELEASED, fingerprint="83e7fc2f7b00cbddea2f26059d037be8")
    assert " ".join(decision.winners) == "G37 G39 G27 G24 G18 G12 G10 G29 G35 G07 G26 G38 G03"
    assert decision.info["draws"] == [{"track": "", "entries": 14, "tickets": 1008, "ticket": 71}]
    assert decision.info["today"]["same"] is not None and len(decision.feedback().letters) == 39
    assert "2-proposals.csv" in decision.terms.sources


@pytest.mark.parametrize("name", ["crossed-quotas", "chance-in-tracks", "anchors"])
def test_other_records_of_the_first_format_still_verify(name):
    path = RELEASED.with_stem(f"format-1-{name}")
    outcome = pl.read_csv(files_of(path.read_bytes())["outcome.csv"])
    redone = settle(reva.verify(path, refit=False).terms).table
    assert redone.select("item", "^(selected|grade)$").equals(outcome.select("item", "^(selected|grade)$"))


def test_the_draw_can_be_redone_from_the_record_without_reva():
    files = files_of(RELEASED.read_bytes())
    pools, tickets, outcome = (
        list(csv.DictReader(io.StringIO(files[f"{name}.csv"].decode()))) for name in ("pools", "tickets", "outcome")
    )
    rules = json.loads(files["record.json"])["rules"]

    def lot(text):
        return hashlib.sha256(f"{rules['seed']}|{text}".encode()).hexdigest()

    places = tickets[int(lot("ticket|")[:15], 16) % len(tickets)]["winners"].split()
    winners, stated = rules["include"], {row["item"]: float(row["probability"]) for row in outcome}
    for pool, count in enumerate(places, 1):
        members = [row["item"] for row in pools if row["pool"] == str(pool)]
        winners += sorted(members, key=lambda item: lot(f"entry||{item}"))[: int(count)]
        wins = sum(int(ticket["winners"].split()[pool - 1]) for ticket in tickets)
        assert {stated[item] for item in members} == {wins / (len(tickets) * len(members))}
    assert set(winners) == {row["item"] for row in outcome if row["selected"] == "true"}


def test_a_draw_from_a_record_keeps_its_tickets_and_names_it():
    announced = DECISIONS["undrawn"]()
    drawn = reva.verify(reva.verify(announced.record(), refit=False).draw("s").record(), refit=False)
    assert drawn.terms.announced == announced.fingerprint and drawn.winners == announced.draw("s").winners
    assert files_of(drawn.record())["tickets.csv"] == files_of(announced.record())["tickets.csv"]
    with pytest.raises(reva.RevaError, match="nothing to draw"):
        drawn.draw("another")


def test_any_change_is_refused():
    data = RELEASED.read_bytes()
    files = files_of(data)
    changed = [files | {name: content + b" "} for name, content in files.items()] + [files | {"more.txt": b""}]
    changed += [{name: files[name] for name in files if name != lost} for lost in files]
    for damaged in [*map(packed, changed), data[:-40], data[:900] + b"\0" * 9 + data[909:], b"item,rank\n"]:
        with pytest.raises(reva.RevaError):
            reva.verify(damaged)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("outcome.csv", b",false,0.0,", b",true,0.0,"),
        ("outcome.csv", b",75000.0,", b",95000.0,"),
        ("record.json", b"Lotto", b"Bingo"),
        ("record.json", b"2000000.0", b"2500000.0"),
        ("record.json", b'"rules"', b'"rulez"'),
        ("tickets.csv", b" 1 0", b" 0 1"),
    ],
)
def test_a_change_with_new_checksums_is_refused_too(name, old, new):
    files = files_of(RELEASED.read_bytes())
    assert old in files[name]
    with pytest.raises(reva.RevaError, match="was changed"):
        reva.verify(resealed(files | {name: files[name].replace(old, new, 1)}))


def test_other_scores_show_in_the_fingerprint_and_in_todays_model():
    decision = reva.decide(conference(), top=9)
    files = files_of(decision.record())
    scored = pl.read_csv(files["observations.csv"])
    lowered = scored.with_columns(score=pl.when(item=decision.winners[0]).then(1.0).otherwise("score"))
    forged = resealed(files | {"observations.csv": lowered.write_csv().encode()})
    assert reva.verify(forged).winners == decision.winners
    assert decision.winners[0] in reva.verify(forged).info["today"]["differ"]
    with pytest.raises(reva.RevaError, match="not the record with that fingerprint"):
        reva.verify(forged, fingerprint=decision.fingerprint[:16])


def test_a_newer_format_asks_for_a_newer_reva():
    files = files_of(RELEASED.read_bytes())
    with pytest.raises(reva.RevaError, match="Upgrade"):
        reva.verify(resealed(files | {"record.json": files["record.json"].replace(b'"format": 1', b'"format": 2')}))
