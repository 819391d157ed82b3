"""Excel workbooks, .xlsx and .xls."""

import io
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from algolens.data.limits import check_shape, check_size
from algolens.data.phrases import named, quoted
from algolens.data.reading.grid import MARGIN, Grid
from algolens.data.reading.options import ReadOptions
from algolens.data.table import DataError, Reading

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SIGNATURES = (_ZIP, _OLE)
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br\s*=\s*["']([A-Za-z]{1,7})(\d{1,12})["'][^<>]*(?<!/)>""")

_TRIAL = """
import contextlib, io, sys, python_calamine
with contextlib.suppress(python_calamine.PasswordError):
    python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
"""


def read(content: bytes, options: ReadOptions, notes: list[str]) -> Grid:
    try:
        return _read(content, options, notes)
    except DataError, KeyboardInterrupt:
        raise
    except PasswordError:
        raise DataError("The workbook is protected by a password. Save a copy without one.") from None
    # The reader is written in Rust, whose panics arrive as a BaseException that cannot be imported.
    except BaseException:
        raise DataError("The workbook is damaged, or is not an Excel file.") from None


def _read(content: bytes, options: ReadOptions, notes: list[str]) -> Grid:
    if content.startswith(_ZIP):
        _check_archive(content)
    else:
        # On a damaged .xls the reader may print a panic, or abort for want of memory: let another process find out.
        subprocess.run([sys.executable, "-P", "-c", _TRIAL], input=content, capture_output=True, check=True)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sorted(worksheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)]
    if options.sheet is not None and options.sheet not in names:
        raise DataError(f"The workbook has no sheet {quoted(options.sheet)}. It has {named(names)}.")
    sheet = _first_table(book, [options.sheet] if options.sheet else names)
    if len(names) > 1:
        others = [name for name in names if name != sheet.name]
        notes.append(f"Read the sheet {quoted(sheet.name)}. The workbook also has {named(others)}.")
    check_shape(sheet.height, sheet.width, MARGIN)
    reading = Reading(format="Excel", decimal=".", sheet=sheet.name, sheets=tuple(names))
    grid = Grid.of_rows(_rows(sheet, notes), reading)
    return replace(grid, row_numbers=grid.row_numbers + (sheet.start or (0, 0))[0])


def _check_archive(content: bytes) -> None:
    """A small archive can unpack to gigabytes, and a sheet is held in memory as far as its farthest cell."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise DataError(
                "The file is a zip archive but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV."
            )
        check_size(sum(part.file_size for part in archive.infolist()), "Unpacked, the workbook")
        for part in archive.infolist():
            with archive.open(part) as file:
                unpacked = file.read(part.file_size + 1)
            rows, columns = {b"0"}, {b"A"}
            for cell in _FILLED_CELL.finditer(unpacked):
                columns.add(cell[1])
                rows.add(cell[2])
            check_shape(max(map(int, rows)), max(map(_column_number, columns)), MARGIN)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters.upper(), 0)


def _first_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet with rows and columns, which passes over a cover sheet; or else the first with anything."""
    filled = None
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        if sheet.height > 1 and sheet.width > 1:
            return sheet
        filled = filled or (sheet if sheet.height else None)
    if filled is None:
        raise DataError(f"There is nothing in the sheet{'s' * (len(names) > 1)} {named(names)}.")
    return filled


def _rows(sheet: CalamineSheet, notes: list[str]) -> Iterator[list[str]]:
    rows = sheet.to_python()
    top, left = sheet.start or (0, 0)
    tall = [
        (first - top, last - top, column - left)
        for (first, column), (last, last_column) in sheet.merged_cell_ranges
        if column == last_column and top < first < last and left <= column < left + sheet.width
    ]
    for first, last, column in tall:
        for row in rows[first + 1 : last + 1]:
            row[column] = rows[first][column]
    if tall:
        notes.append("A merged cell gives its value to each row that it spans.")
    n_characters = 0
    for row in rows:
        cells = list(map(_as_text, row))
        # A workbook stores a repeated text once, however long it is.
        n_characters += sum(map(len, cells))
        check_size(n_characters, "Unpacked, the workbook")
        yield cells


def _as_text(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
