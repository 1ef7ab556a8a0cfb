import KBEngine
from harness import heard


def onInit(isReload):
    KBEngine.scriptLogType(KBEngine.LOG_TYPE_INFO)
    heard.append((KBEngine.component, "onInit", isReload, KBEngine.publish()))


def onBaseAppReady(isBootstrap):
    heard.append((KBEngine.component, "onBaseAppReady", isBootstrap))
