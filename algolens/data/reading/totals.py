"""Rows that sum up the data and are not part of it: subtotals, totals and footnotes."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algolens.data.reading import numbers
from algolens.data.reading.grid import Grid, flags
from algolens.data.reading.header import Block, Top

MOST_CLOSING_ROWS = 12
HEADING_COLUMNS = 3
"""A subtotal is named in one of the first columns."""
_SUBTOTAL = r"(?i)\b(?:sub|zwischen)?(?:totale?|totaal|sum|summe|ergebnis)\b|итог|小计|小計|合计|合計|汇总"
_SUMMARY = re.compile(
    r"(grand |sub)?(totals?|sum|average|avg|mean|median|count|totale?|totaal|summe|gesamt|mittelwert|somme|moyenne"
    r"|suma|promedio|итого|всего|合计|总计|平均值?|合計|總計|합계)\s*[:：]?",
    re.IGNORECASE,
)


def without_totals(body: Grid, top: Top, notes: list[str]) -> Grid:
    return _without_closing_rows(_without_subtotals(body, top, notes), top, notes)


def _without_subtotals(body: Grid, top: Top, notes: list[str]) -> Grid:
    """Rows such as "North total" go only if, in some column, each holds the sum of the rows since the one before."""
    named = np.zeros(body.n_rows, bool)
    for column in body.columns[:HEADING_COLUMNS]:
        # The last group has one too, which spares searching most tables.
        if flags(pc.match_substring_regex(column[-MOST_CLOSING_ROWS:], _SUBTOTAL)).any():
            named |= flags(pc.match_substring_regex(column, _SUBTOTAL))
    ends = np.flatnonzero(named)
    starts = np.append(0, ends + 1)[:-1]
    # One that follows another sums up several groups.
    starts, ends = starts[starts < ends], ends[starts < ends]
    if len(ends) < 2 or (ends - starts).max() < 2:
        return body
    for j in np.flatnonzero(top.numeric):
        values = numbers.parse(body.columns[j], body.reading.decimal or ".").values
        running = np.append(0, np.nancumsum(np.where(named, 0, values)))
        # The file's numbers may be rounded.
        if values[ends].any() and np.allclose(values[ends], running[ends] - running[starts], rtol=0.005):
            notes.append(f"Skipped {body.where(named)}: subtotals are not data.")
            return body.without(named)
    return body


def _without_closing_rows(body: Grid, top: Top, notes: list[str]) -> Grid:
    stop = body.n_rows
    while stop > max(2, body.n_rows - MOST_CLOSING_ROWS) and _closes_table(body.between(0, stop), top):
        stop -= 1
    if stop < body.n_rows:
        notes.append(f"Skipped {body.cite(stop, body.n_rows)}: totals and footnotes are not data.")
    return body.between(0, stop)


def _closes_table(body: Grid, top: Top) -> bool:
    """Whether the last row is a footnote, is labelled as a summary, or holds the sums of the rows above."""
    last = Block.of(body, body.n_rows - 1, body.n_rows)
    row, is_word, is_number = last.rows[0], last.is_word[0], last.is_number[0]
    lead = int(last.filled[0].argmax())
    if is_word[lead] and pc.index(body.columns[lead], row[lead]).as_py() == body.n_rows - 1:
        is_sparse = last.filled.sum() == 1 and (top.usual_fill > 2 or top.numeric[lead])
        is_prose = body.reading.separator == " " and not is_number.any() and top.numeric.any()
        has_no_labels = not any(row[j] and top.recurs(j, row[j], row) and row[j] != row[lead] for j in top.labels)
        if is_sparse or is_prose or (_SUMMARY.fullmatch(row[lead]) and has_no_labels):
            return True
    summed = np.flatnonzero(is_number & top.numeric)
    if not len(summed) or (len(summed) < 3 and (not top.labels or any(row[j] for j in top.labels))):
        return False
    return all(_ends_in_sum(body.columns[j]) for j in summed)


def _ends_in_sum(cells: pa.Array) -> bool:
    """A sum of several numbers stands out from its neighbours, which spares adding up most columns."""
    near = np.abs(numbers.parse(cells[-20:], ".").values)
    if len(near) < 4 or (near[:-1] >= near[-1]).any():
        return False
    values = numbers.parse(cells, ".").values
    return bool(np.isfinite(values[-1]) and np.isclose(np.nansum(values[:-1] / len(values)), values[-1] / len(values)))
