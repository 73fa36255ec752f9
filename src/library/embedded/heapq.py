"""Priority queues kept in lists."""

from _heapq import heapify, heappop, heappush, heappushpop, heapreplace

__all__ = 'heapify heappop heappush heappushpop heapreplace merge nlargest nsmallest'.split()

_BATCH = 4096


def _best(count, iterable, key, reverse):
    """Sorts in batches, so that a long stream is never held whole."""
    count = max(count, 0)
    limit = 2 * count + _BATCH
    kept = []
    for item in iterable if count else ():
        kept.append(item)
        if len(kept) == limit:
            kept.sort(key=key, reverse=reverse)
            del kept[count:]
    kept.sort(key=key, reverse=reverse)
    return kept[:count]


def nsmallest(n, iterable, key=None):
    return _best(n, iterable, key, False)


def nlargest(n, iterable, key=None):
    return _best(n, iterable, key, True)


def merge(*iterables):
    """Yield the items of several sorted streams in order."""
    heads = []

    def advance(rank, stream):
        for item in stream:
            heappush(heads, (item, rank, stream))
            break

    for rank, iterable in enumerate(iterables):
        advance(rank, iter(iterable))
    while heads:
        item, rank, stream = heappop(heads)
        yield item
        advance(rank, stream)
