"""What `battleforge lab` first shows. By its name it runs first, and loads the page for all."""

from urllib.parse import urlparse

from playwright.sync_api import expect


def test_lab_opens_the_first_notebook_on_loopback_behind_a_token(lab):
    lab.close()
    assert urlparse(lab.server["url"]).hostname in ("localhost", "127.0.0.1")
    lab.page.goto("about:blank")
    lab.page.context.clear_cookies()
    assert lab.page.request.get(lab.server["url"] + "api/contents").status == 403
    lab.page.goto(f"{lab.server['url']}?token={lab.server['token']}")
    expect(lab.page.get_by_role("heading", name="Can the fight at the ford")).to_be_visible()
