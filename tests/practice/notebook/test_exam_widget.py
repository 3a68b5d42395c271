"""A mock exam in a real JupyterLab."""

import re
from contextlib import chdir

import psutil
from playwright.sync_api import expect

import helpers as h

FIRST_ANSWER = 'Zoë\'s <b>first</b> answer costs $5 and $6.\n"Second" line.'
POST_CRASH_ANSWER = "Typed after the kernel died."


def open_part(player, part):
    task = re.match(r"\d+", part.label)[0]
    player.get_by_role("button", name=f"Task {task}", exact=True).click()
    return player.get_by_label(f"Your answer to {part.label}", exact=True)


def read_elapsed_seconds(player):
    hours, minutes, seconds = map(int, re.findall(r"\d+", player.get_by_role("timer").inner_text()))
    return 210 * 60 - (3600 * hours + 60 * minutes + seconds)


def kill_kernels(course_directory):
    for process in psutil.Process().children(recursive=True):
        is_kernel = "ipykernel_launcher" in process.cmdline()
        if is_kernel and process.cwd().startswith(str(course_directory.resolve())):
            process.kill()


def test_mock_survives_dead_kernel_and_totals_marks(lab):
    lab.open("notebooks/mock_1.ipynb").run_all()
    with chdir(lab.course_directory):
        parts = h.start_exam("mock_1").parts
    first_part, post_crash_part, *_ = (part for part in parts if part.is_written)
    correct_part, wrong_part, *_ = (part for part in parts if not part.is_written)
    player = lab.page.locator(".exam")
    player.get_by_role("button", name="Start").click()
    open_part(player, first_part).press_sequentially(FIRST_ANSWER)
    open_part(player, correct_part).fill(str(correct_part.variant.answer))
    open_part(player, wrong_part).fill("5 claims")
    lab.page.keyboard.press("Tab")
    expect(player).to_contain_text("I expected a plain number")
    open_part(player, wrong_part).fill(str(next(iter(wrong_part.variant.mistakes.values()))))
    expect(player.locator(".exam-save-status")).to_have_text("Saved")
    assert not re.search("Correct|model answer|Tick what", player.text_content())

    kill_kernels(lab.course_directory)
    lab.page.get_by_role("button", name=re.compile("^ok$", re.IGNORECASE)).click()
    open_part(player, post_crash_part).fill(POST_CRASH_ANSWER)
    expect(player.get_by_role("alert")).to_contain_text("kept in this browser")
    elapsed_seconds = read_elapsed_seconds(player)
    lab.run_all()
    expect(player.get_by_role("button", name="Resume")).to_be_visible()
    lab.page.evaluate("localStorage.clear()")  # Only the course folder has the words now.
    lab.reload().run_all()
    expect(player.get_by_role("button", name="Resume")).to_be_visible()
    assert 0 < elapsed_seconds - 2 <= read_elapsed_seconds(player)
    paused_seconds = read_elapsed_seconds(player)
    lab.page.wait_for_timeout(1500)
    assert read_elapsed_seconds(player) == paused_seconds
    player.get_by_role("button", name="Resume").click()
    expect(open_part(player, first_part)).to_have_value(FIRST_ANSWER)
    expect(open_part(player, post_crash_part)).to_have_value(POST_CRASH_ANSWER)

    player.get_by_role("button", name="Submit", exact=True).click()
    player.get_by_role("button", name="Submit my answers").click()
    expect(player.locator(".exam-total")).to_have_text(f"{correct_part.points} of 70 points")
    for part in (first_part, post_crash_part):
        open_part(player, part)
        rubric = player.get_by_role("group", name=f"Tick what your answer to {part.label} does")
        rubric.get_by_role("checkbox").first.check()
    total = correct_part.points + first_part.rubric[0].points + post_crash_part.rubric[0].points
    expect(player.locator(".exam-total")).to_have_text(f"{total:g} of 70 points")
    assert player.locator(".exam-answer").first.text_content() == FIRST_ANSWER
    assert h.progress(folder=lab.course_directory).sittings["points"].tolist() == [total]

    player.get_by_role("button", name="Result", exact=True).click()
    link = player.locator("a:visible").first
    lesson = re.match(r"Lesson (\d+)", link.inner_text())[1]
    with lab.page.expect_popup() as popup:
        link.click()
    expect(popup.value).to_have_url(re.compile(f"/tree/notebooks/{lesson}_"))
    popup.value.close()


def test_run_all_after_reopening_keeps_answer_to_another_variant(lab):
    question = "import helpers as h\nq3 = h.exercise('rmse-by-hand', 'a17')\nq3"
    answer = h.exercise("rmse-by-hand", "a17", attempt=1).answer
    lab.open([question, "q3 = q3.another()\nq3", f"q3.check({answer:.4f})"]).run_all()
    lab.save()
    path = lab.path.relative_to(lab.course_directory)
    prompts = []
    for _ in range(2):
        lab.open(path).run_all()
        expect(lab.get_cell("q3.check(")).to_contain_text("✓ Correct")
        prompts.append(lab.get_cell("another").locator(".jp-OutputArea").inner_text())
    assert prompts[0] == prompts[1]
    assert h.progress("a17", lab.course_directory).table["mastered"].sum() == 1
