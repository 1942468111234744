"""Problems and keys as pages to print. ``page.css`` gives each a sheet of its own."""

from slm.show.inline import Format
from slm.show.problems.problem import Problem
from slm.show.working import Block


class Page(Block):
    """One sheet of paper. It is laid out at once, so that a long run can report its progress."""

    def __init__(self, kind: str, content: Block, top: str = "") -> None:
        self._content = content
        self._html = f'<section class="slm-{kind}">\n{top}{content.render("html")}\n</section>'

    def render(self, form: Format) -> str:
        """A section in HTML, and otherwise the content as it is."""
        return self._html if form == "html" else self._content.render(form)


def problem_page(problem: Problem) -> Page:
    """The statement, with spaces for a name and for the answers."""
    return Page("sheet", problem.sheet(), '<p class="slm-name">Name</p>\n')


def key_page(problem: Problem) -> Page:
    """The answers and the working."""
    return Page("key", problem.solution())
