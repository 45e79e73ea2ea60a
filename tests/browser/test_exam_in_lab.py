import pytest
from playwright.sync_api import expect

FIRST_CELL, CHECK = 'program = Path("agent.py")', 'check_stage(program, "ask")'
PROGRAM = "print('Hello')"


@pytest.mark.full
def test_the_file_saves_after_the_first_cell_has_run_again(lab):
    lab.open("notebooks/25_from_an_empty_file.ipynb")
    lab.run(FIRST_CELL)
    lab.file("agent.py").dblclick()
    lab.page.locator(".jp-FileEditor .cm-content").click()
    lab.page.keyboard.insert_text(PROGRAM)
    tabs = lab.page.locator("#jp-main-dock-panel .lm-TabBar-tab")
    tabs.filter(has_text="25_from").click()
    lab.run(FIRST_CELL)
    tabs.filter(has_text="agent.py").click()
    lab.save()
    assert (lab.server.workspace / "notebooks" / "agent.py").read_text(encoding="utf-8") == PROGRAM

    tabs.filter(has_text="25_from").click()
    expect(lab.run(CHECK)).to_contain_text("ask: a run failed. The run tests what happens when the model answers")
    lab.keep_pictures("exam")
