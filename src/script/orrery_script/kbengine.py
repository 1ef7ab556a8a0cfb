"""Where the module KBEngine differs from BigWorld."""

import math
from typing import Any

from . import base, cell, native
from .vectors import Numbers


class Entity(base.Base):
    """A base."""

    client = property(lambda self: None)

    def createCellEntityInNewSpace(self, cellappIndex: object = None) -> None:
        self.createInNewSpace()

    def writeToDB(self, callback: base.Callback = None, shouldAutoLoad: bool | None = None,
                  dbInterfaceName: str = "default") -> None:
        native.write(self, callback, shouldAutoLoad)


class Proxy(Entity, base.Proxy):
    client = property(lambda self: native.client(self) if native.has_client(self) else None)

    def _bw_hear(self, hook: str, *args: object) -> Any:
        if hook == "onEntitiesEnabled":  # Its name in older games.
            super()._bw_hear("onClientEnabled")
        return super()._bw_hear(hook, *args)


class CellEntity(cell.CellPart):
    _bw_move_data: object = None

    client = property(lambda self: native.client(self) if native.has_witness(self) else None)
    cancelController = cell.CellPart.cancel
    setViewRadius = cell.CellPart.setAoIRadius
    getViewRadius = cell.CellPart.getAoIRadius

    def addProximity(self, rangeXZ: float, rangeY: float, userArg: int = 0) -> int:
        """A rangeY of 0 takes in any height."""
        return native.add_proximity(self, rangeXZ, userArg, rangeY or math.inf)

    def moveToPoint(self, destination: Numbers, velocity: float, distance: float, userData: object = None,
                    faceMovement: bool = True, moveVertically: bool = False) -> int:
        id = native.move_to_point(self, destination, velocity, distance, 0, faceMovement, moveVertically)
        return self._bw_moving(id, userData)

    def moveToEntity(self, destEntityID: int, velocity: float, distance: float, userData: object = None,
                     faceMovement: bool = True, moveVertically: bool = False) -> int:
        id = native.move_to_entity(self, destEntityID, velocity, distance, 0, faceMovement, moveVertically)
        return self._bw_moving(id, userData)

    def _bw_moving(self, id: int, user_data: object) -> int:
        self._bw_move_data = user_data
        native.hear_steps(self, any(hasattr(each, "onMove") for each in (self, *self._bw_attached())))
        return id

    def _bw_sprung(self, hook: str, other: object, range: float, height: float, id: int, user_arg: int) -> None:
        self._bw_hear(hook, other, range, 0.0 if height == math.inf else height, id, user_arg)

    def _bw_moved(self, event: str, id: int, user_arg: int) -> None:
        hook = {"step": "onMove", "arrival": "onMoveOver", "failure": "onMoveFailure"}[event]
        self._bw_hear(hook, id, self._bw_move_data)


def createEntityAnywhere(entityType: str, params: dict[str, object] | None = None,
                         callback: base.Callback = None) -> None:
    made = base.createBaseLocally(entityType, params or {})
    base.later(callback, made if made.id in base.entities else None)


def createEntityFromDBID(entityType: str, dbID: int, callback: base.Callback = None,
                         dbInterfaceName: str = "default") -> None:
    native.load(entityType, dbID, callback)


# All but `time` are what the usual KBEDebug.py logs with.
_BOTH: dict[str, object] = {
    "time": lambda: round(native.time() * native.tick_rate()),
    "publish": lambda: 0,
    "scriptLogType": lambda level: None,
    **{f"LOG_TYPE_{level}": number for number, level in enumerate(("NORMAL", "INFO", "ERR", "DBG", "WAR"))},
}
DIFFERENCES: dict[str, dict[str, object]] = {
    "base": {
        **_BOTH,
        "component": "baseapp",
        "Base": Entity,
        "Entity": Entity,
        "Proxy": Proxy,
        "createEntityLocally": base.createBaseLocally,
        "createEntityAnywhere": createEntityAnywhere,
        "createEntityFromDBID": createEntityFromDBID,
        "createEntityAnywhereFromDBID": createEntityFromDBID,
    },
    "cell": {**_BOTH, "component": "cellapp", "Entity": CellEntity},
}
