"""The stored book and the decks, in Chromium."""

import inspect
import os
import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from threading import Thread
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup
from playwright.sync_api import expect, sync_playwright

from discfilt_lib.cli import main
from discfilt_lib.sources import source_root

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
HAS_NODE = bool(shutil.which("npm"))
TOC = yaml.safe_load((source_root() / "book" / "_toc.yml").read_text("utf-8"))
PAGES = ["index", *(chapter["file"] for part in TOC["parts"] for chapter in part["chapters"])]
RAW = re.compile(r"\\[a-zA-Z]{2,}|\\[(\[]|\$|```|\{\w+\}`|<<|<%|\*\*|\]\(|\|\s*:?--")
PROSE = """selector => {
    const copy = document.querySelector(selector).cloneNode(true);
    copy.querySelectorAll('pre, code, mjx-container, script, style, .sig').forEach(node => node.remove());
    return copy.textContent;
}"""

CLIPPED = """() => [...document.querySelectorAll('article mjx-math, article td')].filter(node => {
    const box = node.getBoundingClientRect(), frame = node.closest('div, p').getBoundingClientRect();
    return box.right > Math.min(frame.right, innerWidth) + 2;
})"""

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium on the PATH"
)


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    out = tmp_path_factory.mktemp("built")
    assert main(["book", "--stored", "--out", str(out), *(["--live"] if HAS_NODE else [])]) == 0
    assert main(["slides", "--out", str(out / "slides")]) == 0
    return out


@pytest.fixture(scope="module")
def site(built):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=built))
    Thread(target=server.serve_forever).start()
    with sync_playwright() as playwright:
        yield f"http://127.0.0.1:{server.server_port}/", playwright.chromium.launch(executable_path=CHROMIUM)
    server.shutdown()


@pytest.fixture
def page(site):
    """A phone-wide page. Any outside request, missing file or script error fails the test."""
    address, browser = site
    page, faults = browser.new_page(base_url=address, viewport={"width": 360, "height": 800}), []
    page.route(
        lambda url: not url.startswith(address),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    page.on("response", lambda response: response.status < 400 or faults.append(response.url))
    page.on("pageerror", faults.append)
    yield page
    page.close()
    assert not faults


def check_content(page, selector):
    page.wait_for_function(
        "[...document.querySelectorAll('.math')].every(m => m.querySelector('mjx-container'))"
    )
    assert page.locator("mjx-merror").count() == 0
    assert (
        page.evaluate(
            "[...document.images].filter(i => !i.naturalWidth || !i.alt).map(i => i.src.slice(0, 99))"
        )
        == []
    )
    assert RAW.findall(page.evaluate(PROSE, selector)) == []


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_on_a_phone(page, name):
    page.goto(f"html/{name}.html")
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    check_content(page, "article")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.wait_for_function("'fitted' in document.documentElement.dataset")
    page.wait_for_function(f"({CLIPPED})().length == 0", timeout=3000)


def test_no_link_is_broken(built):
    pages = {
        path: BeautifulSoup(path.read_text("utf-8"), "html.parser")
        for path in built.rglob("*.html")
        if "_static" not in path.parts
    }
    ids = {path: {node["id"] for node in soup.select("[id]")} for path, soup in pages.items()}
    for path, soup in pages.items():
        for link in (urlsplit(anchor["href"]) for anchor in soup.select("a[href]")):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            assert link.scheme or target.is_file(), (path, link)
            assert link.scheme or not link.fragment or link.fragment in ids[target], (path, link)


def test_equations_are_typeset(page):
    page.goto("html/notebooks/05_formulation.html")
    expect(page.locator("div.math mjx-container").first).to_be_visible()


@pytest.fixture
def from_disk(site, built):
    page = site[1].new_page()
    yield page, (built / "html").as_uri()
    page.close()


@pytest.mark.parametrize(
    ("words", "section"), [("Chernoff", "what-is-a-cue-worth"), ("normalised gradient", "removing-the-light")]
)
def test_from_disk_a_search_lands_on_its_section(from_disk, words, section):
    page, address = from_disk
    page.goto(f"{address}/search.html?q={words}")
    expect(page.locator("ul.search .context .highlighted").first).to_be_visible()
    page.locator("ul.search a").first.click()
    expect(page.locator(f"#{section} > h2")).to_be_in_viewport()
    expect(page.locator(f"#{section} .highlighted").first).to_be_visible()


def test_each_link_to_evidence_names_a_section(built):
    verdicts = BeautifulSoup((built / "html/book/verdicts.html").read_text("utf-8"), "html.parser")
    links = [link["href"] for link in verdicts.select("article td a")]
    assert len(links) > 30
    assert [link for link in links if not urlsplit(link).fragment] == []


def test_on_a_phone_a_figure_enlarges_and_the_contents_close(page):
    page.goto("html/notebooks/07_eigenfilters.html")
    page.locator("figure img").first.click()
    assert page.locator("dialog.enlarged img").bounding_box()["width"] >= 900
    page.locator("dialog.enlarged").click()
    page.locator(".secondary-toggle:visible").first.click()
    page.locator(".bd-sidebar-secondary a", has_text="Verdicts").click()
    expect(page.locator(".bd-sidebar-secondary")).not_to_be_in_viewport()


@pytest.mark.parametrize("close", ["Escape", "button"])
def test_an_enlarged_figure_closes(page, close):
    page.goto("html/notebooks/07_eigenfilters.html")
    page.locator("figure img").first.click()
    page.keyboard.press(close) if close == "Escape" else page.get_by_role(
        "button", name="Close", exact=True
    ).click()
    expect(page.locator("dialog.enlarged")).to_have_count(0)


def test_a_reload_returns_to_the_same_place(page):
    page.goto("html/notebooks/09_differential_invariants.html")
    page.wait_for_function("'fitted' in document.documentElement.dataset")
    page.mouse.wheel(0, 3000)
    page.wait_for_function("Object.values(history.state ?? {})[0] > 2900")
    page.reload()
    page.wait_for_function("'fitted' in document.documentElement.dataset && Math.abs(scrollY - 3000) < 50")


@pytest.mark.parametrize(
    ("words", "anchor"),
    [
        ("Bayes' rule", ""),
        ('"pessimistic ROC curve"', "the-pessimistic-roc-curve"),
        ("normalized gradient", "removing-the-light"),
        ("scale-space", ""),
        ("Fig. 3.4", ""),
        ("PartDetector", "discfilt_lib.PartDetector"),
    ],
)
def test_a_search_forgives_spelling_and_finds_figures_and_names(page, words, anchor):
    page.goto(f"html/search.html?q={words}")
    assert page.locator("ul.search a").first.get_attribute("href").endswith(anchor)


@pytest.mark.skipif(not HAS_NODE, reason="needs Node.js, to fetch Pyodide")
def test_an_exercise_is_written_and_checked_in_the_page(page):
    loaded = []
    page.context.on("request", lambda request: loaded.append(request.url))
    page.goto("html/notebooks/11_beyond_the_paper.html")
    editor = page.get_by_label("Your Python code")
    said = page.locator(".live [role=status]")
    assert not [address for address in loaded if "/live/" in address]

    editor.fill("def my_compete(logs):")
    page.keyboard.type("\nwhile True:\npass")
    page.keyboard.press("Control+Enter")
    expect(said).to_contain_text("Loading Python")
    expect(said).to_contain_text("endless loop", timeout=120_000)

    editor.fill("def my_compete(logs):\n    return logs / logs.sum()")
    page.reload()
    page.get_by_role("button", name="Check", exact=True).click()
    expect(said).to_contain_text("Hint: These are logarithms", timeout=120_000)
    for code, answer in (("(", "SyntaxError"), ("np.exp(logs - np.logaddexp.reduce(logs))", "Right")):
        editor.fill(f"def my_compete(logs):\n    return {code}")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(said).to_contain_text(answer)


def test_from_disk_an_exercise_says_where_to_write(from_disk):
    page, address = from_disk
    page.goto(f"{address}/notebooks/11_beyond_the_paper.html")
    expect(page.get_by_text("Write your answer in this chapter's notebook")).to_be_visible()
    expect(page.locator(".live")).to_have_count(0)


def test_without_node_live_stops_before_any_work(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("DISCFILT_DATA", str(tmp_path))
    assert main(["book", "--live", "--out", str(tmp_path / "out")]) == 1
    assert "needs Node.js" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_slider_changes_its_picture_by_keyboard(page):
    page.goto("html/notebooks/08_gabor.html")
    slider = page.locator(".discfilt-slider").first
    before = slider.locator("img:visible").get_attribute("src")
    slider.get_by_role("slider").press("ArrowRight")
    assert slider.locator("img:visible").get_attribute("src") != before
    expect(slider.locator("output")).to_have_text("0.5")


def test_a_solutions_title_opens_it(page):
    page.goto("html/notebooks/07_eigenfilters.html")
    answer = page.get_by_text("the second filter is lost")
    expect(answer).to_be_hidden()
    page.get_by_text("Solution 7.2", exact=True).click()
    expect(answer).to_be_visible()


def test_from_disk_the_download_is_a_plain_notebook(from_disk):
    page, address = from_disk
    page.goto(f"{address}/notebooks/08_gabor.html")
    with page.expect_download() as download:
        page.locator("a[href$='08_gabor.ipynb']").dispatch_event("click")
    assert download.value.suggested_filename == "08_gabor.ipynb"
    saved, stored = (
        nbformat.read(p, 4) for p in (download.value.path(), source_root() / "notebooks/08_gabor.ipynb")
    )
    assert [cell.id for cell in saved.cells] == [cell.id for cell in stored.cells]


def test_every_link_in_a_download_or_a_handout_resolves(built, tmp_path):
    assert main(["handout", "--out", str(tmp_path)]) == 0
    downloads, followed = list(built.glob("html/_sources/notebooks/*.ipynb")), 0
    for path in [*downloads, *tmp_path.glob("*.ipynb"), *built.glob("notebooks/*.ipynb")]:
        for file, anchor in re.findall(
            r"\]\((?!\))([\w./]+\.(?:md|ipynb))?(?:#([^)\s]+))?\)", path.read_text("utf-8")
        ):
            assert not (file and path in downloads), (path, file)
            text = (path.parent / file if file else path).read_text("utf-8")
            assert not anchor or anchor in {h.replace(" ", "-") for h in re.findall(r'# ([^"\\]+)', text)}
            followed += 1
    assert followed > 50


@pytest.mark.parametrize("deck", ["lecture", "paper"])
def test_no_slide_overflows_and_each_has_notes(page, deck):
    page.set_viewport_size({"width": 1024, "height": 768})
    page.goto(f"slides/{deck}.html")
    page.wait_for_function("Reveal.isReady()")
    check_content(page, ".slides")
    assert page.evaluate("Reveal.getTotalSlides()") > 12
    for number in range(page.evaluate("Reveal.getTotalSlides()")):
        slide = page.evaluate(
            """number => {
                Reveal.slide(number);
                const slide = Reveal.getCurrentSlide(), {width, height} = Reveal.getConfig();
                const fits = slide.scrollHeight <= height && slide.scrollWidth <= width;
                return {fits, notes: Reveal.getSlideNotes()};
            }""",
            number,
        )
        assert slide["fits"], number
        assert slide["notes"], number


def test_the_reference_describes_every_public_name(built):
    page = BeautifulSoup((built / "html/book/using/api.html").read_text("utf-8"), "html.parser")
    for stub in (source_root() / "discfilt_lib").rglob("__init__.pyi"):
        package = ".".join(stub.parent.relative_to(source_root()).parts)
        for name in import_module(package).__all__:
            assert page.find(id=f"{package}.{name}").find_next_sibling("dd").text.strip(), name


def test_every_attribute_in_the_reference_exists(built):
    page, named = BeautifulSoup((built / "html/book/using/api.html").read_text("utf-8"), "html.parser"), []
    for entry in page.select("dl.class"):
        module, _, name = entry.dt["id"].rpartition(".")
        kind = getattr(import_module(module), name)
        source = "".join(
            inspect.getsource(k) for k in kind.__mro__ if k.__module__.startswith("discfilt_lib")
        )
        for field in (term for term in entry.select(".field-list > dt") if "Attributes" in term.text):
            for attribute in (
                word
                for item in field.find_next_sibling("dd").select("strong")
                for word in item.text.split(", ")
            ):
                named.append(attribute)
                assert hasattr(kind, attribute) or re.search(
                    rf"self\.{attribute}\b|\n    {attribute}: ", source
                ), (name, attribute)
    assert {"parts_", "classes_", "priors_"} <= set(named)
    assert not re.search(r"=\s*_[a-z]", " ".join(signature.text for signature in page.select(".sig")))
