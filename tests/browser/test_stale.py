"""A widget that no longer belongs to its cell says so, and takes no input."""

from playwright.sync_api import expect

from tests.browser.lab import START

STUDIO = 'bf.edit(bf.load("standard"))'
ALL_KINDS = f'display({STUDIO}, bf.edit(bf.load("red-company")), bf.play(bf.load("clearing")))'


def notes(lab):
    return lab.page.get_by_text("Run the cell again").locator("visible=true")


def expect_stale(lab, count):
    expect(notes(lab)).to_have_count(count)
    expect(lab.page.locator(".bf-widget :is(button, input, select, canvas):visible")).to_have_count(
        0
    )


def expect_live(lab, count):
    lab.settle()
    expect(lab.page.locator(".bf-message:visible")).to_have_count(count)
    expect(notes(lab)).to_have_count(0)


def test_a_reload_does_not_pass_off_the_studio_of_an_earlier_run(lab):
    lab.run(START + STUDIO)
    expect_live(lab, 1)
    lab.save()
    lab.run_cell(0)
    expect_live(lab, 1)
    lab.page.reload()  # which shows the output that was saved
    expect_stale(lab, 1)
    lab.screenshot("stale-rerun")
    notes(lab).click()
    lab.page.keyboard.press("Control+Enter")
    expect_live(lab, 1)


def test_every_widget_notices_that_its_kernel_is_gone(lab):
    lab.run(START + ALL_KINDS)
    expect_live(lab, 3)
    lab.restart_kernel()
    expect_stale(lab, 3)
    lab.screenshot("stale-restart")

    lab.run(START + STUDIO)
    expect_live(lab, 1)
    lab.menu("Kernel", "Shut Down Kernel")
    expect_stale(lab, 1)
    lab.close()
    # ipywidgets tries to tell the kernel, which is gone, that its views have closed.
    lab.errors[:] = [each for each in lab.errors if "Could not send widget sync" not in each]
