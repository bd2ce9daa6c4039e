import base64
import hashlib
import re
from html.parser import HTMLParser
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from report.results import MAKERS, ODD, made

import reva
from reva.core.notes import Note, in_words
from reva.report.html import fragment, page, policy
from reva.report.html.parts import folds


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.parts = [], [], []
        self.feed(html)
        self.text = " ".join("".join(self.parts).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.parts.append(data)


@pytest.mark.parametrize("name", MAKERS)
def test_a_page_is_whole_and_names_stay_text(name):
    result = made(name)
    parsed = Parsed(page(result, title=ODD[3]))
    assert parsed.tags.count("script") == parsed.tags.count("style") == 1
    addresses = [value for attribute, value in parsed.attributes if attribute in ("src", "href")]
    assert all(address.startswith(("data:", "#")) for address in addresses)
    ids = {f"#{value}" for attribute, value in parsed.attributes if attribute == "id"}
    assert {address for address in addresses if address.startswith("#")} <= ids
    assert not [attribute for attribute, _ in parsed.attributes if attribute == "style" or attribute.startswith("on")]
    notes = [Note("", note).worded(in_words) for note in result.notes]
    assert all(text.strip("\x07") in parsed.text for text in (*result.order, *notes) if "\x07" not in text[:-1])
    assert not re.search(r"\b(nan|None\b(?! [a-z]))", parsed.text)
    brief = Parsed(fragment(result))
    assert "script" not in brief.tags and result.order[0].strip("\x07") in brief.text


def test_the_policy_admits_the_pages_own_style_and_script():
    html = page(made("panel"))
    for tag in ("style", "script"):
        content = re.search(f"<{tag}>(.*)</{tag}>", html, re.DOTALL)[1]
        assert f"{tag}-src 'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'" in policy()


def test_the_decision_comes_first_and_the_cut_is_in_its_place():
    ranking = made("panel")
    text = Parsed(page(ranking)).text
    tally = [f"{(ranking.table['decision'] == word).sum()} {word}" for word in ("in", "borderline", "out")]
    assert all(words in text.partition("What to know")[0] for words in tally)
    assert all(why in text for why in ranking.table["why"])
    assert re.search(r'id="r0-4"(?:(?!id=).)*The cut: top 5(?:(?!id=).)*id="r0-5"', page(ranking), re.DOTALL)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_move_across_the_cut_is_told(sign):
    frame = {"judge": list("hhhggg"), "item": list("abcdef"), "score": [sign * s for s in (5, 1, 1, 9, 8, 6)]}
    text = Parsed(page(reva.rank(reva.Scores(frame, lower_is_better=sign < 0), "zscore", top=2))).text
    assert "4th → 1st a into the shortlist" in text
    assert "2nd → 3rd e out of the shortlist" in text


@given(st.integers(1, 3000), st.none() | st.integers(1, 3000))
def test_folds_hold_every_row_and_show_the_cut(size, cut):
    found = folds(size, cut)
    assert (found[0].start, found[-1].stop) == (0, size)
    assert all(a.stop == b.start for a, b in pairwise(found))
    assert cut is None or cut >= size or any(fold.is_open and fold.start < cut < fold.stop for fold in found)
