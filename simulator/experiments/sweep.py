"""Sweeps: one experiment on many wirings, a rack of machines at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cards.errors import InputError
from retina.field import Retina, Stimulus
from simulator.chance import LAST_SEED
from simulator.experiments.dealer import Dealer, Hand
from simulator.experiments.experiment import Experiment
from simulator.experiments.machine import vote
from simulator.experiments.world import World, make_world
from simulator.mark1 import memory, responses
from simulator.mark1.association import fire
from simulator.mark1.memory import SourceSets
from simulator.mark1.plugboard import Plugboard

MOST_MACHINES = 1_000_000
CURVE_POINTS = 10
HANDFUL = 64
"""Training cards fired at once: one word's worth."""
RACK_CELLS = 64 * 512 * 100
"""Machines x A-units x test cards in a rack: enough to keep numpy busy, yet stay near the cache."""

Scores = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Sweep:
    experiment: Experiment
    seeds: range
    trials: tuple[int, ...]
    """The trials after which the machines were tested."""
    scores: Scores
    """Test cards right, as [machine, test]."""
    test_cards: int
    seen: bool

    @property
    def test_correct(self) -> list[int]:
        """Each machine's score at the end."""
        return list(self.scores[:, -1].tolist())

    def percentile(self, percent: float) -> NDArray[np.floating]:
        """The learning curve that this share of the machines is at or below, in cards."""
        return np.asarray(np.percentile(self.scores, percent, axis=0))


def sweeping(
    experiment: Experiment,
    machines: int,
    deck: Sequence[Stimulus] | None = None,
    test_deck: Sequence[Stimulus] | None = None,
) -> Iterator[Sweep]:
    """The results so far, after each rack. Seeds count up from the experiment's."""
    if not 1 <= machines <= MOST_MACHINES:
        raise InputError(f"machines must be from 1 to {MOST_MACHINES:,}")
    if experiment.seed + machines - 1 > LAST_SEED:
        raise InputError(f"seed: the last machine's would be above {LAST_SEED}")
    world = make_world(experiment, deck, test_deck)
    seeds = range(experiment.seed, experiment.seed + machines)
    points = sorted({experiment.trials * n // CURVE_POINTS for n in range(CURVE_POINTS + 1)})
    scores = np.empty((machines, len(points)), np.int32)
    test_cards = sum(world.quotas)
    cells = max(experiment.units, 512) * max(test_cards, HANDFUL, len(world.answers) // 50)
    rack = max(1, RACK_CELLS // cells)
    for start in range(0, machines, rack):
        done = min(start + rack, machines)
        scores[start:done] = _Rack(Dealer(experiment, world, seeds[start:done])).scores(points).T
        yield Sweep(experiment, seeds[:done], tuple(points), scores[:done], test_cards, world.seen)


class _Rack:
    """Machines that are trained side by side."""

    def __init__(self, dealer: Dealer) -> None:
        self.dealer, self.experiment = dealer, dealer.experiment
        self.world: World = dealer.world
        self.whole = dealer.plugboard()
        self.r_units = responses.r_units_for(len(self.world.labels))
        self.sets = SourceSets(self.whole.units, self.r_units)
        self.untaught = self.experiment.rule == "spontaneous"

    def scores(self, points: list[int]) -> Scores:
        """Test cards right, as [test, machine]."""
        e = self.experiment
        kept = [state for trial, state in enumerate(self._train()) if trial in points]
        values, votes = (np.stack(column) for column in zip(*kept, strict=True))
        hand = self.dealer.test()
        before = sum(point < e.pull_after for point in points) if e.pulled else 0
        sums = [
            responses.sums_without_learning(
                part, fire(self._wiring(at), self._see(hand)), self.sets
            )
            for part, at in ((values[:before], 0), (values[before:], e.pull_after))
            if len(part)
        ]
        answers = responses.answer(np.concatenate(sums)) ^ (votes < 0)[:, None]
        return np.asarray((answers == hand.taught).sum(axis=1), np.int32)

    def _train(self) -> Iterator[tuple[memory.Numbers, NDArray[np.int64]]]:
        """The values and votes at the start, and after each trial."""
        e, rule = self.experiment, self.experiment.learning_rule
        values = np.zeros(self.whole.pulled.shape, np.int32)
        votes = np.zeros(len(values), np.int64)
        yield values, votes
        edges = {*range(0, e.trials, HANDFUL), min(e.pull_after, e.trials), e.trials}
        for start, stop in pairwise(sorted(edges)):
            hand = self.dealer.training(start, stop - start)
            active = fire(self._wiring(start), self._see(hand))
            wanted = responses.wanted(hand.taught, self.r_units)
            for card in range(stop - start):
                sums, _, values = memory.trial(values, active[card], wanted[card], rule, self.sets)
                if self.untaught:
                    agreed = responses.answer(sums) == self.world.answers[hand.rows[card]]
                    votes = votes + vote(np.array(start + card + 1), agreed)
                yield values, votes

    def _wiring(self, dealt: int) -> Plugboard:
        return replace(self.whole, pulled=self.dealer.pulled(self.whole.units, dealt))

    def _see(self, hand: Hand) -> Retina:
        retinas = self.world.retinas.take(hand.rows, axis=0)
        return retinas if hand.noise is None else retinas ^ hand.noise
