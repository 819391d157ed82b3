"""Where this visitor's table comes from: a sample, or a file that stays in their session's memory."""

import io
import os
import uuid
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

import streamlit as st

from algolens.data.edits import apply_edits
from algolens.data.reading import ReadOptions, read_table
from algolens.data.samples import SAMPLES, Recipe
from algolens.data.table import DataError, Table
from algolens.experiment.catalogue import MODELS
from algolens.experiment.dataset import Dataset, sample_dataset
from algolens.figures import escape
from algolens.paths import OPENING_FILE_VARIABLE
from algolens.ui import controls, editing, link, read_choices
from algolens.ui.layout import folded
from algos.settings import settings_of

_SETTING_NAMES = {
    name
    for entry in MODELS.values()
    for estimator in (entry.classifier, entry.regressor)
    if estimator
    for name in settings_of(estimator)
}


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)

    def read(self) -> Dataset:
        return Dataset(self.name, read_table(io.BytesIO(self.content), self.options), uuid.uuid4())


def offer(upload: Upload) -> None:
    """From a callback: make this file the visitor's data. If it cannot be read, the current data stays."""
    st.session_state["offered upload"] = upload


def current_upload() -> Upload | None:
    """The file behind the current data; None for a sample."""
    own = _own_data()
    return own[0] if own and link.get("data") == link.UPLOAD else None


def refused_upload() -> Upload | None:
    """The latest file that could not be read, until other data is chosen."""
    return st.session_state.get("refused upload")


def forget_refused_upload() -> None:
    st.session_state.pop("refused upload", None)


def choose_dataset(opens_on: str) -> Dataset:
    """The sidebar's data controls, and the table that they choose."""
    with st.sidebar:
        menu, uploader, message = st.empty(), st.empty(), st.empty()
        with message:
            _read_offered_upload()
        own = _own_data()
        name = link.open_on(link.UPLOAD if _opening_file() else opens_on)
        titles = {sample.name: sample.title for sample in SAMPLES.values()}
        if own or name == link.UPLOAD:
            titles = {link.UPLOAD: escape.shorten(own[0].name, 40) if own else "Your file", **titles}
        sample = SAMPLES.get(name)
        about = f"{sample.teaches}\n\n{sample.source} Licence: {sample.licence}." if sample else "Your own file."
        with menu:
            controls.pick("data", "Data", list(titles), name, text=titles.__getitem__, then=_change_data, help=about)
        if own and name == link.UPLOAD:
            link.describe("read", read_choices.to_text(own[0].options, own[1].table))
        uploader.file_uploader("Upload a table", key="uploader", on_change=_take_upload, label_visibility="collapsed")
        if sample and sample.generated:
            recipe = controls.read_settings(Recipe, {})
            folded("Size and noise", lambda: controls.setting_widgets(recipe, then=_forget_rows))
            return sample_dataset(name, recipe)
    if sample:
        return sample_dataset(name)
    if own is None:
        raise DataError(
            "This link was made with a file that is not part of it. "
            "Upload the file in the sidebar (» on a phone), and the link's settings will be applied."
        )
    return own[1]


def _own_data() -> tuple[Upload, Dataset] | None:
    return st.session_state.get("own data") or _opening_file()


@cache
def _opening_file() -> tuple[Upload, Dataset] | None:
    """The file named on the command line."""
    if not (name := os.environ.get(OPENING_FILE_VARIABLE)):
        return None
    upload = Upload(Path(name).name, Path(name).read_bytes())
    return upload, upload.read()


def _take_upload() -> None:
    if file := st.session_state["uploader"]:
        offer(Upload(file.name, file.getvalue()))


def _read_offered_upload() -> None:
    if not (upload := st.session_state.get("offered upload")):
        return
    current = current_upload()
    is_reread = current is not None and current.content is upload.content
    own = _own_data()
    is_awaited = link.get("data") == link.UPLOAD and not own
    try:
        with st.spinner("Reading…"):
            if is_awaited:
                link.check_again()
                options = link.read("read", partial(read_choices.parse, content=upload.content), upload.options)
                upload = replace(upload, options=options)
            dataset = upload.read()
    except DataError as error:
        st.error(escape.markdown(f"{upload.name} was not opened. {error}"))
        if not is_reread:
            st.session_state["refused upload"] = upload
    else:
        forget_refused_upload()
        if is_reread and own:
            _carry_over(own[1].table, dataset.table)
        elif not is_awaited:
            st.session_state.pop("edits by reading", None)
            _start_afresh()
        st.session_state["own data"] = upload, dataset
        link.put("data", link.UPLOAD)
    del st.session_state["offered upload"]


def _carry_over(old: Table, new: Table) -> None:
    """The file was read another way. Edits that no longer fit are kept for a return to the old way."""
    edits, by_reading = link.get("edits"), st.session_state.setdefault("edits by reading", {})
    by_reading[_way_read(old)] = edits
    if edits and not _edits_fit(old, new):
        edits = None
        st.warning("Your edits do not fit the file as it is read now. Read it as before to get them back.")
    if old.frame.columns.equals(new.frame.columns):
        link.forget(["typed", "through"])
        _forget_rows()
    else:
        _start_afresh()
    link.put("edits", edits or by_reading.get(_way_read(new)))


def _way_read(table: Table) -> Hashable:
    return table.reading, *map(str, table.frame.dtypes)


def _edits_fit(old: Table, new: Table) -> bool:
    """Edits name rows and columns by position, and labels by their spelling."""
    try:
        apply_edits(new.frame, editing.current())
    except DataError:
        return False
    labelled = [set(table.frame.select_dtypes("str")) for table in (old, new)]
    return (
        len({(table.reading and table.reading.sheet, table.frame.shape) for table in (old, new)}) == 1
        and old.frame.columns.equals(new.frame.columns)
        and all(old.frame[name].equals(new.frame[name]) for name in set.intersection(*labelled))
    )


def _change_data() -> None:
    _start_afresh()
    if link.get("data") == link.UPLOAD:
        link.return_to_upload()


def _start_afresh() -> None:
    """Models keep their settings on new data. Whatever named a row, a column or a node goes."""
    forget_refused_upload()
    link.forget(["read", *link.ABOUT_THE_TABLE, *settings_of(Recipe)])
    link.forget_pages(keep=lambda name: name in _SETTING_NAMES or name == "tab")


def _forget_rows() -> None:
    link.forget(["row", "edits", *link.ABOUT_THE_FIT])
