<root>
  <personality> Temper </personality>
  <scriptSeconds> 20 </scriptSeconds>
  <billingSystem> <entityType> Hero </entityType> </billingSystem>
  <baseApp> <archivePeriod> 0 </archivePeriod> </baseApp>
  <cellApp> <defaultAoIRadius> 50 </defaultAoIRadius> <maxAoIRadius> 200 </maxAoIRadius> </cellApp>
</root>
