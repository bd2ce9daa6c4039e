"""The demo and the Analyse pages give the library's results, within bounds."""

import gzip
import io
import os
import re
import threading
import time
from pathlib import Path

import polars as pl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.http import HttpResponseRedirect
from web.analysing import send, settled, ticked, upload
from web.pages import check_both_sizes
from web.people import make_event, score_url, signed_in, text_of

import reva
from reva.report.write import csv_text, xlsx_bytes
from reva.studies.simulation.showcase import showcase
from reva.web import backup, workers
from reva.web.analysis import runner, storage
from reva.web.analysis.models import DataSet, File, Job, Piece

EXAMPLES = Path(__file__).parents[2] / "examples"
CONFERENCE, LEAGUE = ((EXAMPLES / name).read_bytes() for name in ("conference.csv", "league.csv"))
DOUBTFUL = b"judge,item,style,depth\na,P1,1,5\na,P2,4,2\nb,P1,2,4\nb,P2,5,1\n"
WITH_CODES = (
    (
        reva.read(CONFERENCE).table.with_columns(
            score=pl.when(pl.int_range(pl.len()) % 20 == 0).then(99).otherwise("score")
        )
    )
    .write_csv()
    .encode()
)
SAMPLE = {"items": 12, "judges": 5, "reviews": 3, "bias": 0.7, "noise": 1, "seed": 4}


@pytest.fixture(autouse=True)
def no_job_left(empty_database):
    yield
    for thread in threading.enumerate():
        if thread.name == "job":
            thread.join()


def fetched(client, page, ending="csv"):
    return client.get(f"{page.url}download.{ending}")


def test_an_upload_is_ranked_as_the_library_ranks_it(organiser):
    page = upload(organiser, gzip.compress(CONFERENCE), "reviews.csv.gz")
    assert reva.read(CONFERENCE).summary in text_of(page) and 'value="elo"' not in page.text
    # Options that were sent with the ranking count, though they were never previewed.
    done = send(
        organiser, page, "rank", lower_is_better="true", ranking={"methods": "reva", "reva-constant": 2, "top": 5}
    )
    expected = reva.rank(reva.read(CONFERENCE, lower_is_better=True), "reva", constant=2, top=5)
    assert fetched(organiser, done).text == csv_text(expected.table)
    assert fetched(organiser, done, "json").json()["info"]["options"]["constant"] == 2
    assert pl.read_excel(io.BytesIO(fetched(organiser, done, "xlsx").content)).height == expected.table.height
    assert "attachment" in fetched(organiser, done, "html")["Content-Disposition"]
    assert fetched(organiser, done, "exe").status_code == 404
    assert "Lower is better." in text_of(settled(organiser, HttpResponseRedirect(page.url)))  # the preview follows


def test_several_methods_are_compared_on_weighted_games(organiser):
    page = upload(organiser, LEAGUE)
    choices = {"methods": ["colley", "markov"], "markov-votes": "losses", "elo-k": "not chosen, so not checked"}
    done = send(organiser, page, "rank", "games", choices, recency="log", grades="of another kind")
    expected = reva.compare(reva.read(LEAGUE).by_recency("log"), ["colley", "markov:votes=losses"])
    assert fetched(organiser, done).text == csv_text(expected.table)
    refused = organiser.post(
        page.url, {"action": "rank", "kind": "games", "ranking-methods": "elo", "ranking-elo-k": "x"}
    )
    assert refused.status_code == 400 and 'setting "K" must be a number' in text_of(refused)


def test_a_doubt_is_settled_in_the_form_and_only_ticked_criteria_count(organiser):
    page = upload(organiser, DOUBTFUL)
    assert 'value="rank"' not in page.text
    assert "score: 'depth'" in text_of(send(organiser, page, "read", score="depth"))
    assert "weighted 3 and 1" in text_of(send(organiser, page, "read", **ticked(page, {"style": 3, "depth": ""})))
    assert "score: 'depth')" in text_of(send(organiser, page, "read", **ticked(page, {"style": None, "depth": ""})))
    assert 'value="rank"' not in send(organiser, page, "reset").text


def test_each_reading_on_offer_shows_its_leaders_and_can_be_taken(organiser):
    page = upload(organiser, WITH_CODES)
    expected = reva.read(WITH_CODES, missing=["99"])
    assert " ".join(reva.rank(expected).order[:3]) in text_of(page) and "--" not in text_of(page)
    page = settled(organiser, organiser.post(page.url, {"reading": 0}))
    assert expected.summary in text_of(page) and re.search(r'name="missing"[^>]*>\s*99<', page.text)


def test_reliability_is_reported_on_request(organiser):
    done = send(
        organiser, upload(organiser, CONFERENCE), "rank", ranking={"methods": "calibrated", "reliability": "on"}
    )
    expected = reva.rank(reva.read(CONFERENCE), reliability=True).info["reliability"]
    assert fetched(organiser, done, "json").json()["info"]["reliability"] == pytest.approx(expected)


def test_criteria_held_in_rows_can_be_ticked(organiser):
    marks = {"Score": (5, 1), "Style": (1, 4), "Depth": (2, 3)}
    rows = [f"{judge},P{n},{name},{mark}" for judge in "ab" for name in marks for n, mark in enumerate(marks[name])]
    page = upload(organiser, "\n".join(["judge,item,criterion,score", *rows]).encode())
    done = send(organiser, page, "rank", ranking={"methods": "mean"}, **ticked(page, {"Style": 3, "Depth": ""}))
    assert pl.read_csv(fetched(organiser, done).content)["rating"].to_list() == [3.75, 1.25]


def test_another_sheet_is_ranked_by_the_columns_shown(organiser):
    table = pl.DataFrame({"judge": ["a", "a"], "item": ["P1", "P2"], "score": [1, 2], "depth": [9, 3]})
    page = upload(
        organiser, xlsx_bytes({"Spring": table, "Autumn": table.with_columns(depth=pl.Series([8, 4]))}), "b.xlsx"
    )
    page = send(organiser, page, "read", sheet="Spring", score="depth")
    done = send(organiser, page, "rank", sheet="Autumn", score="depth", ranking={"methods": "mean"})
    assert pl.read_csv(fetched(organiser, done).content).select("item", "rating").rows() == [("P1", 8), ("P2", 4)]


def test_reading_again_keeps_the_choices_and_reports_are_told_apart(organiser):
    page = send(organiser, upload(organiser, CONFERENCE), "read", ranking={"methods": "median", "top": 7})
    assert re.search(r'value="median"[^>]* checked', page.text) and 'name="ranking-top" value="7"' in page.text
    send(organiser, page, "rank", lower_is_better="true", ranking={"methods": "mean", "top": 4})
    assert "mean Top: 4; lower is better" in text_of(settled(organiser, HttpResponseRedirect(page.url)))
    organiser.post(f"/jobs/{Job.objects.get(task='analyse').pk}/delete/")
    assert "Earlier reports" not in organiser.get(page.url).text


def test_massey_s_two_files_and_preflib(organiser):
    page = upload(organiser, b"1,20050901,1,1,21,2,-1,7\n2,20050902,2,1,10,3,-1,3\n", "games.txt")
    page = send(organiser, page, "read", teams=SimpleUploadedFile("teams.txt", b"1, Ash\n2, Birch\n3, Cedar\n"))
    done = send(organiser, page, "rank", ranking={"methods": "massey"})
    assert pl.read_csv(fetched(organiser, done).content)["item"].to_list() == ["Ash", "Birch", "Cedar"]

    ballots = b"# DATA TYPE: soc\n# ALTERNATIVE NAME 1: Ash\n# ALTERNATIVE NAME 2: Birch\n3: 2,1\n1: 1,2\n"
    done = send(organiser, upload(organiser, ballots, "poll.soc"), "rank", ranking={"methods": "borda"})
    assert pl.read_csv(fetched(organiser, done).content)["item"].to_list() == ["Birch", "Ash"]


def test_unreadable_and_oversized_files_say_why(organiser, monkeypatch):
    assert "cannot be unpacked" in text_of(upload(organiser, gzip.compress(CONFERENCE)[:100]))
    monkeypatch.setattr("django.conf.settings.MAX_UPLOAD_BYTES", 1 << 20)
    monkeypatch.setattr("django.conf.settings.MAX_REQUEST_BYTES", 1 << 20)
    assert "more than the limit of 4 MB" in text_of(upload(organiser, gzip.compress(CONFERENCE * 1000)[: 1 << 19]))
    assert organiser.post("/analyse/", {"file": SimpleUploadedFile("big.csv", bytes(2 << 20))}).status_code == 413
    assert DataSet.objects.count() == 2


def test_markup_stays_text(organiser):
    page = upload(organiser, b"judge,item,score,<i>h</i>\na,<i>x</i>,1,1\na,=1+1,2,2\n", "<i>f.csv")
    done = send(organiser, page, "rank", ranking={"methods": "mean"})
    report = organiser.get(f"{done.url}page/")
    assert not any("<i>" in shown.text for shown in (page, done, report, organiser.get("/analyse/")))
    assert "<i>x</i>" in text_of(report) and "'=1+1" in fetched(organiser, done).text
    assert report["Content-Security-Policy"].startswith("default-src 'none'")


def test_data_sets_survive_a_backup_and_leave_nothing_when_deleted(organiser, tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "PIECE_BYTES", 4000)
    page = upload(organiser, CONFERENCE)
    done = send(organiser, page, "rank", ranking={"methods": "mean"})
    before = fetched(organiser, done).content
    DataSet.objects.update(created=(made := DataSet.objects.get().created.replace(microsecond=123456)))
    backup.write(tmp_path / "all.zip")
    call_command("flush", interactive=False, verbosity=0, reset_sequences=False, inhibit_post_migrate=True)
    backup.restore(tmp_path / "all.zip")
    assert storage.load(DataSet.objects.get(), "data") == CONFERENCE and fetched(organiser, done).content == before
    assert DataSet.objects.get().created == made
    organiser.post(f"{page.url}delete/")
    assert not any(model.objects.exists() for model in (DataSet, Job, File, Piece))


def test_the_demo_shows_the_library_s_sample_and_bounds_its_inputs(organiser):
    page = settled(organiser, organiser.post("/demo/", SAMPLE))
    for verdict in showcase(None, None, 4, items=12, judges=5, reviews=3).steps[0].verdicts:
        errors = f"{verdict.errors['kendall']:.1%} weighted {verdict.errors['weighted_kendall']:.1%}"
        assert f"{verdict.method} Kendall error {errors}" in text_of(page)
    assert len(re.findall(r'<td class="shade', page.text)) == 36
    assert organiser.post("/demo/", SAMPLE | {"items": 5000}).status_code == 400
    assert "cannot give an item 6 reviews" in text_of(
        settled(organiser, organiser.post("/demo/", SAMPLE | {"reviews": 6}))
    )


def test_the_demo_draws_from_a_stored_data_set(organiser):
    rows = "".join(f"j{judge},film-{item},{item + judge % 3}\n" for item in range(15) for judge in range(20))
    upload(organiser, f"judge,item,score\n{rows}".encode(), "films.csv")
    page = settled(organiser, organiser.post("/demo/", SAMPLE | {"dataset": DataSet.objects.get().pk}))
    assert "film-" in text_of(page) and "not on this panel" in text_of(page)


def slow_job(client):
    """A search that keeps on for its whole time limit."""
    rows = "".join(f"T{n % 150},T{(n % 150 + 1 + n * n % 149) % 150},{n % 7},{n % 5}\n" for n in range(3000))
    page = upload(client, f"home,away,home_score,away_score\n{rows}".encode())
    options = {"methods": "kemeny", "kemeny-time_limit": 600, "kemeny-solver": "evolutionary", "kemeny-patience": 10**9}
    fields = {"action": "rank", "kind": "games", **{f"ranking-{name}": value for name, value in options.items()}}
    return lambda: client.post(page.url, fields)


def busy():
    return [worker.process for worker in workers._alive - {*workers._idle}]


def test_heavy_jobs_are_capped_let_judges_go_first_and_can_be_stopped(organiser, monkeypatch):
    monkeypatch.setattr(workers, "warm_up", lambda *_: None)
    start = slow_job(organiser)
    monkeypatch.setattr(runner, "MOST_OPEN", 3)
    pages = [start().url for _ in range(3)]
    assert "running or waiting already" in text_of(start())
    while Job.objects.filter(task="analyse", is_claimed=True).count() < runner.AT_ONCE or len(busy()) < runner.AT_ONCE:
        time.sleep(0.02)
    processes = busy()
    while any(os.getpriority(os.PRIO_PROCESS, process.pid) < 10 for process in processes):
        time.sleep(0.02)
    assert sum("Waiting for other jobs" in organiser.get(page).text for page in pages) == 1
    event = make_event()
    judge = signed_in(event.judges.first())
    assert judge.post(score_url(judge.get("/judge/")), {"mark0": 7}).status_code == 302
    assert all("data-live" in organiser.get(page).text for page in pages)  # so the judge did not wait for them
    organiser.post(f"/analyse/{DataSet.objects.get().pk}/delete/")
    assert all(process.wait(30) for process in processes) and not Job.objects.exists()


@pytest.mark.parametrize(
    ("bound", "value", "message"), [("SECONDS", 0.5, "took longer"), ("MEMORY", 1 << 20, "memory")]
)
def test_a_job_past_its_bound_ends_with_a_message(organiser, monkeypatch, bound, value, message):
    start = slow_job(organiser)
    monkeypatch.setattr(workers, bound, value)
    assert message in text_of(settled(organiser, start()))


def test_a_job_that_a_restart_cut_off_is_taken_up_again(organiser):
    settings = {"dealing": None, "sizes": {"items": 8, "judges": 4}, "seed": 1, "options": {}}
    job = Job.objects.create(task="demo", settings=settings, is_claimed=True)
    runner.resume()
    assert "True ranking" in text_of(settled(organiser, HttpResponseRedirect(f"/demo/{job.pk}/")))


def test_failures_evict_no_report_and_a_late_stop_keeps_the_reading(organiser, monkeypatch):
    monkeypatch.setattr(runner, "KEPT", 2)
    page = upload(organiser, CONFERENCE)
    good = send(organiser, page, "rank", ranking={"methods": "mean"})
    for _ in range(4):
        send(organiser, page, "rank", ranking={"methods": "markov", "markov-votes": "yards=1"})
    assert fetched(organiser, good).status_code == 200 and Job.objects.exclude(problem="").count() <= 3
    organiser.post(f"/jobs/{Job.objects.get(task='preview').pk}/delete/")
    assert "Read 180 scores" in text_of(organiser.get(page.url))


def test_a_double_click_makes_one_report(organiser):
    page = upload(organiser, CONFERENCE)
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    fields = {"csrfmiddlewaretoken": token, "action": "rank", "kind": "scores", "ranking-methods": "mean"}
    assert organiser.post(page.url, fields).url == organiser.post(page.url, fields).url
    organiser.post(page.url, fields | {"ranking-top": 3})
    assert Job.objects.filter(task="analyse").count() == 2


def test_the_demo_and_an_upload_in_a_browser(organiser_page):
    page = organiser_page
    page.set_default_timeout(120_000)  # a first run compiles
    page.get_by_role("link", name="Demo").click()
    check_both_sizes(page, "demo")
    for mode in ("Thin panel", "Layered", "Adaptive", "Random"):
        page.get_by_role("link", name=mode).click()
        page.get_by_role("button", name="Run sample").click()
        page.get_by_role("heading", name="True ranking").wait_for()
        if mode != "Thin panel":
            page.get_by_role("link", name="Round 3").click()
            page.get_by_role("heading", name="150 scores").wait_for()
        check_both_sizes(page, f"demo-{mode.split()[0].lower()}")

    page.get_by_role("link", name="Analyse").click()
    doubtful = WITH_CODES
    page.get_by_label("File").set_input_files({"name": "reviews.csv", "mimeType": "text/csv", "buffer": doubtful})
    page.get_by_role("button", name="Upload").click()
    page.get_by_text("Does it mean not scored?").wait_for()
    check_both_sizes(page, "analyse-doubt")
    assert page.get_by_label("Winner", exact=True).is_hidden()
    page.get_by_role("button", name="Read it this way: 99 means not scored").click()
    page.get_by_label("How many can win").fill("12")
    check_both_sizes(page, "analyse-choose")
    page.get_by_label("How many can win").press("Enter")
    report = page.frame_locator("iframe")
    report.get_by_text("The cut: top 12").wait_for()
    assert report.locator("h1").evaluate("h => getComputedStyle(h).marginTop") == "0px"  # its style was let through
    report.get_by_label("Find by name").first.wait_for()  # and so was its script
    page.wait_for_function("() => document.querySelector('iframe').offsetHeight > 2000")
    check_both_sizes(page, "analyse-report")
    with page.expect_download() as started:
        page.get_by_role("link", name="Download CSV").click()
    assert Path(started.value.path()).read_text() == csv_text(
        reva.rank(reva.read(doubtful, missing=["99"]), top=12).table
    )

    page.get_by_role("link", name="Change columns or methods").click()
    page.get_by_label("mean", exact=True).check()
    page.get_by_role("button", name="Rank", exact=True).click()
    report.get_by_text("calibrated").first.wait_for()
    check_both_sizes(page, "analyse-comparison")
    page.get_by_role("link", name="Analyse").click()
    check_both_sizes(page, "analyse")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete reviews.csv").click()
    page.get_by_text("Deleted reviews.csv").wait_for()
