"""A widget that no longer belongs to its cell says so, and takes no input."""

from playwright.sync_api import expect

from tests.browser.lab import START

WIDGETS = (
    'studio = bf.edit(bf.load("clearing"))\n'
    'display(studio, bf.edit(bf.load("red-company")), bf.play(bf.load("clearing")))'
)


def test_widgets_from_an_earlier_run_or_kernel_ask_for_the_cell_to_be_run(lab):
    lab.run(START + WIDGETS)
    notes = lab.page.get_by_text("Run the cell again").locator("visible=true")
    controls = lab.page.locator(".bf-widget :is(button, input, select, canvas):visible")
    end_turn = lab.page.get_by_role("button", name="End turn")

    def expect_new_widgets():
        lab.settle()
        expect(end_turn).to_be_visible()
        expect(notes).to_have_count(0)

    end_turn.wait_for()
    lab.save()
    lab.run_cell(0)
    expect_new_widgets()
    lab.page.reload()  # which shows the outputs that were saved
    expect(notes).to_have_count(3)
    expect(controls).to_have_count(0)
    lab.screenshot("stale-rerun")

    notes.first.click()
    lab.page.keyboard.press("Control+Enter")
    expect_new_widgets()
    lab.restart_kernel()
    expect(notes).to_have_count(3)
    expect(controls).to_have_count(0)
    lab.screenshot("stale-restart")

    lab.run_cell(0)
    expect_new_widgets()
    lab.menu("Kernel", "Shut Down Kernel")
    expect(notes).to_have_count(3)
    lab.close()
    # ipywidgets tries to tell the kernel, which is gone, that its views have closed.
    lab.errors[:] = [each for each in lab.errors if "Could not send widget sync" not in each]
