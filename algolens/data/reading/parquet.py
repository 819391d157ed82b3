"""Parquet files."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from algolens.data.limits import check_shape, check_size
from algolens.data.phrases import named
from algolens.data.reading.grid import Grid
from algolens.data.table import DataError, Reading

SIGNATURE = b"PAR1\x15"
_UNPACKED = "Unpacked, the Parquet file"


def read(content: bytes, notes: list[str]) -> Grid:
    try:
        return _read(content, notes)
    except pa.ArrowException, OSError, UnicodeError:
        raise DataError("The Parquet file is damaged, or holds binary columns that are not text.") from None


def _read(content: bytes, notes: list[str]) -> Grid:
    metadata = pq.read_metadata(pa.BufferReader(content))
    check_shape(metadata.num_rows, metadata.num_columns)
    schema = metadata.schema.to_arrow_schema()
    names = [field.name for field in schema if not pa.types.is_nested(field.type)]
    if nested := [field.name for field in schema if pa.types.is_nested(field.type)]:
        notes.append(f"Dropped {named(nested)}: a cell cannot hold a list or a record.")
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = (group.column(j) for group in groups for j in range(group.num_columns))
    check_size(sum(c.total_uncompressed_size for c in chunks if c.physical_type.endswith("BYTE_ARRAY")), _UNPACKED)
    # Text is read as dictionaries, so that a long label repeated a million times is weighed before it is spelt out.
    table = pq.ParquetFile(pa.BufferReader(content), read_dictionary=names).read(names, use_threads=False)
    table.validate(full=True)
    check_size(sum(_text_size(chunk) for column in table.columns for chunk in column.chunks), _UNPACKED)
    columns = (column.cast(pa.string()).combine_chunks() for column in table.columns)
    return replace(Grid.of_columns(columns, Reading(format="Parquet", decimal=".")), names=table.column_names)


def _text_size(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return 0
    return pc.sum(pc.binary_length(chunk.dictionary.cast(pa.string())).take(chunk.indices)).as_py() or 0
