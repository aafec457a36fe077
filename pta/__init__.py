"""PTA from Python. docs/python.md has examples."""

from annotators.core.annotation import Annotation
from annotators.core.annotator import Annotator
from annotators.core.errors import Paused, UserError
from annotators.core.parameters import option, threshold, top_n
from annotators.core.version import __version__
from annotators.local.function import Function
from pta_site.scripting.comparing import ComparisonResult, compare
from pta_site.scripting.evaluating import evaluate
from pta_site.scripting.loading import load
from pta_site.scripting.reading import read
from pta_site.scripting.spending import spending
from pta_site.scripting.tuning import TuningResult, tune
from tuning.gold.columns import Columns
from tuning.gold.dataset import Dataset
from tuning.scoring.evaluation import Evaluation
from tuning.search.options import Genetics
from tuning.workflows.annotate import TunedAnnotator

__all__ = [
    "Annotation",
    "Annotator",
    "Columns",
    "ComparisonResult",
    "Dataset",
    "Evaluation",
    "Function",
    "Genetics",
    "Paused",
    "TunedAnnotator",
    "TuningResult",
    "UserError",
    "__version__",
    "compare",
    "evaluate",
    "load",
    "option",
    "read",
    "spending",
    "threshold",
    "top_n",
    "tune",
]
