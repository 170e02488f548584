// The head of the page: what was traced, the totals, the notes and the theme.
"use strict";

function showTitle() {
    const shown = report.programs.slice(0, 3).join(", ") || "Trace";
    const rest = report.programs.length - 3;
    const title = rest > 0 ? `${shown} and ${formatCount(rest)} more` : shown;
    byId("title").textContent = title;
    document.title = `${title} · ttrace`;

    const processes = formatCounted(report.process_count, "process", "processes");
    const threads = formatCounted(report.thread_count, "thread");
    byId("subtitle").textContent = [`${threads} in ${processes}`, ...report.narrowing].join(" · ");
    byId("version").textContent = `Written by ttrace ${report.version}.`;
}

function showTotals() {
    /**
     * @param {string} name
     * @param {number} ns
     * @param {string} meaning
     */
    const total = (name, ns, meaning) => titled(
        meaning, element("div", "", element("dt", "", name), element("dd", "", formatTime(ns))));
    const {traced_ns, left_out_ns, thread_ns} = report;
    const totals = byId("totals");

    totals.append(total("Traced", traced_ns, "Time with any scope open, summed over the threads"));
    if (left_out_ns > 0)
        totals.append(total("Left out", left_out_ns, "Traced, but not kept by the options"));
    totals.append(total("Untraced", Math.max(0, thread_ns - traced_ns - left_out_ns),
                        "The rest of the threads' lifetime"));
}

function showNotes() {
    const notes = [...report.traced_ns > 0 ? [] : ["There is no traced time."], ...report.notes];
    byId("notes").append(...notes.map((note) => element("li", "note", note)));
}

function setUpTheme() {
    const root = document.documentElement;
    const system = matchMedia("(prefers-color-scheme: dark)");

    /** @param {boolean} dark */
    function apply(dark) {
        root.dataset.theme = dark ? "dark" : "light";
        byId("theme").textContent = dark ? "Light theme" : "Dark theme";
    }

    system.addEventListener("change", () => apply(system.matches));
    byId("theme").addEventListener("click", () => apply(root.dataset.theme !== "dark"));
    apply(system.matches);
}
