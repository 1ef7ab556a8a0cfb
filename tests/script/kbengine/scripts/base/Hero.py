import KBEngine
from interfaces.Listening import Listening


class Hero(KBEngine.Proxy, Listening):
    def __init__(self):
        KBEngine.Proxy.__init__(self)

    def onLogOnAttempt(self, ip, port, password):
        return KBEngine.LOG_ON_REJECT
