"""The exported site and slides, opened from disk as they would be from a USB stick."""

import numpy as np
import pytest
from lab_driver import grey_levels, keep_picture
from playwright.sync_api import expect

from groundup.checks.catalog import lesson_files
from groundup.cli import main
from groundup.publish import slides
from groundup.state.paths import course_folder

pytest.importorskip("zensical", reason="the site extra is not installed")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert main(["site", str(folder), "--pages-only"]) == 0
    return folder


@pytest.fixture
def page(browser):
    page, requests, problems = browser.new_page(offline=True), [], []
    page.set_default_timeout(120_000)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    yield page
    page.close()
    assert problems == []
    assert [url for url in requests if not url.startswith(("file:", "data:"))] == []


def test_search_finds_half_a_word_with_no_server_and_no_network(page, site):
    page.goto((site / "index.html").as_uri())
    keep_picture(page, "site home")
    page.locator(".md-search__button").click()
    page.keyboard.type("chunki")
    result = page.locator("ol li a[href*='04_chunking.html']").filter(has_not=page.locator(".md-ellipsis")).first
    expect(result).to_be_visible()
    keep_picture(page, "site search")
    result.click()
    page.wait_for_url("**/04_chunking.html*")


def test_a_reader_can_try_first_and_copy_and_download(page, site):
    page.goto((site / "solutions/04_chunking.html").as_uri())
    fold = page.locator("details", has_text="Solution: chunk_document")
    expect(fold.locator("pre")).to_be_hidden()
    fold.locator("summary").click()
    expect(fold.locator("pre")).to_be_visible()
    expect(fold.get_by_title("Copy to clipboard")).to_be_visible()
    keep_picture(page, "site solution")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the notebook").click()
    assert b"raise NotImplementedError" in download.value.path().read_bytes()


def test_pictures_follow_the_dark_theme(page, site):
    page.goto((site / "solutions/04_chunking.html").as_uri())
    pictures = page.locator("article img").all()
    assert np.median(grey_levels(pictures[0])) > 200
    page.get_by_title("Switch to the dark theme").click()
    assert all(np.median(grey_levels(picture)) < 80 for picture in pictures)
    keep_picture(page, "site dark")


HARD_TO_READ = """() => {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  const outside = (each) => each.getBoundingClientRect().right > innerWidth;
  const squeezed = (cell) => cell.textContent.split(" ").length > 6 && cell.offsetWidth < 250;
  const unexplained = (image) => !image.parentElement.nextElementSibling.offsetHeight;
  return [
    ...[...document.querySelectorAll("article img")].filter((each) => outside(each) || unexplained(each)),
    ...[...document.querySelectorAll("article td")].filter((cell) => outside(cell) || squeezed(cell)),
    ...(document.documentElement.scrollWidth > innerWidth ? [document.body] : []),
  ].map((each) => (each.alt || each.textContent).slice(0, 60));
}"""


def test_on_a_phone_no_picture_is_cut_and_no_table_is_squeezed(page, site):
    page.set_viewport_size({"width": 390, "height": 800})
    found = {}
    for path in [site / "index.html", site / "provider_setup.html", *sorted(site.glob("solutions/*.html"))]:
        page.goto(path.as_uri())
        found[path.name] = page.evaluate(HARD_TO_READ)
    assert {name: faults for name, faults in found.items() if faults} == {}
    picture = page.locator("article img").last
    picture.scroll_into_view_if_needed()
    keep_picture(page, "site phone")
    picture.click()
    assert picture.bounding_box()["width"] > 700


def test_no_slide_overflows(page, tmp_path, monkeypatch):
    """One deck holds every lesson's slides, since each build takes seconds."""
    every = [slide for path in lesson_files(course_folder() / "solutions", ".ipynb") for slide in slides_in(path)]
    monkeypatch.setattr(slides, "slides_of", lambda *_: every)
    assert main(["slides", "0", str(tmp_path / "slides")]) == 0
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto((tmp_path / "slides/index.html").as_uri())
    shown, too_large = page.locator("section.present:not(.stack)"), []
    for number, (heading, _) in enumerate(every):
        expect(shown).to_contain_text(heading)
        if shown.evaluate("slide => slide.scrollHeight > 720 || slide.scrollWidth > 1280"):
            too_large.append(shown.inner_text()[-100:])
        keep_picture(page, f"deck {number:03}")
        page.keyboard.press("Space")
    assert too_large == []


def slides_in(solution):
    return slides.slides_of(course_folder(), solution.stem)


def test_slides_ask_before_they_tell(page, tmp_path):
    assert main(["slides", "4", str(tmp_path / "slides")]) == 0
    page.goto((tmp_path / "slides/index.html").as_uri())
    shown = page.locator("section.present:not(.stack)")
    in_order = ["How big is a piece", "The idea", "In which place", "What happened", "How close to 1", "never read"]
    for number, words in enumerate([*in_order, "The result", "For what documents would they lose?"]):
        expect(shown).to_contain_text(words)
        keep_picture(page, f"slide {number}")
        page.keyboard.press("Space")
