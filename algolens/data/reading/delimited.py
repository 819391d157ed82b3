"""Text whose cells are separated by a character or aligned with spaces."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from algolens.data.limits import MAX_ROWS, check_shape
from algolens.data.phrases import quoted
from algolens.data.reading.grid import MARGIN, Grid, flags
from algolens.data.reading.options import ENCODINGS, SEPARATORS, ReadOptions
from algolens.data.table import DataError, Reading
from algos.work import in_parallel

SAMPLE_LINES = 100
SAMPLE_CHARACTERS = 3_000
FEWEST_SAMPLE_LINES = 8
LONGEST_SAMPLE = 60_000
LONGEST_LINE = 2_000_000
WORTH_THREADS = 2_000_000
WESTERN_HEAD_START = 0.005
"""A few accented letters fit several code pages about equally well, and Windows-1252 is by far the commonest."""
_ICELANDIC_OR_TURKISH = "ðýþÐÝÞ".encode("cp1252")
_DECIMAL_COMMA = re.compile(r"[-+]?[\d.]+,\d+(?:[eE][-+]?\d+)?%?")
_MARKUP = re.compile(r"""\s*(<(\?xml|!doctype|html|table)\b|\[\s*[\[{]|\{\s*")""", re.IGNORECASE)
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that it was in."""
    if encoding is None:
        encoding = _likeliest_encoding(content)
    if encoding is None:
        raise DataError(
            "The file holds binary data or control characters, not a table of text. Algolens reads CSV, "
            "text, Excel, ARFF and Parquet. Unpack a compressed file first; if this is text, choose its encoding."
        )
    try:
        return content.decode(encoding), encoding
    except UnicodeError, LookupError:
        raise DataError(
            f"The file is not valid {ENCODINGS.get(encoding, encoding)} text. Choose another encoding, "
            "or save it as UTF-8."
        ) from None


def _likeliest_encoding(content: bytes) -> str | None:
    # The only accented letter may be in the last row.
    content = content[:LONGEST_SAMPLE] if content.isascii() else content
    telling = len(content) + 1
    guesses = chardet.detect_all(
        content, ignore_threshold=True, max_bytes=telling, include_encodings=list(ENCODINGS), compat_names=False
    )
    head_start = 0 if any(letter in content for letter in _ICELANDIC_OR_TURKISH) else WESTERN_HEAD_START
    return max(guesses, key=lambda guess: guess["confidence"] + head_start * (guess["encoding"] == "cp1252"))[
        "encoding"
    ]


def encoding_note(text: str, encoding: str) -> str:
    """Code pages cannot be told apart for sure, so the user is shown a word that depends on the choice."""
    unusual = re.search(r"[^\0-\x7f]", text)
    at = unusual.start() if unusual else 0
    word = re.split(r"[\s,;|\"]", text[max(at - 12, 0) : at])[-1] + re.split(r"[\s,;|\"]", text[at : at + 12])[0]
    name = ENCODINGS.get(encoding, encoding)
    return f"The text is read as {name}. If {quoted(word)} looks wrong, choose another encoding."


def tidy(text: str) -> str:
    """The text without the marks and padding that some programs add."""
    text = text.replace("\ufeff", "").replace("\0", "").rstrip("\x1a")
    if not text or text.isspace():
        raise DataError("The file is empty.")
    return text


def read(text: str, options: ReadOptions, notes: list[str]) -> Grid:
    import clevercsv  # Slow to import, and the samples do without it.

    if _MARKUP.match(text):
        raise DataError("The file is JSON, HTML or XML, which Algolens does not read. Save the table as CSV.")
    separator = options.separator
    if hint := _EXCEL_HINT.match(text):
        text, separator = text[hint.end() :], separator or hint[1]
    sample = _sample(text)
    if separator is None and _has_decimal_commas_between_spaces(sample):
        separator = " "
        if len({line.count(",") for line in sample.splitlines()}) == 1:
            notes.append("Spaces are read as separators and commas as decimal marks. If not, choose the separator.")
    dialect = clevercsv.Detector().detect(sample, delimiters=[separator] if separator else list(SEPARATORS))
    if dialect is None and separator is None:
        separator = _only_even_separator(sample)
    separator = separator or (dialect and dialect.delimiter) or ","
    quote = "'" if dialect and dialect.quotechar == "'" else '"'
    escape = "\\" if dialect and dialect.escapechar == "\\" else None
    return split(text, Reading(format="Text", separator=separator), quote, escape)


def split(text: str, reading: Reading, quote: str, escape: str | None) -> Grid:
    separator = reading.separator or ","
    if separator == " ":
        return Grid.of_rows(_aligned_rows(text, quote), reading)
    # Arrow is several times quicker, but takes only rows of one length, and no space before an opening quote.
    width = max(map(len, islice(_rows(text, separator, quote, escape), SAMPLE_LINES)), default=0)
    content = text.encode(errors="replace")
    n_lines = _count_lines(content)
    if n_lines > MAX_ROWS:
        # A spreadsheet may save every one of its million rows, filled or not.
        text = text.rstrip(separator + "\r\n")
        content = text.encode(errors="replace")
        n_lines = _count_lines(content)
    check_shape(n_lines, width, MARGIN)
    spaced_quotes = quote in text and f"{separator} {quote}" in text
    columns = None if spaced_quotes else _even_columns(content, width, separator, quote, escape)
    grid = (
        Grid.of_columns(columns, reading) if columns else Grid.of_rows(_rows(text, separator, quote, escape), reading)
    )
    if quote in text and grid.n_rows < n_lines:
        _check_quotes(grid, separator)
    return grid


def _sample(text: str) -> str:
    """The first lines with something on them, with runs of spaces made one and very long words cut short."""
    lines: list[str] = []
    for line in filter(str.strip, _lines(text[:LONGEST_SAMPLE])):
        lines.append(re.sub(r"( ) +|([^\s,;|\"']{40})[^\s,;|\"']+", r"\1\2", line.strip(" \r\n")))
        if len(lines) >= FEWEST_SAMPLE_LINES and sum(map(len, lines)) > SAMPLE_CHARACTERS:
            break
    return "\n".join(lines[:SAMPLE_LINES])


def _only_even_separator(sample: str) -> str:
    """When dialects tie, they mostly differ in their quotes or escapes alone."""
    widths = {mark: {len(row) for row in _rows(sample, mark, '"', None)} for mark in SEPARATORS}
    even = [mark for mark, found in widths.items() if len(found) == 1 and found != {1}]
    if len(even) != 1:
        raise DataError("The separators and quotes can be read in more than one way. Choose the separator.")
    return even[0]


def _has_decimal_commas_between_spaces(sample: str) -> bool:
    """Lines such as "1,5 2,5 a" divide evenly at their commas too, but every comma is inside a number."""
    lines = [line.split() for line in sample.splitlines()]
    with_commas = [word for words in lines for word in words if "," in word]
    body = lines[len(lines) // 4 :]
    return (
        bool(with_commas)
        and all(map(_DECIMAL_COMMA.fullmatch, with_commas))
        and len({len(words) for words in body}) == 1
        and len(body[0]) > 1
        and not re.search(r"[;|\t，]", sample)
    )


def _lines(text: str) -> Iterator[str]:
    for line in re.finditer(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+", text):
        if line.end() - line.start() > LONGEST_LINE:
            raise DataError(f"A line is longer than the limit of {LONGEST_LINE:,} characters.")
        yield line[0]


def _count_lines(content: bytes) -> int:
    codes = np.frombuffer(content, np.uint8)
    blocks = np.array_split(codes, len(codes) // 2**18 + 1)
    return max(sum(int(np.count_nonzero(block == end)) for block in blocks) if end in content else 0 for end in b"\n\r")


def _rows(text: str, separator: str, quote: str, escape: str | None) -> Iterator[list[str]]:
    n_read = 0
    try:
        for row in csv.reader(
            _lines(text), delimiter=separator, quotechar=quote, escapechar=escape, skipinitialspace=True
        ):
            n_read += 1
            yield row
    except csv.Error:
        raise DataError(
            f"Row {n_read + 1:,} has a cell of over {csv.field_size_limit():,} characters. Is a quote left open?"
        ) from None


def _even_columns(content: bytes, width: int, separator: str, quote: str, escape: str | None) -> list[pa.Array] | None:
    """None if the rows differ in length."""
    names = [str(j) for j in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=len(content) > WORTH_THREADS),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                quote_char=quote,
                escape_char=escape or False,
                newlines_in_values=quote.encode() in content,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except ValueError:
        return None
    return in_parallel(pa.ChunkedArray.combine_chunks, table.columns)


def _aligned_rows(text: str, quote: str) -> Iterator[list[str]]:
    """Cells end at any space, unless wider gaps alone divide the lines evenly: then "no lenses" is one cell."""
    in_quotes = f"{quote}((?:[^{quote}]|{quote}{quote}){{0,1000}}+){quote}(?!\\S)"
    word, phrase = re.compile(in_quotes + r"|(\S+)"), re.compile(in_quotes + r"|(\S+(?: \S+)*)")
    head = [line for line in islice(_lines(text), SAMPLE_LINES) if line.strip()]
    head = head[len(head) // 4 :]
    n_words, n_phrases = ({len(cell.findall(line)) for line in head} for cell in (word, phrase))
    joins_numbers = any(re.search(r"\d [-+]?\.?\d", line) for line in head)
    has_gaps = all(re.search(r"\S(\s\s+|\t)\S", line) for line in head)
    has_phrases = has_gaps and len(n_phrases) == 1 and (len(n_words) > 1 or not joins_numbers)
    cell = phrase if has_phrases else word
    for line in _lines(text):
        yield [bare or inner.replace(quote * 2, quote) for inner, bare in cell.findall(line)]


def _check_quotes(grid: Grid, separator: str) -> None:
    """A quote that is never closed swallows the rows after it into one cell."""
    n_separators = max(int(np.median(grid.lengths)) - 1, 1)
    mark = f"\\x{{{ord(separator):x}}}"
    whole_row = f"[\\r\\n]([^\\r\\n{mark}]*{mark}){{{min(n_separators, 50)}}}.*[\\r\\n]"
    for column in grid.columns:
        if (swallowing := flags(pc.match_substring_regex(column, whole_row))).any():
            row = grid.row_numbers[swallowing][0]
            raise DataError(f"Row {row:,} opens a quote that is not closed, so the rows after it run together.")
