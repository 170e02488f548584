// Builds the page.
"use strict";

setUpTheme();
showTitle();
showTotals();
showNotes();
setUpBars();
setUpLists();
setUpFlameGraph();
setUpTable();

byId("breakdown").addEventListener("keydown", (event) => {
    if (event.key === "Escape")
        choice.set(undefined);
});
