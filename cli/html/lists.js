// The three lists below the bars: the parts, the chosen one's functions, and who pays for it.
"use strict";

const ENTRIES_AT_FIRST = 8;

/**
 * What an entry of any of the lists shows.
 * @param {Slice} slice
 * @param {number} whole_ns
 */
function entryCells(slice, whole_ns) {
    const title = `${slice.name}\n${slice.place}`.trim();
    return [
        titled(title, element("span", "clip", swatch(slice.part), slice.name)),
        meter(percentOf(slice.self_ns, whole_ns), slice.part),
        element("span", "number", formatSelf(slice)),
        element("span", "number muted", formatShare(slice.self_ns, whole_ns)),
    ];
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Slice[]} slices
 * @param {(slice: Slice) => HTMLElement} render
 */
function showList(id, title, slices, render) {
    titled(title, byId(`${id}-title`)).textContent = title;
    // A button for one or two more would take as much room as they do.
    const count = slices.length <= ENTRIES_AT_FIRST + 2 ? slices.length : ENTRIES_AT_FIRST;
    showPaged(byId(id), slices, count, render);
}

/** @param {HTMLElement} entry */
function markPartEntry(entry) {
    entry.setAttribute("aria-pressed", String(entry.dataset.part === choice.part));
}

/** @param {Slice} slice */
function partEntry(slice) {
    const entry =
        button("entry", () => choice.toggle(slice.part), ...entryCells(slice, report.traced_ns));
    entry.dataset.part = slice.part;
    markPartEntry(entry);
    return entry;
}

/** @param {number} whole_ns */
function entriesOutOf(whole_ns) {
    return (/** @type {Slice} */ slice) => element("div", "entry", ...entryCells(slice, whole_ns));
}

/** While nothing is chosen, the lists have the longest entries of all parts. */
function showOverview() {
    const payers = report.payers.filter(({name}) => name !== NONE)
                       .map((slice) => ({...slice, name: `${slice.name} → ${slice.part}`}));
    showList("members", "Longest functions", report.members, entriesOutOf(report.traced_ns));
    showList("payers", "Who pays for what", payers, entriesOutOf(report.traced_ns));
    if (payers.length === 0)
        byId("payers").append(element("p", "muted", `No ${report.by} calls another.`));
}

/** @param {string} part */
function showChosen(part) {
    const render = entriesOutOf(report.parts[rankOf(part)].self_ns);
    const isOwn = (/** @type {Slice} */ slice) => slice.part === part;
    const payers = report.payers.filter(isOwn).map((slice) => ({...slice, part: slice.name}));
    showList("members", `Functions in ${part}`, report.members.filter(isOwn), render);
    showList("payers", `Who pays for ${part}`, payers, render);
}

function setUpLists() {
    showList("parts", report.by === "category" ? "Categories" : "Functions", report.parts, partEntry);
    // Where the parts are functions, the first list says it all.
    /** @type {HTMLElement} */ (byId("members").parentElement).hidden = report.by === "function";

    choice.follow(() => {
        for (const entry of byId("parts").querySelectorAll(".entry"))
            markPartEntry(/** @type {HTMLElement} */ (entry));
        if (choice.part === undefined)
            showOverview();
        else
            showChosen(choice.part);
    });
}
