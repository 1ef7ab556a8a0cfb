// The line that docs/game.md adds to the example's page/controls.js. The tests add it in the same way.
if (event.code === "KeyG") call("share");
