import KBEngine
from harness import heard


def onInit(isReload):
    heard.append((KBEngine.component, "onInit", isReload))
