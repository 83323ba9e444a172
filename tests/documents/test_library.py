"""Files as people have them, and answers from them."""

import threading
import zipfile
from itertools import pairwise
from pathlib import Path

import docx
import pytest
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st

from daemon.cli.access import owning
from daemon.control.session import Session
from daemon.documents.passages import MAX_TOKENS, passages
from daemon.documents.reading import MAX_FILE_BYTES, read_document
from daemon.errors import MynahError
from daemon.journal.records import Fact, Kind
from tests.rig import eventually, files_with
from tests.rig.commands import as_json, export, refusal, run, texts
from tests.rig.killed import kill_at
from tests.rig.languages import en
from tests.rig.talk import MONDAY, Talk

MANUAL = [
    "The boiler is serviced every autumn.",
    "The water pressure should be 1.5 bar when the system is cold.",
    "To reset the boiler, hold the orange button for five seconds.",
]


def pdf(name, lines, password=None):
    document = FPDF()
    document.add_page()
    document.set_font("helvetica")
    if password:
        document.set_encryption(password, password)
    document.rect(1, 1, 5, 5)
    if lines:
        document.multi_cell(90, text=" ".join(lines))
    document.output(name)


def add(app, path, text):
    session = Session(app)
    session.add_document(path, text)
    while session.index_passages():
        pass


@pytest.mark.parametrize("suffix", [".txt", ".md", ".pdf", ".docx"])
def test_an_answer_is_the_sentence_and_the_documents_name(suffix):
    file = Path(f"boiler_manual{suffix}")
    if suffix == ".pdf":
        pdf(file.name, MANUAL)
    elif suffix == ".docx":
        document = docx.Document()
        document.add_paragraph(" ".join(MANUAL))
        document.save(file)
    else:
        file.write_text(" ".join(MANUAL).replace("1.5 bar", "**1.5 bar**" if suffix == ".md" else "1.5 bar"))
    run("import", file)
    assert as_json("search", "pressure")["sources"][0]["document"].endswith(file.name)
    with owning() as app:
        talk = Talk(app)
        assert talk("what should the water pressure be").reply == f"From boiler manual: {MANUAL[1]}"
        assert not talk("where is the boiler man's van").known
        talk.tell("the water pressure should be two bar these days")
        assert "two bar" in talk.answer("what should the water pressure be")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffName,Job,Phone\r\nAda,plumber,5551\r\nBo,roofer,5552\r\n",
        "Name;Job;Phone\nAda;plumber;5551\n;;\n\nBo;roofer;5552",
        'sep=;\nName;Job;Phone;\n"Ada";plumber;5551;\nBo;roofer;5552;\n',
        "Name\tJob\tPhone\rAda\tplumber\t5551\rBo\troofer\t5552",
        "Trades,,\n,,\nName, Job, Phone\nAda, plumber, 5551\nBo, roofer, 5552",
        "Trades, 2026\nName,Job,Phone\nAda,plumber,5551\nBo,roofer,5552",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved):
    rows = read_document("t.csv", saved.encode()).split("\n\n")
    assert rows[-2:] == ["Name: Ada; Job: plumber; Phone: 5551", "Name: Bo; Job: roofer; Phone: 5552"]
    assert len(rows) == 2 + saved.startswith("Trades")


def test_a_document_answers_where_a_fact_is_only_about_the_same_thing(talk):
    add(talk.app, "/kiln.txt", "To reset the kiln, hold the red button for five seconds.")
    talk.tell("the kiln is in the yard", "the kiln was serviced in march")
    assert "red button" in talk.answer("how do i reset the kiln")
    assert talk.answer("where is the kiln") == "the kiln is in the yard."


def test_short_lines_of_markdown_stay_apart_and_wrapped_ones_are_joined():
    wrapped = "The meter is in the cupboard under the stairs, to the left of the\nHoover."
    text = read_document("notes.md", f"Gate: 4411\nShed: 9021\n\n{wrapped}".encode())
    assert text.split("\n\n") == ["Gate: 4411", "Shed: 9021", wrapped.replace("\n", " ")]


def test_a_row_of_a_table_answers(talk):
    add(talk.app, "/trades.csv", read_document("t.csv", b"Name,Job,Phone\nAda,plumber,5551\nBo,roofer,5552"))
    assert talk("what is the roofer's phone").reply == "From trades: Name: Bo; Job: roofer; Phone: 5552."


def test_a_bad_file_is_refused_by_name_and_cause_and_the_others_go_on():
    (folder := Path("papers/deeper")).mkdir(parents=True)
    pdf("papers/scan.pdf", [])
    pdf("papers/locked.pdf", MANUAL, password="secret")
    with Path("papers/huge.txt").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with zipfile.ZipFile("papers/torn.docx", "w") as archive:
        archive.writestr("a", "b")
    written = {"old.doc": b"\xff\xd8", "data.txt": b"a\0b", "Thumbs.db": b"\0", ".hidden": b"\0"}
    for name, content in (written | {"q.csv": b'a,b\n"c"d,e', "locked.docx": b"\xd0\xcf\x11\xe0"}).items():
        Path("papers", name).write_bytes(content)
    (folder / "good.txt").write_text(MANUAL[0])
    lines = refusal("import", "papers").splitlines()
    causes = {"scan.pdf": "holds no text", "locked.pdf": "encrypted", "huge.txt": "50 MB", "torn.docx": "damaged"}
    causes |= {"old.doc": "Save a copy", "data.txt": "binary", "q.csv": "line 2"}
    for name, cause in (causes | {"locked.docx": "encrypted"}).items():
        assert any(name in line and cause in line for line in lines), name
    assert "hidden" not in str(lines) and "Thumbs" not in str(lines) and texts("--kind", "passage") == [MANUAL[0]]


def test_importing_again_replaces_a_changed_file_and_duplicates_nothing(home):
    file = Path("notes.txt")
    outcomes = []
    for text in (
        "The stopcock is in the pantry.",
        "\ufeffThe stopcock is in the pantry.\r\n",
        "The stopcock is outside.",
    ):
        file.write_text(text)
        outcomes.append(as_json("import", file)["outcome"])
    assert outcomes == ["added", "unchanged", "replaced"]
    assert texts("--kind", "passage") == ["The stopcock is outside."] and not files_with(b"pantr", home)
    assert as_json("status")["extraction"]["waiting"] == 0
    run("import", "--triples", file)
    assert as_json("status")["extraction"]["waiting"] == 1

    run("forget", as_json("list", "--kind", "document")["memories"][0]["id"])
    assert as_json("import", file)["outcome"] == "forgotten" and not files_with(b"stopcock", home)
    assert as_json("import", "--again", file)["outcome"] == "added"
    assert export()[0] == {"mynah_export": 6}


def test_an_import_that_was_killed_leaves_no_document_and_can_be_run_again(tmp_path, home):
    (file := tmp_path / "boiler.txt").write_text(MANUAL[0])
    kill_at("daemon.journal.documents.revise", "import", file)
    assert files_with(b"every autumn", home)
    assert texts("--kind", "document") == texts("--kind", "passage") == [] == files_with(b"every autumn", home)
    assert as_json("import", file)["outcome"] == "added"
    assert (texts("--kind", "document"), texts("--kind", "passage")) == ([str(file)], MANUAL[:1])


@given(st.lists(st.integers(1, 50), min_size=1, max_size=40))
def test_passages_are_whole_sentences_that_overlap_and_fit(lengths):
    sentences = [f"Number{n}{' word' * length}." for n, length in enumerate(lengths)]
    cut = [passage.split("\n") for passage in passages(" ".join(sentences), lambda text: len(text.split()), en)]
    assert list(dict.fromkeys(line for lines in cut for line in lines)) == sentences
    assert all(len(" ".join(lines).split()) <= MAX_TOKENS for lines in cut)
    assert all(before[-1] == after[0] for before, after in pairwise(cut))


def test_a_text_with_no_full_stop_or_space_still_fits_the_window(app):
    for text in ("word " * 3000, "x" * 20_000, "好" * 3000):
        cut = list(passages(text.strip(), app.engines.embedder.count_tokens, en))
        assert max(map(app.engines.embedder.count_tokens, cut)) <= MAX_TOKENS and len("".join(cut)) >= 0.75 * len(text)
    assert en.statements.sentences("Ask Dr. Hale, e.g. On Monday. It costs 3.5 pounds! Good.") == [
        "Ask Dr. Hale, e.g. On Monday.",
        "It costs 3.5 pounds!",
        "Good.",
    ]


def test_an_import_waits_for_a_turn_and_for_the_work_on_what_was_said(app, monkeypatch):
    text, wait, had_news = " ".join(f"Crate {n} holds nails." for n in range(2000)), app.wait_for_quiet, []
    monkeypatch.setattr(app, "wait_for_quiet", lambda: wait() or had_news.append(app.extractor.has_news()))
    importing = threading.Thread(target=Session(app).add_document, args=("/crates", text))
    with app.writer.giving_way():
        importing.start()
        eventually(app.journal.all.after)
        app.journal.record(Fact(text="the ladder is in the barn", at=MONDAY))
        assert app.extractor.has_news() and app.journal.all.count(Kind.PASSAGE) == 0
    importing.join()
    assert app.journal.all.count(Kind.PASSAGE) > 50 and had_news and not any(had_news)


def test_a_docx_that_unpacks_hugely_is_refused(monkeypatch):
    monkeypatch.setattr("daemon.documents.reading.MAX_UNPACKED_BYTES", 1000)
    docx.Document().save("a.docx")
    with pytest.raises(MynahError, match="unpacks"):
        read_document("a.docx", Path("a.docx").read_bytes())


def test_a_long_question_about_a_document_is_not_taken_for_news(talk):
    add(talk.app, "/oven.txt", "An amber warning symbol is shown when the fan motor is overheating badly.")
    assert "amber" in talk.answer("what warning symbol is shown when the fan motor is overheating")
