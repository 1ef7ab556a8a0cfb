"""The module BigWorld, as a base script sees it."""

from collections.abc import Callable
from typing import Any

from . import native
from .errors import guard
from .importing import run_as
from .parts import Part, create
from .shared import Entities, SharedData

__all__ = ["Base", "LOG_ON_ACCEPT", "LOG_ON_REJECT", "LOG_ON_WAIT_FOR_DESTROY", "Proxy", "baseAppData", "component",
           "createBase", "createBaseAnywhere", "createBaseAnywhereFromDB", "createBaseAnywhereFromDBID",
           "createBaseFromDB", "createBaseFromDBID", "createBaseLocally", "createEntity", "entities", "globalBases"]

Callback = Callable[..., object] | None

LOG_ON_REJECT, LOG_ON_ACCEPT, LOG_ON_WAIT_FOR_DESTROY = range(3)

component = "base"
entities = Entities("base")
globalBases = SharedData(of_bases=True)
baseAppData: dict[object, object] = {}


def later(callback: Callback, *args: object) -> None:
    if callback is not None:
        call = callback
        native.post(lambda: call(*args))


class Base(Part):
    cell = property(native.cell_of)
    hasCell = property(native.has_cell)
    databaseID = property(native.database_id)

    @property
    def cellData(self) -> Any:
        if native.cell_of(self) is not None:
            raise AttributeError("there is no cellData while the entity has a cell part")
        if "cellData" not in vars(self):
            vars(self)["cellData"] = native.cell_data(self)
        native.mark_unsaved(self)
        return vars(self)["cellData"]

    @cellData.setter
    def cellData(self, data: dict[str, object]) -> None:
        native.set_cell_data(self, data)
        vars(self)["cellData"] = data

    def createCellEntity(self, nearbyMB: object = None) -> None:
        self._bw_create_cell(native.create_cell, nearbyMB)

    def createInDefaultSpace(self) -> None:
        self.cellData["spaceID"] = native.DEFAULT_SPACE
        self._bw_create_cell(native.create_cell, None)

    def createInNewSpace(self, shouldPreferThisMachine: object = False) -> None:
        self._bw_create_cell(native.create_in_new_space)

    def destroyCellEntity(self) -> None:
        native.destroy_cell(self)

    def destroy(self, deleteFromDB: bool = False, writeToDB: bool = True) -> None:
        native.destroy_base(self, deleteFromDB, writeToDB)

    def writeToDB(self, callback: Callback = None, shouldAutoLoad: bool | None = None) -> None:
        native.write(self, callback, shouldAutoLoad)

    def setAside(self) -> list[tuple[str, Any]]:
        """What its record keeps although the definitions have no place for it, as names and values."""
        return native.set_aside(self)

    def registerGlobally(self, key: object, callback: Callback = None) -> None:
        later(callback, native.register(self, key))

    def deregisterGlobally(self, key: object) -> None:
        if not native.deregister(self, key):
            raise KeyError(key)

    def _bw_create_cell(self, ask: Callable[..., None], *args: object) -> None:
        if "cellData" in vars(self):
            native.set_cell_data(self, vars(self)["cellData"])
        ask(self, *args)
        vars(self).pop("cellData", None)

    def _bw_leave(self) -> None:
        native.post(lambda: self)  # Its last write comes after this, and calls onWriteToDB().
        super()._bw_leave()

    def _bw_parts(self) -> list[Part]:
        return [part for part in (self, native.parts("cell").get(native.id_of(self))) if part is not None]

    def _bw_before_write(self) -> bool:
        """Whether _bw_write() has anything to add."""
        self._bw_settle()
        cell = native.parts("cell").get(native.id_of(self))
        for part in self._bw_parts():
            part._bw_stay_unsaved()
        if cell is not None and hasattr(cell, "onWriteToDB"):
            return True
        listeners = self, *self._bw_attached()
        return (bool(cell is not None and cell._bw_settle()) or "cellData" in vars(self)
                or bool(self._bw_stale) or any(hasattr(each, "onWriteToDB") for each in listeners))

    def _bw_write(self, cell_data: dict[str, object]) -> None:
        cell_data.update(vars(self).get("cellData", ()))
        if (cell := native.parts("cell").get(native.id_of(self))) is not None:
            run_as("cell", guard, cell._bw_hear, "onWriteToDB")
            cell._bw_settle()
            for name in cell_data.keys() - {"position", "direction", "spaceID"}:
                cell_data[name] = native.copy_property(cell, name)
        guard(self._bw_hear, "onWriteToDB", cell_data)
        self._bw_settle()

    def _bw_after_write(self) -> None:
        """Raises if the record lacks changes, so that the write counts as failed."""
        if stale := sorted(name for part in self._bw_parts() for name in part._bw_stale
                           if native.is_persistent(self, name)):
            raise ValueError(f"{self!r} is saved with the last good value of {', '.join(map(repr, stale))}")


class Proxy(Base):
    hasClient = property(native.has_client)
    accountName = property(native.account_name)

    def giveClientTo(self, proxy: Any) -> None:
        is_mailbox = isinstance(proxy, native.Mailbox)
        native.give_client(self, entities[proxy.id] if is_mailbox else proxy)

    def _bw_log_on_attempt(self, address: str, port: int, data: str) -> Any:
        if not hasattr(self, "onLogOnAttempt"):
            return LOG_ON_ACCEPT
        verdict = self._bw_hear("onLogOnAttempt", address, port, data)
        if verdict not in (LOG_ON_REJECT, LOG_ON_ACCEPT, LOG_ON_WAIT_FOR_DESTROY):
            raise ValueError(f"{self!r}.onLogOnAttempt returned {verdict!r}, which is no LOG_ON_ constant")
        return verdict


def createBaseLocally(typeName: str, /, *dicts: dict[str, object], **properties: object) -> Any:
    given = {name: value for each in (*dicts, properties) for name, value in each.items()}
    return create(native.create_base, typeName, given)


def createBaseAnywhere(typeName: str, /, *args: Any, **properties: object) -> None:
    """The arguments are dicts of properties, and perhaps a callback at the end."""
    callback = args[-1] if args and callable(args[-1]) else None
    made = createBaseLocally(typeName, *(each for each in args if each is not None and each is not callback),
                             **properties)
    later(callback, native.mailbox(made) if made.id in entities else None)


def createBaseFromDB(typeName: str, name: object, callback: Callback = None) -> None:
    native.load_named(typeName, name, callback)


def createBaseFromDBID(typeName: str, dbID: int, callback: Callback = None) -> None:
    native.load(typeName, dbID, callback)


def _given_mailbox(callback: Callback) -> Callback:
    if callback is None:
        return None
    call = callback
    return lambda base, id, was_active: call(native.mailbox(base), id, was_active)


def createBaseAnywhereFromDB(typeName: str, name: object, callback: Callback = None) -> None:
    native.load_named(typeName, name, _given_mailbox(callback))


def createBaseAnywhereFromDBID(typeName: str, dbID: int, callback: Callback = None) -> None:
    native.load(typeName, dbID, _given_mailbox(callback))


createBase = createEntity = createBaseLocally
