"""The Mark I Perceptron, the IBM 704 and the textbook neuron."""
