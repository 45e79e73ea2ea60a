"""Time the browser edition beside the installed course, in one Chromium.

    python benchmarks/browser.py FRESH_CLONE [NN ...]

The clone is installed as in install.py. The site comes from this computer, uncompressed, so add your network's time.
"""

import argparse
import json
import sys
import time
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from figures import markdown
from install import install
from playwright.sync_api import expect, sync_playwright

from groundup.checks.catalog import lesson_files
from groundup.cli import main as groundup
from groundup.state.paths import FIRST_LESSON, course_folder

sys.path.append(str(course_folder() / "tests" / "browser"))
lab, lite = import_module("lab_driver"), import_module("lite_driver")


def first_pass(tab: Any) -> float:
    """Return the seconds from the site's home page, with an empty cache, to a passed check."""
    started = time.perf_counter()
    tab.page.goto(tab.server.url)
    tab.page.get_by_role("link", name="Start in your browser").click()
    tab.wait_for(FIRST_LESSON)
    tab.run("from groundup import")
    tab.run("def make_message", typed='return {"role": role, "content": text.strip()}')
    expect(tab.run("check(make_message)")).to_contain_text("Saved for later lessons.")
    return time.perf_counter() - started


def run_all(tab: Any, solution: Path) -> tuple[float, float]:
    """Return the seconds until the notebook is open with an idle kernel, and those that Run All then takes."""
    started = time.perf_counter()
    tab.open(f"solutions/{solution.name}")
    opened = time.perf_counter()
    cells = lite.Lite.run_all(tab)
    ended = time.perf_counter()
    if any("traceback" in output for cell in cells for output in cell["outputs"]):
        sys.exit(f"{solution.name} did not run to its end.")
    tab.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    tab.page.close()
    return opened - started, ended - opened


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("lessons", metavar="NN", nargs="*")
    options = parser.parse_args()
    installing = install(options.clone)
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        groundup(["site", str(Path(scratch, "site"))])
        browser, rows = lab.launch_browser(playwright), []
        with lite.static_host(Path(scratch, "site")) as site:
            with browser.new_context() as context:
                seconds = first_pass(lite.Lite(context, site))
            print(f"To the first passed check: {sum(site.sent) / 1e6:.1f} MB (target: 40), and {seconds:.1f} s")
            print(f"Installing takes {installing:.0f} s, so that is {seconds / installing:.2f} of it (target: 0.33)")
            with lab.run_lab(Path(scratch)) as server:
                for path in lesson_files(course_folder() / "solutions", ".ipynb"):
                    about, number = json.loads(path.read_bytes())["metadata"]["groundup"], path.name[:2]
                    if about.get("browser") and number in (options.lessons or [number]):
                        ours, theirs = run_all(lite.Lite(browser, site), path), run_all(lab.Lab(browser, server), path)
                        figures = (ours[1], theirs[1], ours[1] / theirs[1], sum(ours) / sum(theirs))
                        rows.append([number, *(f"{figure:.1f}" for figure in figures)])
    print(markdown(["Lesson", "Run All, s", "Installed, s", "Ratio (target: 3)", "Ratio, with opening it"], rows))


if __name__ == "__main__":
    main()
