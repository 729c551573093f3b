"""The experiments of Mitchell et al. 2013."""
