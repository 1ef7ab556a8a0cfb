<root>
    <ClientServerEntities>
        <Player/>
    </ClientServerEntities>
</root>
