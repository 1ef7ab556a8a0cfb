import BigWorld


class Chest(BigWorld.Base):
    def __init__(self) -> None:  # For a new chest, and for one that is loaded.
        super().__init__()
        self.createCellEntity()
