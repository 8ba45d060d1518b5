import pytest

from discfilt_lib import PartDetector, read_image


@pytest.fixture(scope="package")
def detector(toy_labels):
    return PartDetector(working_size=400).fit(toy_labels)


@pytest.fixture(scope="package")
def new(make_photos, tmp_path_factory):
    """A photo that was not trained on, and its parts' places in the order of their names."""
    labels = make_photos(tmp_path_factory.mktemp("new"), 1, seed=5).sort_values("part")
    return read_image(labels.image[0]), labels[["x", "y"]].to_numpy()
