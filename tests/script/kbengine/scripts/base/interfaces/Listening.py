from harness import listens

Listening = listens("base", "onTimer", "onDestroy", "onRestore", "onGetCell", "onLoseCell", "onCreateCellFailure",
                    "onClientEnabled", "onClientDeath", "meet")
