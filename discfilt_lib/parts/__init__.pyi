from .bases.bank import evenly_spaced as evenly_spaced
from .claims import (
    BASES as BASES,
    CLAIMS as CLAIMS,
    CLASSIFIERS as CLASSIFIERS,
    contrasts_for as contrasts_for,
    judge as judge,
    pool_claims as pool_claims,
)
from .patches import (
    Parts as Parts,
    brightness as brightness,
    in_order as in_order,
    working_grey as working_grey,
)
from .protocol import paper_protocol as paper_protocol
from .roc import per_class_auc as per_class_auc, pessimistic_roc as pessimistic_roc, pooled_auc as pooled_auc
from .trials import Scores as Scores, Trials as Trials
from .views import box_advice as box_advice
