<root>
    <ITEM> FIXED_DICT
        <Properties>
            <name> <Type> UNICODE_STRING </Type> </name>
            <runes> <Type> ARRAY <of> INT16 </of> </Type> </runes>
        </Properties>
    </ITEM>
    <SAMPLE> FIXED_DICT
        <AllowNone> true </AllowNone>
        <Properties>
            <tiny> <Type> INT8 </Type> </tiny>
            <huge> <Type> UINT64 </Type> </huge>
            <real> <Type> FLOAT64 </Type> </real>
            <spot> <Type> VECTOR2 </Type> </spot>
            <raw> <Type> BLOB </Type> </raw>
            <pair> <Type> TUPLE <of> STRING </of> <size> 2 </size> </Type> </pair>
            <any> <Type> PYTHON </Type> </any>
        </Properties>
    </SAMPLE>
</root>
