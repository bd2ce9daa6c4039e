"""What an experiment compares, on panels of what size."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from reva.arrays import Ints
from reva.core.errors import RevaError, whole_number
from reva.core.scores import Scores
from reva.core.wording import counted, listed, suggestion
from reva.ranking.registry import find_method
from reva.studies.simulation.archive import GENERATE_INSTEAD, Archive
from reva.studies.simulation.dealing import DEALINGS, all_together, in_shifts
from reva.studies.simulation.pool import Source
from reva.studies.simulation.population import Population

MOST_MEMBERS, MOST_REVIEWS, MOST_ROUNDS = 100_000, 2_000_000, 50


@dataclass(frozen=True)
class Design:
    """With `dealings`, judges are dealt each `load` in `rounds`. Without, scores are thinned to `reviews` an item.

    A setting that is None or empty does not apply. The first dealing and the first method are the baseline.
    """

    experiment: str
    items: int
    judges: int | None
    methods: tuple[str, ...]
    reviews: tuple[float, ...] = ()
    load: tuple[int, ...] = ()
    dealings: tuple[str, ...] = ()
    rounds: int | None = None
    top: int | None = None

    @property
    def effort(self) -> str:
        """The name of the setting that says how much is reviewed."""
        return "load" if self.dealings else "reviews"

    def loads(self, load: int) -> list[Ints]:
        """Each judge's load, round by round."""
        assert self.judges and self.rounds
        if self.experiment == "assignment":
            return in_shifts(self.judges, load, self.rounds)
        return all_together(self.items, self.judges, load, self.rounds)


_THREE = ("mean", "reva", "calibrated")
EXPERIMENTS = {
    design.experiment: design
    for design in (
        Design("event", 120, 25, ("mean", "calibrated"), load=(15,), dealings=("random", "adaptive"), rounds=4, top=10),
        Design("sample-size", 50, None, _THREE, reviews=(1, 2, 3, 5, 10, 20)),
        Design("aggregation", 10, 10, ("mean", "kemeny", "reva", "calibrated"), reviews=(2.5,)),
        Design("evaluation", 30, 10, _THREE, reviews=(3,)),
        Design(
            "assignment", 50, 50, _THREE, load=(10,), dealings=("random", "blocks", "layered", "adaptive"), rounds=3
        ),
    )
}


def source_of(population: Population | Scores | None, truth: str) -> Source:
    if truth not in ("others", "all"):
        raise RevaError(f"truth must be others or all, not {truth!r}.")
    if isinstance(population, Scores):
        return Archive(population, held_out=truth == "others")
    if not isinstance(population, Population | None):
        raise RevaError(
            f"A simulation draws from judges' scores or a Population, not from {type(population).__name__}. "
            "reva.read makes Scores from a file."
        )
    if truth == "all":
        raise RevaError("truth applies to a file of scores. A generated item's true quality is known.")
    return population or Population()


def design_of(experiment: str, source: Source, asked: Mapping[str, Any]) -> Design:
    """The experiment's usual settings, shrunk to what a file can supply, and then whatever was `asked`."""
    usual = EXPERIMENTS[_one_of("experiment", experiment, EXPERIMENTS)]
    given = {name: _checked(name, value) for name, value in asked.items() if value is not None}
    for name in given:
        if name != "top" and not getattr(usual, name):
            takers = [other for other, design in EXPERIMENTS.items() if getattr(design, name)]
            raise RevaError(f"{name} does not apply to the experiment {usual.experiment}, only to {listed(takers)}.")
    design = replace(usual, **given)
    if isinstance(source, Archive):
        design = _within(source, design, given)
    smaller: dict[str, Any] = {
        "top": design.top and min(design.top, max(design.items // 4, 1)),
        "load": tuple(min(load, design.items) for load in design.load),
        "reviews": tuple(min(each, design.judges or each) for each in design.reviews),
    }
    design = replace(design, **(smaller | given))
    _check_sizes(design)
    return design


def _within(archive: Archive, design: Design, given: Mapping[str, Any]) -> Design:
    items = given.get("items", min(design.items, len(archive.items)))
    if not 2 <= items <= len(archive.items):
        raise RevaError(f"The scores cover {counted(len(archive.items), 'item')}, too few for this panel.")
    if design.judges is None:
        reviews = tuple(each for each in design.reviews if each <= max(archive.most_reviews(items), 1))
        return replace(design, items=items, reviews=reviews)
    most = archive.most_judges(items)
    judges = given.get("judges", max(min(design.judges, most), 1))
    if judges > most:
        kept = f", and {archive.witnesses(items)} must stay off the panel to tell the truth" * archive.held_out
        raise RevaError(
            f"The scores have {counted(len(archive.judges), 'judge')}{kept}, so a panel cannot have {judges:,}. "
            f"{GENERATE_INSTEAD}"
        )
    return replace(design, items=items, judges=judges)


def _checked(name: str, value: Any) -> Any:
    if name in ("items", "judges", "rounds", "top"):
        return whole_number(name, value, least=2 if name == "items" else 1)
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not values:
        raise RevaError(f"{name} is empty. Give at least one, or leave it out.")
    if name == "methods":
        return tuple(dict.fromkeys(find_method(method).name for method in values))
    if name == "dealings":
        return tuple(dict.fromkeys(_one_of("dealing", dealing, DEALINGS) for dealing in values))
    if name == "load":
        return tuple(sorted({whole_number(name, load, least=1) for load in values}))
    if not all(isinstance(each, Real) and 1 <= float(each) <= MOST_REVIEWS for each in values):
        raise RevaError(f"reviews must be numbers from 1 to {MOST_REVIEWS:,}, not {value!r}.")
    return tuple(sorted({float(each) for each in values}))


def _one_of(noun: str, name: object, known: Iterable[str]) -> str:
    if name not in (names := list(known)):
        raise RevaError(f"There is no {noun} {name!r}.{suggestion(str(name), names)} They are {listed(names)}.")
    return str(name)


def _check_sizes(design: Design) -> None:
    items, judges = design.items, design.judges or 0
    reviews = judges * max(design.load) if design.load else items * max(design.reviews)
    if max(items, judges) > MOST_MEMBERS or reviews > MOST_REVIEWS or (design.rounds or 0) > MOST_ROUNDS:
        raise RevaError(
            f"A simulated panel may have {MOST_MEMBERS:,} items, as many judges, {MOST_REVIEWS:,} reviews "
            f"and {MOST_ROUNDS} rounds at most."
        )
    if design.top is not None and design.top >= items:
        raise RevaError(f"The top {design.top:,} of {items:,} items takes them all. Choose a smaller top.")
    if design.load and max(design.load) > items:
        raise RevaError(f"A load of {max(design.load):,} is more than the {items:,} items; nobody sees one twice.")
    if design.load and judges * min(design.load) < items:
        raise RevaError(
            f"{counted(judges, 'judge')} with a load of {min(design.load):,} cannot see all {items:,} items even once. "
            f"That takes a load of {-(-items // judges):,}, or {-(-items // min(design.load)):,} judges."
        )
    if design.reviews and judges and max(design.reviews) > judges:
        raise RevaError(f"{counted(judges, 'judge')} cannot give an item {max(design.reviews):g} reviews.")
