"""Abstract base classes."""

from _weakref import ref


class _Classic:
    pass


_CLASS_TYPES = type, type(_Classic)
_INSTANCE_TYPE = type(_Classic())


def abstractmethod(function):
    function.__isabstractmethod__ = True
    return function


class abstractproperty(property):
    __isabstractmethod__ = True


class ABCMeta(type):
    """Makes classes that can adopt others, and cannot be called while a method is abstract."""

    # Any registration can change any class's answers, so it starts a new epoch.
    _epoch = 0

    def __new__(meta, name, bases, namespace):
        cls = super(ABCMeta, meta).__new__(meta, name, bases, namespace)
        members = dict(namespace)
        for base in bases:
            for inherited in getattr(base, '__abstractmethods__', ()):
                members.setdefault(inherited, getattr(cls, inherited, None))
        cls.__abstractmethods__ = frozenset(
            name for name in members if getattr(members[name], '__isabstractmethod__', False))
        cls._abc_adopted = []
        cls._abc_answers = {}
        return cls

    def register(cls, subclass):
        """Make `subclass` count as a subclass."""
        if not isinstance(subclass, _CLASS_TYPES):
            raise TypeError('Can only register classes')
        if not issubclass(subclass, cls):
            if issubclass(cls, subclass):
                raise RuntimeError('Refusing to create an inheritance cycle')
            cls._abc_adopted.append(ref(subclass, cls._abc_adopted.remove))
            ABCMeta._epoch += 1

    def __instancecheck__(cls, instance):
        claimed = getattr(instance, '__class__', type(instance))
        if cls.__subclasscheck__(claimed):
            return True
        actual = type(instance)
        return actual not in (claimed, _INSTANCE_TYPE) and cls.__subclasscheck__(actual)

    def __subclasscheck__(cls, subclass):
        answers = cls._abc_answers
        epoch, answer = answers.get(ref(subclass), (None, False))
        if not answer and epoch != ABCMeta._epoch:
            answer = _is_subclass(subclass, cls)
            answers[ref(subclass, answers.pop)] = ABCMeta._epoch, answer
        return answer


def _is_subclass(candidate, cls):
    verdict = cls.__subclasshook__(candidate)
    if verdict is not NotImplemented:
        return verdict
    if cls in getattr(candidate, '__mro__', ()):
        return True
    family = [adopted() for adopted in cls._abc_adopted] + type.__subclasses__(cls)
    return any(issubclass(candidate, member) for member in family if member is not None)
