"""The visitor's what-if edits, kept in the link as compressed JSON."""

import base64
import json
import zlib
from typing import Any

import pandas as pd
import streamlit as st

from algolens.data.edits import Edit, apply_edits, plain
from algolens.data.phrases import counted
from algolens.experiment.dataset import Dataset
from algolens.experiment.problem import Problem
from algolens.ui import link

MOST_BYTES = 2_000_000


def pack(value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def unpack(token: str) -> list[Any]:
    try:
        value = json.loads(zlib.decompressobj().decompress(base64.urlsafe_b64decode(token + "=="), MOST_BYTES))
    except zlib.error, RecursionError:
        raise ValueError(token) from None
    if not isinstance(value, list):
        raise ValueError(token)
    return value


def current() -> list[Edit]:
    return link.read("edits", unpack, [])


def checked(dataset: Dataset) -> str:
    """The edits as a `Question` takes them. Those of a link that do not fit the table are dropped, with a message."""

    def parse(token: str) -> str:
        edits = unpack(token)
        if link.just_opened():
            apply_edits(dataset.table.frame, edits)
        return json.dumps(edits)

    return link.read("edits", parse, "[]")


def push(edit: Edit) -> None:
    _store([*current(), edit])


def undo() -> None:
    _store(current()[:-1])


def undo_button(key: str) -> None:
    if current():
        st.button("Undo", key, type="tertiary", on_click=undo)


def reminder() -> None:
    """Edits follow the visitor to every page, so every page says so and offers the way back."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if edits := current():
            st.caption(counted(len(edits), "what-if edit"))
            st.button("Reset", "reset-edits", type="tertiary", on_click=_store, args=([],))


def add_rows(problem: Problem, rows: list[dict[str, Any]]) -> None:
    """Columns that are not given stay blank."""
    push(["add", [[plain(row.get(name)) for name in problem.frame.columns] for row in rows]])


def set_cells(problem: Problem, cells: list[tuple[int, str, Any]]) -> None:
    """Each is a row id, a column's name and the new value."""
    columns: pd.Index = problem.frame.columns
    push(["set", [[int(row), columns.get_loc(name), plain(value)] for row, name, value in cells]])


def _store(edits: list[Edit]) -> None:
    link.put("edits", pack(edits) if edits else None)
    link.forget(link.ABOUT_THE_FIT)
