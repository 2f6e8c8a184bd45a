"""How the kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Counting references to each array of the model at each call would cost more than the search
# itself. Without Numba's runtime nothing is counted, and in return no kernel may allocate.
OPTIONS = {"_nrt": False, "error_model": "numpy"}


def _cache_folder() -> Path:
    """Numba misses a change to a callee in another file, so all sources name the folder."""
    here = Path(__file__).parent
    sources = [*sorted(here.glob("*.py")), here.parent / "rules" / "families.py"]
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK} {here}".encode())
    for source in sources:
        digest.update(source.read_bytes())
    root = numba.config.CACHE_DIR or platformdirs.user_cache_dir("termweave", appauthor=False)
    return Path(root, f"kernels-{digest.hexdigest()[:16]}")


CACHE_FOLDER = _cache_folder()


def _for_kernels(function: Function, **options: Any) -> Function:
    """Compiled once: Numba would do so anew for each width of integer and each constant."""
    unwrapped = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiled = numba.njit(**OPTIONS, **unwrapped, **options)(function)
    specialise = compiled.get_call_template

    def widened(kind: Any) -> Any:
        return numba.int64 if isinstance(kind, numba.types.Integer) else numba.types.unliteral(kind)

    compiled.get_call_template = lambda args, named: specialise(tuple(map(widened, args)), named)
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """A kernel that only other kernels call."""
    return _for_kernels(function)


def inlined(function: Function) -> Function:
    """A kernel on the hot path. It is built into its callers."""
    return _for_kernels(function, forceinline=True)


def pasted(function: Function) -> Function:
    """A kernel whose source is pasted into its callers.

    It may then return an array; and what it calls is not optimised once more on its account.
    """
    return cast(Function, numba.njit(inline="always", **OPTIONS)(function))


def shared(function: Function) -> Function:
    """A small function that Python calls as it is, and that kernels build in."""
    return cast(Function, register_jitable(forceinline=True, **OPTIONS)(function))


def shared_apart(function: Function) -> Function:
    """Likewise, but too large or too rare to be built in."""
    return cast(Function, register_jitable(**OPTIONS)(function))


def entry(function: Function) -> Function:
    """A kernel that Python calls. It is cached on disk and runs beside other threads."""
    host_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE_FOLDER)
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = host_folder
