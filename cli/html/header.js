// The head of the page: what was traced, the totals and the theme.
"use strict";

function showTitle() {
    const shown = report.programs.slice(0, 3).join(", ") || "Trace";
    const rest = report.programs.length - 3;
    const title = rest > 0 ? `${shown} and ${formatCount(rest)} more` : shown;
    byId("title").textContent = title;
    document.title = `${title} · ttrace`;

    const processes = formatCounted(report.process_count, "process", "processes");
    const threads = formatCounted(report.thread_count, "thread");
    const runs = report.run_count > 1 ? [`the sum of ${report.run_count} runs`] : [];
    byId("subtitle").textContent =
        [`${threads} in ${processes}`, ...runs, ...report.narrowing].join(" · ");
    byId("version").textContent = `Written by ttrace ${report.version}.`;
}

/**
 * @param {string} name
 * @param {number} ns
 * @param {string} meaning
 */
function totalItem(name, ns, meaning) {
    return titled(meaning,
                  element("div", "", element("dt", "", name), element("dd", "", formatTime(ns))));
}

/** These are of the whole run, since they stand above the window. */
function showTotals() {
    const {left_out_ns, untraced_ns, times} = report;
    const whole = (/** @type {Time} */ time) => sumOf(report.categories, {time, span: undefined});
    const {self_ns, unsampled_ns} = whole("wall");
    const totals = byId("totals");

    totals.append(totalItem(times.includes("wall") ? "Traced" : "CPU time", self_ns,
                            "The time in traced code, summed over the threads"));
    if (times.includes("wait")) {
        totals.append(totalItem("CPU", whole("cpu").self_ns, "The traced time on a processor"),
                      totalItem("Waiting", whole("wait").self_ns,
                                "The traced time blocked, stopped, or ready with no processor"));
    }
    if (unsampled_ns > self_ns / 1000)
        totals.append(totalItem("Unsampled", unsampled_ns, "Traced, but no sample saw it"));
    if (left_out_ns > 0)
        totals.append(totalItem("Left out", left_out_ns, "Traced, but not kept by the options"));
    if (untraced_ns > 0)
        totals.append(totalItem("Untraced", untraced_ns, "The rest of the threads' lifetime"));
}

function setUpTimeSwitch() {
    setUpSwitch("times", "time", report.times.map((time) => [time, capitalized(TIME_NAMES[time])]),
                chosenTime);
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
