// The table of functions, which sorts by any column and filters by text.
"use strict";

const ROWS_AT_FIRST = 25;

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {boolean} numeric Sorts largest first, at first.
 * @property {(row: Row) => string | number | null} key Null, for unknown, always sorts last.
 * @property {(row: Row) => HTMLElement} cell
 */

/**
 * @param {string} title
 * @param {(row: Row) => number | null} key
 * @param {(value: number, row: Row) => string} format
 * @returns {Column}
 */
function numberColumn(title, key, format) {
    const cell = (/** @type {Row} */ row) => {
        const value = key(row);
        return value === null ? titled("Not known", element("td", "number muted", "–"))
                              : element("td", "number", format(value, row));
    };
    return {title, numeric: true, key, cell};
}

/** @type {Column[]} */
const COLUMNS = [
    {
        title: "Function", numeric: false, key: (row) => row.name,
        cell: (row) => titled(row.name, element("td", "clip code", row.name)),
    },
    {
        title: "Category", numeric: false, key: ({category}) => category === NONE ? null : category,
        cell: ({category}) => titled(category, element("td", "clip", swatch(category), category)),
    },
    numberColumn("Self", (row) => row.self_ns, (_, row) => formatSelf(row)),
    {
        title: "Share", numeric: true, key: (row) => row.self_ns,
        cell: (row) => element("td", "number", element(
            "span", "share", meter(percentOf(row.self_ns, report.rows[0].self_ns), partOf(row)),
            formatShare(row.self_ns))),
    },
    numberColumn("Total", (row) => row.total_ns, (ns) => formatTime(ns)),
    numberColumn("Calls", (row) => row.calls, formatCount),
    {
        title: "File", numeric: false, key: (row) => formatPlace(row) || null,
        cell: (row) => titled(formatPlace(row), element(
            "td", "clip path muted", element("bdi", "", formatPlace(row)))),
    },
];

const TEXT_ORDER = new Intl.Collator("en", {numeric: true});

/**
 * @param {Row[]} rows
 * @param {Column} column
 * @param {boolean} descending
 */
function sortRows(rows, column, descending) {
    const keyed = rows.map((row) => ({row, key: column.key(row)}));
    keyed.sort(({key: a}, {key: b}) => {
        if (a === null || b === null)
            return Number(a === null) - Number(b === null);
        const order = column.numeric ? Number(a) - Number(b) : TEXT_ORDER.compare(`${a}`, `${b}`);
        return descending ? -order : order;
    });
    return keyed.map(({row}) => row);
}

/** @param {string} text */
function rowsHolding(text) {
    const wanted = text.toLowerCase();
    return report.rows.filter(({name, category, file}) =>
        [name, category, file].some((each) => each.toLowerCase().includes(wanted)));
}

function setUpTable() {
    const columns = COLUMNS.filter(
        ({key}) => report.rows.length === 0 || report.rows.some((row) => key(row) !== null));
    const input = inputById("table-search");
    let sortedBy = columns.findIndex(({title}) => title === "Self");
    let descending = true;

    const heads = columns.map((column, index) => {
        const head = element("th", column.numeric ? "number" : "", button("", () => {
            descending = index === sortedBy ? !descending : column.numeric;
            sortedBy = index;
            show();
        }, column.title));
        head.id = `column-${column.title.toLowerCase()}`;
        head.scope = "col";
        return head;
    });

    function show() {
        heads.forEach((head) => head.removeAttribute("aria-sort"));
        heads[sortedBy].setAttribute("aria-sort", descending ? "descending" : "ascending");
        const rows = sortRows(rowsHolding(input.value), columns[sortedBy], descending);
        byId("table-count").textContent = (input.value ? `${formatCount(rows.length)} of ` : "") +
            formatCounted(report.rows.length, "row");
        showPaged(byId("table-body"), rows, ROWS_AT_FIRST,
                  (row) => element("tr", "", ...columns.map((column) => column.cell(row))),
                  byId("table-more"));
    }

    byId("table-head").append(...heads);
    input.addEventListener("input", show);
    show();
}
