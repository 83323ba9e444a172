"""A property that is made at its first use."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_making = threading.RLock()


class once(Generic[T]):  # noqa: N801 (it is a decorator)
    """Like `cached_property`, but only one thread makes it. After that it is a plain attribute."""

    def __init__(self, make: Callable[[Any], T]) -> None:
        self._make = make

    def __get__(self, instance: object, owner: type | None = None) -> T:
        with _making:
            if self._make.__name__ not in vars(instance):
                vars(instance)[self._make.__name__] = self._make(instance)
            made: T = vars(instance)[self._make.__name__]
        return made
