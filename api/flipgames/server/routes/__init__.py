"""The endpoints, by subject.

A game's models are made at run time, so its endpoints are declared in a function that is given the
game. Each declares its answer's model, and returns the answer already serialized, since building
the model would cost more than a move does.
"""
