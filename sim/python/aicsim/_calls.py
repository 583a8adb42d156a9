"""Long calls of the library, made so that Ctrl-C works.

Python handles a signal only between bytecodes. So the call runs on a thread of its own, while the caller's thread waits
and serves the call's callbacks.
"""

from __future__ import annotations

import threading
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Callable, TypeVar

T = TypeVar("T")
_SIGNAL_CHECK_S = 0.1


class Caller:
    def __init__(self) -> None:
        self._tasks: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._changed = threading.Condition()
        self._served_count = 0
        self._has_left = False

    def ask(self, task: Callable[[], None]) -> bool:
        """For a callback: runs the task on the caller's thread. False if that has left with an exception."""
        with self._changed:
            awaited = self._served_count + 1
            self._tasks.put(task)
            self._changed.wait_for(lambda: self._has_left or self._served_count == awaited)
            return self._served_count == awaited

    def _next_task(self) -> Callable[[], None] | None:
        # A signal that comes just before the wait, or to another thread, does not end the wait.
        while True:
            try:
                return self._tasks.get(timeout=_SIGNAL_CHECK_S)
            except Empty:
                continue

    def _serve(self) -> None:
        while task := self._next_task():
            task()
            with self._changed:
                self._served_count += 1
                self._changed.notify()

    def call(self, work: Callable[[], T], cancel: Callable[[], None]) -> T:
        outcome: Future[T] = Future()

        def do_work() -> None:
            try:
                outcome.set_result(work())
            except Exception as failure:
                outcome.set_exception(failure)
            self._tasks.put(None)

        thread = threading.Thread(target=do_work, name="aicsim", daemon=True)
        try:
            thread.start()
            self._serve()
        except BaseException:
            cancel()
            with self._changed:
                self._has_left = True
                self._changed.notify()
            if thread.is_alive():
                thread.join()
            raise
        return outcome.result()
