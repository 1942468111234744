"""What a reader in dark mode gets on paper, and has on the screen afterwards."""

from playwright.sync_api import expect

from tools.browser import settle

BLACK, WHITE = "rgb(0, 0, 0)", "rgb(255, 255, 255)"


def test_paper_is_white_and_shows_the_setting_the_results_and_the_solutions(page, site):
    page.add_init_script("localStorage.setItem('mode', 'dark')")
    page.goto(f"{site}chapters/4-naive-bayes/estimation.html", timeout=120_000)
    slider = page.locator(".slm-slider").filter(has=page.get_by_label("λ", exact=True))
    control = slider.locator("input")
    control.press("End")
    frame = slider.locator(".slm-frame").last
    solution = page.locator(".solution > section").first
    result = page.locator("details.below-input .cell_output").first
    prose = page.locator("article.bd-article > section > p").first

    def check_the_screen():
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
        expect(solution).to_be_hidden()
        expect(result).to_be_hidden()

    check_the_screen()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    settle(page)
    expect(page.locator("body")).to_have_css("background-color", WHITE)
    for text in (prose, frame):
        expect(text).to_have_css("color", BLACK)
    for shown in (solution, result, frame):
        expect(shown).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_have_count(1)
    expect(page.get_by_text("Show the code").filter(visible=True)).to_have_count(0)
    expect(slider.locator(".slm-value")).to_be_visible()
    expect(slider.locator(".slm-value")).to_have_text(control.get_attribute("aria-valuetext"))
    # The other frames leave no gap.
    assert slider.locator(".slm-frame").first.bounding_box() is None

    page.emulate_media(media="screen")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    check_the_screen()
