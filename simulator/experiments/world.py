"""A world: every card that an experiment can deal, and which of them may train or test."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from cards.errors import InputError
from retina import dice, shapes
from retina.field import PHOTOCELLS, SIDE, Retina, Stimulus, tidy_label
from simulator.chance import Stream, draw, happens
from simulator.experiments.experiment import Cards, Experiment
from simulator.mark1.responses import MOST_ANSWERS

Rows = NDArray[np.intp]

FEW = 64
"""A world with fewer pictures than this is learned whole, and scored on seen cards."""
SPECKLED_PICTURES = 2000
MOST_PICTURES = 20_000
NO_SUCH_ANSWER = "?"
"""The response when the R-units show a number that no label has."""


@dataclass(frozen=True, eq=False)
class World:
    labels: tuple[str, ...]
    stimuli: Sequence[Stimulus]
    retinas: Retina
    answers: Rows
    """Each card's label, as its place in `labels`."""
    training: Rows
    testing: Rows
    """Where the test cards come from. Those chosen are taken out of `training`, unless `seen`."""
    quotas: tuple[int, ...]
    """How many test cards each label gets."""
    seen: bool = False
    """The test uses the training cards."""
    brought: bool = False
    """The training cards are the user's, so their order may mean something."""
    remark: str = ""
    """What users should know of how their cards were shared out."""


def make_world(
    experiment: Experiment,
    deck: Sequence[Stimulus] | None = None,
    test_deck: Sequence[Stimulus] | None = None,
) -> World:
    own = _own_world(experiment.cards, experiment.test_cards)
    if test_deck is not None:
        world = _with_test_deck(own, deck, test_deck)
    else:
        world = own if deck is None else _from_deck(own, deck, experiment.test_cards)
    if NO_SUCH_ANSWER in world.labels:
        raise InputError(f"{NO_SUCH_ANSWER} cannot be a label: it stands for no answer")
    return replace(world, brought=deck is not None)


def _key(stimulus: Stimulus) -> bytes:
    return stimulus.retina.tobytes()


def _distinct(stimuli: Iterable[Stimulus]) -> list[Stimulus]:
    return list({(_key(stimulus), stimulus.label): stimulus for stimulus in stimuli}.values())


def _unambiguous(stimuli: Sequence[Stimulus]) -> list[int]:
    """The rows whose picture stands only once."""
    copies = Counter(map(_key, stimuli))
    return [row for row, stimulus in enumerate(stimuli) if copies[_key(stimulus)] == 1]


def _world(
    labels: Sequence[str],
    stimuli: Sequence[Stimulus],
    training: Iterable[int],
    testing: Iterable[int],
    most: int,
    one_in: int = 1,
) -> World:
    """The test takes at most `most` cards, and at most one in `one_in` of each label's."""
    number = {label: place for place, label in enumerate(labels)}
    answers = np.array([number[stimulus.label] for stimulus in stimuli])
    test_rows = np.fromiter(testing, np.intp)
    available = np.bincount(answers[test_rows], minlength=len(labels))
    limits = np.maximum(available // one_in, available > 1)
    # Labels take turns, so that the test is as even as their cards allow.
    turns = sorted((turn, label) for label, n in enumerate(limits) for turn in range(min(n, most)))
    quotas = Counter(label for _, label in turns[:most])
    return World(
        tuple(labels),
        stimuli,
        np.stack([stimulus.retina for stimulus in stimuli]),
        answers,
        np.fromiter(training, np.intp),
        test_rows,
        tuple(quotas[label] for label in range(len(labels))),
    )


def _apart(
    labels: Sequence[str], training: list[Stimulus], testing: list[Stimulus], most: int
) -> World:
    both = training + testing
    return _world(labels, both, range(len(training)), range(len(training), len(both)), most)


def _seen(labels: Sequence[str], training: list[Stimulus]) -> World:
    return replace(_apart(labels, training, _distinct(training), len(training)), seen=True)


@lru_cache(maxsize=16)
def _own_world(cards: Cards, test_cards: int) -> World:
    sizes = range(cards.smallest, cards.largest + 1)
    if cards.kind == "moved-squares":
        top, bottom = (
            _varied(shapes.squares(sizes, rows), cards)
            for rows in (range(SIDE // 2), range(SIDE // 2, SIDE))
        )
        return _apart(("left", "right"), top, _unlike(bottom, top), test_cards)
    pictures = _pictures(cards, sizes)
    stimuli = _varied(pictures, cards)
    if len({stimulus.label for stimulus in stimuli}) < max(2, len(pictures)):
        raise InputError(
            "cards: these settings do not give two or more kinds of card to tell apart"
        )
    if len(stimuli) < FEW:
        return _seen(list(pictures), stimuli)
    every = range(len(stimuli))
    return _world(list(pictures), stimuli, every, every, test_cards, one_in=2)


def _pictures(cards: Cards, sizes: range) -> shapes.Pictures:
    match cards.kind:
        case "bars":
            return shapes.bars(sizes)
        case "circles":
            return shapes.squares_and_circles(sizes)
        case "letters":
            return shapes.letters(cards.letters)
        case "parity":
            return shapes.parity()
        case "dice":
            pictures: shapes.Pictures = {}
            for face in dice.FACES:
                label = tidy_label(cards.faces[face.number - 1])
                pictures.setdefault(label, []).append(dice.draw_face(face))
            return pictures
    return shapes.squares(sizes)


def _varied(pictures: shapes.Pictures, cards: Cards) -> list[Stimulus]:
    """Every shift of every picture, then speckled copies; the same for every seed."""
    moves = list(product(range(-cards.shift, cards.shift + 1), repeat=2))
    if (count := len(moves) * sum(map(len, pictures.values()))) > MOST_PICTURES:
        raise InputError(
            f"cards: these settings make {count:,} pictures, and the limit is {MOST_PICTURES:,}; "
            "use a smaller shift or fewer sizes"
        )
    stimuli = [
        Stimulus(shapes.shifted(retina, *move) if any(move) else retina, label)
        for label, retinas in pictures.items()
        for retina in retinas
        for move in moves
    ]
    if cards.speckle:
        stimuli *= -(-SPECKLED_PICTURES // max(1, len(stimuli)))
        draws = draw([0], Stream.VARIANTS, len(stimuli) * PHOTOCELLS)
        specks = happens(draws, cards.speckle).reshape(-1, SIDE, SIDE)
        stimuli = [Stimulus(s.retina ^ x, s.label) for s, x in zip(stimuli, specks, strict=True)]
    stimuli = _distinct(stimuli)
    return [stimuli[row] for row in _unambiguous(stimuli)]


def _unlike(stimuli: Iterable[Stimulus], others: Iterable[Stimulus]) -> list[Stimulus]:
    taken = set(map(_key, others))
    return [stimulus for stimulus in stimuli if _key(stimulus) not in taken]


def _labels(deck: Sequence[Stimulus], own: World) -> Sequence[str]:
    _check_labelled(deck)
    labels = sorted({stimulus.label for stimulus in deck})
    if not 2 <= len(labels) <= MOST_ANSWERS:
        raise InputError(
            f"{deck[0].name}: its deck has {len(labels)} different label(s), "
            f"and the machine needs from 2 to {MOST_ANSWERS}"
        )
    return own.labels if set(labels) == set(own.labels) else labels


def _check_labelled(deck: Sequence[Stimulus]) -> None:
    if not deck:
        raise InputError("the deck has no cards")
    for stimulus in deck:
        if not stimulus.label:
            raise InputError(f"{stimulus.name}: no label; put it in a folder named for its label")


def _from_deck(own: World, deck: Sequence[Stimulus], test_cards: int) -> World:
    labels = _labels(deck, own)
    known = {(_key(stimulus), stimulus.label) for stimulus in own.stimuli}
    if all((_key(stimulus), stimulus.label) in known for stimulus in deck):
        # Cards punched from this very experiment can all train, and its other cards test them.
        if own.seen:
            return _seen(labels, list(deck))
        others = _unlike((own.stimuli[row] for row in own.testing), deck)
        others = [stimulus for stimulus in others if stimulus.label in labels]
        if len({stimulus.label for stimulus in others}) == len(labels):
            return _apart(labels, list(deck), others, test_cards)
    # A card that is there twice cannot be held out, so a deck made of repeats is thinned first.
    stimuli = list(deck) if 2 * len(_unambiguous(deck)) > len(deck) else _distinct(deck)
    world = _world(labels, stimuli, range(len(stimuli)), _unambiguous(stimuli), test_cards, 4)
    if not any(world.quotas):
        return replace(_seen(labels, stimuli), remark="The deck is too small to hold any card out.")
    remark = f"{sum(world.quotas)} of the deck's {len(stimuli)} cards are held out."
    return replace(world, remark=remark)


def _with_test_deck(
    own: World, deck: Sequence[Stimulus] | None, test_deck: Sequence[Stimulus]
) -> World:
    labels = own.labels if deck is None else _labels(deck, own)
    _check_labelled(test_deck)
    for stimulus in test_deck:
        if stimulus.label not in labels:
            raise InputError(f"{stimulus.name}: no training card has the label {stimulus.label!r}")
    training = [own.stimuli[row] for row in own.training] if deck is None else list(deck)
    if deck is None and not own.seen:
        training = _unlike(training, test_deck)
        if gone := set(labels) - {stimulus.label for stimulus in training}:
            raise InputError(f"the test deck has every {min(gone)!r} card, leaving none to train")
    unseen = _unlike(_distinct(test_deck), training)
    if not unseen:
        return replace(_apart(labels, training, _distinct(test_deck), len(test_deck)), seen=True)
    repeats = len(test_deck) - len(unseen)
    remark = f"{repeats} test card(s) that repeat another card were left out." if repeats else ""
    return replace(_apart(labels, training, unseen, len(unseen)), remark=remark)
