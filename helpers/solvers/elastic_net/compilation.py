"""Decorators that compile the solver's loops with numba, and cache them on disk."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba import njit

from ...stats import losses

# Compiled code passes SIMD vectors and unsigned integers, which Python's types cannot describe.
type CompiledFunction = Callable[..., Any]

# The loops allocate nothing, so numba's reference counting (`_nrt`) would only cost time.
COMPILER_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
INTERNAL_OPTIONS: dict[str, Any] = COMPILER_OPTIONS | {"no_cpython_wrapper": True}


def compile_internal(function: CompiledFunction) -> CompiledFunction:
    """Compile a function that only other compiled functions call."""
    return njit(**INTERNAL_OPTIONS)(function)


def compile_inline(function: CompiledFunction) -> CompiledFunction:
    """Compile an internal function and always inline it, so its vectors stay in registers."""
    return njit(forceinline=True, **INTERNAL_OPTIONS)(function)


def compile_kernel(function: CompiledFunction) -> CompiledFunction:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # numba invalidates a cache entry only when the kernel's own file changes. With the hash in
    # the name, an upgrade that changes a callee's file cannot run stale machine code.
    function.__qualname__ += "_" + _hash_sources()
    return njit(cache=True, nogil=True, **COMPILER_OPTIONS)(function)


@cache
def _hash_sources() -> str:
    paths = [Path(losses.__file__), *sorted(Path(__file__).parent.glob("*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:8]
