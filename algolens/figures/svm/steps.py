"""One step of SMO or of sub-gradient descent written out, and why a run ended."""

from algolens.figures.notation import number, vector
from algolens.figures.numbers import change, counted, significant
from algolens.figures.svm.working import score, signed
from algolens.figures.working import Working, factor, joined, paragraphs
from algos.arrays import Ints
from algos.replay import Ending
from algos.svm.machine import Machine, PairStep, SmoStep
from algos.svm.rounds import FROM_ZERO_ROWS
from algos.svm.subgradient import Descent, DescentStep


def smo_ending(machine: Machine) -> str:
    steps, violation = counted(machine.run.n_steps, "step"), significant(machine.solution.violation, 2)
    if machine.run.ending == Ending.CONVERGED and machine.problem.has_head_start:
        from_zero = f"On up to {FROM_ZERO_ROWS:,} rows it starts from 0."
        return f"SMO converged in {steps}, because an interior-point method had all but found α. {from_zero}"
    if machine.run.ending == Ending.CONVERGED:
        return f"Converged in {steps}: no pair of rows can improve the dual."
    if machine.run.ending == Ending.CAPPED:
        return f"Not converged: it hit the cap of {steps} with a KKT violation of {violation}."
    return f"Not converged: after {steps}, rounding drowned the kernel's huge values. Standardise, or lower C."


def descent_ending(descent: Descent) -> str:
    steps, difference = counted(descent.run.n_steps, "step"), significant(descent.largest_difference, 2)
    if descent.run.ending == Ending.CONVERGED:
        return f"Converged in {steps} to SMO's minimum: no row's f(x) differs by more than {difference}."
    return f"Not converged: it hit the cap of {steps}, with f(x) up to {difference} from SMO's. A large C slows it."


def smo_start(machine: Machine) -> str:
    if machine.problem.has_head_start:
        return "On a table this large, an interior-point method finds α first, and leaves SMO little or nothing to do."
    return "It starts with every α at 0, so f(x) = 0 everywhere and every row violates the margin."


def smo_step(step: SmoStep, numbers: Ints) -> str:
    """`numbers` are those of the step's rows. Markdown."""
    progress = f"The dual {change(step.before.dual, step.after.dual, 6)}."
    if isinstance(step, PairStep):
        opening = f"Row {numbers[0]} ($i$) violates its KKT condition most, and row {numbers[1]} ($j$) suits it best."
        working = _pair(step)
    else:
        opening = (
            f"Pairs would only creep from here, so the {len(numbers):,} rows with $0 < \\alpha < C$ move together."
        )
        working = _joint(step, numbers)
    return paragraphs(f"{opening} {progress}", *working)


def _pair(step: PairStep) -> list[Working]:
    (k_ii, k_jj, k_ij), (y_i, y_j) = map(factor, step.kernel_values), step.signs
    (a_i, a_j), (e_i, e_j) = map(number, step.alpha_before), (factor(score(error), 5) for error in step.errors)
    new_i, new_j = map(number, step.alpha_after)
    eta, low, high = factor(step.eta), number(step.low), number(step.high)
    bounds = (
        r"[\max(0, \alpha_i {+} \alpha_j {-} C),\ \min(C, \alpha_i {+} \alpha_j)]"
        if y_i == y_j
        else r"[\max(0, \alpha_j {-} \alpha_i),\ \min(C, C {+} \alpha_j {-} \alpha_i)]"
    )
    wanted = rf"{a_j} + {signed(y_j)}({e_i} - {e_j}) / {eta}" if step.eta > 0 else r"\text{no limit, as } \eta \le 0"
    return [
        Working("Curvature", rf"\eta = K_{{ii}} + K_{{jj}} - 2K_{{ij}} = {k_ii} + {k_jj} - 2 \times {k_ij} = {eta}"),
        Working(
            "Best value, from the errors $E = f(x) - y$",
            r"\alpha_j^* = \alpha_j + y_j (E_i - E_j) / \eta",
            f"{wanted} = {number(step.unclipped)}",
        ),
        Working(
            "Clipped to its bounds" if step.clipped else "Within its bounds, so not clipped",
            f"[L, H] = {bounds}",
            rf"[{low},\ {high}], \text{{ so }} \alpha_j' = \boldsymbol{{{new_j}}}",
        ),
        Working(
            r"Its partner keeps $\sum \alpha y = 0$",
            r"\alpha_i' = \alpha_i + y_i y_j (\alpha_j - \alpha_j')",
            rf"{a_i} + {signed(y_i * y_j)}({a_j} - {new_j}) = \boldsymbol{{{new_i}}}",
        ),
    ]


def _joint(step: SmoStep, numbers: Ints, most: int = 4) -> list[Working]:
    moves = [
        rf"{{\alpha_{{{row}}}: {number(before, 6)} \to {number(after, 6)}}}"
        for row, before, after in zip(numbers[:most], step.alpha_before, step.alpha_after, strict=False)
    ]
    system = r"\sum_i \alpha_i y_i K(x_i, x_s) + b = y_s \text{ for each, and } \sum_i \alpha_i y_i = 0"
    violations = rf"{number(step.before.violation, 2)} \to {number(score(step.after.violation), 2)}"
    return [
        Working("They belong on the margin, which is a linear system", system),
        Working("Towards its solution, within the bounds", joined(moves, most, len(numbers), sign=r",\allowbreak\ ")),
        Working("Largest KKT violation", violations),
    ]


def descent_step(step: DescentStep, C: float) -> list[Working]:
    before, after, gradient, rate = step.before, step.after, step.gradient, number(step.rate)
    return [
        Working(
            f"Sub-gradient, from the {counted(len(step.rows), 'row')} with $y f(x) < 1$",
            rf"g_w = w - C \sum y_i x_i = {vector(gradient.w, 3)}, "
            rf"\allowbreak\quad g_b = -C \sum y_i = {number(gradient.b)}",
        ),
        Working(
            "Weights",
            r"w' = w - a\, g_w",
            rf"{vector(before.w, 3)} - {rate} \times {vector(gradient.w, 3)}",
            vector(after.w, 3),
        ),
        Working(
            "Bias", rf"b' = b - a\, g_b = {factor(before.b)} - {rate} \times {factor(gradient.b)} = {number(after.b)}"
        ),
        Working(
            f"Hinge objective, with C = {significant(C)}",
            rf"\tfrac12 \lVert w \rVert^2 + C \sum \max(0, 1 - y_i f(x_i)) = {number(step.objective, 6)}",
        ),
    ]
