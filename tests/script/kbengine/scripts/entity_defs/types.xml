<root> <HEALTH> UINT8 </HEALTH> </root>
