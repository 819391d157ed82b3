"""Widgets whose values live in the link, and the widgets that an estimator's declared settings call for."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import streamlit as st

from algolens.figures import escape
from algolens.figures.numbers import significant
from algolens.ui import link
from algos.settings import Setting, settings_of

Kind = Literal["menu", "buttons", "slider"]


def bind(name: str, value: Any, on_change: Callable[[Any], None], identity: Any = None) -> dict[str, Any]:
    """The `key` and `on_change` of a widget that shows `value`, whoever set it, and reports the user's changes.

    Give the widget `value` as its default too. If its script is still loading when the next run arrives, the browser
    starts it on the default and reports that as the user's choice.
    """
    key = f"{link.page()}:{name}:{hash(identity)}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def pick[Value](
    name: str,
    label: str,
    options: Sequence[Value],
    default: Value,
    *,
    text: Callable[[Value], str] = str,
    token: Callable[[Value], str] = link.text_of,
    kind: Kind = "menu",
    then: Callable[[], None] | None = None,
    **widget: Any,
) -> Value:
    """One of `options`, kept in the link under `name` as its `token`. A menu shows `text` literally; buttons and
    sliders show it as Markdown. `then` runs after the user changes it."""
    by_token = {token(option): option for option in options}
    value = link.read(name, by_token.__getitem__, default)
    words = {key: text(option) for key, option in by_token.items()}
    if len(set(words.values())) < len(words):
        # Streamlit tells options apart by their words.
        words = {key: f"{shown} ({place})" for place, (key, shown) in enumerate(words.items(), 1)}

    def record(chosen: str) -> None:
        link.put(name, chosen)
        if then:
            then()

    widget |= bind(name, token(value), record, tuple(words.items()))
    tokens, widget["format_func"] = list(words), words.__getitem__
    if kind == "buttons":
        st.segmented_control(label, tokens, default=token(value), required=True, **widget)
    elif kind == "slider" and len(words) > 1:
        st.select_slider(label, tokens, token(value), **widget)
    else:
        st.selectbox(label, tokens, tokens.index(token(value)), **widget)
    return value


def toggle(name: str, label: str, default: bool = False, then: Callable[[], None] | None = None, **widget: Any) -> bool:
    value = read_flag(name, default)

    def record(on: bool) -> None:
        link.put(name, link.text_of(on))
        if then:
            then()

    st.toggle(label, value, **bind(name, value, record), **widget)
    return value


def read_flag(name: str, default: bool = False) -> bool:
    return link.read(name, {"true": True, "false": False}.__getitem__, default)


def whole_number(name: str, label: str, allowed: range, default: int, slider: bool = False, **widget: Any) -> int:
    """For ranges too long to list."""
    value = link.whole_number(name, allowed, default)
    widget |= bind(name, value, lambda number: link.put(name, str(number)), allowed)
    if slider and len(allowed) > 1:
        st.slider(label, allowed[0], allowed[-1], value, step=allowed.step, **widget)
    else:
        st.number_input(label, allowed[0], allowed[-1], value, step=allowed.step, **widget)
    return value


def read_settings(owner: type, opening: Mapping[str, Any]) -> Any:
    """An instance of a dataclass with declared settings: the link's values, else `opening`, else its defaults."""
    usual = owner(**{name: value for name, value in opening.items() if name in settings_of(owner)})
    declared = settings_of(owner).items()
    return owner(**{name: link.read(name, setting_parser(setting), getattr(usual, name)) for name, setting in declared})


def setting_widgets(instance: Any, main: bool | None = None, then: Callable[[], None] | None = None) -> None:
    """Widgets for the settings that apply: the main ones, the others, or all."""
    for name, setting in settings_of(instance).items():
        if main in (None, setting.main) and (setting.applies is None or setting.applies(instance)):
            setting_widget(name, setting, getattr(instance, name), then)


def setting_widget(name: str, setting: Setting, value: Any, then: Callable[[], None] | None = None) -> None:
    options = setting.offered_with(value)
    if set(map(type, options)) == {bool}:
        toggle(name, setting.label, value, then, help=setting.help)
        return
    words = [setting_text(setting, option) for option in options]
    kind: Kind = "slider" if setting.within else "buttons" if sum(len(w) + 4 for w in words) <= 34 else "menu"
    # "1.0" and "1" are one value: write the link's in the form that the widget knows.
    link.tidy(name, link.text_of(value))
    pick(
        name,
        setting.label,
        options,
        value,
        text=lambda option: setting_text(setting, option),
        kind=kind,
        then=then,
        help=setting.help,
        width="stretch",
    )


def setting_text(setting: Setting, value: Any) -> str:
    return setting.names.get(value) or (significant(value, 6) if isinstance(value, float) else str(value))


def setting_parser(setting: Setting) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        offered = {link.text_of(option): option for option in setting.offered}
        value = offered[text] if text in offered else int(text) if setting.whole else float(text)
        if setting.within is None and text not in offered:
            raise ValueError(text)
        setting.check("", value)
        return value

    return parse


def named_buttons(names: Sequence[str]) -> dict[str, Any]:
    """`pick` options for choosing among the user's names by position: buttons if they fit, else a menu."""
    if sum(len(name) + 4 for name in names) <= 44:
        return {"kind": "buttons", "text": lambda position: escape.markdown(names[position])}
    return {"kind": "menu", "text": names.__getitem__}
