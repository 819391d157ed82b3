"""Models pinned for comparison. A link writes them as `tree:algorithm=id3:max_depth=3,svm:C=10`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from algolens.experiment.catalogue import MODELS, Entry
from algolens.experiment.fit import Plan
from algolens.experiment.problem import Problem
from algolens.experiment.sweep import sweepable
from algolens.ui import controls, link
from algolens.ui.layout import link_to
from algos.settings import Setting, settings_of

MOST_PINS = 8


@dataclass(frozen=True)
class Pin:
    entry: Entry
    settings: dict[str, Any]
    """Those that differ from the estimator's defaults."""
    scale: bool = True

    @classmethod
    def of(cls, plan: Plan) -> Pin:
        defaults = type(plan.model)()
        changed = {name: value for name, value in _in_effect(plan.model).items() if value != getattr(defaults, name)}
        return cls(plan.entry, changed, plan.scale or not plan.entry.scales)

    @classmethod
    def parse(cls, token: str) -> Pin:
        path, *pairs = token.split(":")
        entry, texts = MODELS[path], dict(pair.split("=") for pair in pairs)
        scale = texts.pop("scale", "true") != "false"
        declared = settings_of(entry.regressor or entry.classifier) | settings_of(entry.classifier)
        return cls(entry, {name: controls.setting_parser(declared[name])(text) for name, text in texts.items()}, scale)

    @property
    def token(self) -> str:
        settings = self.settings if self.scale else {**self.settings, "scale": False}
        return ":".join([self.entry.path, *(f"{name}={link.text_of(value)}" for name, value in settings.items())])

    def plan(self, problem: Problem) -> Plan:
        """A pin outlives a change of data. Settings that only the other kind of target has are left out."""
        estimator = self.entry.estimator_for(problem)
        declared = settings_of(estimator)
        usable = {
            name: value for name, value in self.settings.items() if name in declared and declared[name].allows(value)
        }
        return Plan(self.entry, estimator(**usable), self.scale)


def pinned() -> list[Pin]:
    return link.read(
        "pins", lambda text: [Pin.parse(token) for token in dict.fromkeys(text.split(","))][:MOST_PINS], []
    )


def unpin(pin: Pin) -> None:
    _keep([each for each in pinned() if each != pin])


def pin_button(plan: Plan) -> None:
    pin, pins = Pin.of(plan), pinned()
    with st.container(horizontal=True, vertical_alignment="center"):
        if pin in pins:
            st.button("Unpin", icon=":material/keep_off:", type="tertiary", on_click=unpin, args=(pin,))
        else:
            st.button(
                "Pin to compare",
                icon=":material/keep:",
                type="tertiary",
                on_click=_keep,
                args=([*pins, pin],),
                disabled=len(pins) == MOST_PINS,
                help=f"Keeps these settings as one of the models on the Compare page, up to {MOST_PINS}.",
            )
        if pins:
            link_to("compare", f"See {len(pins)}", icon=":material/arrow_forward:")


def names_of(plans: Sequence[Plan], problem: Problem) -> list[str]:
    """Each model's name, with the settings that tell it from its siblings, or else from what its page opens with."""

    def name(plan: Plan) -> str:
        siblings = [each for each in plans if each.entry is plan.entry and each is not plan]
        rivals = [_in_effect(each.model) for each in siblings] or [_in_effect(plan.entry.opening_model(problem))]
        declared = settings_of(plan.model)
        words = [
            _describe(declared[name], value)
            for name, value in _in_effect(plan.model).items()
            if any(rival.get(name, value) != value for rival in rivals)
        ]
        words += ["unscaled"] if plan.entry.scales and not plan.scale else []
        return f"{plan.entry.short_title} ({', '.join(words)})" if words else plan.entry.short_title

    return [name(plan) for plan in plans]


def _describe(setting: Setting, value: Any) -> str:
    text = controls.setting_text(setting, value)
    return text if isinstance(value, str) and setting.within is None else f"{setting.label.partition(',')[0]} = {text}"


def _in_effect(model: Any) -> dict[str, Any]:
    return {name: getattr(model, name) for name in sweepable(model)}


def _keep(pins: list[Pin]) -> None:
    link.put("pins", ",".join(pin.token for pin in pins) or None)
