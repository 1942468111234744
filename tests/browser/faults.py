"""What can be wrong with a page in the browser. Each function gives a list that should be empty."""


def watch(page, site):
    """A list that fills with outside requests, missing files and errors as the page is used."""
    faults = []

    def refuse(route):
        faults.append(f"request leaves the site: {route.request.url}")
        route.abort()

    def note_error(message):
        if message.type == "error":
            faults.append(f"console error: {message.text} {message.location['url']}")

    page.route(lambda url: not url.startswith(site), refuse)
    page.on("console", note_error)
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    return faults


def maths_faults(element):
    """Formulas inside the element that MathJax refused or never saw, hidden frames included."""
    return element.evaluate(
        r"""root => {
            const texts = selector => [...root.querySelectorAll(selector)].map(e => e.textContent);
            const prose = root.cloneNode(true);
            prose.querySelectorAll("mjx-container, pre, code, script, style")
                .forEach(e => e.remove());
            const tex = /(\\[(\[]|\\[a-zA-Z]{2,}|\$\$|\$[^\s$]([^$\n]*[^\s$])?\$(?!\d)).{0,40}/g;
            return [
                ...texts("merror").map(text => `broken maths: ${text}`),
                // MathJax reports no error for a command it does not know: it prints it in red.
                ...texts("mtext[mathcolor=red]").map(text => `unknown command: ${text}`),
                ...(prose.textContent.match(tex) ?? []).map(text => `raw maths: ${text}`),
            ];
        }"""
    )


def sideways_scrolling(page):
    """Boxes round the article that are too narrow: the theme may scroll one of them, not <html>."""
    return page.locator("article.bd-article").evaluate(
        """article => {
            const faults = [];
            for (let box = article; box; box = box.parentElement) {
                const scrolls = !box.parentElement || getComputedStyle(box).overflowX !== "visible";
                if (scrolls && box.scrollWidth > box.clientWidth)
                    faults.push(`${box.localName}.${box.className} holds ${box.scrollWidth} px`);
            }
            return faults;
        }"""
    )
