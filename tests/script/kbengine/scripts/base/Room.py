import KBEngine
from Listening import Listening


class Room(KBEngine.Entity, Listening):
    pass
