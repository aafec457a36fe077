import gc
import os


def prepare_runtime() -> None:
    """Sets up Python for PTA's kind of work. Call it before NumPy loads."""
    # The matrices are small, and workers whose threads fight for the cores take twice as long.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Full collections walk every text in memory, and took a sixth of a large comparison's time.
    gc.set_threshold(700, 10, 100)
