"""Type aliases that all packages share."""

from collections.abc import Sequence
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy import pandas as pd
lazy from scipy import sparse

# @dataclass evaluates a field's annotation, which resolves a lazy import. An alias defers that.
type DataFrame = pd.DataFrame
type FloatArray = NDArray[np.float64]
type IntArray = NDArray[np.intp]
type BoolArray = NDArray[np.bool_]
type VectorLike = Sequence[float] | pd.Series | ArrayLike
type MatrixLike = pd.DataFrame | pd.Series | ArrayLike
type SparseMatrix = sparse.csr_array
type Matrix = FloatArray | SparseMatrix
type DesignLike = MatrixLike | sparse.sparray | sparse.spmatrix
type FilePath = str | PathLike[str]
