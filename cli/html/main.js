// Builds the page.
"use strict";

setUpTheme();
showTitle();
showTotals();
setUpNotes();
setUpTimeSwitch();
setUpLaneSwitch();
setUpNames(byId("whole-name"));
if (report.axis.count > 0) {
    setUpTimeChart();
    setUpTimeDrag();
}
setUpBars();
setUpLists();
setUpWaits();
setUpFlameSearch(setUpFlameGraph());
setUpFunctionTable();
if (report.details.some(({detail}) => detail))
    setUpDetailTable();
if (report.latencies.some(({max_ns}) => max_ns !== null))
    setUpLatency();
setUpChosenFunction();
document.addEventListener("keydown", onEscape);
// The scroll bar that the finished page brings leaves less room than there was at first.
window.dispatchEvent(new Event("resize"));
