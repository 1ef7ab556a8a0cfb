"""A player's base part: it is loaded at login, owns the cell part, and is what the database keeps."""

import math

import BigWorld

GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def birthplace(number: int) -> tuple[float, float, float]:
    """On a spiral, so that the first players meet and a crowd still has room."""
    radius, angle = 4 * math.sqrt(number - 1), GOLDEN_ANGLE * number
    return 64 + radius * math.cos(angle), 0, 64 + radius * math.sin(angle)


class Player(BigWorld.Proxy):
    visits: int  # Player.def declares it.

    def onEntitiesEnabled(self) -> None:
        if self.cell is None:  # Otherwise a second login has taken over from the first.
            self.enter()

    def enter(self) -> None:
        if self.visits == 0:
            self.cellData["position"] = birthplace(self.databaseID)
        self.visits += 1
        self.createCellEntity()

    def onClientDeath(self) -> None:
        if self.cell is None:
            self.destroy()
        else:
            self.destroyCellEntity()

    def onLoseCell(self) -> None:
        if self.hasClient:  # They came back while they were leaving.
            self.enter()
        else:
            self.destroy()  # This saves the player too.
