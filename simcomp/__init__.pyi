from . import errors as errors
from . import report as report
from . import stats as stats
from .core.measure import Measure as Measure
from .core.model import Model as Model
from .interface.grammars import load_grammar as load_grammar
from .interface.runs import load as load
from .interface.tracking import log_tables as log_tables
