<root>
  <ITEM> FIXED_DICT
    <Properties>
      <kind> <Type> STRING </Type> </kind>
      <count> <Type> UINT16 </Type> </count>
      <marks> <Type> ARRAY <of> INT8 </of> </Type> </marks>
    </Properties>
  </ITEM>
  <PET> FIXED_DICT <implementedBy> pets.converter </implementedBy> <AllowNone> true </AllowNone>
    <Properties> <name> <Type> STRING </Type> </name> <age> <Type> UINT8 </Type> </age> </Properties>
  </PET>
  <TAGS> USER_TYPE <implementedBy> pets.Tags </implementedBy> </TAGS>
</root>
