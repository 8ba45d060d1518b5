"""The ``discfilt`` command. Heavy imports wait until the arguments are known to be sound."""

import argparse
import signal
import sys
import warnings
from collections.abc import Mapping, Sequence
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from .publish.chapters import (
    BENCHMARKS,
    Parameter,
    find_chapter,
    parameters_of,
    parse_parameters,
    read_chapters,
    with_values,
)


def _help(arguments: argparse.Namespace, declared: Mapping[str, Parameter]) -> str:
    lines = (f"  {p.name} = {p.default!r}\n      {p.help}" for p in declared.values())
    return "\n".join([arguments.parser.format_help(), "parameters:", *lines])


def _job(arguments: argparse.Namespace, notebooks: Mapping[str, Any], **options: Any) -> Any:
    values = parse_parameters(arguments.pairs, parameters_of(*notebooks.values()))

    from .datasets.preflight import prepare
    from .publish.book import Job

    chosen = {name: with_values(notebook, values) for name, notebook in notebooks.items()}
    return Job(chosen, prepare, arguments.fresh, not arguments.no_solutions, **options)


def _book(arguments: argparse.Namespace) -> Path | str:
    notebooks = read_chapters()
    if arguments.help:
        return _help(arguments, parameters_of(*notebooks.values()))
    if arguments.stored and (arguments.pairs or arguments.benchmarks):
        raise ValueError("--stored runs nothing, so it cannot take -p or --benchmarks")
    skipped = notebooks if arguments.stored else () if arguments.benchmarks else BENCHMARKS
    job = _job(arguments, {name: notebook for name, notebook in notebooks.items() if name not in skipped})

    from .publish.book import make_book, require_tex

    if arguments.pdf:
        require_tex()
    return make_book(arguments.out or Path("_build"), job, arguments.pdf, arguments.live)


def _chapter(arguments: argparse.Namespace) -> Path | str:
    """``run`` and ``sweep``."""
    notebooks = read_chapters()
    if not arguments.chapter:
        if arguments.help:
            return f"{arguments.parser.format_help()}\nchapters:\n  " + "\n  ".join(notebooks)
        raise ValueError(f"name a chapter: {', '.join(notebooks)}")
    name = find_chapter(arguments.chapter, list(notebooks))
    if arguments.help:
        return _help(arguments, parameters_of(notebooks[name]))
    if arguments.command == "run":
        job = _job(arguments, {name: notebooks[name]}, alone=True, figures=arguments.figures)

        from .publish.book import make_chapter

        return make_chapter(arguments.out or Path("_build", name), job)

    grid = {key: [text.strip() for text in texts.split(",")] for key, texts in arguments.pairs}
    parse_parameters([(key, grid[key][0]) for key, _ in arguments.pairs], parameters_of(notebooks[name]))

    from .publish.sweeps import sweep

    out = arguments.out or Path("_build", "sweep")
    failed = sweep(name, grid, out, arguments.fresh).error != ""
    if failed.any():
        raise ValueError(f"{failed.sum()} of {len(failed)} runs failed; {out / 'index.html'} has the rest")
    return out / "index.html"


def _train(arguments: argparse.Namespace) -> Path | str:
    from .publish.training import PARAMETERS, train

    if arguments.help:
        return _help(arguments, PARAMETERS)
    if not (arguments.labels and arguments.out):
        raise ValueError("name the labels and the file to write: discfilt train LABELS --out FILE")
    return train(arguments.labels, arguments.out, parse_parameters(arguments.pairs, PARAMETERS))


def _detect(arguments: argparse.Namespace) -> Path:
    from .publish.detecting import detect

    out = arguments.out or Path("_build", "detections")
    return detect(arguments.detector, arguments.photos, out, arguments.min_score)


def _evaluate(arguments: argparse.Namespace) -> Path:
    from .publish.training import evaluate

    return evaluate(arguments.detector, arguments.labels, arguments.out or Path("_build", "evaluation"))


def _slides(arguments: argparse.Namespace) -> Path:
    from .publish.slides import make_slides

    return make_slides(arguments.out or Path("_build", "slides"), arguments.book)


def _handout(arguments: argparse.Namespace) -> Path:
    from .publish.handout import make_handout

    return make_handout(arguments.out or Path("_build", "handout"))


def _fetch(arguments: argparse.Namespace) -> str:
    from .datasets.cache import fetch

    return "\n".join(str(fetch(name)) for name in arguments.names or ["can"])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "discfilt", description="Build and re-run the discriminant filters book."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")

    def add(
        name: str, action: Any, purpose: str, takes: str = "", out: str = "DIR"
    ) -> argparse.ArgumentParser:
        command = commands.add_parser(name, add_help=not takes, help=purpose, description=purpose)
        command.set_defaults(action=action, parser=command)
        if out:
            usual = "; by default under _build" if out == "DIR" else ""
            command.add_argument("--out", type=Path, metavar=out, help=f"where to write{usual}")
        if takes:
            command.add_argument("-h", "--help", action="store_true", help="show this, and the parameters")
            options: dict[str, Any] = {"dest": "pairs", "nargs": 2, "action": "append", "default": []}
            command.add_argument("-p", metavar=("NAME", takes), help="set a parameter", **options)
        return command

    book = add("book", _book, "run every chapter and render the book", "VALUE")
    run = add("run", _chapter, "run one chapter", "VALUE")
    sweep = add("sweep", _chapter, "run one chapter for several values, and plot the results", "A,B,C")
    train = add("train", _train, "learn a detector from labelled photos, and save it", "VALUE", "FILE")
    detect = add("detect", _detect, "find a saved detector's parts in new photos")
    evaluate = add("evaluate", _evaluate, "grade a saved detector on labelled photos")
    slides = add("slides", _slides, "make the two slide decks")
    add("handout", _handout, "write student notebooks without solutions")
    fetch = add("fetch", _fetch, "download data sets into the cache", out="")
    for command in (book, run, sweep):
        command.add_argument("--fresh", action="store_true", help="reuse nothing from an earlier run")
    for command in (book, run):
        command.add_argument("--no-solutions", action="store_true", help="leave out the exercises' solutions")
    for command in (run, sweep):
        command.add_argument("chapter", nargs="?", help="its number, name or a word of it, such as gabor")
    run.add_argument(
        "--figures", choices=("svg", "pdf"), default="", help="also write each one to DIR/figures"
    )
    book.add_argument("--stored", action="store_true", help="render the stored outputs without running")
    book.add_argument(
        "--benchmarks", action="store_true", help="also fetch the data of chapters 12 and 13, and run them"
    )
    book.add_argument("--live", action="store_true", help="let exercises run in the page; needs Node.js")
    book.add_argument("--pdf", action="store_true", help="also make DIR/discfilt.pdf; needs TeX")
    train.add_argument(
        "labels", nargs="?", metavar="LABELS", help="a label file or folder, or a built-in object"
    )
    for command in (detect, evaluate):
        command.add_argument("detector", type=Path, metavar="FILE", help="from discfilt train")
    evaluate.add_argument("labels", metavar="LABELS", help="a label file or folder, or a built-in object")
    detect.add_argument(
        "photos", type=Path, nargs="+", metavar="PHOTOS", help="files, and folders without their subfolders"
    )
    detect.add_argument(
        "--min-score", type=float, default=0, help="0 is calibrated; --min-score=-inf keeps guesses too"
    )
    slides.add_argument("--book", type=Path, metavar="DIR", help="use the figures of a book built into DIR")
    fetch.add_argument(
        "names", nargs="*", metavar="NAME", help="can (default), or any name in the data manifest"
    )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    arguments = _parser().parse_args(argv)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it clears up, as after Ctrl-C
    if isinstance(sys.stdout, TextIOWrapper):  # a part's name may be in any script, and a terminal in none
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(
                f"discfilt: note: {message}", file=sys.stderr
            )
            print(arguments.action(arguments))
    except (ValueError, OSError) as error:
        print(f"discfilt: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
