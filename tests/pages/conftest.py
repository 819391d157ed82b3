import html
import json
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

WIDGETS = "selectbox select_slider button_group toggle number_input slider multiselect button text_input text_area"
TEXTS = "title subheader markdown caption latex text code warning error info success"


class Visit:
    """One visitor's session, without a browser."""

    def __init__(self, address, upload=None):
        config.set_option("client.showErrorDetails", "full")
        self.app = AppTest.from_string("from algolens.ui import shell\nshell.main()", default_timeout=300)
        self.go(address)
        if upload is not None:
            self.upload(upload)

    def go(self, address):
        parts = urlsplit(address)
        self.app._page_hash = calc_hash(parts.path or "home")
        self.app.query_params = dict(parse_qsl(parts.query, keep_blank_values=True))
        return self.run()

    def upload(self, content, name="mine.csv"):
        content = content.encode() if isinstance(content, str) else content
        self.app.sidebar.file_uploader[0].set_value((name, content, "text/csv"))
        return self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception, "\n".join([self.app.exception[0].message, *self.app.exception[0].stack_trace])
        return self

    def widget(self, label):
        return next(each for kind in WIDGETS.split() for each in self.app.get(kind) if each.label == label)

    def set(self, label, value):
        """Menus, sliders and buttons take the value as a link writes it."""
        self.widget(label).set_value(value)
        return self.run()

    def click(self, label):
        self.widget(label).click()
        return self.run()

    @property
    def text(self):
        sheets = [html.unescape(data["above"] + data["below"]) for data in self.components if "katex" in data]
        return "\n".join([*(each.value for kind in TEXTS.split() for each in self.app.get(kind)), *sheets])

    @property
    def components(self):
        """The data of each script component."""
        return [json.loads(each.proto.json) for each in self.app.get("bidi_component")]

    @property
    def tabs(self):
        """Each tab's name in a link."""
        return ["-".join(tab.label.lower().split()) for tab in self.app.tabs]

    @property
    def query(self):
        return {name: value[0] if isinstance(value, list) else value for name, value in self.app.query_params.items()}


@pytest.fixture
def visit():
    """visit("tree?data=loan") opens a page; visit("tree?data=upload", csv_text) opens it on a file of one's own.

    Any exception on the page fails the test.
    """
    return Visit
