"""A front end's source, which the locations of softplus.mlir name."""

import numpy as np


def softplus(x, scale):
    scaled = x * scale
    grown = np.exp(scaled)
    return np.log1p(grown) / scale
