from .datasets.mug import render_mug as render_mug
from .datasets.objects import load_annotations as load_annotations, load_parts as load_parts
from .detection.detector import PartDetector as PartDetector
from .detection.patch_model.fisher import FisherClassifier as FisherClassifier
from .detection.patch_model.histogram_basis import HistogramBasis as HistogramBasis
from .detection.patch_model.jittering import Jittered as Jittered
from .detection.patch_model.recommended import recommended_model as recommended_model
from .discriminant import DiscriminantFilter as DiscriminantFilter
from .filters.histograms import gradient_histograms as gradient_histograms
from .io.images import read_image as read_image
from .io.labels import read_labels as read_labels
from .parts.bases.eigen import EigenBasis as EigenBasis
from .parts.bases.gabor import GaborBasis as GaborBasis
from .parts.bases.invariants import InvariantBasis as InvariantBasis
from .parts.classifiers import (
    GaussianClassifier as GaussianClassifier,
    NeighbourClassifier as NeighbourClassifier,
)
from .parts.roc import pessimistic_auc as pessimistic_auc
from .parts.splits import BlockSplit as BlockSplit, PaperSplit as PaperSplit
from .parts.trials import compare_models as compare_models, run_trials as run_trials
from .pixels.edges import EdgeDetector as EdgeDetector
from .pixels.regions import RegionLabeller as RegionLabeller
from .publish.sweeps import sweep as sweep
