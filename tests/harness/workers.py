"""What the workers that run tests side by side share."""

import contextlib
import fcntl
import functools
import pickle
import re

import pytest

from .places import RUN


@contextlib.contextmanager
def locked(name, alone=True):
    with open(RUN / f"{name}.lock", "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
        yield


def shared(step):
    """Like a fixture for the session, but shared by the workers: the first to need it runs it.

    The others wait for its result, and fail or are skipped as it was.
    """

    @functools.wraps(step)
    def get(*arguments):
        __tracebackhide__ = True
        name = re.sub(
            r"[^\w.]+", "-", " ".join([step.__module__, step.__qualname__, *map(str, arguments)])
        )
        record = RUN / f"{name}.result"
        with locked(name):
            if not record.exists():
                ending = pytest.fail, f"the shared step {name} has failed in another test"
                try:
                    ending = None, step(*arguments)
                except pytest.skip.Exception as reason:
                    ending = pytest.skip, str(reason)
                finally:
                    record.write_bytes(pickle.dumps(ending))
            end, value = pickle.loads(record.read_bytes())
        return end(value) if end else value

    return get
