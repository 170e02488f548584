// The three lists below the bars: the parts, the chosen one's functions, and who pays for it.
"use strict";

const ENTRIES_AT_FIRST = 8;

/**
 * What an entry of any of the lists shows.
 * @param {Slice} slice
 * @param {number} whole_ns
 * @param {number} longest_ns
 */
function entryCells(slice, whole_ns, longest_ns) {
    const title = `${slice.name}\n${slice.place}`.trim();
    return [
        titled(title, element("span", "clip", swatch(slice.part), slice.name)),
        meter(percentOf(slice.self_ns, longest_ns), slice.part),
        element("span", "number", formatSelf(slice)),
        element("span", "number muted", formatShare(slice.self_ns, whole_ns)),
    ];
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Slice[]} slices
 * @param {number} whole_ns
 * @param {(slice: Slice, cells: HTMLElement[]) => HTMLElement} render
 */
function showList(id, title, slices, whole_ns, render = plainEntry) {
    titled(title, byId(`${id}-title`)).textContent = title;
    // A button for one or two more would take as much room as they do.
    const count = slices.length <= ENTRIES_AT_FIRST + 2 ? slices.length : ENTRIES_AT_FIRST;
    showPaged(byId(id), slices, count,
              (slice) => render(slice, entryCells(slice, whole_ns, slices[0].self_ns)));
}

/** @param {HTMLElement} entry */
function markPartEntry(entry) {
    entry.setAttribute("aria-pressed", String(entry.dataset.part === choice.part));
}

/** @type {(slice: Slice, cells: HTMLElement[]) => HTMLElement} */
function partEntry(slice, cells) {
    const entry = button("entry", () => choice.toggle(slice.part), ...cells);
    entry.dataset.part = slice.part;
    markPartEntry(entry);
    return entry;
}

/** @type {(slice: Slice, cells: HTMLElement[]) => HTMLElement} */
function plainEntry(_, cells) {
    return element("div", "entry", ...cells);
}

/** While nothing is chosen, the lists have the longest entries of all parts. */
function showOverview() {
    const payers = report.payers.filter(({name}) => name !== NONE)
                       .map((slice) => ({...slice, name: `${slice.name} → ${slice.part}`}));
    showList("members", "Longest functions", report.members, report.traced_ns);
    showList("payers", "Who pays for what", payers, report.traced_ns);
    if (payers.length === 0)
        byId("payers").append(element("p", "muted", `No ${report.by} calls another.`));
}

/** @param {string} part */
function showChosen(part) {
    const {self_ns} = report.parts[rankOf(part)];
    const isOwn = (/** @type {Slice} */ slice) => slice.part === part;
    const payers = report.payers.filter(isOwn).map((slice) => ({...slice, part: slice.name}));
    showList("members", `Functions in ${part}`, report.members.filter(isOwn), self_ns);
    showList("payers", `Who pays for ${part}`, payers, self_ns);
}

function setUpLists() {
    const title = report.by === "category" ? "Categories" : "Functions";
    showList("parts", title, report.parts, report.traced_ns, partEntry);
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
