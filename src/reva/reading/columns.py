"""The usual names of columns, and how a header is matched against them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

Tiers = tuple[str, ...]

JUDGE_WORDS = (
    "judge reviewer rater evaluator referee assessor juror grader annotator panelist panellist examiner adjudicator"
)
ITEM_WORDS = "item paper submission entry project proposal application abstract poster movie film product candidate"
VOTER_WORDS = "user voter worker critic expert member customer marker observer listener taster scorer coder labeler"
RIVAL_WORDS = (
    "team applicant contestant competitor player model system alternative stimulus document doc assessee reviewee "
    "ratee evaluatee nominee driver rider athlete skater runner horse classifier algorithm method solver agent essay "
    "script clip video image song book beer wine restaurant"
)
TASK_WORDS = "prompt question task query instruction scene scenario dataset benchmark problem instance"
ROUND_WORDS = "round race heat event contest game match trial session repetition run seed fold year season week"
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NAMED_ITEMS = ITEM_WORDS.replace(" abstract", "")  # An abstract is more often an item's text than its name.


def _each(words: str, *endings: str) -> str:
    return " ".join(word + ending for word in words.split() for ending in endings)


# For each role, tiers of names, the surest first. Two columns in one tier are a doubt.
SYNONYMS: dict[str, Tiers] = {
    "judge": (
        _each(JUDGE_WORDS, "id", "no", "number"),
        _each(JUDGE_WORDS, "", "s") + " gutachter juez jurado juge évaluateur evaluador avaliador giudice",
        _each(JUDGE_WORDS, "email"),
        _each(JUDGE_WORDS, "name", "model", "llm") + " membername bidder",
        _each(VOTER_WORDS, "", "id") + " list listid",
        "yourname email emailaddress username profilename " + _each("respondent participant", "", "id"),
    ),
    "item": (
        _each(ITEM_WORDS, "id", "no", "number"),
        _each(_NAMED_ITEMS, "", "s") + " entries projekt proyecto projet projeto",
        _each(ITEM_WORDS, "name", "title"),
        _each(RIVAL_WORDS, "", "name") + " docid",
        _each(RIVAL_WORDS, "id", "no", "number"),
        "title",
        "abstract",
    ),
    "score": (
        "score scores rating overall overallscore overallrating overallmerit ovemer overallevaluation finalscore",
        "mark grade stars recommendation evaluation",
        "total totalscore totalpoints",
        "points value final",
    ),
    "title": (_each(ITEM_WORDS, "title") + " title", _each(ITEM_WORDS, "name"), _NAMED_ITEMS),
    "criterion": ("criterion criteria aspect dimension",),
    "cluster": (_each(TASK_WORDS, "id"), _each(TASK_WORDS, "", "name")),
    "round": (_each(ROUND_WORDS, "", "id", "name", "no", "number"),),
    "game": (_each("game match fixture bout", "id", "", "no", "number", "key"),),
    "weight": ("weight weights",),
    "count": ("count counts votes voters ballots frequency freq n",),
    "confidence": ("confidence reviewerconfidence reviewersconfidence expertise reviewerexpertise revexp",),
    "rank": ("positionorder", "rank position place ranking", "pos placing placement finish finishposition rk"),
    "track": ("track tracks trackname", "category categories group", "optinprize optinprizes"),
    "load": ("load loads maxload maxreviews maxpapers quota capacity", "reviews papers limit max"),
    "email": (_each(JUDGE_WORDS, "email") + " email emailaddress mail",),
    "table": ("table tableno tablenumber tableid booth boothnumber", "location"),
    "bid": ("bid bids preference pref",),
    "affinity": ("affinity affinityscore similarity", "score match value weight"),
    "a": (
        "hometeam hometeamname teamhome homeneutral",
        "teama team1 playera player1 modela itema item1 sidea side1 homeplayer",
        "home host a left white",
        "modelx homeid hometeamid team1id player1id",
    ),
    "b": (
        "awayteam awayteamname teamaway visitingteam visitorteam roadteam",
        "teamb team2 playerb player2 modelb itemb item2 sideb side2 awayplayer",
        "away visitor visitors visit guest visitorneutral b right black",
        "modely awayid awayteamid team2id player2id",
        "opponent opp",
    ),
    "score_a": (
        _each("score points pts goals", "a", "1", "home", "left") + " fthg",
        _each("home hometeam team1 teama player1 a left", "score", "points", "pts", "goals", "runs") + " hg hscore",
    ),
    "score_b": (
        _each("score points pts goals", "b", "2", "away", "right") + " ftag",
        _each("away awayteam visitor team2 teamb player2 b right", "score", "points", "pts", "goals", "runs")
        + " ag vscore",
    ),
    "own_score": ("pointsfor goalsfor pf gf teamscore", "score points pts goals"),
    "opponent_score": (_each("opponent opp", "score", "points", "pts", "goals") + " pointsagainst goalsagainst pa ga",),
    "winner": ("winner winnername winningteam wteam", "winnerid wteamid", "choice chosen preferred"),
    "loser": ("loser losername losingteam lteam", "loserid lteamid"),
    "winner_score": (_each("winner winning w", "score", "points", "pts", "goals") + " ptsw",),
    "loser_score": (_each("loser losing l", "score", "points", "pts", "goals") + " ptsl",),
    "result": ("score finalscore ft fulltime", "result result1 resulta outcome ftr wl"),
    "draw": ("draw tie drawn tied isdraw istie",),
    "venue": ("homeaway wloc", "venue location loc"),
    "date": (
        "date gamedate matchdate tourneydate scheduledate eventdate utcdate datum fecha",
        "datetime timestamp tstamp",
        "time",
    ),
    "at_home": ("home ishome athome",),
    "status": ("status matchstatus gamestatus",),
    "neutral": ("neutral neutralsite neutralvenue",),
}

# Roles that a header may also mention among other words, as in "Which project are you scoring?"
_TELLING = {
    "judge": f"{JUDGE_WORDS} {VOTER_WORDS} profilename subject from",
    "item": f"{ITEM_WORDS} {RIVAL_WORDS} student to",
    "score": "overall score rating points total mark grade mos accuracy acc f1 auc wer bleu",
    "cluster": TASK_WORDS,
    "rank": "rank ranking position place",
}
_FILLERS = frozenset("name id no number code title email full idx index country".split())  # noqa: SIM905
_TOTALS = (
    "total totals grandtotal subtotal sum average averages avg mean median count stdev stddev std sd standarddeviation "
    "summe gesamt durchschnitt mittelwert somme moyenne promedio totale totaal gemiddelde итого среднее 合計 合计 平均"
)
TOTAL_WORDS = frozenset(_TOTALS.split())
_BOOKKEEPING = (
    "id no nr number table booth room round year rank ranking place position date time timestamp version reviews "
    "all overall final variance minimum maximum unnamed0 members teamsize pages age index idx season week seed fold"
)
_NOT_SCORES = TOTAL_WORDS | set(_BOOKKEEPING.split())
_QUALIFIERS = "score scores rating ratings mark marks points no number of weighted final overall team judge judges"
_BESIDE_SCORES = re.compile(
    r"(?i)\b(confidence|expertise|familiarity)\b|^\W*((total|requested|funding|grant)\W+)*"
    r"(amount|budget|cost|funding|requested)(\W+requested)?(\W+(usd|eur|gbp))?\W*$"
)
_REMARKS = "comment comments note notes feedback remark remarks justification rationale strengths weaknesses"
_COSTS = (
    "error errors err loss wer cer mae mse rmse mape perplexity ppl latency runtime time seconds secs duration cost "
    "memory mb gb penalty penalties strokes faults rank ranks ranking position place"
)


@lru_cache(maxsize=1 << 16)
def words(header: str) -> tuple[str, ...]:
    """A header's words, without case, punctuation or a bracketed remark such as `(1-5)`."""
    text = (
        re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", unicodedata.normalize("NFKC", header))
        .casefold()
        .replace("#", " id ")
    )
    return tuple(re.findall(r"\d+(?:st|nd|rd|th)\b|\d+|[^\W\d_]+", re.sub(r"(?<=\S)\s*\(.*\)\s*$", "", text)))


@lru_cache(maxsize=1 << 16)
def plain(header: str) -> str:
    """`Paper #`, `paper_id` and `PaperID` are all `paperid`."""
    return "".join(words(header))


@cache
def _tiers(role: str | Tiers) -> dict[str, int]:
    tiers = SYNONYMS[role] if isinstance(role, str) else role
    return {name: tier for tier, names in reversed(list(enumerate(tiers))) for name in names.split()}


def tier_of(role: str | Tiers, header: str) -> int | None:
    """How usual a name this is for the role, from 0; None if it is not one."""
    return _tiers(role).get(plain(header))


def named_for(role: str | Tiers, headers: Iterable[str]) -> list[str]:
    """The headers in the role's surest tier that has any."""
    tiers = {header: tier for header in headers if (tier := tier_of(role, header)) is not None}
    surest = min(tiers.values(), default=0)
    return [header for header, tier in tiers.items() if tier == surest]


@cache
def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


def mentions(header: str, any_of: str) -> bool:
    return not _vocabulary(any_of).isdisjoint(words(header))


def hints_at(role: str, header: str) -> bool:
    """Whether a header is about the role: `clip_name` and a form's question are, `Project category` is not."""
    parts = words(header)
    if len(parts) > 3 or "?" in header or role == "score":
        return mentions(header, _TELLING[role].removesuffix(" from").removesuffix(" to")) or parts[-2:] == ("f", "1")
    return next((word in _vocabulary(_TELLING[role]) for word in reversed(parts) if word not in _FILLERS), False)


def is_remark(header: str) -> bool:
    return mentions(header, _REMARKS)


def is_cost(header: str) -> bool:
    """Whether less of this is usually better."""
    return mentions(header, _COSTS) or "↓" in header


def is_bookkeeping(header: str) -> bool:
    """`Total`, `Average score`, `Table #`, `Team ID` or `Amount requested`: numbers, but no judge's marks."""
    parts = words(header)
    stem = "".join(part for part in parts if part not in _vocabulary(_QUALIFIERS))
    is_summary = not stem and not _NOT_SCORES.isdisjoint(parts)
    is_beside = _BESIDE_SCORES.search(header.replace("_", " ")) is not None
    is_label = any(tier_of(role, header) is not None for role in ("track", "criterion", "weight", "confidence"))
    is_label = is_label or tier_of("title", header) in (0, 1)
    is_tally = len(parts) > 1 and (parts[0] in ("n", "num") or parts[-1] in ("count", "scale", "index", "idx"))
    return (
        bool({stem, plain(header)} & _NOT_SCORES)
        or parts[-1:] == ("id",)
        or is_tally
        or is_summary
        or is_beside
        or is_label
    )


def roles_named(headers: Iterable[str]) -> int:
    """How many different usual names are among these cells: the mark of a header row."""
    return sum(len(name) > 1 for name in _all_names().intersection(map(plain, headers)))


@cache
def _all_names() -> frozenset[str]:
    return frozenset({"name", "id"}).union(*(_tiers(role) for role in SYNONYMS if role not in ("count", "round")))
