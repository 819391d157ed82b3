"""Giving each column its name and its type: numbers or categories."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algolens.data.limits import MAX_NUMBER
from algolens.data.phrases import SHOWN, counted, listed, named, quoted
from algolens.data.reading import numbers
from algolens.data.reading.grid import Grid, flags, is_filled, matches
from algolens.data.reading.options import ColumnType, ReadOptions
from algolens.data.roles import unnamed
from algolens.data.writing import undo_defusing
from algos.arrays import Flags, Floats, Ints
from algos.work import in_parallel

PROBE = 100
FEW_BAD_CELLS = 0.1
FEW_CODES = 12
"""A column with no more distinct numbers than this may be a scale, such as 0, 1, 2, 3+."""
LARGEST_EXACT = 2.0**53
_COMMON_BLANKS = pa.array(["", "?", "NA", "N/A", "#N/A", "NULL"])
_OPEN_ENDED = r"(?i)\d+ ?(?:\+|(?:or |-)?(?:more|less|plus))|(?:[<>≤≥]=?|over|under) ?\d+|\d+ ?[-–] ?\d+|more"


def to_frame(grid: Grid, options: ReadOptions, notes: list[str]) -> pd.DataFrame:
    chosen = dict(options.types)
    given = _tidy_labels(pa.array(grid.names, pa.string())).to_pylist()
    names = _unique_names(given)
    typers = [_Typer(grid, options, [], []) for _ in names]

    def convert(j: int) -> pd.Series:
        kind = chosen.get(names[j], "category" if j in grid.categories else None)
        return typers[j].convert(names[j], grid.columns[j], kind)

    columns, remarks = {}, defaultdict(list)
    for j, (name, typer, column) in enumerate(zip(names, typers, in_parallel(convert, range(len(names))), strict=True)):
        notes.extend(typer.notes)
        if name in chosen or pd.notna(column.iat[0]) or column.count():
            columns[name] = column
            if name != given[j] and grid.reading.header is not False:
                was = f"repeats the name {quoted(given[j])}" if given[j] else "has no name"
                notes.append(f"Column {j + 1} {was}, so it is called {quoted(name)}.")
        else:
            typer.remarks.append("Dropped as wholly blank: {}.")
        for remark in typer.remarks:
            remarks[remark].append(name)
    notes.extend(remark.format(named(subjects)) for remark, subjects in remarks.items())
    return pd.DataFrame(columns, copy=False)


def _unique_names(given: list[str]) -> list[str]:
    names: dict[str, None] = {}
    reserved = set(given)
    copies: dict[str, int] = defaultdict(lambda: 1)
    for j, own in enumerate(given):
        name = stem = own or unnamed(j)
        while name in names or (name != own and name in reserved):
            copies[stem] += 1
            name = f"{stem} ({copies[stem]})"
        names[name] = None
    return list(names)


@dataclass(frozen=True)
class _Typer:
    """Converts one column, and keeps what there is to say about it."""

    grid: Grid
    options: ReadOptions
    notes: list[str]
    remarks: list[str]
    """Sentences that may hold for other columns too, with room for their names."""

    @property
    def decimal(self) -> str:
        return self.options.decimal or self.grid.reading.decimal or "."

    def convert(self, name: str, cells: pa.Array, kind: ColumnType | None) -> pd.Series:
        if kind != "category" and (values := self._plain_numbers(cells)) is not None:
            return self._number_column(name, cells, values)
        # Everything else is worked out once for each distinct text.
        encoded = cells.dictionary_encode()
        texts, codes = encoded.dictionary, encoded.indices.to_numpy()
        missing = matches(texts, numbers.MISSING)
        counts = np.where(missing, 0, np.bincount(codes, minlength=len(texts)))
        if kind == "number" or (kind is None and not matches(texts, r"[^0-9０-９]*").all()):
            # A few texts such as 3G, 4G and 5G are names.
            bare, unit = numbers.without_unit(texts) if kind or np.count_nonzero(counts) > FEW_CODES else (texts, "")
            parsed = numbers.parse(bare, self.decimal, insist=self.options.decimal is not None)
            bad = np.isnan(parsed.values) & ~missing
            if kind == "number" or (len(parsed.symbols) < 2 and _is_numeric(texts, counts, bad)):
                if unit:
                    self.remarks.append(f"Read as numbers, without the unit {quoted(unit)}: {{}}.")
                self._explain(name, cells, texts, parsed, bad[codes])
                return self._number_column(name, cells, parsed.values[codes])
        return self._category_column(name, texts, codes, counts)

    def _plain_numbers(self, cells: pa.Array) -> Floats | None:
        """The quick way, for a column of nothing but blanks and numbers as programs write them."""
        if self.decimal == ",":
            maybe_thousands = matches(cells[:PROBE], r"[^,]*|-?[1-9]\d{0,2},\d{3}").all()
            if flags(pc.match_substring_regex(cells, "[.,]" if maybe_thousands else r"\.")).any():
                return None
            cells = pc.replace_substring(cells, ",", ".")
        probe = cells[:PROBE]
        if _as_floats(probe) is not None and (values := _as_floats(cells)) is not None:
            return values
        return None if _as_floats(_blanks_as_nan(probe)) is None else _as_floats(_blanks_as_nan(cells))

    def _number_column(self, name: str, cells: pa.Array, values: Floats) -> pd.Series:
        if (infinite := np.abs(values) > MAX_NUMBER).any():
            size = "infinite" if np.isinf(values[infinite]).all() else f"beyond ±{MAX_NUMBER:g}"
            self.notes.append(f"{quoted(name)} is {size} in {self.grid.where(infinite)}, which is read as blank.")
            values = np.where(infinite, np.nan, values)
        if not (_are_whole(values[:PROBE]) and _are_whole(values)):
            return pd.Series(values, copy=not values.flags.writeable)
        blank = np.isnan(values)
        if matches(cells[:PROBE], r"0\d+").any():
            self.remarks.append("Read as numbers, without their leading zeros: {}.")
        whole = np.where(blank, 0, values) if blank.any() else values
        if max(whole.max(), -whole.min()) < LARGEST_EXACT:
            integers = whole.astype(np.int64)
        else:
            try:
                integers = pc.if_else(blank, "0", cells).cast(pa.int64()).to_numpy()
            except pa.ArrowInvalid:
                return pd.Series(values)
        return pd.Series(
            pd.arrays.IntegerArray(integers, blank) if blank.any() else integers, copy=not integers.flags.writeable
        )

    def _explain(self, name: str, cells: pa.Array, texts: pa.Array, parsed: numbers.Numbers, bad_rows: Flags) -> None:
        if bad_rows.any():
            rows = np.flatnonzero(bad_rows)
            examples = [f"{quoted(cells[i].as_py())} in row {self.grid.row_numbers[i]:,}" for i in rows[:SHOWN]]
            self.notes.append(
                f"{quoted(name)} is read as numbers, with a blank for {counted(len(rows), 'other cell')}: "
                f"{listed(examples, len(rows))}."
            )
        if parsed.symbols:
            self.remarks.append(f"Read as numbers, without the sign {parsed.symbols}: {{}}.")
        if parsed.doubtful.any():
            first = int(parsed.doubtful.argmax())
            text = texts[first].as_py()
            if "," in text or self.decimal == ",":
                self.notes.append(
                    f"In {quoted(name)}, {quoted(text)} is read as {parsed.values[first]:.15g}. "
                    "If that is wrong, choose the other decimal mark."
                )

    def _category_column(self, name: str, texts: pa.Array, codes: Ints, counts: Ints) -> pd.Series:
        """Labels that differ only in case or Unicode form take the commonest spelling among them."""
        labels = _tidy_labels(texts)
        plain = pc.replace_substring(pc.utf8_normalize(labels, "NFKC"), "’", "'")
        groups = pc.utf8_lower(pc.utf8_upper(plain)).dictionary_encode().indices.to_numpy()
        commonest_first = np.argsort(-counts, kind="stable")
        _, first_of_group = np.unique(groups[commonest_first], return_index=True)
        spelling = commonest_first[first_of_group][groups]
        missing = (counts == 0) | ~is_filled(labels)
        if len(merged := np.flatnonzero((spelling != np.arange(len(texts))) & ~missing)):
            pairs = [f"{quoted(texts[i].as_py())} as {quoted(labels[spelling[i]].as_py())}" for i in merged[:SHOWN]]
            self.notes.append(
                f"In {quoted(name)}, labels that differ only in case, spacing or Unicode form are one label: "
                f"{listed(pairs, len(merged))}."
            )
        return pd.Series(labels.cast(pa.large_string()).take(pa.array(spelling, mask=missing)).take(codes), dtype="str")


def _are_whole(values: Floats) -> bool:
    return not (values > np.floor(values)).any()


def _as_floats(cells: pa.Array) -> Floats | None:
    try:
        return cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def _blanks_as_nan(cells: pa.Array) -> pa.Array:
    return pc.if_else(pc.is_in(cells, _COMMON_BLANKS), "nan", cells)


def _is_numeric(texts: pa.Array, counts: Ints, bad: Flags) -> bool:
    """Whether the texts that are not numbers are slips in a column of numbers, rather than labels."""
    good = (counts > 0) & ~bad
    bad = bad & ~matches(texts, numbers.NO_NUMBER)
    n_good, n_bad = counts[good].sum(), counts[bad].sum()
    if not n_good or not n_bad:
        return bool(n_good)
    if good.sum() > FEW_CODES:
        # One word, however often it comes, is the file's own way to say "missing".
        return bool(n_bad <= FEW_BAD_CELLS * (n_good + n_bad) or bad.sum() == 1)
    if matches(texts.filter(bad), _OPEN_ENDED).any():
        return False
    return bool(n_good >= 3 * n_bad and n_bad <= max(1, FEW_BAD_CELLS / 5 * n_good))


def _tidy_labels(texts: pa.Array) -> pa.Array:
    """Each text on one line with single spaces, its accents composed, and nothing invisible in it."""
    texts = undo_defusing(texts)
    unusual = flags(pc.match_substring_regex(texts, "[^ -~]|  "))
    tidied = [
        " ".join(
            re.sub(r"\x1b\[[\d;]*m|[\0-\x08\x0e-\x1b\u200b\ufeff]", "", unicodedata.normalize("NFC", text)).split()
        )
        for text in texts.filter(unusual).to_pylist()
    ]
    return pc.replace_with_mask(texts, pa.array(unusual), pa.array(tidied, pa.string())) if tidied else texts
