"""The page in headless Chromium, as a reader uses it."""

import re
import shutil

import pytest

from spacy_targetsent.cli.main import main

pytestmark = pytest.mark.browser

ATTACK = "</script><!--<script>window.hit = 1</script><img src=x onerror='window.hit = 1'>\"'"
LONG_NAME = "International Federation of Very Long Names and Allied Trades, {} Branch"
# The width of A4 inside the page's margins, in CSS pixels.
A4_WIDTH = 688


@pytest.fixture(scope="module")
def page_path(tmp_path_factory, write_results, month):
    folder = tmp_path_factory.mktemp("page")
    posts = [*month, {"text": f"[+Acme] hello {ATTACK}", "author": ATTACK, "wave": ATTACK}]
    posts += [{"text": f"[-<script>hit=1</script>] said so {i}"} for i in range(2)]
    posts += [{"text": f"[+Acme] over [-Zeta] in round {i}"} for i in range(6)]
    for side in ("North", "South"):
        posts += [{"text": f"[={LONG_NAME.format(side)}] met {i} times"} for i in range(40)]
    posts += [{"text": f"[=@shop_{a}{b}] is open"} for a in "abcde" for b in "vwxyz"]
    posts += [{"text": "[-BA] is bad"}, {"text": "[+Bar Nestlé] is good"}]
    results, path = write_results(folder / "results.csv", posts), folder / "report.html"
    with pytest.raises(SystemExit, match="0"):
        main(["report", str(results), "-o", str(path), "--title", ATTACK, "--by", "wave"])
    return path


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(found, None))


@pytest.fixture
def page(browser, page_path):
    """Every test also shows that the page loads nothing and raises no error."""
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    page.set_default_timeout(10_000)
    events = []
    page.on("request", lambda request: events.append(request.url))
    page.on("pageerror", events.append)
    page.on("console", lambda message: events.append(message.text))
    page.goto(page_path.as_uri())
    yield page
    page.close()
    assert events == [page_path.as_uri()]


def shown_posts(page):
    return page.locator("#posts blockquote").all_inner_texts()


def test_from_a_dip_in_the_chart_to_its_posts(page):
    canvas = page.locator("#target-0 canvas")
    lowest = """canvas => {
        const chart = Chart.getChart(canvas), nets = chart.data.datasets[0].data;
        const i = nets.indexOf(Math.min(...nets));
        const [point, bar] = [0, 3].map((set) => chart.getDatasetMeta(set).data[i]);
        return [point.x, point.y, bar.x, chart.scales.x.getPixelForValue(i), chart.data.labels[i]];
    }"""
    x, y, bar_x, tick_x, tick = canvas.evaluate(lowest)
    assert (tick, bar_x, tick_x) == ("14 Mar", pytest.approx(x, abs=1), pytest.approx(x, abs=1))
    canvas.hover(position={"x": x, "y": y})
    tooltip = "() => Chart.getChart(document.querySelector('canvas')).tooltip.body?.[0].lines"
    assert "lost my bag: 42 posts" in page.wait_for_function(tooltip).json_value()

    canvas.click(position={"x": x, "y": y})
    page.wait_for_selector("#posts[open]")
    assert page.inner_text("#posts-count").startswith("50 posts.")
    page.select_option("#posts [name=label]", label="negative")
    page.click("#posts .more")
    assert len(shown_posts(page)) == 42
    assert all("bag" in text or "luggage" in text for text in shown_posts(page))
    assert set(page.locator("#posts mark.name").all_inner_texts()) == {"Acme"}
    assert {"bag", "luggage"} <= set(page.locator("#posts mark.term").all_inner_texts())


@pytest.mark.parametrize(
    ("link", "title", "n_posts"),
    [
        ("#headlines a:text('lost my bag')", "Acme: lost my bag", 42),
        ("#ranking .standing:has-text('Zeta') .bar .positive", "Zeta", 62),
        ("#target-1 .name a:text('on hold')", "Zeta: kept me on hold", 62),
        ("#groups .group:has-text('Zeta') a:text('early')", "Zeta", 104),
        ("#matchups a:text('better in 6')", "Acme over Zeta", 6),
    ],
)
def test_every_number_leads_to_its_posts(page, link, title, n_posts):
    page.click(link)
    assert page.inner_text("#posts-title") == title
    assert page.inner_text("#posts-count").startswith(f"{n_posts} posts.")
    page.keyboard.press("Escape")
    assert page.locator("#posts").is_hidden()


def test_markup_stays_text(page):
    assert page.inner_text("h1") == ATTACK
    page.fill("#search", "hello")
    page.click("#search-posts")
    assert "<script>window.hit = 1</script>" in shown_posts(page)[0]
    assert ATTACK[:60] in page.inner_text("#posts .post .note")
    assert "<script>hit=1</script>" in page.locator("#targets td a").all_text_contents()
    assert page.evaluate("[window.hit, document.images.length, document.scripts.length]") == [
        None,
        0,
        5,
    ]


def test_search_finds_every_listed_target_by_whole_words(page):
    def found(words):
        page.fill("#search", words)
        return page.locator("#targets tbody tr:visible td:first-child > a").all_inner_texts()

    assert len(found("")) == 15
    assert found("shop_ez") == found("@SHOP_EZ") == ["@shop_ez"]
    assert found("@ba") == ["BA"]
    assert found("nestle") == ["Bar Nestlé"]
    assert found("acm") == []
    page.select_option("#leaning", "negative")
    assert found("") == ["Zeta"]
    page.select_option("#leaning", "")
    found("nestle")
    page.click("#targets tr:visible a:text('Why')")
    assert page.locator(".target:visible h3").last.inner_text() == "Bar Nestlé"


def assert_legible(page, width):
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    cramped = """() => [...document.querySelectorAll(".name, td:first-child, .chart, .tile")]
        .filter((cell) => cell.checkVisibility() && cell.tagName !== "MARK")
        .filter((cell) => cell.offsetWidth < 110 || cell.scrollWidth > cell.clientWidth + 1)
        .map((cell) => cell.outerHTML)"""
    assert page.evaluate(cramped) == []
    assert {LONG_NAME.format("North"), LONG_NAME.format("South")} <= set(
        page.locator("#ranking .name").all_inner_texts()
    )


@pytest.mark.parametrize("width", [390, 700, 1400])
def test_the_page_is_legible_at_each_width(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.wait_for_function(
        """() => [...document.querySelectorAll(".target:not([hidden]) canvas")]
            .every((canvas) => Math.abs(canvas.offsetWidth - canvas.parentNode.offsetWidth) < 2)"""
    )
    assert_legible(page, width)
    page.click("#ranking .name a")
    assert page.locator("#posts").bounding_box()["width"] <= width


def test_the_page_prints_on_a4(page):
    page.set_viewport_size({"width": A4_WIDTH, "height": 1000})
    page.emulate_media(media="print")
    assert_legible(page, A4_WIDTH)
    assert page.locator("#search").is_hidden()
    pdf = page.pdf(prefer_css_page_size=True)
    sizes = re.findall(rb"/MediaBox \[0 0 (\d+)\S* (\d+)", pdf)
    assert set(sizes) == {(b"594", b"841")}
    assert len(sizes) <= 6
