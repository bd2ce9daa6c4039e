from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from report.results import MAKERS, made

import reva
from reva.report.plots import kinds, style

EVERY_KIND = ("panel", "one item", "infinite", "methods", "partial lists")


@pytest.mark.parametrize("name", MAKERS)
def test_plots_are_drawn_without_a_warning_or_a_log_line(name, caplog):
    result = made(name)
    for kind in kinds(result) if name in EVERY_KIND else [None]:
        figure = result.plot(kind)
        figure.draw_without_rendering()
        assert figure.get_suptitle()
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize(("suffix", "mark"), [("png", b"PNG"), ("pdf", b"%PDF"), ("svg", b"<svg")])
def test_odd_names_are_written_in_every_format(tmp_path, suffix, mark):
    made("all tied").write(tmp_path / f"plot.{suffix}")
    assert mark in (tmp_path / f"plot.{suffix}").read_bytes()[:400]


def test_names_are_drawn_as_typed():
    drawn = style.svg_with_text(made("all tied").plot("number-line")).decode()
    assert all(f">{name}<" in drawn for name in ("a $5 or $6 \\frac", "東京 🎉"))


def test_the_matrix_follows_the_ranking():
    games = reva.Games({"a": list("xyz"), "b": list("yzx"), "score_a": [1, 9, 6], "score_b": [0, 0, 0]})
    panel = reva.rank(games, "massey").plot("matrix").axes[0]
    assert [label.get_text() for label in panel.get_xticklabels()] == ["y", "z", "x"]
    cells = {text.get_position(): text.get_text() for text in panel.texts if text.get_text().isdigit()}
    assert cells == {(2, 1): "9", (3, 2): "6", (1, 3): "1"}
    assert "6.2%" in panel.get_xlabel()


def test_the_matrix_of_long_lists_is_sampled():
    names = [str(n) for n in range(3_000)]
    caption = reva.rank(reva.Lists.of([names, names])).plot("matrix").axes[0].get_xlabel()
    assert "one item in 3. None go against" in caption


def test_a_long_ranking_names_the_rows_at_the_cut():
    ranking = made("long")
    shown = [text.get_text().split()[0] for text in ranking.plot().axes[1].texts]
    assert shown[19:21] == ranking.order[299:301]


def test_better_is_to_the_right():
    assert made("lower is better").plot().axes[0].xaxis_inverted()
    assert not made("panel").plot().axes[0].xaxis_inverted()


def test_labels_are_moved_apart_in_order():
    assert style.apart(np.array([5.0, 0, 5, 5, 9.9]), 1, 0, 9) == pytest.approx([4, 0, 5, 6, 9])


def test_an_unknown_kind_lists_the_known():
    with pytest.raises(reva.RevaError, match=r"no plot 'ratings'\. It has matrix"):
        made("order").plot("ratings")


def test_threads_draw_the_same_picture():
    with ThreadPoolExecutor(3) as pool:
        pictures = set(pool.map(lambda ranking: ranking.plot()._repr_png_(), [made("all tied")] * 3))
    assert len(pictures) == 1


def test_pyplot_holds_no_plot():
    assert made("all tied").plot().canvas.manager is None
