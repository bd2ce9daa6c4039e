"""Previews, undoing, deleting, tracks, and entries that carry their work."""

import io
from unittest.mock import Mock

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as Upload
from PIL import Image
from web.people import make_event, score, signed_in, text_of

from reva.web.events import dealing, log, roster, standings
from reva.web.events.imports import reading, work
from reva.web.events.models import Conflict, Entry

PDF = b"%PDF-1.4\n%%EOF"


def devpost(*projects):
    rows = [f"{title},https://fair.example/submissions/{n}-{title.lower()},{table}" for n, title, table in projects]
    return "\n".join(["Project Title,Submission Url,Table Number", *rows])


def undo(send, event):
    return send(event, f"imports/{event.batches.filter(state='applied').first().pk}", action="undo")


def state(event):
    entries = event.entries.values_list("name", "table", "tracks", "url", "text", "file", "attributes", "reviews")
    conflicts = Conflict.objects.filter(judge__event=event).values_list("judge", "entry")
    judged = [(one.question, one.marks, one.note) for one in log.judgments(event)]
    return list(entries), list(event.judges.values_list("name", "load", "tracks")), list(conflicts), judged


@pytest.mark.parametrize(
    ("page", "form"),
    [
        ("entries", {"text": "title,table,track,amount,conflicts\nP1,40,Games,100,\nNew,41,,200,judge-1"}),
        ("entries", {"text": "title,authors,Status,TEXT\nP1,judge-1,New,Words"}),
        ("judges", {"text": "judge,load,conflicts\njudge-1,3,P1\njudge-9,2,P2"}),
        ("conflicts", {"text": "judge-1\tP1\njudge-2\tP2"}),
        ("scores", {"text": "judge,entry,score,note\njudge-1,P1,2,Other\njudge-2,P2,3,"}),
        ("entries", {"action": "track", "old": "Health", "new": "Care"}),
    ],
)
def test_an_import_changes_nothing_until_it_is_accepted_and_can_be_undone(organiser, send, page, form):
    event = make_event()
    roster.edit(event.entries.first(), {"tracks": ["Health"]})
    score(event.judges.first(), event.entries.first(), [9], "Mine")
    before = state(event)
    preview = organiser.post(f"/events/{event.pk}/{page}/", {"action": "import"} | form).url
    assert "nothing has changed yet" in organiser.get(preview).text and state(event) == before
    organiser.post(preview, {"action": "apply"})
    after = state(event)
    assert "already applied" in organiser.post(preview, {"action": "apply"}, follow=True).text
    assert state(event) == after != before
    assert organiser.get(f"/events/{event.pk}/export/event.xlsx").status_code == 200
    assert "Undone." in undo(send, event) and state(event) == before
    assert organiser.get(f"/events/{event.pk}/export/event.zip").status_code == 200


def test_undoing_keeps_what_was_judged_or_changed_since(send):
    event = make_event(entries=1)
    send(event, "entries", action="import", text="P1\t40\nKite\t41\nLamp\t42")
    send(event, "scores", action="import", text="judge-1\tP1\t4\njudge-2\tP1\t5")
    score(event.judges.first(), event.entries.first(), [8])
    assert "judge-1 on P1" in undo(send, event)
    score(event.judges.first(), event.entries.get(name="Kite"), [5])
    roster.edit(event.entries.first(), {"table": "50"})
    assert "later: P1 and Kite" in undo(send, event)
    assert list(event.entries.values_list("name", "table")) == [("P1", "50"), ("Kite", "41")]
    assert [one.marks for one in log.judgments(event)] == [[8], [5]]


def test_a_newer_devpost_export_finds_its_projects_by_their_address(send):
    event = make_event(entries=0)
    send(event, "entries", action="import", text=devpost((11, "Kite", 1), (12, "Lamp", 2), (13, "Kiln", 3)))
    kite, lamp, kiln = event.entries.values_list("pk", flat=True)
    newer = devpost((14, "Kite", 4), (11, "Kite", 1), (12, "Kiln", 2), (13, "Lamp", 3))
    send(event, "entries", action="import", text=newer)
    names = dict(event.entries.values_list("pk", "name"))
    assert [names.pop(pk) for pk in (kite, lamp, kiln)] == ["Kite (11)", "Kiln", "Lamp"]
    assert list(names.values()) == ["Kite (14)"]
    assert event.entries.get(pk=lamp).url == "https://fair.example/submissions/12-kiln"
    send(event, "entries", action="import", text=devpost((15, "Lamp", 5)))
    assert event.entries.last().name == "Lamp (15)"


def test_a_project_that_was_listed_without_its_address_is_not_doubled(send):
    event = make_event(entries=0)
    roster.add(event, Entry, [{"name": "Kite", "table": "1"}, {"name": "Lamp (12)"}])
    assert "Give that entry" in send(
        event, "entries", action="import", text=devpost((14, "Kite", ""), (11, "Kite", ""))
    )
    send(event, "entries", action="import", text=devpost((14, "Kite", 4), (11, "Kite", 1), (12, "Torch", 2)))
    assert list(event.entries.values_list("name", flat=True)) == ["Kite (11)", "Torch", "Kite (14)"]


def test_other_columns_and_notes_reach_the_ranking(send):
    event = make_event(entries=0)
    listed = 'title,amount,link,abstract\nKite,1200,kite.example/a,"One.\n\nTwo."\nLamp,800,to follow,'
    assert "will be shown the column 'abstract'" in send(event, "entries", action="import", text=listed)
    assert list(event.entries.values_list("url", "text")) == [("https://kite.example/a", "One.\n\nTwo."), ("", "")]
    paper = "judge,entry,score,Comments,Room\njudge-1,Lamp,4,Dim,7\njudge-1,Kite,8,,7"
    assert "not read: 'Room'" in send(event, "scores", action="import", text=paper)
    event.refresh_from_db()
    data = standings.detailed_ranking(standings.of(event)).data
    assert dict(zip(data.items, data.attributes["amount"], strict=True)) == {"Kite": "1200", "Lamp": "800"}
    assert dict(zip(data.table["item"], data.comments["note"], strict=True)) == {"Kite": None, "Lamp": "Dim"}


def test_nobody_is_dealt_their_own_work(send):
    event = make_event(0, 0)
    send(event, "judges", action="import", text="judge,email\nAna Silva,\nBo,bo@school.example")
    listed = "title,authors\nKite,Ana Silva; Cy Twombly\nLamp,bo@school.example"
    assert "Bo must not judge Lamp own work" in send(event, "entries", action="import", text=listed)
    send(event, "judges", action="add", name="cy twombly")
    send(event, "entries", action="add", name="Bo")
    barred = set(Conflict.objects.values_list("judge__name", "entry__name"))
    assert barred == {("Ana Silva", "Kite"), ("cy twombly", "Kite"), ("Bo", "Lamp"), ("Bo", "Bo")}
    assert dealing.next_task(event.judges.get(name="Bo")).entry.name == "Kite"


def test_no_file_is_read_in_the_server_s_process(send, monkeypatch):
    for name in ("read_table", "read_entries"):
        monkeypatch.setattr(reading, name, Mock(side_effect=AssertionError))
    book, event = openpyxl.Workbook(), make_event(entries=0)
    book.active["A1"], book.active["A2"], book.active["XFD1048576"] = "Title", "Kite", "far"
    book.save(far := io.BytesIO())
    assert "far.xlsx" in send(event, "entries", action="import", file=Upload("far.xlsx", far.getvalue()))
    assert "is a PDF" in send(event, "entries", action="import", file=Upload("essay.pdf", PDF))
    assert "1 entry added" in send(event, "entries", action="import", text="Lamp")


def test_tracks_are_merged_for_entries_and_judges(send):
    event = make_event(entries=0)
    roster.add(event, Entry, [{"name": "Kite", "tracks": ["Helth", "Health"]}, {"name": "Lamp", "tracks": ["Helth"]}])
    roster.edit(event.judges.first(), {"tracks": ["Helth"]})
    send(event, "entries", action="track", old="Helth", new="health")
    assert [one.tracks for one in (*event.entries.all(), event.judges.first())] == [["Health"]] * 3
    send(event, "entries", action="track", old="Health", new="HEALTH")
    assert roster.all_tracks(event) == ["HEALTH"]


@pytest.mark.parametrize("ask", ["score", "pair"])
def test_only_the_unjudged_are_deleted_and_the_log_still_names_them(send, organiser, ask):
    event = make_event(ask=ask)
    judge = event.judges.first()
    task = dealing.next_task(judge)
    entry, client = event.entries.get(pk=task.shown[-1]), signed_in(judge)
    log.answer(judge, task.shown, [5] if ask == "score" else [1, 2])
    assert "Withdraw it instead" in send(event, f"entries/{entry.pk}/change", action="delete")
    assert "Void the judgments" in send(event, f"judges/{judge.pk}/change", action="delete")
    log.enter(event, {task.question: None})
    assert f"Deleted {entry}" in send(event, f"entries/{entry.pk}/change", action="delete")
    assert dealing.next_task(judge) and f"Deleted {judge}" in send(event, f"judges/{judge.pk}/change", action="delete")
    assert client.get("/judge/").status_code == 403 and dealing.next_task(event.judges.first())
    assert f"{entry})" in text_of(organiser.get(f"/events/{event.pk}/log/"))


def photo():
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "The Author"  # turned, and signed
    Image.new("RGB", (4800, 1200)).save(saved := io.BytesIO(), "JPEG", exif=exif)
    return saved.getvalue()


def test_uploaded_work_is_shown_to_its_judge_alone_and_goes_with_an_undo(send):
    event = make_event(entries=1)
    roster.edit(event.entries.get(), {"name": "P1: Tides"})
    works = [Upload("p1.pdf", PDF), Upload("Poster.JPG", photo()), Upload("Essay.txt", "Café\r\n<b>".encode())]
    assert "1 entry changed, 2 entries added" in send(event, "entries", action="upload", works=works)
    judge, (paper, poster, essay) = event.judges.first(), event.entries.all()
    client = signed_in(judge)
    assert essay.text == "Café\n<b>" and client.get(f"/judge/files/{paper.pk}/").status_code == 404
    log.enter(event, {(judge.pk, entry.pk): ([5], "") for entry in (paper, poster, essay)})
    pdf, image = (client.get(f"/judge/files/{entry.pk}/") for entry in (paper, poster))
    assert (pdf.content, pdf["Content-Type"], pdf["X-Content-Type-Options"]) == (PDF, "application/pdf", "nosniff")
    assert pdf["Content-Security-Policy"].startswith("default-src 'none'")
    assert Image.open(io.BytesIO(image.content)).size == (600, 2400) and b"The Author" not in image.content
    assert "Café\n&lt;b&gt;" in client.get(f"/judge/{judge.pk}/{essay.pk}/").text

    send(event, "entries", action="upload", works=[Upload("P1.pdf", PDF + b"\n")])
    undo(send, event)
    assert client.get(f"/judge/files/{paper.pk}/").content == PDF
    log.enter(event, dict.fromkeys(log.by_question(event)))
    undo(send, event)
    assert not event.uploads.exists() and event.entries.count() == 1


@pytest.mark.parametrize("name", ["page.html", "page.svg", "page.png", "page.pdf"])
def test_a_page_is_not_taken_for_work(send, name):
    event, page = make_event(entries=1), b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
    assert "cannot be shown" in send(event, f"entries/{event.entries.get().pk}", name="P1", work=Upload(name, page))
    assert not event.uploads.exists()


def test_a_scan_of_several_pages_is_not_cut_to_its_first(send):
    event, page, scan = make_event(entries=1), Image.new("L", (20, 30)), io.BytesIO()
    page.save(scan, "TIFF", save_all=True, append_images=[page])
    assert "has several pages" in send(event, "entries", action="upload", works=[Upload("P1.tif", scan.getvalue())])
    assert not event.uploads.exists()


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_a_scan_in_16_bits_keeps_its_greys(kind):
    Image.new("I;16", (20, 30), 100 * 257).save(scan := io.BytesIO(), kind)
    (shown,) = work.prepared([("scan", scan.getvalue())])
    assert Image.open(io.BytesIO(shown.content)).getpixel((0, 0)) == (100, 100, 100, 255)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Title,Applicant\nSolar kiln,judge-1\nSeed bank,maker-b", ["Solar kiln", "Seed bank"]),
        ("Applicant,Project title\njudge-1,Solar kiln\nmaker-b,Seed bank", ["Solar kiln", "Seed bank"]),
        ("Name,Project\njudge-1,Solar kiln\nmaker-b,Seed bank\n", ["Solar kiln", "Seed bank"]),
        ("Applicant name,Title of proposal\njudge-1,Solar kiln\nmaker-b,Seed bank", ["Solar kiln", "Seed bank"]),
        ("Candidate,Proposal\njudge-1,Kiln\nmaker-b,Bank", ["Kiln", "Bank"]),
        ("Title,Name,Project\nDr,judge-1,Kiln\nMs,maker-b,Bank", ["Kiln", "Bank"]),
        ("Your name,What is your project called?\njudge-1,Kiln\nmaker-b,Bank", ["Kiln", "Bank"]),
        ("No.,Name,Title\n7,judge-1,Solar kiln\n8,maker-b,Seed bank", ["7: Solar kiln", "8: Seed bank"]),
        ("Applicant,Title,Cost\njudge-1,Kiln,5\nmaker-b,Bank,6\nTotal,,11", ["Kiln", "Bank"]),
        ("Title,Applicant\nSeed bank,judge-1\nSeed bank,maker-b", ["Seed bank (1)", "Seed bank (2)"]),
    ],
)
def test_entries_with_titles_do_not_go_by_their_makers(send, text, names):
    event = make_event(0, 1)
    send(event, "entries", action="import", text=text)
    entries = list(event.entries.order_by("pk"))
    assert [entry.name for entry in entries] == names
    assert [entry.people for entry in entries] == [["judge-1"], ["maker-b"]]
    assert [conflict.entry for conflict in Conflict.objects.filter(judge__event=event)] == entries[:1]
