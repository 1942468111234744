"""What each page of the built book weighs, and how long its slowest slider step takes."""

import argparse
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from tools.browser import DESKTOP, chromium, gzipped_weight, read, serve
from tools.checks.contents import notebooks

# A message posted from an animation frame arrives once that frame has been painted.
_TIME_STEPS = """async control => {
    const painted = () => new Promise(done => requestAnimationFrame(() => {
        const {port1, port2} = new MessageChannel();
        port1.onmessage = done;
        port2.postMessage(null);
    }));
    const move = async position => {
        const start = performance.now();
        control.value = position;
        control.dispatchEvent(new Event("input", {bubbles: true}));
        await painted();
        return performance.now() - start;
    };
    control.scrollIntoView({behavior: "instant"});
    scrollBy({top: -50, behavior: "instant"});
    await painted();
    const first = +control.value, positions = +control.max + 1, times = [];
    for (let step = 1; step <= positions; step++)
        times.push(await move((first + step) % positions));
    return times;
}"""


def step_times(page: Page) -> list[float]:
    """Milliseconds from input to painted frame, as each control goes once through its values."""
    controls = page.locator(".slm-slider input").all()
    return [time for control in controls for time in control.evaluate(_TIME_STEPS)]


def main() -> None:
    """Print a row as each page is measured."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", help="parts of the pages' names; default: all")
    parser.add_argument("--site", type=Path, default=Path("_build/html"))
    arguments = parser.parse_args()
    if not (arguments.site / "index.html").is_file():
        parser.error(f"There is no book in {arguments.site}: run `make book` first.")
    names = [name for name in notebooks() if any(part in name for part in arguments.pages or [""])]
    if not names:
        parser.error(f"No page's name holds {' or '.join(arguments.pages)}.")

    print("| Page | Gzipped (kB) | Slider steps | Median (ms) | Slowest (ms) |")
    print("|---|--:|--:|--:|--:|", flush=True)
    with serve(arguments.site) as address, chromium() as browser:
        for name in names:
            with browser.new_page(viewport=DESKTOP) as page:
                read(page, f"{address}{name}.html")
                weight, times = gzipped_weight(page), step_times(page)
            steps = f"{median(times):.0f} | {max(times):.0f}" if times else "– | –"
            print(f"| {name} | {weight / 1000:.0f} | {len(times)} | {steps} |", flush=True)


if __name__ == "__main__":
    main()
