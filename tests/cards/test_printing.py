import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image
from PIL.PdfParser import PdfParser

from cards.printing import print_blanks, print_cards
from cards.scan import scan_card
from retina.camera import photograph
from retina.field import punch_stimulus
from tests.retina.photos import extent, marked_blank

DPI = 144
CARD = punch_stimulus(np.tri(20, dtype=bool), "left")


def first_card(path):
    """The top card as Poppler prints it, with a little of the page around it."""
    if not shutil.which("pdftoppm"):
        pytest.skip("install Poppler's pdftoppm to render PDFs")
    command = ["pdftoppm", "-r", str(DPI), "-singlefile", path, path.with_suffix("")]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
    with Image.open(path.with_suffix(".ppm")) as page:
        return page.crop((0, 0, page.width, page.height // 2 - round(1.61 * DPI)))


@pytest.mark.parametrize(("paper", "inches"), [("a4", (8.268, 11.693)), ("letter", (8.5, 11))])
def test_three_cards_fill_a_page(tmp_path, paper, inches):
    print_blanks(tmp_path / "a.pdf", 7, paper)
    with PdfParser(str(tmp_path / "a.pdf")) as pdf:
        sizes = [pdf.read_indirect(page)[b"MediaBox"][2:] for page in pdf.pages]
    assert np.divide(sizes, 72) == pytest.approx(np.array([inches] * 3), abs=0.001)


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_a_printed_card_is_true_size_and_reads_back(tmp_path, paper):
    print_cards(tmp_path / "a.pdf", [CARD], paper)
    page = first_card(tmp_path / "a.pdf")
    red, _, blue = np.array(page.split(), int)
    rows, columns = np.nonzero(red - blue > 30)
    assert (np.ptp(columns) / DPI, np.ptp(rows) / DPI) == pytest.approx((7.375, 3.25), abs=0.015)
    assert scan_card(page) == CARD


def test_a_printed_blank_reads_back_upside_down(tmp_path):
    print_blanks(tmp_path / "a.pdf", 1)
    page = first_card(tmp_path / "a.pdf")
    card = page.crop(page.point(lambda level: level < 250).getbbox())
    assert np.divide(card.size, DPI) == pytest.approx((7.375, 3.25), abs=0.015)
    box = (0.1, 0.2, 0.3, 0.7)
    assert extent(photograph(marked_blank("block", box, card).rotate(180))) == pytest.approx(box)
