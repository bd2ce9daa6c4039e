import re
from functools import cache

import polars as pl
import pytest
from decision.calls import EXAMPLES, GRANT_RULES, grant_ranking, ranked
from report.results import ODD, made
from report.test_page import Parsed

import reva
from reva.cli import main
from reva.core.notes import Note, Setting, in_words
from reva.decision.comments import is_for_entrants
from reva.report.html import fragment, page
from reva.report.output import result_bytes

JUDGES = ["Ana Silva", "mark.okafor@example.org", "Wei"]
SAID = [
    "Good plan. - ana silva",
    "As Okafor said, we mark it down; see Tide Pools and p2. Write to wei@example.org.",
    "<b>Reef Study</b> by Pat Lund beats Kim Roe's. WEI",
]


@cache
def call():
    reviews = {
        "judge": JUDGES * 6,
        "item": [f"p{n}" for n in range(1, 7) for _ in JUDGES],
        "Impact": [9, 8, 9, 7, 8, 6, 6, 6, 5, 5, 4, 5, 3, 4, 3, 1, 2, 1],
        "Design": [8, 9, 5, 7, 7, 7, 5, 6, 6, 4, 5, 4, 4, 2, 3, 2, 1, 2],
        "Message to authors": SAID + [f"Remark {n}." for n in range(15)],
        "Comments": ["SECRET-general"] * 17 + ["x"],
        "Confidential comments": ["SECRET-confidential"] * 17 + ["x"],
    }
    entries = {
        "id": [f"p{n}" for n in range(1, 7)],
        "title": ["Reef Study", "Tide Pools", "Kelp Count", "Sand Drift", "Gull Noise", "Salt Marsh"],
        "Applicant name": ["Pat Lund", "Kim Roe", "Bo Ek", "Al Ng", "Jo Oz", "Di Wu"],
        "Lead": JUDGES * 2,
        "Remarks": ["SECRET-entry"] * 6,
    }
    ranking = reva.rank(reva.Scores(reviews, criteria=["Impact", "Design"]))
    return reva.decide(ranking, entries=entries, top=2, reserves=1, exclude="p6")


def test_a_letter_holds_no_judge_no_private_note_and_no_other_entrant():
    feedback = call().feedback()
    text = Parsed(feedback.page("P1")).text
    assert feedback.letters[0].comments == (
        "<b>Reef Study</b> by Pat Lund beats [another entry]'s. [a reviewer]",
        "As [a reviewer] said, we mark it down; see [another entry] and [another entry]. Write to [an address].",
        "Good plan. - [a reviewer]",
    )
    assert all(comment in text for comment in feedback.letters[0].comments) and "Impact8.67 5.67" in text
    assert not re.search(r"\bp[2-6]\b|Tide|Kim|Remark", text)
    everything = b"".join(data for name, data in feedback.files().items() if not name.endswith(".xlsx")).decode()
    assert not re.search(r"SECRET|(?i:silva|okafor|\bwei\b)", everything)
    assert [note.kind for note in feedback.notes] == ["comments-sent", "comments-held", "comments-changed"]


def test_the_sheet_has_a_row_for_each_who_competed():
    sheet = call().feedback().sheet()
    assert sheet["outcome"].to_list() == ["Selected"] * 2 + ["On the reserve list"] + ["Not selected"] * 2
    assert sheet.row(1, named=True).items() >= {"Applicant name": "Kim Roe", "page": "feedback-p2.html"}.items()


def test_a_column_that_is_named_is_sent():
    assert "SECRET-general" in call().feedback("comments").page("p3")
    assert not any(letter.comments for letter in call().feedback([]).letters)
    with pytest.raises(reva.RevaError, match="not a column of comments"):
        call().feedback("Remarks")


@pytest.mark.parametrize(
    ("header", "is_sent"),
    [
        *((header, True) for header in ("Comments for applicant", "comments_to_the_authors", "Feedback")),
        ("Comments (shared with the team)", True),
        ("Comments for the author(s)", True),
        *((header, False) for header in ("Comments", "Notes", "Comments on the applicant", "Feedback for organisers")),
        *((header, False) for header in ("Feedback (private)", "Not for applicants", "Feedback (for the board)")),
    ],
)
def test_only_a_header_that_says_so_is_for_entrants(header, is_sent):
    assert is_for_entrants(header) == is_sent


@pytest.mark.parametrize(
    "header",
    ["Confidential comments", "Comments for PC", "Remarks to the panel", "For the chair", "Notes (not shared)"],
)
def test_the_committees_comments_reach_the_agenda_and_never_a_letter(header):
    reviews = {"judge": JUDGES * 3, "item": list("aaabbbccc"), "score": [5, 3, 4, 4, 5, 2, 3, 3, 4]}
    scores = reva.Scores(reviews | {header: [f"SECRET {n}" for n in range(9)]})
    decision = reva.verify(reva.decide(reva.rank(scores), top=1).record(), refit=False)
    assert "SECRET" in page(decision) and not re.search("SECRET", decision.feedback().page("a"))
    with pytest.raises(reva.RevaError, match="never sent"):
        decision.feedback(header)


def test_a_judge_who_goes_by_address_is_not_named_either():
    reviews = {"paper": list("aabb"), "email": ["r1@x.org", "r2@x.org"] * 2, "reviewername": ["Ed Fox", "Cy Dunn"] * 2}
    scores = reva.Scores(reviews | {"Overall merit": [4, 2, 3, 3], "Comments for authors": ["Fox agrees.", *"xyz"]})
    decision = reva.verify(reva.decide(reva.rank(scores, "mean"), top=1).record(), refit=False)
    assert decision.feedback().letters[0].comments[0] == "[a reviewer] agrees."
    assert "Fox" not in page(decision.without_judges())


def test_criteria_in_rows_are_shown_beside_the_overall_score():
    rows = {"judge": list("jjkk") * 2, "item": list("aaaabbbb"), "criterion": ["Score", "Impact"] * 4}
    decision = reva.decide(reva.rank(reva.Scores(rows | {"score": [5, 1, 4, 2, 2, 3, 1, 5]}), "mean"), top=1)
    assert decision.feedback().sheet().select("Impact", "Overall").rows() == [(1.5, 4.5), (4, 1.5)]


def test_a_confidential_mark_stays_out_of_the_letters():
    reviews = {"judge": JUDGES * 2, "item": list("aaabbb"), "Impact": [5, 3, 4, 4, 5, 2], "Private mark": [1, 2] * 3}
    decision = reva.decide(reva.rank(reva.Scores(reviews, criteria=["Impact", "Private mark"])), top=1)
    assert [mark.name for mark in decision.feedback().letters[0].marks] == ["Impact", "Overall"]


PEOPLE = ["Pat Lund", "Chidi Müller", "McDonald, Ann", "R. Wu", "Eva Young"]


@pytest.mark.parametrize("header", ["Principal investigator", "Co-applicants", None])
@pytest.mark.parametrize(
    ("said", "sent"),
    [
        ("Lund does better than Muller's lab, or MÜLLER.", "Lund does better than *'s lab, or *."),
        ("Ask McDonald, or Wu. Ann McDonald knows.", "Ask *, or *. * knows."),
        (
            "Young people gain from a young field. Dr. Young says so.",
            "Young people gain from a young field. Dr. * says so.",
        ),
        ("Young has done it.", "* has done it."),
        ("Cite Wu et al. (2019).", "Cite Wu et al. (2019)."),
    ],
)
def test_another_applicant_is_not_named_by_surname_either(header, said, sent):
    items = list("abcde") if header else PEOPLE
    reviews = {"judge": ["j1", "j2"] * 5, "item": sorted(items * 2, key=items.index), "score": range(10)}
    scores = reva.Scores(reviews | {"Feedback": [said] + [None] * 9})
    entries = header and {"item": items, header: PEOPLE}
    feedback = reva.decide(reva.rank(scores, "mean", exclude=items[1:2]), entries=entries, top=1).feedback()
    assert [text for letter in feedback.letters for text in letter.comments] == [sent.replace("*", "[another entry]")]
    assert ("comments-doubtful" in [note.kind for note in feedback.notes]) == sent.startswith("Young")


@pytest.mark.parametrize(
    ("entries", "award"),
    [
        ({"sum": ["€1,200", "900 EUR"]}, "€1,200"),
        ({"sum (CHF)": [1200, 900]}, "1,200 CHF"),
        ({"sum": [1200, 900], "Currency": ["GBP", None]}, "1,200 GBP"),
        ({"sum (k€)": [1200, 900]}, "1,200"),
    ],
)
def test_a_letter_gives_the_award_in_its_currency(entries, award):
    decision = reva.decide(ranked([2, 1], **entries), budget=1500, cost=next(iter(entries)))
    assert decision.feedback().letters[0].message.endswith(f", for {award}.")


def test_a_lone_judges_address_is_not_taken_for_the_entrants():
    reviews = {
        "judge": list("jjkk"),
        "item": list("abcd"),
        "score": [1, 2, 3, 4],
        "Email": ["j@x.org"] * 2 + ["k@x.org"] * 2,
    }
    assert "Email" not in reva.decide(reva.rank(reva.Scores(reviews), "mean"), top=1).feedback().sheet()


def test_odd_names_give_files_of_their_own_inside_the_folder(tmp_path):
    reva.decide(ranked([4, 3, 2, 1], names=["../a", "a", "A?", "東京"]), top=1).feedback().write(tmp_path / "out")
    assert len(list(tmp_path.glob("out/*.html"))) == len(list(tmp_path.rglob("*.html"))) == 4


def test_pages_left_from_before_a_withdrawal_are_named(tmp_path):
    for exclude in (None, "p00"):
        feedback = reva.decide(ranked([2, 1]), top=1, exclude=exclude).feedback()
        feedback.write(tmp_path)
    assert feedback.notes[-1].names == ("feedback-p00.html",)


def test_the_meeting_opens_with_the_winners_and_then_the_agenda():
    decision = reva.decide(grant_ranking(), **GRANT_RULES)
    opening, _, rest = Parsed(page(decision)).text.partition("These are the entries where discussion")
    assert all(name in opening for name in decision.winners) and decision.fingerprint in rest
    wrong = (decision.table["chance"] - decision.table["selected"].cast(pl.Float64)).abs()
    assert (
        decision.agenda["item"].to_list()
        == decision.table.filter(wrong.is_not_null())
        .sort(-wrong.drop_nulls(), maintain_order=True)["item"]
        .head(10)
        .to_list()
    )
    assert all(question in rest for question in decision.agenda["question"]) and "Feasibility" in rest


def test_the_variant_hides_the_judges_from_every_file():
    assert "Ana Silva" in page(call()) and "Ana Silva" in page(call().ranking)
    hidden = call().without_judges()
    for result in (hidden, hidden.ranking):
        for suffix in (".html", ".json", ".csv"):
            assert not re.search(rb"(?i)silva|okafor|\bwei\b", result_bytes(result, suffix))
    assert hidden.fingerprint == call().fingerprint


@pytest.mark.parametrize("name", ["panel", "one item", "tracks", "order", "all tied"])
def test_any_ranking_gives_a_page_and_a_plot_in_which_names_stay_text(name):
    decision = reva.decide(made(name), top=2)
    parsed = Parsed(page(decision, title=ODD[3]))
    assert (
        parsed.tags.count("script") == 1
        and "img" not in parsed.tags
        and "script" not in Parsed(fragment(decision)).tags
    )
    assert all(item.strip("\x07") in parsed.text for item in decision.table["item"])
    assert not re.search(r"\b(nan|None)\b", parsed.text) and decision.plot().axes and repr(decision)


def test_the_rankings_report_does_not_settle_a_tie_by_name():
    ranking = reva.rank(ranked([3, 2, 2, 1]).data, "mean", top=2)
    assert "take the" not in Parsed(page(ranking)).text
    for text in (Parsed(page(ranking)).text.partition("The ranking ")[2], ranking.text()):
        assert re.search("p00.*2 tie for 1 place.*p01.*p02.*cut: top 2.*p03", text, re.DOTALL)


def test_a_setting_that_opens_a_sentence_of_a_report_has_a_capital():
    note = Note("", "Rows were left out. ", Setting("as_written"), " keeps them, as does ", Setting("keep"), ".")
    assert (
        note.worded(in_words) == 'Rows were left out. The setting "As written" keeps them, as does the setting "Keep".'
    )


def test_a_report_from_the_command_names_no_flag(tmp_path):
    with pytest.raises(SystemExit):
        main(
            ["decide", str(EXAMPLES / "conference.csv"), "--top", "9", "--lottery", "equal", "-o", f"{tmp_path}/m.html"]
        )
    text = Parsed(re.sub(r"(?s)<style>.*</style>", "", (tmp_path / "m.html").read_text())).text
    assert 'the setting "Seed"' in text and "--" not in text
