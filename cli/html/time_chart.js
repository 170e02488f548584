// The breakdown over time: a chart for the whole, and a strip for each thread or process.
"use strict";

const SVG = "http://www.w3.org/2000/svg";

/** Parts beyond these many are drawn as one. */
const CHARTED_PARTS = 2 * COLOUR_COUNT;

/** @typedef {{part: string | undefined, loads: Float64Array}} Layer A load of 1 is one thread. */

/**
 * Repeated runs lie over each other, so this is their mean.
 * @param {Tally[]} tallies
 */
function loadsOf(tallies) {
    return timesByInterval(tallies, chosenTime(), partInSpan).map(
        (ns, interval) => ns / (edgeOf(interval + 1) - edgeOf(interval)) / report.run_count);
}

/**
 * From the bottom up. The chosen part comes first, so that it has a level base.
 * @param {Tally[]} tallies
 * @returns {Layer[]}
 */
function layersOf(tallies) {
    const chosen = chosenPart();
    const order = (/** @type {string | undefined} */ part) =>
        chosen && part === chosen ? -1 : Math.min(rankOf(part), CHARTED_PARTS);
    return [...groupBy(tallies, ({part}) => order(part) < CHARTED_PARTS ? part : undefined)]
        .sort(([a], [b]) => order(a) - order(b))
        .map(([part, own]) => ({part, loads: loadsOf(own)}));
}

/**
 * How far along the axis a moment is, from 0 to 100.
 * @param {number} ns
 */
function percentAlong(ns) {
    const {start_ns, end_ns} = report.axis;
    return percentOf(ns - start_ns, end_ns - start_ns);
}

/**
 * The area below a line of steps.
 * @param {Float64Array} tops
 * @param {number} peak
 * @param {string | undefined} part
 */
function stepsArea(tops, peak, part) {
    const steps = Array.from(tops, (top, interval) =>
        `V${(100 - 100 * top / peak).toFixed(2)}H${percentAlong(edgeOf(interval + 1)).toFixed(3)}`);
    const area = document.createElementNS(SVG, "path");
    area.setAttribute("d", `M0 100${steps.join("")}V100Z`);
    area.setAttribute("class", colourOf(part) + (isPassedOver(part) ? " faded" : ""));
    area.dataset.part = part ?? "";
    return area;
}

/**
 * Sparse samples can crowd more of a thread's time into an interval than fits. Such a spike is not
 * real, so it must not set the scale.
 * @param {ThreadTally[]} tallies
 */
function peakOf(tallies) {
    const sums = new Float64Array(report.axis.count);
    for (const [{count}, own] of groupBy(tallies, ({thread}) => thread))
        loadsOf(own).forEach((load, interval) => sums[interval] += Math.min(load, count));
    return Math.max(...sums);
}

/**
 * Its height stands for `peak`, which is at least `leastPeak`.
 * @param {ThreadTally[]} tallies
 * @param {number} leastPeak
 */
function stackedChart(tallies, leastPeak) {
    let tops = new Float64Array(report.axis.count);
    const layers = layersOf(tallies).map(({part, loads}) => {
        tops = tops.map((top, interval) => top + loads[interval]);
        return {part, tops};
    });
    const peak = Math.max(leastPeak, peakOf(tallies));
    const chart = document.createElementNS(SVG, "svg");
    chart.setAttribute("viewBox", "0 0 100 100");
    chart.setAttribute("preserveAspectRatio", "none");
    // Each layer covers the lower part of the one above it, so no seam shows between them.
    chart.append(...layers.reverse().map(({part, tops}) => stepsArea(tops, peak, part)));
    return {chart, peak};
}

function showCharts() {
    const {chart, peak} = stackedChart(report.threads, Number.MIN_VALUE);
    const unit = chosenTime() === "cpu" ? "cores" : "threads";
    const lanes = lanesOf({time: chosenTime(), span: undefined});

    byId("chart").replaceChildren(chart);
    byId("chart-name").textContent = capitalized(TIME_NAMES[chosenTime()]);
    byId("chart-peak").textContent = `${peak.toFixed(peak < 10 ? 2 : 0)} ${unit} at the top`;
    showPaged(byId("strips"), lanes.length > 1 ? lanes : [], LANES_AT_FIRST,
              (lane) => laneRow(lane.task, stackedChart(lane.tallies, 1).chart), byId("strips-more"));
}

/** Marks the axis at round times, as many as have room. */
function showTicks() {
    const {start_ns, end_ns} = report.axis;
    const least_ns = (end_ns - start_ns) * 80 / byId("ticks").clientWidth;
    const power = 10 ** Math.max(0, Math.floor(Math.log10(least_ns)));
    const step_ns = power * ([1, 2, 5].find((times) => times * power >= least_ns) ?? 10);
    const ticks = [];
    for (let ns = Math.ceil(start_ns / step_ns) * step_ns; ns < end_ns - step_ns / 2; ns += step_ns) {
        const tick = element("span", "", formatMoment(ns, step_ns));
        tick.style.left = `${percentAlong(ns)}%`;
        ticks.push(tick);
    }
    byId("ticks").replaceChildren(...ticks);
}

function setUpTimeChart() {
    byId("over-time").hidden = false;
    view.follow(["time", "part", "bars"], showCharts);
    showTicks();
    window.addEventListener("resize", showTicks);
}
