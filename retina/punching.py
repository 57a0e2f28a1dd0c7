"""Saving a deck as a folder of card images, a ZIP of one, a deck file or a PDF."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from PIL.PngImagePlugin import PngInfo

from cards.card import Card
from cards.deck_files import DECK_FORMATS, write_deck_file
from cards.drawing import draw_card
from cards.errors import InputError
from cards.files import check_free, new_file
from cards.layout import is_stimulus_card
from cards.printing import print_cards
from retina.field import punched_label, read_stimulus
from retina.folders import folder_for, is_litter

_ONE_FILE = (*DECK_FORMATS, ".pdf", ".zip")
_DPI = 150
_SIGNATURE = "perceptron cards punch"
"""Written into each PNG, so that --force can tell our cards from a person's own files."""


def check_destination(path: Path, force: bool) -> None:
    """Refuse what `save_deck` would refuse, before any long work."""
    if path.suffix.lower() in _ONE_FILE:
        check_free(path, force)
    elif path.is_dir():
        if not force and not all(is_litter(entry.name) for entry in path.iterdir()):
            raise InputError(f"{path} already exists; choose another name or add --force")
    elif re.fullmatch(r"\.[A-Za-z]{2,4}", path.suffix):
        raise InputError(f"{path}: name a folder, or a file ending in {', '.join(_ONE_FILE)}")
    elif path.exists():
        raise InputError(f"{path} is a file, not a folder; choose another name")
    else:
        check_free(path, force=False)


def save_deck(
    path: Path,
    cards: Sequence[Card],
    labels: Iterable[str] = (),
    paper: str = "a4",
    force: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """The name of `path` chooses the form. Folders get the full spelling of any of `labels`."""
    spellings = _spellings(labels)
    suffix = path.suffix.lower()

    def counted() -> Iterator[Card]:
        for done, card in enumerate(cards, 1):
            yield card
            progress(done, len(cards))

    try:
        check_destination(path, force)
        if suffix in DECK_FORMATS:
            write_deck_file(path, cards, force)
        elif suffix == ".pdf":
            print_cards(path, counted(), paper, force)
        else:
            files = zip(_file_names(cards, spellings), map(_png, counted()), strict=True)
            (_write_zip if suffix == ".zip" else _write_folder)(path, files)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error


def _spellings(labels: Iterable[str]) -> dict[str, str]:
    spellings: dict[str, str] = {}
    for label in labels:
        if (other := spellings.setdefault(punched_label(label), label)) != label:
            raise InputError(
                f"the labels {other!r} and {label!r} would be punched alike; "
                "the keypunch has room for 18 unaccented Latin letters and digits"
            )
    return spellings


def _file_names(cards: Sequence[Card], spellings: dict[str, str]) -> Iterator[Path]:
    """A program's cards stay together in one folder, as their order matters."""
    sort = all(map(is_stimulus_card, cards))
    for number, card in enumerate(cards, 1):
        label = read_stimulus(card).label if sort else ""
        yield Path(folder_for(spellings.get(label, label)), f"card-{number:04}.png")


def _png(card: Card) -> bytes:
    notes, file = PngInfo(), io.BytesIO()
    notes.add_text("Software", _SIGNATURE)
    draw_card(card, _DPI).save(file, "PNG", dpi=(_DPI, _DPI), pnginfo=notes, compress_level=3)
    return file.getvalue()


def _write_zip(path: Path, files: Iterable[tuple[Path, bytes]]) -> None:
    with new_file(path, force=True) as scratch, ZipFile(scratch, "w") as archive:
        for name, data in files:
            archive.writestr(name.as_posix(), data)


def _write_folder(path: Path, files: Iterable[tuple[Path, bytes]]) -> None:
    in_place = path.is_dir()
    with TemporaryDirectory(dir=path if in_place else path.parent, prefix=".writing-") as scratch:
        new = Path(scratch, "new")
        for name, data in files:
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(data)
        if in_place:
            _exchange(path, new, Path(scratch))
        else:
            new.rename(path)


def _exchange(path: Path, new: Path, waste: Path) -> None:
    """Put the new cards in place of those punched here before, or else change nothing."""
    earlier = list(filter(_is_ours, [*path.glob("card-*.png"), *path.glob("*/card-*.png")]))
    moves = [(card, waste / str(number)) for number, card in enumerate(earlier)]
    moves += [(card, path / card.relative_to(new)) for card in new.rglob("card-*.png")]
    with ExitStack() as undo:
        for source, target in moves:
            if target.exists():
                raise InputError(f"{target} was not punched by this program; move it away first")
            if not target.parent.is_dir():
                target.parent.mkdir()
                undo.callback(target.parent.rmdir)
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()
    for folder in {card.parent for card in earlier} - {path}:
        with suppress(OSError):  # Only a folder that is now empty goes.
            folder.rmdir()


def _is_ours(path: Path) -> bool:
    """A card that has been renamed, or lies in a folder linked from elsewhere, is the user's."""
    if not (re.fullmatch(r"card-\d+", path.stem) and path.is_file()) or path.parent.is_symlink():
        return False
    with path.open("rb") as file:
        return _SIGNATURE.encode() in file.read(200)
