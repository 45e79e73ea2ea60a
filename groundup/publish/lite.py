"""The browser edition: JupyterLite, with the course's own notebooks and wheel, and a Python to run them."""

import hashlib
import json
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from packaging.utils import parse_wheel_filename

from groundup.publish.downloads import PYODIDE, downloads
from groundup.publish.tool import ASSETS, built_by, files_in
from groundup.workspace.course_wheel import pack
from groundup.workspace.folder import course_files
from groundup.workspace.lab import JUPYTER_CONFIG

FOLDER = "lite"
EXTENSIONS = ("jupyterlite_pyodide_kernel", "jupyterlab_widgets")
RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel"
PLAIN = {"install_dir": "site", "package_type": "package", "depends": [], "imports": []}  # all load at the start
UNREAD = ("solutions/*.ipynb", "recordings/messages.jsonl", "recordings/lessons.json")  # by any lesson's kernel
BUILD = ["jupyterlite_core", "build", "--output-dir=site", "--apps=lab", "--no-sourcemaps", "--ignore-sys-prefix"]


def address_of(notebook: str) -> str:
    """Return what opens a notebook, from the top of the site."""
    return f"{FOLDER}/lab/index.html?path={notebook}"


def build_lite(course: Path) -> dict[str, bytes]:
    """Return its files, by their paths in the site."""
    fetched = downloads()
    extensions = [wheel for name in EXTENSIONS for wheel in fetched.glob(f"{name}-*.whl")]
    wheels = {wheel.name: wheel.read_bytes() for wheel in sorted(fetched.glob("*.whl")) if wheel not in extensions}
    python = _python(fetched / PYODIDE, wheels | _kernel_wheels(extensions[0]) | _course_wheel())
    settings = json.loads((ASSETS / "jupyter-lite.json").read_bytes())
    options = settings["jupyter-config-data"]["litePluginSettings"][KERNEL]["loadPyodideOptions"]
    options["packages"] = list(json.loads(python["pyodide-lock.json"])["packages"])
    sources = {f"files/{name}": (course / name).read_bytes() for name in course_files(course) if name[0] != "."}
    sources["jupyter-lite.json"] = json.dumps(settings).encode()
    ours = [ASSETS / "extension", JUPYTER_CONFIG / "labextensions" / "groundup"]
    added = [f"--LiteBuildConfig.federated_extensions={each}" for each in extensions + ours]
    site = built_by([*BUILD, *added], sources)
    site |= {f"pyodide/{name}": content for name, content in python.items()}
    return {f"{FOLDER}/{name}": content for name, content in site.items()}


def _python(pyodide: Path, wheels: dict[str, bytes]) -> dict[str, bytes]:
    """Return Pyodide with these packages. Its own list of packages would send a browser to another host."""
    with tarfile.open(pyodide) as archive:
        members = {name: archive.extractfile(f"package/{name}") for name in (*RUNTIME, "pyodide-lock.json")}
        files = {name: member.read() for name, member in members.items() if member}
    lock = {"info": json.loads(files["pyodide-lock.json"])["info"], "packages": {}}
    for file, content in wheels.items():
        name, version, *_ = parse_wheel_filename(file)
        checksum = hashlib.sha256(content).hexdigest()
        path = f"{checksum[:12]}/{file}"  # so that no browser takes an old course from its cache
        lock["packages"][name] = PLAIN | {"name": name, "version": str(version), "file_name": path, "sha256": checksum}
        files[path] = content
    return files | {"pyodide-lock.json": json.dumps(lock).encode()}


def _kernel_wheels(extension: Path) -> dict[str, bytes]:
    with ZipFile(extension) as archive:
        names = [name for name in archive.namelist() if "/pypi/" in name and name.endswith(".whl")]
        return {Path(name).name: archive.read(name) for name in names if "widgetsnbextension" not in name}


def _course_wheel() -> dict[str, bytes]:
    with TemporaryDirectory() as folder:
        pack(Path(folder), "--no-build-isolation", without=UNREAD)  # isolation would need a connection
        return files_in(Path(folder), "*.whl")
