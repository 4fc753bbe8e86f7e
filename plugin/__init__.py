"""A page in, a verdict out. Needs no workspace, network or scikit-learn."""
