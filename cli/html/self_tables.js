// The tables of self time: the rows of `ttrace report --by function` and of `--by detail`.
"use strict";

const functionRows = perSelection(
    () => currentFunctions()
              .map((row) => Object.assign(row, {total_ns: totalTimeOf(row.func)}))
              .filter((row) => row.self_ns > 0 || row.calls > 0 || row.total_ns > 0));

function setUpFunctionTable() {
    /** @type {Column<ReturnType<typeof functionRows>[0]>[]} */
    const columns = [
        {
            title: "Function", classes: "", key: ({name}) => name,
            cell: ({name, func}) => functionButton("row-button", func, nameElement(name, "code")),
        },
        {
            title: "Category", classes: "wide category-column",
            key: ({category}) => category === NONE ? null : category,
            cell: ({category}) => swatchedName({name: category, part: category}),
        },
        ...selfColumns(functionRows),
        numberColumn("Total", "wide", (row) => row.total_ns, (ns) => formatTime(ns, areTotalsEstimated())),
        CALLS_COLUMN,
        {
            title: "File", classes: "wide file-column", key: ({func}) => formatPlace(func) || null,
            cell: ({func}) => titled(formatPlace(func), element(
                "div", "clip path muted", element("bdi", "", formatPlace(func)))),
        },
    ];
    setUpTable({
        id: "functions", columns, sortedBy: "Self", rowsAtFirst: 25, rows: functionRows,
        texts: ({name, category, func}) => [name, category, formatPlace(func)],
        follows: FIGURE_KEYS, filterKey: "filter", sortKey: "sort",
    });
}

/** The time with no detail has a share too, as in the command, but no row. */
const detailRows = perSelection((selected) => allEntriesBy(
    report.details, ({scope, detail}) => `${scope}\0${detail}`, ({scope, detail, part, variances}) =>
        ({name: detail ? `${scope}: ${detail}` : NONE, scope, detail, part, variances}))
    .filter((row) => row.detail && (row.self_ns > 0 || row.calls > 0))
    .map((row) => withCommandsMargin(row, row.variances, selected)));

function setUpDetailTable() {
    /** @type {Column<ReturnType<typeof detailRows>[0]>[]} */
    const columns = [
        {
            title: "Detail", classes: "", key: ({detail}) => detail,
            cell: ({detail}) => nameElement(detail, "code"),
        },
        {
            title: "Scope", classes: "wide scope-column", key: ({scope}) => scope,
            cell: ({scope, part}) => swatchedName({name: scope, part}),
        },
        ...selfColumns(detailRows),
        CALLS_COLUMN,
    ];
    setUpTable({
        id: "details", columns, sortedBy: "Self", rowsAtFirst: 10, rows: detailRows,
        texts: ({name}) => [name], follows: FIGURE_KEYS, filterKey: "detail_filter",
        sortKey: "detail_sort",
    });
}
