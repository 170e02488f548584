// How long single calls take: the rows of `ttrace latency`, and for the chosen one its histogram
// and its slowest calls. Only those calls have times, so a window changes nothing else here.
"use strict";

const SLOW_CALLS_AT_FIRST = 5;

/** At first, the one with the slowest call among those that ran more than once. */
function chosenLatency() {
    const {latency, latency_file} = view.now;
    const rows = [...report.latencies].sort((a, b) => (b.max_ns ?? 0) - (a.max_ns ?? 0));
    return rows.find(({name, file}) => name === latency && (file ?? "") === latency_file) ??
        rows.find(({calls}) => calls > 1) ?? rows[0];
}

/** @type {WeakMap<Element, Latency>} */
const LATENCY_BUTTONS = new WeakMap();

/**
 * @param {Latency} row
 * @param {Latency} chosen
 */
function latencyButton(row, chosen) {
    const choose = () => {
        view.change({latency: row.name, latency_file: row.file ?? ""});
        byId("latency-name").scrollIntoView({block: "nearest"});
    };
    const made = button("row-button", choose, nameElement(row.name, "code"));
    LATENCY_BUTTONS.set(made, row);
    setPressed(made, row === chosen);
    return made;
}

/** @param {Latency} row */
function showHistogram({histogram, unseen}) {
    const round = (/** @type {number} */ ns) => formatTime(ns).replace(/\.0+ /, " ");
    const most = Math.max(...histogram.map(([, , calls]) => calls));
    byId("histogram").replaceChildren(...histogram.map(([low_ns, high_ns, calls]) => {
        const bar = element("span", calls > 0 ? "bucket-bar" : "");
        bar.style.width = `${percentOf(calls, most)}%`;
        return element("div", "bucket",
                       element("span", "number", `${round(low_ns)} – ${round(high_ns)}`),
                       element("span", "", bar), element("span", "number muted", formatCount(calls)));
    }));
    if (unseen > 0) {
        byId("histogram").append(element(
            "p", "muted", `The trace has no duration for ${formatCounted(unseen, "short call")}.`));
    }
}

/** @param {SlowCall} call */
function slowCallParts({categories}) {
    return ranked(categories.map(
        ([name, self_ns]) => ({...emptySum(), name, part: name, self_ns, permille: 0})));
}

/**
 * When a call began. Where there is an axis, it chooses the window around the call.
 * @param {SlowCall} call
 */
function slowCallStart({start_ns, duration_ns}) {
    const text = `at ${formatTime(start_ns)}`;
    if (report.axis.count === 0)
        return element("span", "muted", text);
    return titled("Choose the window around this call", button("link", () => {
        chooseSpan(spanAround(start_ns, start_ns + duration_ns));
        byId("over-time").scrollIntoView();
    }, text));
}

/**
 * @param {SlowCall} call
 * @param {number} longest_ns
 */
function slowCallRow(call, longest_ns) {
    const span = chosenSpan();
    const end_ns = call.start_ns + call.duration_ns;
    const isOutside = span && (end_ns <= edgeOf(span.first) || call.start_ns >= edgeOf(span.end));
    const parts = report.by === "category" ? slowCallParts(call) : [];
    const spent = parts.filter(({permille}) => permille >= 10).slice(0, PARTS_IN_LINE)
                      .map((part) => `${part.name}\u00a0${formatShare(part)}`);
    return element(
        "div", isOutside ? "slow-call outside" : "slow-call",
        element("b", "number", formatTime(call.duration_ns)), smallBar(parts, longest_ns),
        element("p", "",
                element("span", "", slowCallStart(call), ` on ${call.thread}`,
                        report.process_count > 1 ? ` in ${call.process}` : ""),
                call.detail ? element("span", "code", call.detail) : "",
                element("span", "muted", spent.join(" · ")),
                element("span", "code muted options", spellWindow(call.start_ns, end_ns))));
}

function showChosenLatency() {
    const row = chosenLatency();
    for (const each of byId("latency-body").querySelectorAll("button"))
        setPressed(each, LATENCY_BUTTONS.get(each) === row);
    byId("latency-hint").textContent = "How long one call takes, with its callees" +
        (chosenSpan() ? ", over the whole run. Calls outside the window are dimmed." : ".");
    byId("latency-name").textContent = row.name;
    showHistogram(row);
    showPaged(byId("slowest"), row.slowest, SLOW_CALLS_AT_FIRST,
              (call) => slowCallRow(call, row.slowest[0].duration_ns));
    if (row.slowest.length === 0 && row.calls > row.unseen) {
        byId("slowest").append(
            element("p", "muted", "They are not in this report. Try ttrace latency --name."));
    }
}

function setUpLatency() {
    /** @type {(title: string, classes: string, valueOf: (row: Latency) => number | null) => Column<Latency>} */
    const time = (title, classes, valueOf) =>
        numberColumn(title, classes, (row) => valueOf(row) ?? NaN, (ns) => formatTime(ns));
    let chosen = chosenLatency();
    /** @type {Column<Latency>[]} */
    const columns = [
        {title: "Name", classes: "", key: ({name}) => name, cell: (row) => latencyButton(row, chosen)},
        CALLS_COLUMN,
        time("Min", "wide", (row) => row.min_ns),
        time("p50", "", (row) => row.p50_ns),
        time("p90", "wide", (row) => row.p90_ns),
        time("p99", "wide", (row) => row.p99_ns),
        time("Max", "", (row) => row.max_ns),
    ];
    view.follow(["latency", "latency_file"], () => chosen = chosenLatency());
    setUpTable({
        id: "latency", columns, sortedBy: "Max", rowsAtFirst: 10, rows: () => report.latencies,
        texts: ({name, file}) => [name, file ?? ""], follows: [], filterKey: "latency_filter",
        sortKey: "latency_sort",
    });
    view.follow(["latency", "latency_file", "from", "until"], showChosenLatency);
}
