"""The single textbook neuron. These are classroom lessons, not Rosenblatt's experiments."""
