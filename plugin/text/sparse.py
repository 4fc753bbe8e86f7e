"""The columns of sparse matrices, such as the pages that have each word."""

import numpy as np
from scipy.sparse import csr_array

from pagesieve.plugin.text.counts import Rows


def rows_with_column(matrix: csr_array) -> Rows:
    """Count, for each column, the rows that have an entry in it."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def without_empty_columns(matrix: csr_array) -> tuple[csr_array, Rows]:
    """Drop the columns that have no entry, and say which are left."""
    occurs = np.zeros(matrix.shape[1], bool)
    occurs[matrix.indices] = True
    columns = np.flatnonzero(occurs)

    new_column = np.cumsum(occurs, dtype=matrix.indices.dtype) - 1
    arrays = (matrix.data, new_column.take(matrix.indices), matrix.indptr)
    return csr_array(arrays, shape=(matrix.shape[0], len(columns))), columns
