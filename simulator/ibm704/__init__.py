"""The IBM 704: its processor, its card machines, an assembler, and our perceptron program."""
