"""Standings, snapshots and exports agree with each other and with the command."""

import io
import re
import zipfile
from unittest.mock import create_autospec

import openpyxl
import polars as pl
import pytest
from web.people import assert_same, make_event, run_command, score, score_all, text_of

from reva.web.events import dealing, export, log, roster, snapshots, standings
from reva.web.events.models import Entry, Judge
from reva.web.events.standings import Standings


def busy_event(criteria):
    event = make_event(entries=5, judges=4, criteria=criteria)
    awkward = ["=1+1", "007", "7", "NA", 'Café, "Ünï"', "-x"]
    roster.add(
        event, Entry, [{"name": name, "tracks": ["Games", "Health"][: 1 + at % 2]} for at, name in enumerate(awkward)]
    )
    score_all(event)
    judge, entry = event.judges.first(), event.entries.first()
    score(judge, entry, [10] * len(criteria), "=HYPERLINK(1)")
    roster.edit(event.judges.all()[1], {"name": "SD"})
    roster.set_voided(event.judges.last(), True)
    roster.set_withdrawn(event.entries.get(name="P2"), True)
    roster.add(event, Entry, [{"name": "Unseen"}])
    return event


@pytest.mark.parametrize("criteria", [[["Wow, really", 1]], [["Impact", 2.5], ["Confidence", 1], ["Team's fit", 1]]])
@pytest.mark.parametrize("frozen", [False, True])
def test_the_command_gives_the_page_s_ranking_from_the_export(
    organiser, tmp_path, monkeypatch, capsys, criteria, frozen
):
    event = busy_event(criteria)
    path = f"results/{snapshots.publish(event).pk}/files/" if frozen else "export/event.zip"
    zipfile.ZipFile(io.BytesIO(organiser.get(f"/events/{event.pk}/{path}").content)).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    overall, by_track = (run_command(command, capsys) for command in export.commands(event))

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


def test_stopping_ends_the_links_to_earlier_snapshots_too_and_all_is_listed_and_logged(organiser, client, send):
    event, tokens = make_event(), []
    for entry in event.entries.all()[:2]:
        score(event.judges.first(), entry, [5])
        event.refresh_from_db()
        snapshot = snapshots.publish(event)
        tokens += re.findall(r"/results/#([\w-]+)", send(event, f"results/{snapshot.pk}/sharing", action="open"))
    assert "has changed since" not in organiser.get(f"/events/{event.pk}/results/{snapshot.pk}/").text
    assert organiser.get(f"/events/{event.pk}/results/").text.count(">Shared<") == 2
    assert "Shared" not in send(event, f"results/{snapshot.pk}/sharing", action="close")
    assert [client.post("/results/", {"token": token}).status_code for token in tokens] == [403, 403]
    logged = [note.split()[0] for note in event.lines.filter(kind="remark").values_list("note", flat=True)]
    assert logged == ["Published", "Shared", "Published", "Shared", "Stopped"]


def test_all_that_leaves_a_rehearsal_is_marked(organiser):
    event = make_event(is_rehearsal=True)
    score_all(event)
    got = {name: organiser.get(f"/events/{event.pk}/export/{name}") for name in export.files(event)}
    assert all(f'"rehearsal-{name}"' in response["Content-Disposition"] for name, response in got.items())
    book = openpyxl.load_workbook(io.BytesIO(got["event.xlsx"].content))
    readme = zipfile.ZipFile(io.BytesIO(got["event.zip"].content)).read("README.txt").decode()
    texts = [got["report.html"].text, readme, book.active["A2"].value, snapshots.publish(event).settings["event"]]
    assert all("Rehearsal of Fair" in text for text in texts)


def test_a_withdrawn_entry_teaches_about_its_judges_and_does_not_compete():
    event = make_event()
    score_all(event)
    before = dict(standings.of(event).ranking().table.select("item", "rating").rows())
    roster.set_withdrawn(event.entries.get(name="P6"), True)
    del before["P6"]
    assert dict(standings.of(event).ranking().table.select("item", "rating").rows()) == pytest.approx(before)


def test_one_fit_serves_the_standings_and_the_dealing(organiser, monkeypatch):
    event = make_event()
    score_all(event)
    roster.add(event, Judge, [{"name": "Late"}])
    monkeypatch.setattr(Standings, "fit", autospec := create_autospec(Standings.fit, side_effect=Standings.fit))
    assert dealing.next_task(event.judges.last())
    for page in ("", "standings/", "export/report.html"):
        organiser.get(f"/events/{event.pk}/{page}")
    assert autospec.call_count == 1


def test_the_standings_advise_no_setting_that_an_event_lacks(organiser):
    event = make_event(entries=4, judges=2)
    pairs = zip([*event.judges.all()] * 2, event.entries.all(), strict=True)
    log.enter(event, {(judge.pk, entry.pk): ([int(entry.table)], "") for judge, entry in pairs})
    page = text_of(organiser.get(f"/events/{event.pk}/standings/"))
    assert "2 groups that never meet" in page and "the setting" not in page and "--" not in page


def test_a_large_event_s_pages_lag_behind_judges_for_a_moment_and_never_behind_the_organiser(monkeypatch):
    monkeypatch.setattr(standings, "MANY_JUDGMENTS", 1)
    monkeypatch.setattr(standings, "LEAST_REST", 60)
    event = make_event()
    score_all(event)
    first = standings.recent(event)
    score(event.judges.first(), event.entries.first(), [10])
    assert standings.recent(event) is first
    roster.set_voided(event.judges.last(), True)
    assert len(standings.recent(event).counting) == 12
