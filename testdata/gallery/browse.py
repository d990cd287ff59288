"""Use a gallery in headless Chromium, as a reader would, straight from its folder.

Usage: browse.py demo|marks|mod|markup|freedoom|screenshot SITE
"""

import re
import shutil
import sys
from itertools import combinations
from pathlib import Path

from playwright.sync_api import FloatRect, Locator, Page, expect, sync_playwright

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


def box(element: Locator) -> FloatRect:
    found = element.bounding_box()
    assert found
    return found


def demo(page: Page) -> None:
    assert page.evaluate(REFUSED) == []
    search, title = page.get_by_label("Search"), page.locator("#detail-name")
    search.fill("blob")
    expect(page.locator("#namespace option[value=sprites]")).to_have_text("sprites (3)")
    expect(page.locator("#namespace option[value=flats]")).to_have_text("flats (0)")
    page.get_by_label("Namespace").select_option("sprites")
    expect(names(page)).to_have_text(["BLOBA0", "BLOBB0", "BLOBC0"])
    widths = page.locator("#cards img").evaluate_all("all => all.map(it => it.width)")
    assert widths == [40 * 3, 46 * 3, 34 * 3], widths

    page.reload()
    names(page).first.click()
    expect(page.locator("#detail-facts")).to_contain_text("40×40, offset 20,38")
    page.locator("#detail img").click()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(title).to_have_text("BLOBC0")
    page.reload()
    expect(page.locator("#position")).to_have_text("3 of 3")
    page.go_back()
    expect(title).to_be_hidden()
    expect(names(page)).to_have_count(3)

    search.fill("no such thing")
    page.get_by_role("button", name="Show everything").click()
    search.fill("46x32")
    expect(names(page)).to_have_text(["BLOBB0"])

    search.fill("")
    page.get_by_label("Namespace").select_option("textures")
    expect(names(page)).to_have_text(["LAMPWALL", "PORTWALL"])
    names(page).first.click()
    page.get_by_role("button", name="BRICK", exact=True).click()
    expect(page.locator("#detail details")).to_have_text("Used by (2)LAMPWALLPORTWALL")
    page.go_back()
    expect(title).to_have_text("LAMPWALL")
    page.get_by_role("button", name="BRICK", exact=True).click()
    page.keyboard.press("Escape")
    expect(page).to_have_url(re.compile("#namespace=textures$"))

    page.get_by_label("Namespace").select_option("")
    search.fill("door_open PAIN")
    expect(names(page)).to_have_text(["MAP01"])
    names(page).click()
    expect(page.locator(".entries")).to_contain_text("pain: Door_Open(1, 8)")
    page.get_by_role("button", name="Close").click()
    expect(page).not_to_have_url(re.compile("card="))

    search.fill("")
    page.get_by_label("Format").select_option("dmx")
    page.get_by_label("Play DSCHIME").click()
    expect(names(page)).to_have_text(["DSCHIME"])
    expect(page.get_by_label("Play DSCHIME")).to_be_visible()
    assert page.evaluate("player.ended && player.currentTime > 0.49")


def marks(page: Page) -> None:
    page.goto(f"{page.url}#card=MAP05")
    pins, entries = page.locator(".pin"), page.locator(".entry")
    expect(page.locator(".legend")).to_contain_text("thing with specials")
    page.wait_for_load_state("networkidle")
    numbers = [str(number + 1) for number in range(pins.count())]
    assert len(numbers) >= 3
    expect(pins).to_have_text(numbers)
    expect(entries.locator(".number")).to_have_text(numbers)
    expect(entries.filter(has_text="BaronOfHell").first).to_contain_text(
        "ACS_Execute(10)"
    )
    # No engine has a class for this number.
    expect(entries.locator("b").filter(has_text="type ")).to_have_text(["type 10099"])
    for one, other in combinations(map(box, pins.all()), 2):
        assert max(abs(one["x"] - other["x"]), abs(one["y"] - other["y"])) >= 24

    pins.last.click()
    expect(entries.last).to_have_attribute("aria-pressed", "true")
    window, whole = box(page.locator(".window")), box(page.locator(".sheet"))
    x, y = window["x"] + window["width"] / 2, window["y"] + window["height"] / 2
    entries.first.click()
    found = box(pins.first)
    assert abs(found["x"] - x) < 60 and abs(found["y"] - y) < 60
    assert box(page.locator(".sheet"))["width"] > 3.9 * whole["width"]

    page.mouse.move(x - 200, y - 200)
    page.mouse.down()
    page.mouse.move(x - 170, y - 200)
    page.mouse.up()
    assert abs(box(pins.first)["x"] - found["x"] - 30) < 2
    page.get_by_label("Whole map").click()
    page.mouse.move(x, y)
    page.mouse.wheel(0, -100)
    expect(page.locator(".sheet")).not_to_have_js_property(
        "offsetWidth", round(whole["width"])
    )
    page.go_back()
    expect(page.locator("#detail")).to_be_hidden()
    expect(names(page).first).to_be_visible()


def mod(page: Page) -> None:
    search, body = page.get_by_label("Search"), page.locator("#detail-body")
    close = page.get_by_role("button", name="Close")
    expect(page.locator("#no-palette")).to_be_visible()
    expect(page.locator("li", has_text="TITLEPIC")).to_contain_text("no palette")

    search.fill("needle")
    expect(names(page)).to_have_text(["a-story-with-a-long-name.txt"])
    expect(page.locator(".snippet mark")).to_have_text("Needle")
    names(page).click()
    expect(body.locator("mark")).to_be_in_viewport()
    expect(body.locator(".line").nth(900)).to_contain_text("Needle")
    assert body.evaluate("it => it.scrollWidth <= it.clientWidth")
    close.click()
    expect(page).not_to_have_url(re.compile("card="))

    search.fill("docs/")
    names(page).first.click()
    body.evaluate("it => it.scrollTo(0, 5000)")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#detail-name")).to_have_text("b.txt")
    expect(body).to_have_js_property("scrollTop", 0)
    page.go_back()

    search.fill("tune")
    names(page).click()
    expect(body).to_contain_text("MUS music, which a browser cannot play.")
    midi = page.get_by_role("link", name="Save tune.mid").get_attribute("href")
    assert Path(sys.argv[2], midi or "").read_bytes().startswith(b"MThd")
    page.go_back()

    search.fill("long.lmp")
    page.get_by_label("Play long.lmp").click()
    page.get_by_label("Stop long.lmp").click()
    assert page.evaluate("player.paused")

    search.fill("")
    page.get_by_label("State").select_option("unused")
    expect(names(page).filter(has_text="humm.wav")).to_have_count(1)
    expect(names(page).filter(has_text="LAMPA0")).to_have_count(0)
    page.get_by_label("State").select_option("findings")
    names(page).filter(has_text="sndinfo.txt").click()
    expect(body.locator(".findings")).to_contain_text("line 1: there is no sound")
    page.go_back()

    page.get_by_label("State").select_option("")
    page.set_viewport_size({"width": 390, "height": 800})
    names(page).first.click()
    forward = page.get_by_label("Next")
    place = box(forward)
    for _ in range(page.evaluate("GALLERY.cards.length")):
        forward.click()
        assert box(forward) == place


def markup(page: Page) -> None:
    expect(page).to_have_title("&lt;.pk3")
    expect(names(page)).to_have_text(["<i>a.txt", "<i>"])
    names(page).first.click()
    text = page.locator("#detail pre").text_content()
    assert text == "</script><i>\"'`${1}\u2028&amp;", text
    page.keyboard.press("ArrowRight")
    expect(page.locator("#detail-facts")).to_contain_text("<i>b.wad")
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
    scenario = {
        it.__name__: it for it in (demo, marks, mod, markup, freedoom, screenshot)
    }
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
