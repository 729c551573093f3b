"""The conditional random field of Mitchell et al. 2013: features, graphs, inference, training."""
