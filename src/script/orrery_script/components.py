"""Components: named bundles of members within an entity, whose own members are called COMPONENT.NAME."""

from typing import Any

from . import native


class ComponentMailbox:
    def __init__(self, mailbox: native.Mailbox, name: str) -> None:
        self._mailbox = mailbox
        self._name = name

    def __getattr__(self, member: str) -> Any:
        if member.startswith("_"):
            raise AttributeError(member)
        if member in ("base", "cell", "client"):
            return getattr(getattr(self._mailbox, member), self._name)
        return self._mailbox.id if member == "id" else getattr(self._mailbox, f"{self._name}.{member}")


def owners_property(name: str) -> property:
    return property(lambda self: getattr(self.owner, f"{self.name}.{name}"),
                    lambda self, value: setattr(self.owner, f"{self.name}.{name}", value))


def components_method(component: str, name: str) -> Any:
    return lambda self, *args: getattr(vars(self)[component], name)(*args)


def _owners_mailbox(route: str) -> property:
    def get(self: "EntityComponent") -> Any:
        mailbox = getattr(self.owner, route)
        return None if mailbox is None else ComponentMailbox(mailbox, self.name)

    return property(get)


class EntityComponent:
    """It hears its owner's hooks, and onAttached(owner) and onDetached(owner)."""

    owner: Any
    name: str
    _bw_timers: dict[int, tuple[object, bool]]

    base = _owners_mailbox("base")
    cell = _owners_mailbox("cell")
    client = _owners_mailbox("client")
    allClients = _owners_mailbox("allClients")
    otherClients = _owners_mailbox("otherClients")

    @property
    def ownerID(self) -> int:
        return native.id_of(self.owner)

    @property
    def isDestroyed(self) -> bool:
        return native.is_destroyed(self.owner)

    def addTimer(self, initialOffset: float, repeatOffset: float = 0, userArg: object = 0) -> int:
        id = native.add_timer(self.owner, initialOffset, repeatOffset, native.COMPONENT_TIMER)
        self._bw_timers[id] = userArg, repeatOffset > 0
        return id

    def delTimer(self, id: int) -> bool:
        return self._bw_timers.pop(id, None) is not None and native.del_timer(self.owner, id)
