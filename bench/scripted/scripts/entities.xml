<root> <ClientServerEntities> <Player/> <Target/> </ClientServerEntities> </root>
