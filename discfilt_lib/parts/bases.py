"""The paper's three bases. Each maps (N, p, p) patches to (N, n sets, m filters) responses."""

import pkgutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from scipy.sparse.linalg import eigsh
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from ..checks import NOT_NEGATIVE, POSITIVE, at_least, check_each, one_of
from ..discriminant import fix_signs
from ..filters.convolution import correlate_windows
from ..filters.invariants import DEGREES, differential_invariants
from ..filters.jets import jet_orders
from ..filters.kernels import gabor_kernel, gaussian_kernel, gaussian_kernel_2d
from .patches import as_patches

_UNIT = {"unit": [*POSITIVE, None]}


def evenly_spaced(first: float, last: float, count: int) -> tuple[float, ...]:
    """Settings from the first to the last, for a basis."""
    if first > last and count > 1:
        raise ValueError(f"the range of widths or frequencies from {first:g} to {last:g} runs backwards")
    return tuple(np.linspace(first, last, count).tolist())


class Basis(TransformerMixin, BaseEstimator):
    """A basis that is a bank of kernels, then perhaps a function of their responses.

    Attributes
    ----------
    bank_ : (n, k, p, p) array
        The kernels with which a patch is correlated.
    """

    widths: Sequence[float]
    unit: float | None
    bank_: np.ndarray
    is_linear: Any = True

    def _start(self, X: ArrayLike) -> np.ndarray:
        self._validate_params()
        check_each(type(self).__name__, POSITIVE, widths=self.widths)
        patches = as_patches(X)
        self.patch_size_ = patches.shape[1]
        self.sigmas_ = np.multiply(self.widths, self.unit or self.patch_size_ // 2)
        return patches

    @property
    def kernels_(self) -> np.ndarray:
        """The (n, m, p, p) kernels whose dot products with a patch are its responses. Linear bases only."""
        if not self.is_linear:
            raise AttributeError("this basis is not linear, so it has no kernels_")
        return self.bank_

    def from_bank(self, responses: np.ndarray) -> np.ndarray:
        """The basis's responses, given the (N, n, k) responses of its bank."""
        return responses

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The (N, n sets, m filters) responses of (N, p, p) patches."""
        check_is_fitted(self, "bank_")
        return self.from_bank(np.tensordot(as_patches(X, self.patch_size_), self.bank_, ((1, 2), (2, 3))))

    @available_if(lambda self: type(self).transform is Basis.transform)
    def transform_windows(self, image: np.ndarray, stride: int) -> np.ndarray:
        """As `transform` on every window of a grey image, row by row, sharing work between them."""
        return self.from_bank(correlate_windows(image, self.bank_, stride))


def principal_components(rows: np.ndarray, count: int) -> np.ndarray:
    """The first ``count`` components of centred rows, largest entry positive; zero beyond their rank."""
    few = len(rows) < rows.shape[1]  # then the Gram matrix is the smaller one
    square = rows @ rows.T if few else rows.T @ rows
    if len(square) > 10 * count and square.any():  # Lanczos's method finds a few of many sooner
        variances, vectors = eigsh(square, count, v0=np.random.default_rng(0).normal(size=len(square)))
    else:
        variances, vectors = linalg.eigh(square)
    vectors = vectors[:, variances > max(1e-12 * variances[-1], 1e-20)].T[::-1][:count]
    if few:
        vectors = vectors @ rows
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.pad(fix_signs(vectors), ((0, count - len(vectors)), (0, 0)))


class EigenBasis(Basis):
    """Principal components of the patches under Gaussian envelopes, one set for each width.

    Parameters
    ----------
    widths
        The envelopes' standard deviations.
    n_filters
        Components in each set.
    alignment
        How a set is made to agree with the one before: "sign" flips components, "procrustes"
        rotates them, and "none" leaves them.
    centred
        Whether to take the mean training response off. The paper does not.
    unit
        Pixels to a unit of width. By default the patch spans [-1, 1].
    """

    _parameter_constraints = _UNIT | {
        "n_filters": at_least(1),
        "alignment": one_of("sign", "procrustes", "none"),
        "centred": ["boolean"],
    }

    def __init__(
        self,
        widths: Sequence[float] = evenly_spaced(0.25, 2.5, 10),
        n_filters: int = 10,
        alignment: str = "sign",
        centred: bool = False,
        unit: float | None = None,
    ) -> None:
        self.widths = widths
        self.n_filters = n_filters
        self.alignment = alignment
        self.centred = centred
        self.unit = unit

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Find each width's components from training patches."""
        patches = self._start(X).astype(float, copy=False)
        size, mean = self.patch_size_, patches.mean(axis=0)
        envelopes = np.array([gaussian_kernel_2d(sigma, radius=size // 2) for sigma in self.sigmas_])
        self.envelopes_ = envelopes / envelopes.max(axis=(1, 2), keepdims=True)
        rows = (patches - mean).reshape(len(patches), -1)
        sets: list[np.ndarray] = []
        for envelope in self.envelopes_:
            components = principal_components(rows * envelope.ravel(), self.n_filters)
            if sets and self.alignment == "sign":
                components *= np.where(np.sum(components * sets[-1], axis=1, keepdims=True) < 0, -1, 1)
            if sets and self.alignment == "procrustes":
                components = linalg.orthogonal_procrustes(components.T, sets[-1].T)[0].T @ components
            sets.append(components)
        self.bank_ = np.reshape(sets, (len(sets), -1, size, size)) * self.envelopes_[:, None]
        self.offsets_ = np.tensordot(self.bank_, mean, 2)
        return self

    @property
    def is_linear(self) -> bool:
        """Whether each response is a dot product with the patch."""
        return not self.centred

    def from_bank(self, responses: np.ndarray) -> np.ndarray:
        return responses - self.offsets_ if self.centred else responses


class GaborBasis(Basis):
    """Gabor kernels: one set of evenly turned filters for each frequency and width, widths fastest.

    Parameters
    ----------
    frequencies
        Radians per pixel.
    widths
        The envelopes' standard deviations.
    n_angles
        Filters in each set.
    phase
        "cosine", "sine", or "magnitude" for the length of that pair.
    unit
        Pixels to a unit of width. By default the patch spans [-1, 1].
    zero_mean
        Whether each kernel's envelope is taken off until it ignores plain brightness. The paper's do not.
    """

    _parameter_constraints = _UNIT | {
        "zero_mean": ["boolean"],
        "n_angles": at_least(1),
        "phase": one_of("cosine", "sine", "magnitude"),
    }

    def __init__(
        self,
        frequencies: Sequence[float] = evenly_spaced(0.2, 0.5, 5),
        widths: Sequence[float] = evenly_spaced(0.1, 0.75, 5),
        n_angles: int = 4,
        phase: str = "cosine",
        unit: float | None = None,
        zero_mean: bool = False,
    ) -> None:
        self.frequencies = frequencies
        self.widths = widths
        self.n_angles = n_angles
        self.phase = phase
        self.zero_mean = zero_mean
        self.unit = unit

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Make the kernels; only the size of the patches is used."""
        check_each("GaborBasis", NOT_NEGATIVE, frequencies=self.frequencies)
        self._start(X)
        angles = np.arange(self.n_angles) * np.pi / self.n_angles
        waves = np.array(
            [
                [gabor_kernel(frequency, sigma, angle, self.patch_size_ // 2) for angle in angles]
                for frequency in self.frequencies
                for sigma in self.sigmas_
            ]
        )
        if self.zero_mean:
            waves -= np.abs(waves) * waves.sum(axis=(2, 3), keepdims=True)
        phases = {"cosine": [waves.real], "sine": [waves.imag], "magnitude": [waves.real, waves.imag]}
        self.bank_ = np.concatenate(phases[self.phase], axis=1)
        return self

    @property
    def is_linear(self) -> bool:
        """Whether each response is a dot product with the patch."""
        return self.phase != "magnitude"

    def from_bank(self, responses: np.ndarray) -> np.ndarray:
        if self.is_linear:
            return responses
        return np.sqrt(responses[..., : self.n_angles] ** 2 + responses[..., self.n_angles :] ** 2)


class InvariantBasis(Basis):
    """The nine third-order differential invariants at the patch's centre, one set for each width.

    Parameters
    ----------
    widths
        The Gaussians' standard deviations. A derivative of order k is multiplied by its width to the k.
    scaling
        "root" takes each invariant's signed root by its degree, then divides by its deviation over
        the training patches and all widths. "raw" does neither.
    unit
        Pixels to a unit of width. By default the patch spans [-1, 1].
    """

    is_linear = False
    _parameter_constraints = _UNIT | {"scaling": one_of("root", "raw")}

    def __init__(
        self,
        widths: Sequence[float] = evenly_spaced(0.15, 0.5, 10),
        scaling: str = "root",
        unit: float | None = None,
    ) -> None:
        self.widths = widths
        self.scaling = scaling
        self.unit = unit

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Make the derivative kernels, and measure the invariants' spread on training patches."""
        patches, bank = self._start(X), []
        for sigma in self.sigmas_:
            # Reversed, because a bank is correlated with a patch and these kernels are for convolution.
            lines = [sigma**k * gaussian_kernel(sigma, k, self.patch_size_ // 2)[::-1] for k in range(4)]
            bank.append([np.outer(lines[dy], lines[dx]) for dy, dx in jet_orders(3)])
        self.bank_, self.scales_ = np.array(bank), np.ones(len(DEGREES))
        if self.scaling == "root":
            spread = self.transform(patches).std(axis=(0, 1))
            self.scales_ = np.where(spread > 1e-12, spread, 1)
        return self

    def from_bank(self, responses: np.ndarray) -> np.ndarray:
        jet = np.where(np.abs(responses) > 1e-13, responses, 0)  # roots would magnify rounding error
        invariants = np.moveaxis(differential_invariants(np.moveaxis(jet, -1, 0)), 0, -1)
        if self.scaling == "raw":
            return invariants
        return np.copysign(np.abs(invariants) ** (1 / DEGREES), invariants) / self.scales_


def import_basis(name: str) -> Any:
    """A reader's own basis, named as "my_module:MyBasis". The module may be in the current folder."""
    sys.path.append(str(Path.cwd()))
    try:
        found = pkgutil.resolve_name(name)
        basis = found() if callable(found) else found
    except Exception as error:  # the reader's code may fail in any way
        raise ValueError(f"cannot make the basis {name!r}, given as module:Class: {error!r}") from None
    if not (hasattr(basis, "fit") and hasattr(basis, "transform")):
        raise ValueError(f"the basis {name!r} needs the methods fit and transform")
    return basis
