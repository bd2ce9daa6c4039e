"""Numbers and switches as people type them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats

_BLANKS = "|-|--|---|.|?|x|na|n/a|n.a.|#n/a|<na>|nan|null|none|tbd|tba|pending|coi|conflict|abstain|absent|#div/0!"
BLANKS = frozenset(_BLANKS.split("|")) | {"n.a", "recused", "abstained", "no score", "not scored", "\\n"}
_LARGEST = 1e100  # so that squares and their sums stay finite
NOT_A_NUMBER = "is not a number"
_YES, _NO = {"true", "t", "yes", "y", "1", "1.0", "x"}, {"false", "f", "no", "n", "0", "0.0"}
_DASHES = str.maketrans(dict.fromkeys("\u2212\u2010\u2011\u2013\u2014", "-"))

# A number, then perhaps its scale (`4/5`) or a label (`6: Weak Accept`, `2 (accept)`, `4 stars`), but no second number.
_LABELLED = re.compile(
    r"(?P<number>[+-]?(?:\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+)(?:e[+-]?\d+)?)"
    r"(?:\s*(?:/|out of)\s*(?P<scale>\d+)|\s*(?P<percent>%)|[.+]"
    r"|\s*[:=(](?!\d).*|(?:\.\s|\s*-|,\s)\s*[^\W\d].*|\s+[^\W\d]\D*)?",
    re.DOTALL,
)
_UNIT_WORDS = (
    "ms|us|ns|s sec secs second seconds|min mins minute minutes|h hr hrs hour hours|d day days|week weeks|month months"
    "|year years|mm|cm|m metres meters|km|mi mile miles|ft|in|mg|g|kg|lb lbs|oz|ml|l|kb|mb|gb|k thousand|million"
    "|b bn billion|usd|eur|gbp"
)
_UNITS = {word: unit.split()[0] for unit in _UNIT_WORDS.split("|") for word in unit.split()}
_THREE_DIGITS = r"[+-]?[1-9]\d{{0,2}}(?:{0}\d{{3}})+"


class CellError(Exception):
    """A cell that cannot be read. The table that holds it adds the file, row and column."""

    def __init__(self, cell: str, cause: str) -> None:
        self.cell, self.cause = cell, cause


def simplified(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).translate(_DASHES).strip(" \t\r\n\x00").casefold()


def is_number(cell: str) -> bool:
    return _LABELLED.fullmatch(simplified(cell)) is not None


def leading_numbers(texts: pl.Series) -> Floats:
    """Roughly what each cell is worth, NaN where it is no number. Good for evidence, not for scores."""
    values = texts.cast(pl.Float64, strict=False)
    odd = np.flatnonzero(values.is_null() & texts.str.contains(r"^\W?\d"))
    found = np.array(values.to_numpy())
    for at, text in zip(odd, texts.gather(odd), strict=True):
        if match := _LABELLED.fullmatch(simplified(text)):
            number = re.sub(r"[ ']|[.,](?=.*[.,])", "", match["number"])
            found[at] = float(number.replace(",", "."))
    return np.where(np.abs(found) > _LARGEST, _LARGEST, found)


def numbers(column: pl.Series, grades: Mapping[str, float] | None = None, decimal_comma: bool = False) -> Floats:
    """A column as floats, NaN where blank. `decimal_comma` settles `1,234` where no other cell does."""
    if (column.dtype.is_numeric() or column.dtype == pl.Boolean) and not grades:
        values = column.cast(pl.Float64)
    else:
        column = column.cast(pl.String)
        values = _from_text(column, grades or {}, decimal_comma)
    result = values.to_numpy()
    if (too_large := (result > _LARGEST) | (result < -_LARGEST)).any():
        raise CellError(column.filter(too_large).cast(pl.String)[0], "is not a number of a usable size")
    return result


def _from_text(column: pl.Series, grades: Mapping[str, float], decimal_comma: bool) -> pl.Series:
    """polars reads the plain numbers; only the other cells go through Python."""
    values = column.cast(pl.Float64, strict=False)
    if values.null_count() > column.null_count() and _has_decimal_commas(column, decimal_comma):
        values = column.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    odd = column.filter(values.is_null()).drop_nulls()
    # With grades, a decimal mark or a scale, every cell bears on the reading.
    if grades or odd.str.contains(r"(?i)\d\s*([.,%/\uff05]|out of)|[.,]\d").any():
        odd = column.drop_nulls()
    if len(odd):
        parsed = _parse(odd.unique(maintain_order=True).to_list(), grades, decimal_comma)
        values = column.replace_strict(parsed, default=values, return_dtype=pl.Float64)
    if decimal_comma and not grades and not column.str.contains(",", literal=True).any():
        _check_points(column, values)
    return values


def _has_decimal_commas(column: pl.Series, by_default: bool) -> bool:
    commas = column.filter(column.str.contains(r"^[+-]?\d+,\d+$"))
    could_be_thousands = not by_default and commas.str.contains(f"^{_THREE_DIGITS.format(',')}$").all()
    return bool(len(commas)) and not could_be_thousands and not column.str.contains(".", literal=True).any()


def _check_points(column: pl.Series, values: pl.Series) -> None:
    """Where commas are decimal, `1.200` beside `950` is more likely a thousand than a one."""
    pointed = column.str.contains(".", literal=True)
    cells = column.filter(pointed)
    if (
        len(cells)
        and cells.str.contains(f"^{_THREE_DIGITS.format('[.]')}$").all()
        and (values.filter(~pointed) >= 100).any()
    ):
        raise CellError(cells[0], "could hold a decimal mark or a thousands mark. Write it without a thousands mark")


def flags(column: pl.Series) -> Flags:
    """A column of yes and no; a blank is no."""
    if column.dtype == pl.Boolean:
        return column.fill_null(False).to_numpy()
    column = column.cast(pl.String)
    meaning = {cell: simplified(cell).rstrip(".") for cell in column.drop_nulls().unique(maintain_order=True)}
    for cell, word in meaning.items():
        if word not in _YES | _NO | BLANKS:
            raise CellError(cell, "is neither yes nor no. Use TRUE and FALSE, or 1 and 0")
    return column.is_in([cell for cell, word in meaning.items() if word in _YES]).fill_null(False).to_numpy()


def _parse(cells: list[str], grades: Mapping[str, float], decimal_comma: bool) -> dict[str, float]:
    graded = {simplified(grade): value for grade, value in grades.items()}
    values: dict[str, float] = {}
    digits: dict[str, str] = {}
    scale = None
    for cell in cells:
        text = simplified(cell)
        if text in graded or text in BLANKS:
            values[cell] = graded.get(text, np.nan)
        elif (match := _LABELLED.fullmatch(text)) and not re.search(r"\d[¹²³⁰⁴-⁹]", cell):  # a footnote is no digit
            digits[cell] = re.sub("[ ']", "", match["number"])
            own_scale = match["scale"] or (match["percent"] and "100")
            scale = scale or own_scale
            if own_scale and own_scale != scale:
                raise CellError(cell, f"is out of {own_scale}, but another cell is out of {scale}. Use one scale")
        else:
            is_graded = not np.isnan(list(grades.values())).all()
            raise CellError(cell, "is not one of the grades given" if is_graded else NOT_A_NUMBER)
    _check_units(digits)
    comma_is_decimal = _comma_is_decimal(digits, decimal_comma)
    for cell, number in digits.items():
        thousands, point = ".," if comma_is_decimal else ",."
        if re.fullmatch(_THREE_DIGITS.format(re.escape(thousands)) + rf"(?:{re.escape(point)}\d+)?", number):
            number = number.replace(thousands, "")
        try:
            values[cell] = float(number.replace(",", "."))
        except ValueError:
            raise CellError(cell, NOT_A_NUMBER) from None
        if scale == "100" and 0 < values[cell] < 1 and not re.search("[%/f]", cell):
            raise CellError(cell, "is a fraction, but other cells are out of 100. Use one scale")
    return values


def _check_units(digits: dict[str, str]) -> None:
    """A label such as `4 good` goes with one number. A unit is a known one, or goes with several."""
    examples: dict[str, dict[str, str]] = {}
    for cell, number in digits.items():
        if match := re.fullmatch(r"[^a-z]*\d\s+([^\W\d]+)\.?", simplified(cell)):
            word = match[1]
            examples.setdefault(_UNITS.get(word, word.removesuffix("s")), {})[number] = cell
    units = [found for word, found in examples.items() if word in _UNITS.values()]
    if len(units) < 2 and len(examples) == 2 and all(len(found) > 3 for found in examples.values()):
        units = list(examples.values())
    if len(units) > 1:
        first, second = (next(iter(found.values())) for found in units[:2])
        raise CellError(second, f"is in another unit than {first!r}. Write the whole column in one unit")


def _comma_is_decimal(digits: dict[str, str], by_default: bool) -> bool:
    """Decide by the cells that can be read only one way, such as `3,5` or `1,234.5`."""
    decimal_marks, doubtful = set(), None
    for cell, number in digits.items():
        if not (marks := re.findall("[.,]", number)):
            continue
        if not re.fullmatch(_THREE_DIGITS.format(re.escape(marks[-1])), number):
            decimal_marks.add(marks[-1])
        elif len(marks) > 1:
            decimal_marks.add("." if marks[0] == "," else ",")
        elif marks == [","] or doubtful is None:
            doubtful = cell
    if len(decimal_marks) == 1 or doubtful is None:
        return "," in decimal_marks
    if decimal_marks or ("," in digits[doubtful] and not by_default):
        raise CellError(doubtful, "could hold a decimal mark or a thousands mark. Write decimals with a point only")
    return "," in digits[doubtful]
