<root>
  <ClientServerEntities> <Hero/> </ClientServerEntities>
  <ServerOnlyEntities> <Rock/> <Boulder/> <Guild/> </ServerOnlyEntities>
</root>
