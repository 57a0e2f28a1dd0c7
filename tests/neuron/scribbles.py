"""Made-up stand-ins for MNIST: each digit is a bar at its own height, among specks."""

import numpy as np

from simulator.neuron.digits import Digits


def scribbles(count, seed=0):
    random = np.random.default_rng(seed)
    labels = np.sort(np.arange(count) % 10).astype(np.uint8)
    pictures = np.zeros((count, 28, 28), np.uint8)
    specks = random.integers(256, size=(count, 24, 24)) * (random.random((count, 24, 24)) < 0.1)
    pictures[:, 2:26, 2:26] = specks
    pictures[np.arange(count), 4 + 2 * labels, 4:24] = 255
    return Digits(pictures.reshape(count, -1), labels)
