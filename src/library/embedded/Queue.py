"""Queues through which threads pass work to one another."""

import heapq as _heapq
import thread as _thread
import threading as _threading
from _collections import deque

__all__ = ['Empty', 'Full', 'Queue', 'PriorityQueue', 'LifoQueue']


class Empty(Exception):
    pass


class Full(Exception):
    pass


def _wait_while(is_hindered, changed, block, timeout, problem):
    """Waits on the condition `changed` until nothing is in the way, or raises `problem`."""
    if block and timeout is not None:
        if timeout < 0:
            raise ValueError("'timeout' must be a non-negative number")
        deadline = _thread._clock() + timeout
    while is_hindered():
        if not block:
            raise problem
        elif timeout is None:
            changed.wait()
        elif not changed._notified_within(deadline - _thread._clock()) and is_hindered():
            raise problem


class Queue:
    def __init__(self, maxsize=0):
        self.maxsize = maxsize
        self._init(maxsize)
        self.mutex = _threading.Lock()
        self.not_empty, self.not_full, self.all_tasks_done = [_threading.Condition(self.mutex) for _ in range(3)]
        self.unfinished_tasks = 0

    def __is_empty(self):
        return not self._qsize()

    def __is_full(self):
        return 0 < self.maxsize == self._qsize()

    def qsize(self):
        with self.mutex:
            return self._qsize()

    def empty(self):
        with self.mutex:
            return self.__is_empty()

    def full(self):
        with self.mutex:
            return self.__is_full()

    def put(self, item, block=True, timeout=None):
        with self.mutex:
            if self.maxsize > 0:
                _wait_while(self.__is_full, self.not_full, block, timeout, Full)
            self._put(item)
            self.unfinished_tasks += 1
            self.not_empty.notify()

    def get(self, block=True, timeout=None):
        with self.mutex:
            _wait_while(self.__is_empty, self.not_empty, block, timeout, Empty)
            item = self._get()
            self.not_full.notify()
            return item

    def put_nowait(self, item):
        return self.put(item, False)

    def get_nowait(self):
        return self.get(False)

    def task_done(self):
        with self.mutex:
            if self.unfinished_tasks < 1:
                raise ValueError('task_done() called too many times')
            self.unfinished_tasks -= 1
            if not self.unfinished_tasks:
                self.all_tasks_done.notify_all()

    def join(self):
        with self.mutex:
            while self.unfinished_tasks:
                self.all_tasks_done.wait()

    # A subclass keeps its items in another order by overriding these four.

    def _init(self, maxsize):
        self.queue = deque()

    def _qsize(self, len=len):
        return len(self.queue)

    def _put(self, item):
        self.queue.append(item)

    def _get(self):
        return self.queue.popleft()


class PriorityQueue(Queue):
    def _init(self, maxsize):
        self.queue = []

    def _put(self, item, heappush=_heapq.heappush):
        heappush(self.queue, item)

    def _get(self, heappop=_heapq.heappop):
        return heappop(self.queue)


class LifoQueue(Queue):
    def _init(self, maxsize):
        self.queue = []

    def _get(self):
        return self.queue.pop()
