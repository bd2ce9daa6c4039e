"""The usual names of columns, and how a header is matched against them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

JUDGE_WORDS = "judge reviewer rater evaluator referee assessor juror grader annotator panelist panellist examiner"
ITEM_WORDS = "item paper submission entry project proposal application abstract poster movie film product candidate"


def _each(words: str, *endings: str) -> str:
    return " ".join(word + ending for word in words.split() for ending in endings)


# For each role, tiers of names, the surest first. Two columns in one tier are a doubt.
SYNONYMS: dict[str, tuple[str, ...]] = {
    "judge": (
        _each(JUDGE_WORDS, "id", "no", "number"),
        _each(JUDGE_WORDS, "", "s"),
        _each(JUDGE_WORDS, "email"),
        _each(JUDGE_WORDS, "name") + " membername bidder",
        "user userid voter voterid worker workerid critic expert member memberid customerid marker list listid",
        "yourname email emailaddress",
    ),
    "item": (
        _each(ITEM_WORDS, "id", "no", "number"),
        _each(ITEM_WORDS, "", "s") + " entries",
        _each(ITEM_WORDS, "name", "title"),
        "team teamname applicant contestant competitor player model system alternative stimulus document docid",
        "teamid teamno teamnumber",
        "title",
    ),
    "score": (
        "score scores rating overall overallscore overallrating overallmerit ovemer overallevaluation finalscore",
        "mark grade stars recommendation evaluation",
        "total totalscore points value",
    ),
    "title": (_each(ITEM_WORDS, "title") + " title", _each(ITEM_WORDS, "name"), ITEM_WORDS),
    "criterion": ("criterion criteria aspect dimension",),
    "cluster": (_each("prompt question task query instruction", "id"), "prompt question task query instruction scene"),
    "weight": ("weight weights",),
    "confidence": ("confidence reviewerconfidence reviewersconfidence expertise reviewerexpertise revexp",),
    "rank": ("rank position place ranking",),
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
    "winner": ("winner winnername winningteam wteam", "winnerid wteamid candidatechosen", "choice chosen preferred"),
    "loser": ("loser losername losingteam lteam", "loserid lteamid candidatenotchosen"),
    "winner_score": (_each("winner winning w", "score", "points", "pts", "goals") + " ptsw",),
    "loser_score": (_each("loser losing l", "score", "points", "pts", "goals") + " ptsl",),
    "result": ("score finalscore ft fulltime", "result result1 resulta outcome ftr"),
    "draw": ("draw tie drawn tied isdraw istie",),
    "venue": ("homeaway wloc", "venue location loc"),
    "date": ("date gamedate matchdate", "datetime timestamp", "time"),
    "at_home": ("home ishome athome",),
    "status": ("status matchstatus gamestatus",),
    "neutral": ("neutral neutralsite neutralvenue",),
}

_REMARK_WORDS = "comment comments note notes feedback remark remarks justification rationale strengths weaknesses"
_REMARKS = frozenset(_REMARK_WORDS.split())
# Forms ask questions, such as "Which project are you scoring?", so these roles are also found by one word.
_TELLING_WORDS = {"judge": JUDGE_WORDS, "item": ITEM_WORDS + " team", "score": "overall"}


@lru_cache(maxsize=4096)
def words(header: str) -> tuple[str, ...]:
    """A header's words, without case, punctuation or a bracketed remark such as `(1-5)`."""
    text = unicodedata.normalize("NFKC", header).casefold().replace("#", " id ")
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=\S)\s*\(.*\)\s*$", "", text)))


def plain(header: str) -> str:
    """`Paper #`, `paper_id` and `PaperID` are all `paperid`."""
    return "".join(words(header))


@cache
def _tiers(role: str) -> list[frozenset[str]]:
    return [frozenset(tier.split()) for tier in SYNONYMS[role]]


def named_for(role: str, headers: Iterable[str]) -> list[str]:
    """The headers in the role's surest tier that has any."""
    plains = {header: plain(header) for header in headers}
    for tier in _tiers(role):
        if found := [header for header, name in plains.items() if name in tier]:
            return found
    return []


def hinting_at(role: str, headers: Iterable[str]) -> list[str]:
    """The headers that mention the role among other words."""
    telling = set(_TELLING_WORDS[role].split())
    return [header for header in headers if telling.intersection(words(header))]


def is_remark(header: str) -> bool:
    return not _REMARKS.isdisjoint(words(header))


def roles_named(headers: Iterable[str]) -> int:
    """How many different usual names are among these cells: the mark of a header row."""
    return sum(len(name) > 1 for name in _all_names().intersection(map(plain, headers)))


@cache
def _all_names() -> frozenset[str]:
    return frozenset({"name", "id"}).union(*(tier for role in SYNONYMS for tier in _tiers(role)))
