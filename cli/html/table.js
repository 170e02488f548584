// A table that sorts by any column and filters by text. The view keeps both.
"use strict";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {string} classes Of its cells. A "number" sorts largest first, at first. A phone has no
 *     room for a "wide" one.
 * @property {(row: Row) => string | number | null} key Null, for unknown, always sorts last.
 * @property {(row: Row) => Node | string} cell
 */

/**
 * @template Row
 * @typedef {object} Table
 * @property {string} id Of its section. Its parts' ids start with it.
 * @property {Column<Row>[]} columns One that is unknown in every row is left out.
 * @property {string} sortedBy The title of the column that sorts it at first.
 * @property {number} rowsAtFirst
 * @property {() => Row[]} rows
 * @property {(row: Row) => string[]} texts What the filter looks in.
 * @property {ViewKey[]} follows What the rows depend on.
 * @property {ViewKey} filterKey
 * @property {ViewKey} sortKey Its value is a title, after a minus if the order is descending.
 */

/**
 * @template Row
 * @param {string} title
 * @param {string} classes
 * @param {(row: Row) => number} valueOf NaN if it is unknown.
 * @param {(value: number, row: Row) => string} format
 * @returns {Column<Row>}
 */
function numberColumn(title, classes, valueOf, format) {
    const key = (/** @type {Row} */ row) => Number.isNaN(valueOf(row)) ? null : valueOf(row);
    const cell = (/** @type {Row} */ row) => key(row) === null
        ? titled("Not known", element("span", "muted", "–")) : format(valueOf(row), row);
    return {title, classes: `number ${classes}`, key, cell};
}

/** @type {Column<{calls: number}>} */
const CALLS_COLUMN = numberColumn("Calls", "wide calls-column", (row) => row.calls, formatCount);

/**
 * The columns of a row's self time.
 * @param {() => Entry[]} rows Longest first.
 * @returns {Column<Entry>[]}
 */
function selfColumns(rows) {
    const margin = (/** @type {Entry} */ row) => row.variance > 0 ? marginOf(row) : NaN;
    return [
        numberColumn("Self", "", (row) => row.self_ns, (_, row) => formatSelf(row)),
        {
            ...numberColumn("Margin", "wide", margin, () => ""),
            cell: (row) => element("span", "muted",
                                   row.variance > 0 ? `± ${formatTime(marginOf(row))}` : ""),
        },
        {
            title: "Share", classes: "number share-column", key: (row) => row.self_ns,
            cell: (row) => element("span", "share",
                                   meter(percentOf(row.self_ns, rows()[0].self_ns), row.part),
                                   formatShare(row)),
        },
    ];
}

const TEXT_ORDER = new Intl.Collator("en", {numeric: true});

/**
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>} column
 * @param {boolean} descending
 */
function sortRows(rows, column, descending) {
    const keyed = rows.map((row) => ({row, key: column.key(row)}));
    keyed.sort(({key: a}, {key: b}) => {
        if (a === null || b === null)
            return Number(a === null) - Number(b === null);
        const order = typeof a === "number" ? a - Number(b) : TEXT_ORDER.compare(a, `${b}`);
        return descending ? -order : order;
    });
    return keyed.map(({row}) => row);
}

/**
 * @template Row
 * @param {Table<Row>} table
 */
function orderOf({columns, sortedBy, sortKey}) {
    const asked = view.now[sortKey];
    const column = columns.find(({title}) => asked === title || asked === `-${title}`);
    return column ? {column, descending: asked.startsWith("-")}
                  : {column: columns.filter(({title}) => title === sortedBy)[0], descending: true};
}

/**
 * @template Row
 * @param {Table<Row>} table
 * @param {Column<Row>} column
 */
function columnHead(table, column) {
    const head = element("th", column.classes, button("", () => {
        const order = orderOf(table);
        const descending =
            order.column === column ? !order.descending : column.classes.includes("number");
        view.change({[table.sortKey]: (descending ? "-" : "") + column.title});
    }, column.title));
    head.scope = "col";
    return head;
}

/**
 * @template Row
 * @param {Table<Row>} table
 * @param {HTMLElement[]} heads
 */
function showTable(table, heads) {
    const all = table.rows();
    const filter = view.now[table.filterKey];
    const order = orderOf(table);
    const rows = sortRows(filter ? itemsHolding(all, filter, table.texts) : all, order.column,
                          order.descending);
    const columns = table.columns.filter(
        ({key}) => all.length === 0 || all.some((row) => key(row) !== null));

    table.columns.forEach((column, index) => {
        heads[index].hidden = !columns.includes(column);
        heads[index].removeAttribute("aria-sort");
        if (column === order.column)
            heads[index].setAttribute("aria-sort", order.descending ? "descending" : "ascending");
    });
    byId(`${table.id}-count`).textContent =
        (filter ? `${formatCount(rows.length)} of ` : "") + formatCounted(all.length, "row");
    showPaged(byId(`${table.id}-body`), rows, table.rowsAtFirst, (row) => element(
        "tr", "", ...columns.map(({classes, cell}) => element("td", classes, cell(row)))),
        byId(`${table.id}-more`));
}

/**
 * @template Row
 * @param {Table<Row>} table
 */
function setUpTable(table) {
    const heads = table.columns.map((column) => columnHead(table, column));
    byId(table.id).hidden = false;
    byId(`${table.id}-head`).append(...heads);
    setUpTextBox(`${table.id}-filter`, table.filterKey);
    view.follow([...table.follows, table.filterKey, table.sortKey], () => showTable(table, heads));
}
