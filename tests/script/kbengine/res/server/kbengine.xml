<root>
  <gameUpdateHertz> 5 </gameUpdateHertz>
  <dbmgr> <account_system> <accountEntityScriptType> Hero </accountEntityScriptType> </account_system> </dbmgr>
  <baseapp> <archivePeriod> 300 </archivePeriod> </baseapp>
  <cellapp> <defaultViewRadius> <radius> 30 </radius> </defaultViewRadius> </cellapp>
</root>
