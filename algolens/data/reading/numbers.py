"""Numbers and blanks, in the ways that people and programs write them."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algolens.data.reading.grid import Grid, flags, matches
from algolens.data.reading.options import ReadOptions
from algos.arrays import Flags, Floats

MISSING = (
    r"|\?|NA|na|[Nn]/[Aa]|nan|NaN|NAN|NaT|null|NULL|Null|<NA>|\\N|#{3,}"
    r"|#(?:N/A|NV|NAME\?|NOM\?|GETTING_DATA|[A-ZÀ-ÝА-Я][A-ZÀ-ÝА-Я/0]+!|¡[A-Z/0]+!)|Err:5\d\d"
)
NO_NUMBER = r"[-–—.]{1,3}|(?i:[-+]?(?:inf|infinity|∞))"
"""What stands for a blank among numbers, although among labels it is a label."""
SAMPLE_CELLS = 10_000
_SYMBOL = "[$€£¥₹₩₽%]"
_MEASURED = r"^([-+−]?[\d.,]*\d)[ \x{a0}]?([\pL°℃][\pL°/²³]{0,9}\.?)$"


def _pattern(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|[1-9]\d?(?:{thousands}\d\d)+{thousands}\d{{3}}"
    return rf"[-+]?(?:(?:\d+|{grouped})(?:{decimal}\d*)?|{decimal}\d+)(?:[eE][-+]?\d+)?"


_WITH_POINT, _WITH_COMMA = _pattern(r"\.", ","), _pattern(",", r"\.")


@dataclass(frozen=True)
class Numbers:
    values: Floats
    """NaN where the text is not a number."""
    symbols: str
    """The currency and percent signs that were taken off."""
    doubtful: Flags
    """Which texts, such as 1,234, are a different number with each decimal mark, when no other text settles it."""


def parse(texts: pa.Array, decimal: str, insist: bool = False) -> Numbers:
    """Read each text as a number. Unless `insist`, the texts themselves may overrule the decimal mark."""
    bare, symbols = _bare(texts)
    with_point, with_comma = matches(bare, _WITH_POINT), matches(bare, _WITH_COMMA)
    lead = int(with_comma.sum()) - int(with_point.sum())
    prefer_comma = decimal == "," if insist or not lead else lead > 0
    use_comma = with_comma & (prefer_comma | ~with_point)
    digits = pc.replace_substring(bare, ",", "")
    if use_comma.any():
        digits = pc.if_else(use_comma, pc.replace_substring(pc.replace_substring(bare, ".", ""), ",", "."), digits)
    digits = pc.if_else(with_point | with_comma, pc.replace_substring_regex(digits, "[ '’]", ""), "nan")
    settled = insist or lead != 0
    doubtful = np.zeros(len(texts), bool) if settled else with_point & with_comma & matches(bare, ".*[.,].*")
    return Numbers(digits.cast(pa.float64()).to_numpy(), symbols, doubtful)


def without_unit(texts: pa.Array) -> tuple[pa.Array, str]:
    """The texts without their unit, and the unit, if most are like "39.1 mm" and none has another unit."""
    measured = texts.filter(pc.match_substring_regex(texts, _MEASURED))
    units = pc.replace_substring_regex(measured, _MEASURED, r"\2").unique()
    if len(units) != 1 or 2 * len(measured) < len(texts):
        return texts, ""
    return pc.replace_substring_regex(texts, _MEASURED, r"\1"), units[0].as_py()


def decimal_mark(grid: Grid, options: ReadOptions) -> str:
    """The mark that the first rows show; if they show neither, semicolons between cells suggest a comma."""
    if options.decimal:
        return options.decimal
    n_rows = SAMPLE_CELLS // len(grid.columns)
    bare, _ = _bare(pa.concat_arrays([column[:n_rows] for column in grid.columns]))
    lead = int(matches(bare, _WITH_COMMA).sum()) - int(matches(bare, _WITH_POINT).sum())
    if lead == 0 and grid.reading.separator == ";":
        lead = int(matches(bare, r"-?\d+,\d{3}").sum())
    return "," if lead > 0 else "."


def _bare(texts: pa.Array) -> tuple[pa.Array, str]:
    """The texts with ordinary digits, a leading minus and no symbol; and the symbols that they had."""
    if not flags(pc.match_substring_regex(texts, r"[^ -~]|[$%(]|\d-$")).any():
        return texts, ""
    texts = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), "[−–]", "-")
    texts = pc.replace_substring_regex(texts, r"^\(([^()]+)\)$|^([^-]+)-$", r"-\1\2")
    priced = texts.filter(matches(texts, rf"[-+]?{_SYMBOL} ?[-+]?[\d.,' ]+|[-+]?[\d.,' ]+{_SYMBOL}"))
    symbols = "".join(sorted(set(re.findall(_SYMBOL, "".join(priced.to_pylist())))))
    return pc.replace_substring_regex(texts, f"^([-+]?){_SYMBOL} ?| ?{_SYMBOL}$", r"\1"), symbols
