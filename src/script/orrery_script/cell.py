"""The module BigWorld, as a cell script sees it."""

import math
from typing import Any

from . import native
from .errors import UNSUPPORTED_METHODS, unsupported
from .parts import Part, create
from .shared import Entities
from .vectors import Numbers

__all__ = ["Entity", "cellAppData", "component", "createEntity", "entities"]

component = "cell"
entities = Entities("cell")
cellAppData: dict[object, object] = {}


class CellPart(Part):
    """What both dialects call in the same way."""

    base = property(native.base_of)
    allClients = property(native.all_clients)
    otherClients = property(native.other_clients)
    position = property(native.position, native.set_position)
    direction = property(native.direction, native.set_direction)
    spaceID = property(native.space_id)
    controlledBy = property(native.controller, native.set_controller)
    topSpeed = property(native.top_speed, native.set_top_speed)
    hasWitness = property(native.has_witness)
    isWitnessed = property(native.is_witnessed)
    isActor = False

    def isReal(self) -> bool:
        return True

    def clientEntity(self, id: int) -> Any:
        return native.client_entity(self, id)

    def destroy(self) -> None:
        native.destroy(self)

    def entitiesInRange(self, range: float, entityType: str | None = None, position: Numbers | None = None) -> Any:
        return native.in_range(self, range, entityType or "", position)

    def wayTo(self, position: Numbers) -> Any:
        return native.way_to(self, position)

    def teleport(self, nearbyMBRef: object, position: Numbers, direction: Numbers) -> None:
        native.teleport(self, nearbyMBRef, position, direction)
        self._bw_hear("onTeleportSuccess", nearbyMBRef)

    def cancel(self, controller: int | str) -> bool:
        if not isinstance(controller, str):
            return native.cancel(self, controller)
        if controller != "Movement":
            raise ValueError(f"expected a controller's id or 'Movement', not {controller!r}")
        return native.cancel_movement(self)

    def setAoIRadius(self, radius: float, hyst: float = 5) -> None:
        native.set_aoi_radius(self, radius, hyst)

    def getAoIRadius(self) -> float:
        return native.aoi_radius(self)

    def harvest(self, field: str, most: int) -> int:
        return native.harvest(self, field, most)

    def survey(self, field: str, radius: int) -> bytes:
        return native.survey(self, field, radius)

    def hunt(self, actor: Any, reach: float) -> int | None:
        return native.hunt(self, getattr(actor, "id", actor), reach)


for _name in UNSUPPORTED_METHODS:
    setattr(CellPart, _name, unsupported(_name))


class Entity(CellPart):
    def addProximity(self, range: float, userArg: int = 0) -> int:
        return native.add_proximity(self, range, userArg, math.inf)

    def moveToPoint(self, destination: Numbers, velocity: float, userArg: int = 0, faceMovement: bool = True,
                    moveVertically: bool = False) -> int:
        return native.move_to_point(self, destination, velocity, 0, userArg, faceMovement, moveVertically)

    def moveToEntity(self, destEntityID: int, velocity: float, range: float, userArg: int = 0,
                     faceMovement: bool = True, moveVertically: bool = False) -> int:
        return native.move_to_entity(self, destEntityID, velocity, range, userArg, faceMovement, moveVertically)

    def _bw_sprung(self, hook: str, other: object, range: float, height: float, id: int, user_arg: int) -> None:
        self._bw_hear(hook, other, range, id, *([user_arg] if user_arg else []))

    def _bw_moved(self, event: str, id: int, user_arg: int) -> None:
        self._bw_hear("onMove" if event == "arrival" else "onMoveFailure", id, user_arg)


def createEntity(typeName: str, spaceID: int, position: Numbers, direction: Numbers = (0, 0, 0),
                 properties: dict[str, object] | None = None) -> Any:
    return create(native.create_entity, typeName, properties or {}, spaceID, position, direction)
