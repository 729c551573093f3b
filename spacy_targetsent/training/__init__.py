"""Making a model: distillation, pruning, export, calibration. Needs the `train` extra."""
