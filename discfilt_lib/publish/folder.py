"""Put finished work into an output folder without harming anything else that is there."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..hashing import file_hash
from ..scratch import scratch_in

LEDGER = ".discfilt.json"
VERSION = 2
UNFINISHED = ".unfinished-"
type Ledger = dict[str, dict[str, Any]]  # each file that we wrote: its "owner", and the "hashes" it may have


def _read_ledger(out: Path) -> Ledger:
    try:
        stored = json.loads((out / LEDGER).read_text("utf-8")) if (out / LEDGER).is_file() else {}
        version = stored.get("version", 1)
    except ValueError, AttributeError:
        raise ValueError(
            f"{out / LEDGER} is damaged, so our files cannot be told from yours; choose another --out"
        ) from None
    if version == 1:  # a hash for each path
        books = ("html/", "notebooks/", "discfilt.pdf")
        return {
            name: {"owner": "book" if name.startswith(books) else "", "hashes": [digest]}
            for name, digest in stored.items()
        }
    if version != VERSION:
        raise ValueError(f"{out} was written by a newer discfilt; upgrade, or choose another --out")
    return stored["files"]


def _write_ledger(out: Path, scratch: Path, ledger: Ledger) -> None:
    (scratch / LEDGER).write_text(json.dumps({"version": VERSION, "files": ledger}, sort_keys=True), "utf-8")
    (scratch / LEDGER).replace(out / LEDGER)


def _is_ours(out: Path, name: str, ledger: Ledger) -> bool:
    inside = not Path(name).is_absolute() and ".." not in Path(name).parts
    return (
        inside
        and name in ledger
        and (out / name).is_file()
        and file_hash(out / name) in ledger[name]["hashes"]
    )


def _in_the_way(out: Path, names: Iterable[str], ledger: Ledger, owner: str) -> str:
    for name in names:
        path = out / name
        blocked = [folder for folder in path.parents if folder.exists() and not folder.is_dir()]
        if blocked or (path.exists() and not _is_ours(out, name, ledger)):
            return f"{(*blocked, path)[0]} is in the way: discfilt did not write it, or it was edited since."
        if path.exists() and (command := ledger[name]["owner"].partition(" ")[0]) not in ("", *owner.split()):
            return f"{path} is in the way: it is a result of `discfilt {command}`."
    return ""


def _clear_unfinished(out: Path) -> None:
    for scratch in out.glob(f"{UNFINISHED}*"):
        try:
            with FileLock(scratch / "lock", timeout=0):
                pass
        except Timeout:
            raise ValueError(
                f"another discfilt is writing into {out}; wait for it, or choose another --out"
            ) from None
        shutil.rmtree(scratch, ignore_errors=True)


def _move_in(fresh: Path, out: Path, owner: str) -> None:
    """Safe to kill at any step: the ledger first allows each file its old content and its new."""
    ledger = _read_ledger(out)
    new = {
        path.relative_to(fresh).as_posix(): file_hash(path)
        for path in sorted(fresh.rglob("*"))
        if path.is_file()
    }
    if refusal := _in_the_way(out, new, ledger, owner):
        spare = fresh.replace(out / fresh.parent.name.replace(UNFINISHED, "finished-"))
        raise ValueError(f"{refusal} The new files are in {spare}")
    stale = [name for name, entry in ledger.items() if entry["owner"] == owner]
    either = {
        name: {"owner": owner, "hashes": [digest, *ledger.get(name, {}).get("hashes", [])]}
        for name, digest in new.items()
    }
    _write_ledger(out, fresh.parent, ledger | either)
    for name in set(stale) - set(new):
        if _is_ours(out, name, ledger):
            (out / name).unlink()
            for folder in Path(name).parents[:-1]:
                with suppress(OSError):  # it still holds something
                    (out / folder).rmdir()
        del ledger[name]
    for name in new:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (fresh / name).replace(out / name)
    _write_ledger(
        out,
        fresh.parent,
        ledger | {name: {"owner": owner, "hashes": [digest]} for name, digest in new.items()},
    )


@contextmanager
def publishing(out: Path, owner: str, expected: Iterable[str]) -> Iterator[Path]:
    """Yield an empty folder, and move its files into ``out`` only if the block succeeds.

    They replace all that the command ``owner`` wrote there before. Files that it did not write, or that
    were edited since, are never overwritten or deleted. The ``expected`` paths are checked for that before
    any work; a folder's name ends in a slash.
    """
    ledger = _read_ledger(out)
    expected = tuple(expected)
    is_new = not out.exists()
    names = [
        *(name for name in expected if not name.endswith("/")),
        *(name for name in ledger if name.startswith(expected)),
    ]
    if refusal := _in_the_way(out, names, ledger, owner):
        raise ValueError(f"{refusal} Move it, or choose another --out")
    out.mkdir(parents=True, exist_ok=True)
    _clear_unfinished(out)
    try:
        with scratch_in(out, UNFINISHED) as scratch, FileLock(scratch / "lock"):
            fresh = Path(scratch, "files").absolute()
            fresh.mkdir()
            yield fresh
            _move_in(fresh, out, owner)
    finally:
        if is_new and not any(out.iterdir()):
            out.rmdir()


def retract(out: Path, owner: str) -> None:
    """Remove from a folder all that one command wrote there and that is unchanged."""
    with publishing(out, owner, []):
        pass
    if [path.name for path in out.iterdir()] == [LEDGER]:
        shutil.rmtree(out)
