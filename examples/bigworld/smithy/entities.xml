<root>
    <ClientServerEntities>
        <Smith/>
    </ClientServerEntities>
</root>
