// The three lists below the bars: the parts, the chosen one's functions, and who pays for it.
"use strict";

/** @param {HTMLElement} entry */
function markPartEntry(entry) {
    setPressed(entry, entry.dataset.part === chosenPart());
}

/** @type {typeof entryRow} */
function partRow({name}, cells) {
    const entry = button("entry", () => togglePart(name), ...cells);
    entry.dataset.part = name;
    markPartEntry(entry);
    return entry;
}

/** While nothing is chosen, the lists have the longest entries of all parts. */
function showOverview() {
    const pairs = entriesBy(report.paths, ({partCaller, part}) => `${partCaller}\0${part}`,
                            ({partCaller, part}) => ({name: `${partCaller} → ${part}`, part, partCaller}));
    const payers = pairs.filter(({partCaller}) => partCaller !== NONE);
    showList("members", "Longest functions", currentFunctions().filter(({self_ns}) => self_ns > 0));
    showList("payers", "Who pays for what", payers);
    if (payers.length === 0)
        byId("payers").append(element("p", "muted", `No ${report.by} calls another.`));
}

/** @param {string} part */
function showChosen(part) {
    const own = inChosenPart(report.paths);
    showList("members", `Functions in ${part}`, entriesBy(
        own, ({func}) => func, ({func}) => ({name: func.name, file: func.file, func, part})));
    showList("payers", `Who pays for ${part}`, entriesBy(
        own, ({partCaller}) => partCaller, ({partCaller}) => ({name: partCaller, part: partCaller})));
}

function setUpLists() {
    // Where the parts are functions, the first list says it all.
    /** @type {HTMLElement} */ (byId("members").parentElement).hidden = report.by === "function";

    view.follow(FIGURE_KEYS, () => {
        const title = report.by === "category" ? "Categories" : "Functions";
        showList("parts", title, currentParts(), partRow);
    });
    view.follow([...FIGURE_KEYS, "part"], () => {
        const part = chosenPart();
        for (const entry of byId("parts").querySelectorAll(".entry"))
            markPartEntry(/** @type {HTMLElement} */ (entry));
        if (part === undefined)
            showOverview();
        else
            showChosen(part);
    });
}
