"""One colour-blind-safe palette. A class keeps its colour and marker on every page."""

from dataclasses import dataclass

from algolens.experiment.problem import Problem

# Figures are written in the light theme's neutrals; the browser swaps in these partners on a dark page.
INK, MUTED, RULE, PAPER, ACCENT = "#1c2330", "#5b6577", "#dfe3ea", "#ffffff", "#4b46c6"
ON_DARK = {INK: "#e9ecf2", MUTED: "#a3adbf", RULE: "#343b49", PAPER: "#12151c", ACCENT: "#a9a6ff"}
WRONG = "#e0245e"

# Okabe and Ito's six, then five from Paul Tol's schemes. 11 colours and 10 markers give 110 different pairs.
COLOURS = (
    *("#1f83c6", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#999933", "#8a6fd1", "#44aa99", "#aa4499", "#8c8c8c"),
)
MARKERS = (
    *("circle", "square", "triangle-up", "diamond", "triangle-down"),
    *("pentagon", "star", "hexagram", "triangle-left", "bowtie"),
)
# From low to high, for a regression target.
RAMP = ("#3b5bb5", "#2c93b5", "#3dbb95", "#a9cf4f", "#f2b632")


@dataclass(frozen=True)
class ClassLook:
    """By class code. The names are the user's, not yet escaped."""

    names: list[str]
    colours: list[str]
    markers: list[str]

    @classmethod
    def of(cls, problem: Problem) -> ClassLook:
        slots = problem.class_slots
        colours = [COLOURS[slot % len(COLOURS)] for slot in slots]
        return cls(problem.class_names, colours, [MARKERS[slot % len(MARKERS)] for slot in slots])


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def faded(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*rgb(colour), opacity)


def ramp_scale() -> list[list[float | str]]:
    """RAMP as a Plotly colour scale."""
    return [[step / (len(RAMP) - 1), colour] for step, colour in enumerate(RAMP)]
