"""Standings, snapshots and exports agree with each other and with the command."""

import io
import re
import shlex
import zipfile

import openpyxl
import polars as pl
import pytest
from web.people import make_event, score, score_all, text_of

from reva.cli import main
from reva.reading.formats.tables import read_table
from reva.web.events import export, roster, snapshots, standings
from reva.web.events.models import Entry


def busy_event(criteria):
    event = make_event(entries=5, judges=4, criteria=criteria)
    awkward = ["=1+1", "007", "7", "NA", 'Café, "Ünï"', "-x"]
    roster.add(
        event, Entry, [{"name": name, "tracks": ["Games", "Health"][: 1 + at % 2]} for at, name in enumerate(awkward)]
    )
    score_all(event)
    judge, entry = event.judges.first(), event.entries.first()
    score(judge, entry, [10] * len(criteria), "=HYPERLINK(1)")
    roster.set_voided(event.judges.last(), True)
    roster.set_withdrawn(event.entries.get(name="P2"), True)
    roster.add(event, Entry, [{"name": "Unseen"}])
    return event


def run(command, capsys):
    with pytest.raises(SystemExit) as stopped:
        main([*shlex.split(command)[1:], "--format", "csv"])
    printed = capsys.readouterr()
    assert stopped.value.code == 0, printed.err
    return read_table(printed.out.encode()).frame


def assert_same(table, board):
    assert table["item"].to_list() == [row["item"] for row in board["rows"]]
    for column in ("rank", "rating", "chance"):
        assert table[column].cast(float).to_list() == pytest.approx([row[column] for row in board["rows"]], abs=1e-6)


@pytest.mark.parametrize("criteria", [[["Wow, really", 1]], [["Impact", 2.5], ["Confidence", 1], ["Team's fit", 1]]])
@pytest.mark.parametrize("frozen", [False, True])
def test_the_command_gives_the_page_s_ranking_from_the_export(
    organiser, tmp_path, monkeypatch, capsys, criteria, frozen
):
    event = busy_event(criteria)
    path = f"results/{snapshots.publish(event).pk}/files/" if frozen else "export/event.zip"
    zipfile.ZipFile(io.BytesIO(organiser.get(f"/events/{event.pk}/{path}").content)).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    overall, by_track = (run(command, capsys) for command in export.commands(event))

    def shown(track):
        return organiser.get(f"/events/{event.pk}/standings/", {"track": track}).context["board"]

    assert overall.height == 10
    assert_same(overall, shown(""))
    assert "Unseen" in shown("")["unscored"]
    for track in ("Games", "Health"):
        assert_same(by_track.filter(pl.col("track") == track), shown(track))


def test_the_workbook_holds_everything_and_no_formula(organiser):
    event = busy_event([["Score", 1]])
    book = openpyxl.load_workbook(io.BytesIO(organiser.get(f"/events/{event.pk}/export/event.xlsx").content))
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert {"=1+1", "=HYPERLINK(1)", "judge voided", "withdrawn"} <= {cell.value for cell in cells}
    assert all(cell.data_type != "f" for cell in cells)
    assert book["log"].max_row == event.lines.count() + 1


@pytest.mark.parametrize("name", ["scores.csv", "event.zip", "event.xlsx", "report.html"])
def test_exports_work_at_any_time(organiser, name):
    event = make_event()
    assert organiser.get(f"/events/{event.pk}/export/{name}").status_code == (400 if name == "report.html" else 200)
    score(event.judges.first(), event.entries.first(), [5])
    assert "attachment" in organiser.get(f"/events/{event.pk}/export/{name}")["Content-Disposition"]


def test_a_snapshot_is_frozen_and_records_what_was_left_out(organiser):
    event = busy_event([["Score", 1]])
    snapshot = snapshots.publish(event)
    assert snapshots.publish(event) == snapshot
    roster.set_voided(event.judges.first(), True)
    page = organiser.get(f"/events/{event.pk}/results/{snapshot.pk}/")
    event.refresh_from_db()
    assert page.context["board"] == snapshot.boards[0] != standings.of(event).board()
    assert all(said in text_of(page) for said in ("has changed since", "Voided: judge-4", "Withdrawn: P2"))


def test_shared_results_name_the_winners_alone_until_sharing_stops(organiser, client):
    event = make_event(top=2)
    score_all(event)
    snapshot = snapshots.publish(event)
    sharing = f"/events/{event.pk}/results/{snapshot.pk}/sharing/"
    token = re.search(r"/results/#([\w-]+)", organiser.post(sharing, {"action": "open"}, follow=True).text)[1]
    shown = text_of(client.post("/results/", {"token": token}))
    assert re.findall(r"P\d", shown) == [row["item"] for row in snapshot.boards[0]["rows"] if row["rank"] <= 2]
    assert "judge-" not in shown
    organiser.post(sharing, {"action": "close"})
    assert client.post("/results/", {"token": token}).status_code == 403


def test_the_report_bears_the_event_s_name_as_text(organiser):
    event = make_event(name="<b>Fair</b>")
    score_all(event)
    report = organiser.get(f"/events/{event.pk}/export/report.html").text
    assert "&lt;b&gt;Fair" in report and "<b>Fair" not in report
