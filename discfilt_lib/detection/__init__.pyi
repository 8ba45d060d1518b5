from .features import cell_features as cell_features
from .grading import (
    accuracy as accuracy,
    detect_all as detect_all,
    grade as grade,
)
from .patch_model.jittering import jitter as jitter
from .patch_model.peers import (
    SIFT_GRID as SIFT_GRID,
    SVM_GRID as SVM_GRID,
    root_sift as root_sift,
    svm_on as svm_on,
    tuned as tuned,
)
from .patch_model.windows import score_windows as score_windows
from .photo import Photo as Photo
from .poses import Grid as Grid, Pose as Pose
from .splits import split_in_time as split_in_time
