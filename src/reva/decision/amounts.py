"""What entries cost, from sums as people type them."""

from __future__ import annotations

import re

import polars as pl

from reva.core.errors import RevaError
from reva.core.wording import listed
from reva.decision.wording import entries
from reva.reading.columns import plain
from reva.reading.table import Table

_CURRENCY = r"\p{Sc}|\b[A-Z]{3}\b|^[A-Z]{3}|[A-Z]{3}$|\b(?:kr|Fr|zł)\b\.?"
_IN_A_HEADER = r"[$€£¥]|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|INR|CNY|ZAR|BRL)\b"
_SIGNS = {"EUR": "€", "GBP": "£", "USD": "$", "JPY": "¥"}


def with_amounts(attributes: pl.DataFrame, cost: str, items: pl.Series, has_decimal_comma: bool) -> pl.DataFrame:
    """The column of costs as numbers. A currency that stood beside them moves to a column of its own."""
    column, stated = attributes[cost], _stated(attributes)
    typed = column.cast(pl.String).str.strip_chars().str.extract(f"({_CURRENCY})").alias("currency")
    typed = typed.set(~column.cast(pl.String).str.contains(r"\d").fill_null(True), None)
    for own in (typed, stated):
        if len(currencies := own.drop_nulls().str.to_uppercase().replace(_SIGNS).unique().sort()) > 1:
            raise RevaError(f"{cost!r} has sums in {listed(currencies)}. Use one currency.", kind="bad-cell")
    kept = [typed] if stated.is_empty() and typed.is_not_null().any() else []
    return attributes.with_columns(_numbers(column, items, has_decimal_comma), *kept)


def currency(attributes: pl.DataFrame, cost: str) -> str:
    """The sign or the code of the costs' currency, or nothing if the entries do not say. "k€" is not one."""
    in_header = re.findall(rf"(?:^|\(|\bin |(?<=\w) )({_IN_A_HEADER})\)?$", cost)
    return str(next(iter([*_stated(attributes).drop_nulls(), *in_header]), ""))


def _stated(attributes: pl.DataFrame) -> pl.Series:
    columns = (column.cast(pl.String).str.strip_chars() for column in attributes if plain(column.name) == "currency")
    return next(columns, pl.Series(dtype=pl.String)).replace("", None)


def _numbers(column: pl.Series, items: pl.Series, has_decimal_comma: bool) -> pl.Series:
    if not column.dtype.is_numeric():
        text = column.cast(pl.String).str.strip_chars()
        text = text.str.replace_all(rf"{_CURRENCY}|[\s'\u2019]|[.,]-+$", "")
        grouped = {mark: text.str.contains(rf"^[1-9]\d{{0,2}}(\{mark}\d{{3}})+$") for mark in ",."}
        for mark, is_grouped in grouped.items():
            is_only_use = is_grouped.sum() == text.str.contains(mark, literal=True).sum()
            is_round = text.filter(is_grouped).str.contains(r"00$|\..*\.").any()
            if is_only_use and (mark == "," or has_decimal_comma or (is_round and not grouped[","].any())):
                text = text.str.replace_all(mark, "", literal=True)
        for item, cell, bare in zip(items, column, text, strict=True):
            if bare and re.search(r"\d", bare) and not re.fullmatch(r"[-+\d.,]+([eE]\+?\d+)?", bare):
                cause = f"{column.name!r} is {cell!r} for {item}. Write the sum in full, in digits."
                raise RevaError(cause, kind="bad-cell", names=[item])
        column = text.set(~text.str.contains(r"\d").fill_null(True), None)
    values = Table(column.to_frame(), decimal_comma=has_decimal_comma).numbers(column.name)
    if len(odd := items.filter((values < 0) | (values > 1e15))):
        cause = f"{column.name!r} is negative or too large for {entries(len(odd))}: {listed(odd)}."
        raise RevaError(cause, kind="bad-cell", names=odd)
    return pl.Series(column.name, values, nan_to_null=True)
