"""Threads, and the ways in which they wait for one another."""

import sys as _sys
import thread as _thread
import traceback as _traceback
from _collections import deque as _deque
from itertools import count as _count

__all__ = [
    'activeCount', 'active_count', 'Condition', 'currentThread', 'current_thread', 'enumerate', 'Event', 'Lock',
    'RLock', 'Semaphore', 'BoundedSemaphore', 'Thread', 'Timer', 'setprofile', 'settrace', 'local', 'stack_size',
]

Lock = _thread.allocate_lock
ThreadError = _thread.error
local = _thread._local
stack_size = _thread.stack_size
_get_ident = _thread.get_ident

_active = {}
_numbers = _count(1)
_trace_hook = _profile_hook = None


def settrace(func):
    global _trace_hook
    _trace_hook = func


def setprofile(func):
    global _profile_hook
    _profile_hook = func


class _RLock(object):
    def __init__(self, verbose=None):
        self.__lock = Lock()
        self.__owner = None
        self.__level = 0

    def __repr__(self):
        owner = _active[self.__owner].name if self.__owner in _active else self.__owner
        return '<%s owner=%r count=%d>' % (type(self).__name__, owner, self.__level)

    def acquire(self, blocking=1):
        if self._is_owned():
            self.__level += 1
            return 1
        if not self.__lock.acquire(blocking):
            return False
        self.__owner, self.__level = _get_ident(), 1
        return True

    __enter__ = acquire

    def release(self):
        if not self._is_owned():
            raise RuntimeError('cannot release un-acquired lock')
        self.__level -= 1
        if not self.__level:
            self._release_save()

    def __exit__(self, *exception):
        self.release()

    def _is_owned(self):
        return self.__owner == _get_ident()

    def _release_save(self):
        level, self.__level, self.__owner = self.__level, 0, None
        self.__lock.release()
        return level

    def _acquire_restore(self, level):
        self.__lock.acquire()
        self.__owner, self.__level = _get_ident(), level


class _Condition(object):
    def __init__(self, lock=None, verbose=None):
        self.__lock = lock = RLock() if lock is None else lock
        self.__waiters = _deque()
        self.acquire, self.release = lock.acquire, lock.release
        for name in '_is_owned', '_release_save', '_acquire_restore':
            if hasattr(lock, name):
                setattr(self, name, getattr(lock, name))

    def __repr__(self):
        return '<Condition(%s, %d)>' % (self.__lock, len(self.__waiters))

    def __enter__(self):
        return self.__lock.__enter__()

    def __exit__(self, *exception):
        return self.__lock.__exit__(*exception)

    def _is_owned(self):
        was_free = self.acquire(0)
        if was_free:
            self.release()
        return not was_free

    def _release_save(self):
        self.release()

    def _acquire_restore(self, saved):
        self.acquire()

    def wait(self, timeout=None):
        self._notified_within(timeout)

    def _notified_within(self, timeout):
        if not self._is_owned():
            raise RuntimeError('cannot wait on un-acquired lock')
        gate = Lock()
        gate.acquire()
        self.__waiters.append(gate)
        saved = self._release_save()
        is_notified = False
        try:
            is_notified = gate.acquire() if timeout is None else _thread._acquire_within(gate, timeout)
        finally:
            self._acquire_restore(saved)
            if not is_notified and gate in self.__waiters:
                self.__waiters.remove(gate)
        return is_notified

    def notify(self, n=1):
        if not self._is_owned():
            raise RuntimeError('cannot notify on un-acquired lock')
        while self.__waiters and n > 0:
            self.__waiters.popleft().release()
            n -= 1

    def notify_all(self):
        self.notify(len(self.__waiters))

    notifyAll = notify_all


class _Semaphore(object):
    def __init__(self, value=1, verbose=None):
        if value < 0:
            raise ValueError('semaphore initial value must be >= 0')
        self.__value = value
        self.__raised = Condition(Lock())

    def acquire(self, blocking=1):
        with self.__raised:
            while not self.__value:
                if not blocking:
                    return False
                self.__raised.wait()
            self.__value -= 1
            return True

    __enter__ = acquire

    def release(self):
        with self.__raised:
            self._check_release(self.__value)
            self.__value += 1
            self.__raised.notify()

    def _check_release(self, value):
        pass

    def __exit__(self, *exception):
        self.release()


class _BoundedSemaphore(_Semaphore):
    def __init__(self, value=1, verbose=None):
        _Semaphore.__init__(self, value)
        self._initial_value = value

    def _check_release(self, value):
        if value >= self._initial_value:
            raise ValueError('Semaphore released too many times')


class _Event(object):
    def __init__(self, verbose=None):
        self.__is_set = False
        self.__changed = Condition(Lock())

    def is_set(self):
        return self.__is_set

    isSet = is_set

    def set(self):
        with self.__changed:
            self.__is_set = True
            self.__changed.notify_all()

    def clear(self):
        self.__is_set = False

    def wait(self, timeout=None):
        with self.__changed:
            if not self.__is_set:
                self.__changed.wait(timeout)
            return self.__is_set


class Thread(object):
    __is_initialized = False

    def __init__(self, group=None, target=None, name=None, args=(), kwargs=None, verbose=None):
        assert group is None, 'group argument must be None for now'
        self.__target, self.__args, self.__kwargs = target, args, {} if kwargs is None else kwargs
        self.__name = str(name or 'Thread-%d' % next(_numbers))
        self.__is_daemon = self._set_daemon()
        self.__ident = None
        self.__ended = Event()
        self.__is_initialized = True

    def _set_daemon(self):
        return current_thread().daemon

    def __require_init(self, problem):
        if not self.__is_initialized:
            raise problem('Thread.__init__() not called')

    def __repr__(self):
        self.__require_init(AssertionError)
        words = ['initial' if self.__ident is None else 'stopped' if self.__ended.is_set() else 'started']
        words += ['daemon'] * bool(self.__is_daemon) + [str(self.__ident)] * (self.__ident is not None)
        return '<%s(%s, %s)>' % (type(self).__name__, self.__name, ' '.join(words))

    def start(self):
        if not self.__is_initialized:
            raise RuntimeError('thread.__init__() not called')
        if self.__ident is not None:
            raise RuntimeError('threads can only be started once')
        has_begun = Lock()
        has_begun.acquire()
        _thread.start_new_thread(self.__bootstrap, (has_begun,))
        has_begun.acquire()

    def run(self):
        try:
            if self.__target:
                self.__target(*self.__args, **self.__kwargs)
        finally:
            self.__target = self.__args = self.__kwargs = None

    def __bootstrap(self, has_begun):
        self._register()
        has_begun.release()
        try:
            self.__run_with_hooks()
        except SystemExit:
            pass
        except:
            if _sys is not None:
                _sys.stderr.write('Exception in thread %s:\n%s\n' % (self.name, _traceback.format_exc()))
        # A daemon may outlive the globals of this module.
        if _sys is not None:
            _sys.exc_clear()
            _active.pop(self.__ident, None)
            self._mark_ended()

    def __run_with_hooks(self):
        try:
            _sys.settrace(_trace_hook)
            _sys.setprofile(_profile_hook)
            self.run()
        finally:
            if _sys is not None:
                _sys.setprofile(None)
                _sys.settrace(None)

    def _register(self):
        self.__ident = _get_ident()
        _active[self.__ident] = self

    def _mark_ended(self):
        self.__ended.set()

    def join(self, timeout=None):
        self.__require_init(RuntimeError)
        if self.__ident is None:
            raise RuntimeError('cannot join thread before it is started')
        if self is current_thread():
            raise RuntimeError('cannot join current thread')
        self.__ended.wait(timeout)

    def is_alive(self):
        self.__require_init(AssertionError)
        return self.__ident is not None and not self.__ended.is_set()

    isAlive = is_alive

    @property
    def ident(self):
        self.__require_init(AssertionError)
        return self.__ident

    @property
    def name(self):
        self.__require_init(AssertionError)
        return self.__name

    @name.setter
    def name(self, name):
        self.__require_init(AssertionError)
        self.__name = str(name)

    @property
    def daemon(self):
        self.__require_init(AssertionError)
        return self.__is_daemon

    @daemon.setter
    def daemon(self, is_daemon):
        self.__require_init(RuntimeError)
        if self.__ident is not None:
            raise RuntimeError('cannot set daemon status of active thread')
        self.__is_daemon = is_daemon

    def getName(self):
        return self.name

    def setName(self, name):
        self.name = name

    def isDaemon(self):
        return self.daemon

    def setDaemon(self, daemonic):
        self.daemon = daemonic


class _Timer(Thread):
    def __init__(self, interval, function, args=[], kwargs={}):
        Thread.__init__(self)
        self.interval, self.function, self.args, self.kwargs = interval, function, args, kwargs
        self.finished = Event()

    def cancel(self):
        self.finished.set()

    def run(self):
        if not self.finished.wait(self.interval):
            self.function(*self.args, **self.kwargs)
        self.finished.set()


class _MainThread(Thread):
    def __init__(self):
        Thread.__init__(self, name='MainThread')
        self._register()

    def _set_daemon(self):
        return False


class _DummyThread(Thread):
    """Stands for a thread that was started through the module `thread`."""

    def __init__(self):
        Thread.__init__(self, name='Dummy-%d' % next(_numbers))
        self._register()

    def _set_daemon(self):
        return True

    def join(self, timeout=None):
        raise AssertionError('cannot join a dummy thread')


def _factory(kind):
    """In Python 2 these public names are functions, and the classes are private."""
    def make(*args, **kwargs):
        return kind(*args, **kwargs)
    make.__name__ = kind.__name__[1:]
    return make


RLock, Condition, Semaphore, BoundedSemaphore, Event, Timer = map(
    _factory, [_RLock, _Condition, _Semaphore, _BoundedSemaphore, _Event, _Timer])


def current_thread():
    thread = _active.get(_get_ident())
    return _DummyThread() if thread is None else thread


def active_count():
    return len(_active)


def enumerate():
    return [thread for _, thread in sorted(_active.items())]


currentThread, activeCount = current_thread, active_count
_main_thread = _MainThread()


def _shutdown():
    """The VM calls it after the main module, to wait for the threads that are no daemons."""
    _main_thread._mark_ended()
    while True:
        awaited = [thread for thread in enumerate() if thread.is_alive() and not thread.daemon]
        if not awaited:
            return
        for thread in awaited:
            thread.join()
