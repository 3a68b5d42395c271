from tests.classroom.factories import read_csv_rows


def test_page_names_are_valid_on_file_system(classroom, monkeypatch):
    monkeypatch.setattr("sys.getfilesystemencoding", lambda: "ascii")
    for number, learner in enumerate(["zoë", "zoé", "nul"]):
        classroom.write_submission(f"{number}.ipynb", classroom.create_notebook(learner))
    classroom.grade()
    pages = {path.name for path in classroom.output_directory.glob("feedback/*")}
    assert pages == {"zo.html", "zo.2.html", "nul_.html"}


def test_learner_text_is_escaped_in_sheets_and_pages(classroom):
    text = '=HYPERLINK("x")<script>alert(1)</script>'
    answers = dict.fromkeys(["rmse-by-hand", "rmse-for-a-manager"], lambda question: text)
    classroom.write_submission("@a.ipynb", classroom.create_notebook(text, answers))
    classroom.grade(canvas=True, moodle=True)
    sheets, pages = (
        list(classroom.output_directory.glob("*.csv")),
        list(classroom.output_directory.rglob("*.html")),
    )
    assert (len(sheets), len(pages)) == (4, 2)
    for sheet in sheets:
        cells = [cell for row in read_csv_rows(sheet) for cell in row.values()]
        assert any("<script>" in cell for cell in cells)
        assert not any(cell.startswith(("=", "@")) for cell in cells)
    for page in pages:
        html = page.read_text(encoding="utf-8")
        assert "&lt;script&gt;" in html and "<script>" not in html
