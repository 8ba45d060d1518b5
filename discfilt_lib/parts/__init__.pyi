from .bases.bank import evenly_spaced as evenly_spaced
from .claims import (
    BASES as BASES,
    CLAIMS as CLAIMS,
    CLASSIFIERS as CLASSIFIERS,
    METHODS as METHODS,
    Test as Test,
    basis_title as basis_title,
    contrasts_for as contrasts_for,
)
from .criteria import CRITERIA as CRITERIA, ShrinkageLDA as ShrinkageLDA
from .patches import (
    Parts as Parts,
    brightness as brightness,
    in_order as in_order,
    working_grey as working_grey,
)
from .predictions import (
    FEW_VIEWS as FEW_VIEWS,
    LADDER_BASES as LADDER_BASES,
    PREDICTIONS as PREDICTIONS,
    against_search as against_search,
    run_ladder as run_ladder,
)
from .protocol import paper_protocol as paper_protocol
from .roc import (
    balanced_accuracy as balanced_accuracy,
    per_class_auc as per_class_auc,
    pessimistic_roc as pessimistic_roc,
    pooled_auc as pooled_auc,
)
from .scores import Scores as Scores, Trials as Trials
from .verdicts import judge as judge, pool_claims as pool_claims, tests_for as tests_for
from .views import box_advice as box_advice
