// Choosing a window on the charts, with the pointer or the keys.
"use strict";

const PARTS_IN_LINE = 5;

/** @param {Span | undefined} span */
function drawSpan(span) {
    const {style} = byId("window");
    byId("window").hidden = !span;
    if (span) {
        style.left = `${percentAlong(edgeOf(span.first))}%`;
        style.right = `${100 - percentAlong(edgeOf(span.end))}%`;
    }
}

/**
 * The line below the charts names the longest parts of a span.
 * @param {Span} span
 */
function describeSpan(span) {
    const parts = partsOf(report.threads, {time: chosenTime(), span}).slice(0, PARTS_IN_LINE);
    byId("chart-status").replaceChildren(
        element("b", "", formatSpan(span)),
        ...parts.map((part) => element("span", "", swatch(part.part), `${part.name} `,
                                       element("span", "muted", formatShare(part)))));
}

function showSpan() {
    const span = chosenSpan();
    drawSpan(span);
    describeSpan(span ?? {first: 0, end: report.axis.count});
    inputById("whole-run").disabled = !span;
    byId("window-options").textContent =
        span ? spellWindow(edgeOf(span.first), edgeOf(span.end)) : "";
}

/** @param {PointerEvent} event */
function intervalUnder({clientX}) {
    const {start_ns, end_ns} = report.axis;
    const {left, width} = byId("plot").getBoundingClientRect();
    const ns = start_ns + (end_ns - start_ns) * (clientX - left) / width;
    return spanAround(ns, ns).first;
}

/**
 * The interval in which the drag began, while there is one.
 * @type {number | undefined}
 */
let dragStart;

/** @param {PointerEvent} event */
function spanDragged(event) {
    const here = intervalUnder(event);
    return {first: Math.min(here, dragStart ?? here), end: Math.max(here, dragStart ?? here) + 1};
}

/** Returns whether there was a drag. */
function cancelDrag() {
    const wasDragging = dragStart !== undefined;
    dragStart = undefined;
    if (wasDragging)
        showSpan();
    return wasDragging;
}

/** @param {HTMLElement} plot */
function listenToPointer(plot) {
    plot.addEventListener("pointerdown", (event) => {
        if (event.button !== 0)
            return;
        dragStart = intervalUnder(event);
        plot.setPointerCapture(event.pointerId);
    });
    plot.addEventListener("pointermove", (event) => {
        if (dragStart !== undefined)
            drawSpan(spanDragged(event));
        describeSpan(spanDragged(event));
    });
    plot.addEventListener("pointerup", (event) => {
        const span = spanDragged(event);
        if (cancelDrag())
            chooseSpan(span);
    });
    plot.addEventListener("pointercancel", cancelDrag);
    plot.addEventListener("pointerleave", showSpan);
}

/**
 * An arrow key moves the window by one interval. With Shift, it moves the window's end alone.
 * @param {KeyboardEvent} event
 */
function moveSpanByKey(event) {
    const step = event.key === "ArrowRight" ? 1 : event.key === "ArrowLeft" ? -1 : 0;
    if (step === 0 || event.altKey || event.ctrlKey || event.metaKey)
        return;
    event.preventDefault();
    const {count} = report.axis;
    const span = chosenSpan();
    const start = step > 0 ? 0 : count - 1;
    const {first, end} = span
        ? {first: span.first + (event.shiftKey ? 0 : step), end: span.end + step}
        : {first: start, end: start + 1};
    if (first >= 0 && first < end && end <= count)
        chooseSpan({first, end}, "window keys");
}

function setUpTimeDrag() {
    const plot = byId("plot");
    listenToPointer(plot);
    plot.addEventListener("keydown", moveSpanByKey);
    byId("whole-run").addEventListener("click", () => {
        view.change({from: "", until: ""});
        plot.focus({preventScroll: true});
    });
    view.follow(FIGURE_KEYS, showSpan);
}
