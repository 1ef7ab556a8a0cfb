class Diary:
    def __init__(self, lines):
        self.lines = lines


class DiaryConverter:
    def createObjFromDict(self, fields):
        return Diary(fields["lines"])

    def getDictFromObj(self, diary):
        return {"lines": diary.lines}

    def isSameType(self, thing):
        return isinstance(thing, Diary)


converter = DiaryConverter()
