import KBEngine


class Room(KBEngine.Entity):
    pass
