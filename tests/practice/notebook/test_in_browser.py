"""Checks and the drill in a real JupyterLab."""

from playwright.sync_api import expect

from helpers.practice.records import read_records
from helpers.practice.variants import grade_record


def test_check_diagnoses_and_saves_answer(lab):
    lab.open("exercises/01_rmse.ipynb")
    lab.run_all()
    assert lab.find_problems() == []
    expect(lab.get_cell("q1.check(")).to_contain_text("Not attempted")

    cell = lab.run_cell("q1.check(", source="q1.check(2.5)")
    expect(cell).to_contain_text("You stopped at the mean of the squares")
    expect(cell.get_by_role("link")).to_have_text("Lesson 01: From residuals to RMSE")
    expect(lab.run_cell("q1.check(", source="q1.check(1.5811)")).to_contain_text("Correct")

    records, error_messages = read_records(lab.save())
    (record,) = [record for record in records if not record.is_blank]
    assert (record.exercise, record.answer, error_messages) == ("rmse-two-claims", 1.5811, [])
    assert record.time.year > 1970
    statuses = [grade_record(record)[1].status for record in records]
    assert statuses == ["correct"] + ["blank"] * (len(records) - 1)


def test_drill_accepts_keyboard_input(lab):
    lab.open(["import helpers as h\nh.practice.drill(2)"])
    lab.run_all()
    cell = lab.get_cell("drill")
    cell.get_by_placeholder("then press Enter").press_sequentially("zzz\n")
    expect(cell).to_contain_text("I can't mark that", timeout=30_000)
    cell.get_by_role("button", name="Hint").click()
    expect(cell).to_contain_text("Hint 1 of", timeout=30_000)
    cell.get_by_role("button", name="Next").click()
    expect(cell).not_to_contain_text("Hint 1 of", timeout=30_000)


def test_unquoted_id_gets_advice_in_fresh_kernel(lab):
    lab.open(["import helpers as h\n\nlearner = Maria Lopez"]).run_all()
    expect(lab.get_cell("Maria")).to_contain_text("Put your id between straight quotes")
