"""What a user may decide about reading a file. None always means "work it out"."""

from dataclasses import dataclass
from typing import Literal

type ColumnType = Literal["number", "category"]

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8 with BOM",
    "ascii": "ASCII",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Simplified Chinese (GBK)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
}
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces", "，": "Full-width comma"}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    encoding: str | None = None
    separator: str | None = None
    """One character. A space stands for any run of spaces and tabs."""
    header: bool | None = None
    sheet: str | None = None
    decimal: str | None = None
    """The decimal mark, "." or ","."""
    types: tuple[tuple[str, ColumnType], ...] = ()
    """Pairs of a column's name and its type. Such a column is kept even if it is wholly blank."""
    to_score: bool = False
    """The file holds rows to predict, so one column is enough, and a row that holds a name in `types` is the header."""
