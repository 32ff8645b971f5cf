from .factorial import condition_means as condition_means
from .factorial import contrasts as contrasts
from .items import ITEM_COLUMNS as ITEM_COLUMNS
from .items import Experiment as Experiment
from .items import check_items as check_items
from .items import experiment as experiment
from .pooling import pool as pool
from .regression import stepwise as stepwise
