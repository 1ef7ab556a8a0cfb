from dataclasses import dataclass


@dataclass
class Pet:
    name: str
    age: int

    def greet(self):
        return "woof"


class Converter:
    def getDictFromObj(self, pet):
        return {"name": pet.name, "age": pet.age}

    def createObjFromDict(self, fields):
        return Pet(fields["name"], fields.age)

    def isSameType(self, thing):
        return isinstance(thing, Pet)


converter = Converter()


class Tags:
    def addToStream(self, tags):
        return ",".join(sorted(tags)).encode()

    def createFromStream(self, stream):
        return set(stream.decode().split(","))

    def defaultValue(self):
        return {"new"}
