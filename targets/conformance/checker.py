"""What the functions of checks/ are given: a binding, and ways to say what it must do."""

import contextlib
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from binding import Binding, BindingError, NotOffered
from comparing import difference


class Checker(Binding):
    def __init__(self, command: list[str], folder: Path) -> None:
        super().__init__(command, folder)
        self.count = 0
        self.problems: list[str] = []
        self.notes: list[str] = []

    def require(self, problem: str | None, label: str = "") -> None:
        """Counts a check, which has failed if there is a problem."""
        self.count += 1
        if problem:
            frames = (each for each in reversed(traceback.extract_stack()))
            place = next(each for each in frames if Path(each.filename).stem not in PLUMBING)
            self.problems.append(f"{label or f'{place.name}, line {place.lineno}'}: {problem}")

    def expect(self, got: Any, wanted: Any, label: str = "", tolerance: float = 0) -> None:
        self.require(difference(self.fetch(got), wanted, tolerance), label)

    @contextlib.contextmanager
    def fails(self, words: str = "", kind: str | None = None) -> Iterator[None]:
        """The body's last call must fail with a message that holds the words."""
        try:
            yield
        except BindingError as error:
            is_right = words in str(error) and kind in (None, error.kind)
            self.require(None if is_right else f"{error.kind} '{error}' is not {kind} '{words}'")
        else:
            self.require(f"there was no error that says '{words}'")

    def operator(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        """The first result of a registered operator, called by name."""
        return self.call_operator(name, [*arguments, *keywords.values()], [*keywords])[0]

    def settle(self) -> int:
        """The number of live handles, once the garbage has gone."""
        with contextlib.suppress(NotOffered):
            self.act("collect")
        return int(self.live_handles())


PLUMBING = {"checker", "contextlib"}
