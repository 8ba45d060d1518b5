from .arrays import (
    as_image as as_image,
    rescale_points as rescale_points,
    shrink as shrink,
    to_grey as to_grey,
)
from .convolution import (
    convolve as convolve,
    convolve_bank as convolve_bank,
    convolve_separable as convolve_separable,
)
from .descriptors import (
    CELL as CELL,
    DESCRIPTORS as DESCRIPTORS,
    PATCH as PATCH,
    VIEW as VIEW,
    central as central,
    grid as grid,
    upright as upright,
)
from .histograms import normalised_gradient as normalised_gradient, patch_histograms as patch_histograms
from .jets import gaussian_jet as gaussian_jet, jet_orders as jet_orders, smooth as smooth
from .kernels import (
    gabor_kernel as gabor_kernel,
    gaussian_kernel as gaussian_kernel,
    gaussian_kernel_2d as gaussian_kernel_2d,
)
from .matching import (
    corners as corners,
    match_ranks as match_ranks,
    sift_matches as sift_matches,
    views_at as views_at,
)
