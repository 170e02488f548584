// The flame graph's search, which marks its matches and steps through them.
"use strict";

/** @param {FlameGraph} graph */
function setUpFlameSearch(graph) {
    /** @type {ReturnType<CallTree["search"]>} */
    let found = {matches: [], covered_ns: 0};

    function search() {
        found = graph.tree.search(view.now.search);
        const {matches} = found;
        const isInZoom = (/** @type {Frame} */ frame) => frame.depth >= graph.zoomed.depth &&
            frame.start_ns >= graph.zoomed.start_ns &&
            frame.start_ns < graph.zoomed.start_ns + graph.zoomed.total_ns;
        graph.moveTo(matches.find(isInZoom) ?? graph.zoomed);
    }

    function showCount() {
        const {matches, covered_ns} = found;
        const number = matches.indexOf(graph.zoomed) + 1;
        byId("flame-matches").textContent = !view.now.search.trim() ? "" :
            `${number ? `${formatCount(number)} of ` : ""}` +
            `${formatCounted(matches.length, "match", "matches")}, ` +
            formatFraction(covered_ns, graph.tree.root.total_ns);
    }

    /** @param {number} step */
    function zoomToNext(step) {
        const {matches} = found;
        const here = Math.max(matches.indexOf(graph.zoomed), step > 0 ? -1 : 0);
        zoomTo(matches[(here + step + matches.length) % matches.length]);
        graph.reveal();
    }

    setUpTextBox("flame-search", "search");
    view.follow([...FIGURE_KEYS, "search"], search);
    view.follow([...FIGURE_KEYS, "search", "zoom"], showCount);
    byId("flame-search").addEventListener("keydown", (event) => {
        if (event.key === "Enter" && found.matches.length > 0)
            zoomToNext(event.shiftKey ? -1 : 1);
    });
}
