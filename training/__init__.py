"""Makes and tests models: dictionaries, learners, calibration and evaluation."""
