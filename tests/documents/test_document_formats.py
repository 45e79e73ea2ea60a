"""Folders of mixed formats, and the child process that reads them."""

import io
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import docx
import openpyxl
import pytest
from reportlab.pdfgen.canvas import Canvas

from groundup.documents import guarded, load, loading
from groundup.documents.office import OLD_OFFICE
from groundup.state import processes
from groundup.state.errors import GroundupError
from groundup.state.notices import GroundupWarning

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "data" / "formats"


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def a_pdf():
    canvas = Canvas(io.BytesIO())
    canvas.drawString(72, 700, "Some text.")
    return canvas.getpdfdata()


def a_docx():
    document = docx.Document()
    document.add_paragraph("Some text.")
    return saved(document)


def inflating_pdf():
    packer = zlib.compressobj(1)
    stream = b"".join(packer.compress(b" " * 1_000_000) for _ in range(300)) + packer.flush()
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R>>endobj\n4 0 obj<</Filter/FlateDecode/Length %d>>stream\n%b"
        b"\nendstream\nendobj\ntrailer<</Root 1 0 R>>\n%%%%EOF" % (len(stream), stream)
    )


@pytest.fixture
def children(monkeypatch):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *args, **options: started.append(start(*args, **options)) or started[-1]
    )
    yield started
    assert all(child.poll() is not None for child in started)


def test_bad_files_are_named_and_one_child_reads_the_rest(tmp_path, children, capfd):
    good = {"a.docx": a_docx(), "a.HTM": b"<p>Some text.", "a.md": b"Some text.", "a.pdf": a_pdf(), "z.pdf": a_pdf()}
    good |= {"pdf.docx": a_pdf(), "pdf.txt": a_pdf(), "rich.txt": rb"{\rtf1 Some text.}", "word.pdf": a_docx()}
    bad = {
        "cut.docx": (a_docx()[:2000], "is damaged"),
        "cut.pdf": (a_pdf()[:700], "is damaged"),
        "empty.pdf": (b"", "the file is empty"),
        "old.docx": (OLD_OFFICE, "is damaged"),
        "photo.pdf": (b"\xff\xd8\xff\xe0", "not the kind of file that its name says"),
        "sign-in.pdf": (b"<!DOCTYPE html><p>Sign in", "a sign-in page"),
    }
    for name, data in (good | {name: data for name, (data, _) in bad.items()}).items():
        (tmp_path / name).write_bytes(data)
    Path("json.py").write_text("raise SystemExit", encoding="utf-8")  # a learner's own file
    with pytest.warns(GroundupWarning) as warned:
        documents = load(tmp_path)
    assert {document["id"]: document["text"] for document in documents} == dict.fromkeys(good, "Some text.")
    for warning, (name, (_, cause)) in zip(warned, bad.items(), strict=True):
        assert f" {name} " in str(warning.message) and cause in str(warning.message)
    assert len(children) == 1
    assert all(line.startswith("Reading files") for line in "".join(capfd.readouterr()).splitlines())


def a_workbook():
    book = openpyxl.Workbook()
    book.active.title = "Hotels"
    for row in ["Limits for 2027"], [], ["City", "Share"], ["Paris", 0.15]:
        book.active.append(row)
    book.active["B4"].number_format = "0%"
    book.create_sheet("Meals").append(["Lunch", 20])
    return saved(book)


def zipped(parts):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as package:
        for name, text in parts.items():
            package.writestr(name, text)
    return buffer.getvalue()


ODF = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text"))
ODT = {
    "mimetype": "application/vnd.oasis.opendocument.text",
    "content.xml": f"<office:document-content {ODF}><office:body><office:text><text:p>Some text.</text:p>"
    "</office:text></office:body></office:document-content>",
}
EPUB = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
    "a.opf": '<package><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>'
    '<spine><itemref idref="a"/></spine></package>',
    "a.xhtml": "<html><body><p>Some text.</p></body></html>",
}


def test_other_office_formats(tmp_path):
    files = {"a.odt": zipped(ODT), "b.epub": zipped(EPUB), "d.xlsx": a_workbook()}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    *texts, workbook = load(tmp_path)
    assert [document["text"] for document in texts] == ["Some text."] * 2
    assert [(section["heading"], section["text"]) for section in workbook["sections"]] == [
        ("Hotels", "Limits for 2027\n\n| City | Share |\n| Paris | 15% |"),
        ("Meals", "| Lunch | 20 |"),
    ]


def test_a_file_that_swells_costs_only_itself(tmp_path, monkeypatch, children):
    monkeypatch.setattr(guarded, "MEMORY_MB", 200)
    (tmp_path / "a.pdf").write_bytes(inflating_pdf())
    (tmp_path / "b.pdf").write_bytes(a_pdf())
    with pytest.warns(GroundupWarning, match="a.pdf needs more than the limit of 200 MB of memory"):
        assert [document["id"] for document in load(tmp_path)] == ["b.pdf"]


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("print('ready', flush=True)\nwhile True: pass", "longer than the limit of 0 seconds"),
        ("import sys; print('ready', flush=True); sys.stdin.buffer.read(1)", "is damaged"),
        ("", "did not start"),
    ],
    ids=["hangs", "dies", "never-starts"],
)
def test_a_reader_that_fails(tmp_path, monkeypatch, children, program, cause):
    monkeypatch.setattr(processes, "SERVE", program)
    monkeypatch.setattr(guarded, "MOST_SECONDS", 0 if "while" in program else 60)
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4" + b" " * 1_000_000)  # more than a pipe holds
    with pytest.raises(GroundupError, match=f"a.pdf .*{cause}"):
        load(tmp_path / "a.pdf")


def test_small_text_and_known_files_need_no_child(tmp_path, children):
    (tmp_path / "a.md").write_bytes(b"Some text.")
    (tmp_path / "b.pdf").write_bytes(a_pdf())
    assert len(load(tmp_path, known=lambda _, name: {"id": name} if name == "b.pdf" else None)) == 2
    assert not children


def test_a_notebook_names_files_that_differ_only_by_a_number(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(loading, "kernel", lambda: True)
    for name, data in {"a.md": b"Some text.", "scan1.pdf": b"", "scan2.pdf": b""}.items():
        (tmp_path / name).write_bytes(data)
    load(tmp_path)
    assert capsys.readouterr().err.count("Left out: scan") == 2


def test_importing_loads_no_reader():
    program = "import sys, groundup.documents; "
    program += "assert not {'liteparse', 'pdf_inspector', 'anydoc', 'lxml', 'jsonschema'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample PDF, Word and HTML files are not beside this checkout")
def test_real_files():
    with pytest.warns(GroundupWarning, match="(grayscale-image.pdf|having-images.docx) has no text"):
        documents = {Path(document["id"]).stem: document for document in load(SAMPLES)}
    texts = {name: document["text"] for name, document in documents.items()}
    assert len(texts) == 8
    assert [section["page"] for section in documents["pdflatex-4-pages"]["sections"]] == [1, 2, 3, 4]
    assert "sit amet, consectetuer adipiscing elit. Ut purus elit" in texts["multicolumn"]
    assert "\n| Czech Republic | 10.7 | 78,866 | Prague |" in texts["multicolumn"]
    assert "Text before\n\n| Table |\n| Between |\n\nText after" in texts["blk-paras-and-tables"]
    assert "One awesome hyperlink." in texts["par-hyperlinks"]
    assert "| Jovian planets | Ice giants | Neptune | 102 |" in texts["planets-data"]
    assert "Our team" not in texts["document_and_website_structure"]


def test_the_child_does_not_import_the_course():
    program = "import sys, groundup.documents.guarded; assert not {'groundup.reference', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
