"""Each runs as `python -m benchmarks.NAME`, in a Python that is set up as `pta` sets it up."""

from pta_site.runtime import prepare_runtime

prepare_runtime()
