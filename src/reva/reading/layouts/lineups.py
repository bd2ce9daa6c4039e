"""Turn games between line-ups into games between the players in them."""

from __future__ import annotations

from itertools import compress

import numpy as np
import polars as pl

from reva.arrays import Flags, Ints
from reva.core.games import Games
from reva.core.names import MISSING, Encoded, drop_unused
from reva.core.notes import Note, Setting
from reva.core.sides import SIGNS, SIGNS_AND_WORDS, has_twice, split_sides
from reva.core.wording import counted, quoted
from reva.reading.layouts.layout import Options, encoded_names

MOST_PLAYERS = 50  # On a side.
_FEWEST_LINEUPS = 3  # Washington & Lee may well play Washington, and Lee.
_FEWEST_JOINED, _FEWEST_REGROUPED = 0.1, 0.3  # Shares of the sides that played, and of those that have parts.
_MOST_CLASHES, _FEWEST_ROVERS = 0.05, 0.2  # Shares of the games, and of the parts that recur.
_ROOM_FOR_A_SLIP = 6  # Games.


def split_names(games: Games, options: Options) -> Games:
    """Take `Ann & Bo` as two players if the user said so, or if such parts recur in other pairings."""
    is_said = options.get("layout") == "players"
    has_signs = games.items.str.contains(SIGNS).any()
    has_words = games.items.str.replace_all(SIGNS, "").str.contains(SIGNS_AND_WORDS).any()
    for separator in compress([SIGNS_AND_WORDS, SIGNS], [has_words, has_signs]):
        parts = split_sides(games.items, separator, () if is_said else _inseparable(games.items, separator))
        if parts.list.len().to_numpy().max() > MOST_PLAYERS:
            continue
        lineups = _lineups(parts, options)[1]
        is_joined = ((lineups != MISSING).sum(axis=1) > 1) & ~has_twice(lineups)
        is_split = (
            is_joined
            if is_said and (separator == SIGNS or not has_signs)
            else _regrouped(games, parts, lineups, is_joined, separator)
        )
        if not is_split.any():
            continue
        sides = pl.select(
            pl.when(pl.Series(is_split)).then(parts).otherwise(pl.concat_list(pl.lit(games.items)))
        ).to_series()
        encoded, lineups = _lineups(sides, options)
        first = int(is_split.argmax())
        said = f"A side such as {games.items[first]!r} was read as its players, and it is they who are rated. Give "
        notes = [Note("players", said, Setting("whole_sides", True), " to rate each side as one team.")]
        if len(whole := games.items.filter(is_joined & ~is_split)):
            said = f"Kept as one name, as no part of it plays in another pairing: {quoted(whole)}. Give "
            notes.append(Note("kept-whole", said, Setting("layout", "players"), " to split them all.", names=whole))
        games.notes += tuple(notes)
        return of_players(games, encoded, np.stack([lineups[games.a], lineups[games.b]], axis=1))
    return games


def _inseparable(sides: pl.Series, separator: str) -> list[str]:
    """Names within line-ups, such as `Texas A&M & Bo`: a part is never seen otherwise, and no line-up is joined so."""
    parts, signs = split_sides(sides, separator), sides.str.extract_all(separator)
    if parts.list.len().to_numpy().max() < 3:
        return []
    first, second, uses = pl.col("first"), pl.col("second"), pl.col("len")
    joints = (
        pl.DataFrame({"parts": parts, "sign": signs, "second": parts.list.slice(1)})
        .with_columns(first=pl.col("parts").list.head(second.list.len()))
        .filter(first.list.len() > 0, first.list.len() == pl.col("sign").list.len())
        .explode("first", "sign", "second")
        .group_by("first", "sign", "second", maintain_order=True)
        .len()
    )
    names, counts = parts.explode().rename("name").value_counts().get_columns()
    is_bound = pl.min_horizontal(part.replace_strict(names, counts) for part in (first, second)) == uses
    is_own_sign = is_bound.all().over("sign") & ~is_bound.all()
    found = joints.filter(uses > 1, is_own_sign | (first == second))
    return found.select(pl.concat_str("first", "sign", "second")).to_series().to_list()


def _lineups(parts: pl.Series, options: Options) -> tuple[Encoded, Ints]:
    """The names among the parts, and a row of their numbers for each side."""
    places = (parts.list.get(at, null_on_oob=True) for at in range(max(parts.list.len().to_numpy().max(), 1)))
    encoded = encoded_names(options, *places)
    return encoded, np.stack(encoded.codes, axis=1)


def are_slips(clashes: Flags) -> bool:
    """Whether so few games have a name in them twice that it may be a player's, mistyped."""
    allowed = max(_MOST_CLASHES * len(clashes), 1) if len(clashes) >= _ROOM_FOR_A_SLIP else 0
    return bool(clashes.sum() <= allowed)


def _regrouped(games: Games, parts: pl.Series, lineups: Ints, is_joined: Flags, separator: str) -> Flags:
    """The sides that are shown to be made of players. None are, unless the file as a whole bears that out."""
    different = np.unique(np.sort(lineups[~has_twice(lineups)], axis=1), axis=0)
    recurs = np.append(np.bincount(different[different != MISSING], minlength=lineups.max() + 1) > 1, False)
    is_mixed = is_joined & (recurs[lineups] | (lineups == MISSING)).all(axis=1)
    played = games.counts()
    # Makers and models, or surnames and first names, recur too. But they meet themselves, or keep to their places.
    is_counted = is_joined[games.a] | is_joined[games.b]
    apart = np.where(is_joined[:, None] | (np.arange(lineups.shape[1]) == 0), lineups, MISSING)
    clashes = has_twice(np.hstack([apart[games.a[is_counted]], apart[games.b[is_counted]]]))
    rovers = np.intersect1d(lineups[is_joined, ::2], lineups[is_joined, 1::2])
    is_borne_out = (
        is_mixed.sum() >= _FEWEST_LINEUPS
        and played[is_joined].sum() >= _FEWEST_JOINED * played.sum()
        and played[is_mixed].sum() >= _FEWEST_REGROUPED * played[is_joined].sum()
        and are_slips(clashes)
        and (separator == SIGNS or recurs[rovers].sum() >= _FEWEST_ROVERS * recurs.sum())
    )
    has_initial = parts.list.eval(pl.element().str.contains("^[A-Za-z]$")).list.any().to_numpy()  # Texas A&M
    return np.asarray((is_mixed | (is_joined & recurs[lineups].any(axis=1) & ~has_initial)) & is_borne_out)


def of_players(games: Games, encoded: Encoded, players: Ints) -> Games:
    """Give games that were just read their `players`, as in Games but with empty places anywhere."""
    players = -np.sort(-players, axis=2)
    if (is_twice := has_twice(players.reshape(len(players), -1))).all():
        raise games.provenance.error(None, "every game has a player in it twice, so there is none to rate.")
    games.items, (players[players != MISSING],) = drop_unused(encoded.names, players[players != MISSING])
    games.players, games.a, games.b = players, players[:, 0, 0], players[:, 1, 0]
    games.notes += tuple(note for note in encoded.notes if note not in games.notes)
    vars(games).pop("_groups", None)
    if not len(twice := np.flatnonzero(is_twice)):
        return games
    said = f"Skipped {counted(len(twice), 'game')} with a player in it twice ({games.where(twice)})."
    games.notes += (Note("rows-left-out", said, rows=games.rows(twice)),)
    return games.take(~is_twice)
