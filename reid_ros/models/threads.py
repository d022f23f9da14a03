"""Keeps numerical libraries from starting a thread on every core.

For entry points, before they import NumPy.
"""

import os


def limit_library_threads() -> None:
    # The arrays are small: idle pool threads would spin for longer than the work takes.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")
