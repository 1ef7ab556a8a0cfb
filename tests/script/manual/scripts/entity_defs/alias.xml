<root>
  <TROPHY> FIXED_DICT
    <Properties> <kind> <Type> STRING </Type> </kind> <count> <Type> UINT16 </Type> </count> </Properties>
  </TROPHY>
  <DIARY> FIXED_DICT <implementedBy> diaries.converter </implementedBy>
    <Properties> <lines> <Type> ARRAY <of> UNICODE_STRING </of> </Type> </lines> </Properties>
  </DIARY>
</root>
