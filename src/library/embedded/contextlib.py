"""Ways to make context managers."""

import sys
from functools import wraps


class GeneratorContextManager(object):
    """Runs a generator up to its yield on entry, and on to its end on exit."""

    def __init__(self, gen):
        self.gen = gen

    def __enter__(self):
        for value in self.gen:
            return value
        raise RuntimeError("generator didn't yield")

    def __exit__(self, kind, value, traceback):
        if kind is None:
            for _ in self.gen:
                raise RuntimeError("generator didn't stop")
            return False
        if not isinstance(value, kind):
            arguments = () if value is None else value if isinstance(value, tuple) else (value,)
            value = kind(*arguments)
        try:
            self.gen.throw(kind, value, traceback)
        except:
            raised = sys.exc_info()[1]
            if raised is value or isinstance(raised, StopIteration):
                return raised is not value
            raise
        raise RuntimeError("generator didn't stop after throw()")


def contextmanager(func):
    """Turn a generator function that yields once into a maker of context managers."""
    return wraps(func)(lambda *args, **kwargs: GeneratorContextManager(func(*args, **kwargs)))


@contextmanager
def nested(*managers):
    if not managers:
        yield []
        return
    with managers[0] as first, nested(*managers[1:]) as rest:
        yield [first] + rest


class closing(object):
    def __init__(self, thing):
        self.thing = thing

    def __enter__(self):
        return self.thing

    def __exit__(self, *exception):
        self.thing.close()
