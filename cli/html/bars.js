// The stacked bars: one for the whole, and one for each thread or process.
"use strict";

const LANES_AT_FIRST = 8;
const THINNEST_SEGMENT_PERCENT = 0.2;

/**
 * @param {Slice} slice
 * @param {number} whole_ns
 */
function partSegment(slice, whole_ns) {
    const name = slice.part;
    const figures = `${formatShare(slice.self_ns, whole_ns)} · ${formatSelf(slice)}`;
    const segment = button(`segment ${colourOf(slice.part)}`, () => choice.toggle(slice.part),
                           element("span", "clip", name));
    segment.dataset.part = name;
    segment.setAttribute("aria-label", `${name}, ${figures}`);
    markSegment(segment);
    return titled(`${name}\n${figures}`, segment);
}

/**
 * Stands for the slices that are too thin to see.
 * @param {number} count
 * @param {number} ns
 */
function restSegment(count, ns) {
    const text = `${formatCount(count)} more`;
    const segment = element("div", "segment colour-neutral", element("span", "clip", text));
    markSegment(segment);
    return titled(`${text}\n${formatTime(ns)}`, segment);
}

/** @param {HTMLElement} segment */
function markSegment(segment) {
    const {part} = segment.dataset;
    segment.classList.toggle("faded", choice.excludes(part));
    if (part !== undefined)
        segment.setAttribute("aria-pressed", String(part === choice.part));
}

/**
 * The segments of a bar whose full width stands for `width_ns`, in the order of the parts.
 * @param {Slice[]} slices
 * @param {number} width_ns
 * @param {(slice: Slice) => HTMLElement} render
 */
function stack(slices, width_ns, render) {
    /**
     * @param {HTMLElement} segment
     * @param {number} ns
     */
    function sized(segment, ns) {
        segment.style.width = `${percentOf(ns, width_ns)}%`;
        return segment;
    }

    const isWide = (/** @type {Slice} */ slice) =>
        percentOf(slice.self_ns, width_ns) >= THINNEST_SEGMENT_PERCENT;
    const segments = slices.filter(isWide)
                         .sort((a, b) => rankOf(a.part) - rankOf(b.part))
                         .map((slice) => sized(render(slice), slice.self_ns));
    const thin = slices.filter((slice) => !isWide(slice));
    const thin_ns = thin.reduce((sum, slice) => sum + slice.self_ns, 0);
    if (thin.length > 0)
        segments.push(sized(restSegment(thin.length, thin_ns), thin_ns));
    return segments;
}

function showWhole() {
    byId("whole").append(...stack(report.parts, report.traced_ns, (slice) => {
        const segment = partSegment(slice, report.traced_ns);
        const share = (slice.estimated ? "~" : "") + formatShare(slice.self_ns);
        segment.append(element("span", "clip", share));
        return segment;
    }));
}

/** @typedef {{name: string, place: string, self_ns: number, slices: Slice[]}} Lane */

/** @param {Slice[]} slices */
function lanesOf(slices) {
    /** @type {Map<number, Lane>} */
    const lanes = new Map();
    for (const slice of slices) {
        const lane = lanes.get(slice.id) ?? {...slice, self_ns: 0, slices: []};
        lane.self_ns += slice.self_ns;
        lane.slices.push(slice);
        lanes.set(slice.id, lane);
    }
    return longestFirst([...lanes.values()]);
}

/**
 * @param {Lane} lane
 * @param {number} width_ns
 */
function laneRow(lane, width_ns) {
    const segments = stack(lane.slices, width_ns, (slice) => {
        const segment = partSegment(slice, lane.self_ns);
        // The whole bar and the list offer the same choices, without a tab stop for every thread.
        segment.tabIndex = -1;
        return segment;
    });
    const title = lane.place ? `${lane.name} on ${lane.place}` : lane.name;
    return element("div", "lane", titled(title, element("span", "clip", lane.name)),
                   element("div", "bar", ...segments),
                   element("span", "number", formatTime(lane.self_ns)));
}

/** @param {"thread" | "process"} kind */
function showLanes(kind) {
    const lanes = lanesOf(kind === "thread" ? report.threads : report.processes);
    showPaged(byId("lanes"), lanes, LANES_AT_FIRST, (lane) => laneRow(lane, lanes[0].self_ns));
    byId("by-thread").setAttribute("aria-pressed", String(kind === "thread"));
    byId("by-process").setAttribute("aria-pressed", String(kind === "process"));
}

function setUpBars() {
    const estimates = report.parts.some((part) => part.estimated);
    byId("breakdown-hint").textContent =
        `Self time by ${report.by}. Choose one to see who pays for it.` +
        (estimates ? " ~ marks an estimate from samples." : "");
    showWhole();

    const several = report.process_count > 1;
    byId("lane-kinds").hidden = !several;
    byId("by-thread").addEventListener("click", () => showLanes("thread"));
    byId("by-process").addEventListener("click", () => showLanes("process"));
    showLanes(several ? "process" : "thread");

    choice.follow(() => {
        for (const segment of document.querySelectorAll(".segment"))
            markSegment(/** @type {HTMLElement} */ (segment));
    });
}
