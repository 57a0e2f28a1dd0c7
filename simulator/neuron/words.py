"""What has happened on the bench, in plain words. The screen and the command say the same."""

from fractions import Fraction

from simulator.neuron.bench import Bench
from simulator.neuron.lesson import Case, Lesson, counted
from simulator.neuron.numbers import listed, written
from simulator.neuron.separability import Impossible, Possible
from simulator.neuron.unit import Neuron, Response

MOST_NAMED = 6
MOST_PRODUCTS = 9


def bracketed(value: Fraction) -> str:
    return f"({written(value)})" if value < 0 else written(value)


def arithmetic(neuron: Neuron, response: Response) -> str:
    """Input times weight, added up: 0.8×0.9 + 0.5×0.5 - 0.5 = 0.47.

    Among many inputs, those that are 0 are left out.
    """
    pairs = list(zip(response.inputs, neuron.weights, strict=True))
    if len(pairs) > MOST_NAMED:
        pairs = [pair for pair in pairs if pair[0]] or pairs[:1]
    products = " + ".join(f"{bracketed(x)}×{bracketed(w)}" for x, w in pairs[:MOST_PRODUCTS])
    if len(pairs) > MOST_PRODUCTS:
        products += " + ..."
    bias = f" {'-' if neuron.bias < 0 else '+'} {written(abs(neuron.bias))}" if neuron.bias else ""
    return f"{products}{bias} = {written(response.sum)}"


def convention(neuron: Neuron) -> str:
    threshold = written(neuron.threshold)
    return f"{threshold} or more" if neuron.fires_at_threshold else f"above {threshold}"


def answer(lesson: Lesson, fires: tuple[bool, ...]) -> str:
    return ", ".join(lesson.answers[one] for one in fires)


def called(lesson: Lesson, case: Case) -> str:
    """A case's name as it stands in a sentence."""
    if lesson.kind == "dice":
        return "the " + " ".join(reversed(case.name.split()))
    return f"({case.name})" if "," in case.name else case.name


def score(bench: Bench) -> str:
    return f"{sum(bench.marks):,} of {len(bench.marks):,} right"


def correction(bench: Bench) -> str:
    """The correction that has just been made."""
    lesson, case, before = bench.lesson, bench.case, bench.state.corrected
    assert case is not None and before is not None
    wanted = case.wanted[0]
    return (
        f"For {called(lesson, case)} the sum was {written(before.respond(case.inputs).sum)}, so it"
        f' said "{lesson.answers[not wanted]}" instead of "{lesson.answers[wanted]}".'
    )


def outcome(bench: Bench) -> str:
    """How training ended."""
    made = counted(bench.state.progress.corrections, "correction")
    if bench.all_right:
        return f"Learned after {made}: pass {bench.passes_begun + 1:,} has no wrong answer."
    passes = counted(bench.passes_begun, "pass")
    return f"Not learned: after {passes} and {made} it has {score(bench)}."


def verdict(bench: Bench) -> str:
    match bench.verdict:
        case Possible(weights, bias):
            return (
                "Weights exist, so with enough passes the rule is sure to find some."
                f" These get every case right: {listed(weights)}, with bias {written(bias)}."
            )
        case Impossible() as proof:
            return f"No weights exist. {_reason(bench.lesson, proof)}"
    return (
        "Whether any weights exist is undecided: the table is too large to settle quickly."
        " They may, and more passes would then find them."
    )


def _reason(lesson: Lesson, proof: Impossible) -> str:
    no, yes = lesson.answers
    each_side = sum(times for times, _ in proof.fire)
    fire, quiet = (_side(lesson, side, each_side) for side in (proof.fire, proof.quiet))
    if each_side == 1:
        return f'The inputs of {fire} and {quiet} are the same, yet one is "{yes}", one "{no}".'
    if each_side <= MOST_NAMED:
        same = f"Add up the inputs of {fire}: you get just the same as from {quiet}."
        same += " So whatever the weights, both sides' sums have the same total."
    else:
        same = f"A blend of {fire} has exactly the same inputs as a blend of {quiet}."
        same += " So whatever the weights, both blends have the same sum."
    return f'{same} Yet the first must be higher, to say "{yes}" where the second says "{no}".'


def _side(lesson: Lesson, terms: tuple[tuple[int, Case], ...], total: int) -> str:
    def share(times: int) -> str:
        if total > MOST_NAMED:
            return f"{100 * times / total:.3g}% of "
        return f"{times} times " if times > 1 else ""

    largest_first = sorted(terms, key=lambda term: -term[0])
    parts = [share(times) + called(lesson, case) for times, case in largest_first[:MOST_NAMED]]
    if len(terms) > MOST_NAMED:
        parts.append(f"some of {len(terms) - MOST_NAMED} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
