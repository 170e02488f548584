// Short lists of names with their time and share, as several sections have them.
"use strict";

const ENTRIES_AT_FIRST = 8;

/**
 * @param {string} classes
 * @param {Func} func
 * @param {Node[]} children
 */
function functionButton(classes, func, ...children) {
    const made = button(classes, () => toggleFunction(func), ...children);
    made.dataset.function = func.name;
    made.dataset.file = func.file;
    markFunctionButton(made);
    return made;
}

/** @param {HTMLElement} target */
function markFunctionButton(target) {
    const {function: name, file} = target.dataset;
    setPressed(target, name === view.now.function && file === view.now.file);
}

/**
 * An entry that is a function can be chosen.
 * @type {(entry: Entry, cells: HTMLElement[]) => HTMLElement}
 */
function entryRow({func}, cells) {
    return func ? functionButton("entry", func, ...cells) : element("div", "entry", ...cells);
}

/**
 * @param {Entry} entry
 * @param {number} longest_ns
 */
function entryCells(entry, longest_ns) {
    return [
        swatchedName(entry),
        meter(percentOf(entry.self_ns, longest_ns), entry.part),
        titled(formatSure(entry), element("span", "number", formatSelf(entry))),
        element("span", "number muted", formatShare(entry)),
    ];
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Entry[]} entries
 */
function showList(id, title, entries, render = entryRow) {
    byId(`${id}-title`).replaceChildren(nameElement(title));
    fitNames(byId(`${id}-title`));
    // A button for one or two more would take as much room as they do.
    const count = entries.length <= ENTRIES_AT_FIRST + 2 ? entries.length : ENTRIES_AT_FIRST;
    showPaged(byId(id), entries, count,
              (entry) => render(entry, entryCells(entry, entries[0].self_ns)));
}

/**
 * The part of a function: the category in which it spent most.
 * @param {PathTally[]} tallies Its own.
 */
function mainTally(tallies, selected = selection()) {
    if (tallies.every(({category}) => category === tallies[0].category))
        return tallies[0];
    return allEntriesBy(tallies, ({category}) => category,
                        (tally) => ({name: tally.category, tally}), selected)[0].tally;
}

/** The rows of `report --by function`, those with no self time included. */
const currentFunctions = perSelection((selected) => {
    return allEntriesBy(report.paths, ({func}) => func, ({func}, tallies) => {
        const {part, category} = mainTally(tallies, selected);
        return {name: func.name, file: func.file, func, part, category};
    }).map((row) => withCommandsMargin(row, row.func.variances, selected));
});
