"""What an experiment compares, on panels of what size."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from reva.arrays import Ints
from reva.core.answers import ASKS, checked_ask
from reva.core.errors import RevaError, as_float, whole_number
from reva.core.notes import Setting
from reva.core.scores import Scores
from reva.core.wording import counted, listed, suggestion
from reva.ranking.registry import find_method
from reva.studies.simulation.archive import GENERATE_INSTEAD, Archive
from reva.studies.simulation.dealing import DEALINGS, all_together, in_shifts
from reva.studies.simulation.pool import Source
from reva.studies.simulation.population import Population

MOST_MEMBERS, MOST_REVIEWS, MOST_ROUNDS = 100_000, 2_000_000, 50
MOST_LIVE = 50_000


@dataclass(frozen=True)
class Scenario:
    """With `dealings`, judges are dealt each `load` in `rounds`. With `asks`, they are dealt one task at a time.
    Otherwise, scores are thinned to `reviews` an item.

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
    asks: tuple[str, ...] = ()

    @property
    def effort(self) -> str:
        """The name of the setting that says how much is reviewed."""
        return "load" if self.load else "reviews"

    def loads(self, load: int) -> list[Ints]:
        """Each judge's load, round by round."""
        assert self.judges and self.rounds
        if self.experiment == "assignment":
            return in_shifts(self.judges, load, self.rounds)
        return all_together(self.items, self.judges, load, self.rounds)


_THREE = ("mean", "reva", "calibrated")
EXPERIMENTS = {
    scenario.experiment: scenario
    for scenario in (
        Scenario(
            "event", 120, 25, ("mean", "calibrated"), load=(15,), dealings=("random", "adaptive"), rounds=4, top=10
        ),
        Scenario("questions", 120, 25, (), load=(16,), top=10, asks=ASKS),
        Scenario("sample-size", 50, None, _THREE, reviews=(1, 2, 3, 5, 10, 20)),
        Scenario("aggregation", 10, 10, ("mean", "kemeny", "reva", "calibrated"), reviews=(2.5,)),
        Scenario("evaluation", 30, 10, _THREE, reviews=(3,)),
        Scenario(
            "assignment", 50, 50, _THREE, load=(10,), dealings=("random", "blocks", "layered", "adaptive"), rounds=3
        ),
    )
}


def source_of(population: Population | Scores | None, truth: str) -> Source:
    if truth not in ("others", "all"):
        raise RevaError(Setting("truth"), f" must be others or all, not {truth!r}.")
    if isinstance(population, Scores):
        return Archive(population, held_out=truth == "others")
    if not isinstance(population, Population | None):
        raise RevaError(
            f"A simulation draws from judges' scores or a Population, not from {type(population).__name__}. "
            "reva.read makes Scores from a file."
        )
    if truth == "all":
        raise RevaError(Setting("truth"), " applies to a file of scores. A generated item's true quality is known.")
    return population or Population()


def scenario_of(experiment: str, source: Source, asked: Mapping[str, Any]) -> Scenario:
    """The experiment's usual settings, shrunk to what a file can supply, and then whatever was `asked`."""
    experiment = "questions" if experiment == "event" and asked.get("asks") is not None else experiment
    usual = EXPERIMENTS[_one_of("experiment", experiment, EXPERIMENTS)]
    given = {name: _checked(name, value) for name, value in asked.items() if value is not None}
    for name in given:
        if name != "top" and not getattr(usual, name):
            takers = [other for other, scenario in EXPERIMENTS.items() if getattr(scenario, name)]
            raise RevaError(f"{name} does not apply to the experiment {usual.experiment}, only to {listed(takers)}.")
    scenario = replace(usual, **given)
    if isinstance(source, Archive):
        scenario = _within(source, scenario, given)
    smaller: dict[str, Any] = {
        "top": scenario.top and min(scenario.top, max(scenario.items // 4, 1)),
        "load": tuple(min(load, scenario.items) for load in scenario.load),
        "reviews": tuple(min(each, scenario.judges or each) for each in scenario.reviews),
    }
    scenario = replace(scenario, **(smaller | given))
    _check_sizes(scenario)
    return scenario


def _within(archive: Archive, scenario: Scenario, given: Mapping[str, Any]) -> Scenario:
    items = given.get("items", min(scenario.items, len(archive.items)))
    if not 2 <= items <= len(archive.items):
        raise RevaError(f"The scores cover {counted(len(archive.items), 'item')}, too few for this panel.")
    if scenario.judges is None:
        reviews = tuple(each for each in scenario.reviews if each <= max(archive.most_reviews(items), 1))
        return replace(scenario, items=items, reviews=reviews)
    most = archive.most_judges(items)
    judges = given.get("judges", max(min(scenario.judges, most), 1))
    if judges > most:
        kept = f", and {archive.witnesses(items)} must stay off the panel to tell the truth" if archive.held_out else ""
        raise RevaError(
            f"The scores have {counted(len(archive.judges), 'judge')}{kept}, so a panel cannot have {judges:,}. "
            f"{GENERATE_INSTEAD}"
        )
    return replace(scenario, items=items, judges=judges)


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
    if name == "asks":
        return tuple(dict.fromkeys(map(checked_ask, values)))
    if name == "load":
        return tuple(sorted({whole_number(name, load, least=1) for load in values}))
    if not all(isinstance(each, Real) and 1 <= as_float(each) <= MOST_REVIEWS for each in values):
        raise RevaError(Setting("reviews"), f" must be numbers from 1 to {MOST_REVIEWS:,}, not {value!r}.")
    return tuple(sorted({float(each) for each in values}))


def _one_of(noun: str, name: object, known: Iterable[str]) -> str:
    if name not in (names := list(known)):
        raise RevaError(f"There is no {noun} {name!r}.{suggestion(str(name), names)} They are {listed(names)}.")
    return str(name)


def _check_sizes(scenario: Scenario) -> None:
    items, judges = scenario.items, scenario.judges or 0
    reviews = judges * max(scenario.load) if scenario.load else items * max(scenario.reviews)
    if max(items, judges) > MOST_MEMBERS or reviews > MOST_REVIEWS or (scenario.rounds or 0) > MOST_ROUNDS:
        raise RevaError(
            f"A simulated panel may have {MOST_MEMBERS:,} items, as many judges, {MOST_REVIEWS:,} reviews "
            f"and {MOST_ROUNDS} rounds at most."
        )
    if scenario.asks and reviews > MOST_LIVE:
        raise RevaError(f"Questions are asked one at a time, so judges times load may be at most {MOST_LIVE:,}.")
    if scenario.top is not None and scenario.top >= items:
        raise RevaError(f"The top {scenario.top:,} of {items:,} items takes them all. Choose a smaller top.")
    if scenario.load and max(scenario.load) > items:
        raise RevaError(f"A load of {max(scenario.load):,} is more than the {items:,} items; nobody sees one twice.")
    if scenario.load and judges * min(scenario.load) < items:
        raise RevaError(
            f"{counted(judges, 'judge')} with a load of {min(scenario.load):,} cannot see all {items:,} items. "
            f"That takes a load of {-(-items // judges):,}, or {-(-items // min(scenario.load)):,} judges."
        )
    if scenario.reviews and judges and max(scenario.reviews) > judges:
        raise RevaError(f"{counted(judges, 'judge')} cannot give an item {max(scenario.reviews):g} reviews.")
