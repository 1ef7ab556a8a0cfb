<root> <Target/> </root>
