"""Use a gallery in headless Chromium, as a reader would, straight from its folder.

Usage: browse.py demo|markup|freedoom|screenshot SITE
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import Locator, Page, expect, sync_playwright

# Loads every picture and sound, and gives the names of those that the browser refuses.
REFUSED = """async () => {
    const refused = [];
    const load = (element, event, src) => new Promise((resolve) => {
        element.addEventListener(event, resolve);
        element.addEventListener("error", () => resolve(refused.push(src)));
        element.src = src;
    });
    const waiting = [...GALLERY.cards];
    const work = async () => {
        for (let card; (card = waiting.pop()); ) {
            if (card.image) await load(new Image(), "load", card.image);
            if (card.audio) await load(new Audio(), "loadedmetadata", card.audio);
        }
    };
    await Promise.all(Array.from({ length: 16 }, work));
    const hasMedia = GALLERY.cards.some((card) => card.image || card.audio);
    return hasMedia ? refused : ["no card has a picture or a sound"];
}"""


def names(page: Page) -> Locator:
    return page.locator("#cards .name")


def demo(page: Page) -> None:
    assert page.evaluate(REFUSED) == []
    page.get_by_label("Search").fill("blob")
    page.get_by_label("Namespace").select_option("sprites")
    expect(names(page)).to_have_text(["BLOBA0", "BLOBB0", "BLOBC0"])
    page.reload()
    names(page).first.click()
    expect(page.locator("#detail-facts")).to_contain_text("40×40, offset 20,38")
    expect(page.locator("#detail img")).to_have_js_property("width", 640)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#detail-name")).to_have_text("BLOBB0")
    page.keyboard.press("Escape")

    page.get_by_label("Namespace").select_option("")
    page.get_by_label("Search").fill("door_open PAIN")
    expect(names(page)).to_have_text(["MAP01"])
    names(page).click()
    expect(page.locator("#detail pre")).to_contain_text("pain: Door_Open(1, 8)")
    page.get_by_role("button", name="Close").click()

    page.get_by_label("Search").fill("")
    page.get_by_label("Format").select_option("dmx")
    page.get_by_label("Play DSCHIME").click()
    expect(names(page)).to_have_text(["DSCHIME"])
    played = (
        "new Promise((done) => player.ended ? done() : (player.onended = () => done()))"
    )
    page.evaluate(
        f"Promise.race([{played}, new Promise((done) => setTimeout(done, 3e4))])"
    )
    assert page.evaluate("player.ended && player.currentTime > 0.49")


def markup(page: Page) -> None:
    expect(page).to_have_title("&lt;.pk3")
    expect(names(page)).to_have_text(["<i>a.txt", "<i>"])
    names(page).first.click()
    text = page.locator("#detail pre").text_content()
    assert text == "</script><i>\"'`${1}\u2028&amp;", text
    page.keyboard.press("ArrowRight")
    expect(page.locator("#detail-name")).to_have_text("<i>b.wad/<i>")
    expect(page.locator("i")).to_have_count(0)


def freedoom(page: Page) -> None:
    # Only what is near the window is made, which is what keeps a whole game quick.
    assert page.evaluate("GALLERY.cards.length") > 4000
    expect(names(page)).to_have_count(120)
    names(page).last.scroll_into_view_if_needed()
    expect(names(page)).to_have_count(240)
    page.get_by_label("Format").select_option("map")
    expect(names(page)).to_have_count(32)
    assert page.evaluate(REFUSED) == []


def screenshot(page: Page) -> None:
    page.wait_for_load_state("networkidle")
    page.screenshot(path="gallery.png")


def main() -> None:
    scenario = {it.__name__: it for it in (demo, markup, freedoom, screenshot)}
    site, faults = Path(sys.argv[2]).resolve().as_uri(), list[str]()
    chromium = shutil.which("chromium")
    assert chromium, "this test needs chromium"
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1130, "height": 835})
        requests: list[str] = []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda message: faults.append(message.text))
        page.goto(f"{site}/index.html")
        scenario[sys.argv[1]](page)
    assert faults == [], faults
    outside = [url for url in requests if not url.startswith((site, "data:"))]
    assert requests and outside == [], outside


if __name__ == "__main__":
    main()
