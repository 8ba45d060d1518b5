import hashlib
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from discfilt_lib.datasets import cache

CONTENT = b"a photo" * 1000


class Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, output):
        output.write(source.read(100 if self.server.cut_short else -1))


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A one-file data set called toy, served on loopback."""
    (tmp_path / "served").mkdir()
    (tmp_path / "served" / "a.png").write_bytes(CONTENT)
    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "served"))
    server.cut_short, server.entry = False, {"url": f"http://127.0.0.1:{server.server_port}"}
    monkeypatch.setattr(cache, "manifest", lambda: {"toy": server.entry})
    monkeypatch.setattr(cache, "registry", lambda _: {"a.png": hashlib.sha256(CONTENT).hexdigest()})
    monkeypatch.setenv("DISCFILT_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.shutdown()
    server.server_close()


def cached(tmp_path):
    return [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_downloads_then_mends_a_damaged_copy(source):
    (cache.fetch("toy") / "a.png").write_bytes(b"damaged")
    assert (cache.fetch("toy") / "a.png").read_bytes() == CONTENT


def test_a_wrong_hash_leaves_nothing(source, tmp_path):
    (tmp_path / "served" / "a.png").write_bytes(b"another photo")
    with pytest.raises(ValueError, match="hash mismatch.*a.png"):
        cache.fetch("toy")
    assert not cached(tmp_path)


def test_an_interrupted_download_leaves_nothing(source, tmp_path):
    source.cut_short = True
    with pytest.raises(ValueError, match="a.png"):
        cache.fetch("toy")
    assert not cached(tmp_path)


def test_no_network_matters_only_to_an_empty_cache(source):
    folder = cache.fetch("toy")
    source.shutdown()
    source.server_close()
    assert cache.fetch("toy") == folder
    (folder / "a.png").unlink()
    with pytest.raises(ValueError, match="Check the network"):
        cache.fetch("toy")


def test_a_wheel_is_checked_and_only_its_data_unpacked(source, tmp_path, monkeypatch):
    wheel = tmp_path / "toy-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("toy/data/a.png", CONTENT)
        archive.writestr("toy-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
        archive.writestr("toy-1.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    source.entry = {"wheel": "toy==1", "sha256": "0" * 64, "folder": "toy/data", "size": "1 kB"}
    with pytest.raises(ValueError, match="hash mismatch"):
        cache.fetch("toy")
    assert not cached(tmp_path)
    source.entry["sha256"] = hashlib.sha256(wheel.read_bytes()).hexdigest()
    assert [cache.fetch("toy") / "a.png"] == cached(tmp_path)


def test_a_cache_that_cannot_be_written_is_named(source, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(ValueError, match="cannot write to the data cache"):
        cache.fetch("toy")


def test_a_proxys_page_is_not_called_a_hash_mismatch(source, tmp_path):
    (tmp_path / "served" / "a.png").write_text("\n<!DOCTYPE html><title>Blocked</title>")
    with pytest.raises(ValueError, match="a web page came in its place"):
        cache.fetch("toy")
    assert not cached(tmp_path)


def test_a_download_is_as_readable_as_any_new_file(source, tmp_path):
    assert (cache.fetch("toy") / "a.png").stat().st_mode == (tmp_path / "served" / "a.png").stat().st_mode
