<root> <Hero hasClient="true"/> <Room/> </root>
