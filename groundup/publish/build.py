"""Have Zensical build the site. Nothing in it comes from another host."""

from pathlib import Path

import yaml

from groundup.publish.lite import build_lite
from groundup.publish.pages import course_pages
from groundup.publish.tool import ASSETS, built_by, files_in
from groundup.state.extras import require_extra

# These need the site's address, which we do not know.
LEFT_OUT = ("404.html", "sitemap.xml", "sitemap.xml.gz")
PALETTES = [
    {
        "media": f"(prefers-color-scheme: {name})",
        "scheme": scheme,
        "toggle": {"icon": f"lucide/{icon}", "name": f"Switch to the {other} theme"},
    }
    for name, scheme, icon, other in [("light", "default", "moon", "dark"), ("dark", "slate", "sun", "light")]
]
SETTINGS = {
    "site_name": "Groundup",
    "site_description": "Build retrieval, grounded answering and a self-improving agent from nothing.",
    "theme": {
        "font": False,  # it would come from the network
        "features": ["content.code.copy", "navigation.footer", "navigation.sections", "toc.integrate"],
        "palette": PALETTES,
    },
    "plugins": ["search", "offline"],
    "extra": {"polyfills": ["iframe-worker.js"]},
    "extra_css": ["site.css"],
    "extra_javascript": ["phone.js", "on-disk.js"],
    "markdown_extensions": ["attr_list", "md_in_html", "tables", "toc", "pymdownx.highlight", "pymdownx.superfences"],
}


def build_site(course: Path, with_exercises: bool = False) -> dict[str, bytes]:
    """Return every file of the site, by its path."""
    require_extra("site")
    pages, menu = course_pages(course, with_exercises)
    lite = build_lite(course) if with_exercises else {}
    files = files_in(course, "notebooks/figures/*.svg")
    files |= {name: (ASSETS / name).read_bytes() for name in ("site.css", "phone.js", "on-disk.js", "iframe-worker.js")}
    files |= {name: page.encode() for name, page in pages.items()}
    sources: dict[str, str | bytes] = {f"docs/{name}": content for name, content in files.items()}
    sources["mkdocs.yml"] = yaml.safe_dump(SETTINGS | {"nav": menu})
    site = built_by(["zensical", "build", "--strict"], sources)
    return {name: content for name, content in site.items() if name not in LEFT_OUT} | lite
