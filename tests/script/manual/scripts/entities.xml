<root> <ClientServerEntities> <Hero/> </ClientServerEntities> </root>
