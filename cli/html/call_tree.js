// The tree that the flame graph draws. It may be far deeper than the stack, so nothing recurses.
"use strict";

/**
 * @typedef {object} Frame
 * @property {Stack} site
 * @property {string | undefined} part
 * @property {Frame | undefined} parent
 * @property {Frame[]} children Longest first.
 * @property {number} depth
 * @property {number} start_ns Its left edge.
 * @property {number} total_ns
 * @property {boolean} matches The search.
 * @property {boolean} holdsMatch It, or a frame below it, matches.
 */

class CallTree {
    constructor() {
        /** @type {Frame[]} Parents come first. */
        this.frames = [];
        this.root = this.add(undefined, {
            name: "all", category: NONE, file: "", line: 0, calls: null, self_ns: 0,
            estimated: false, sampled: false, parent: null,
        });
        for (const stack of report.stacks)
            this.add(stack.parent === null ? this.root : this.frames[stack.parent + 1], stack);
        this.arrange();
    }

    /**
     * @param {Frame | undefined} parent
     * @param {Stack} site
     */
    add(parent, site) {
        /** @type {Frame} */
        const frame = {
            site, parent, children: [], start_ns: 0, total_ns: site.self_ns,
            part: parent && partOf(site), depth: parent ? parent.depth + 1 : 0,
            matches: false, holdsMatch: false,
        };
        parent?.children.push(frame);
        this.frames.push(frame);
        return frame;
    }

    arrange() {
        for (const frame of [...this.frames].reverse()) {
            if (frame.parent)
                frame.parent.total_ns += frame.total_ns;
        }
        for (const frame of this.frames) {
            frame.children.sort((a, b) => b.total_ns - a.total_ns);
            let start_ns = frame.start_ns;
            for (const child of frame.children) {
                child.start_ns = start_ns;
                start_ns += child.total_ns;
            }
        }
    }

    /**
     * Marks the frames whose names hold the text, in any letter case. Returns them, longest first,
     * and the time in or below them, counted once.
     * @param {string} text
     */
    search(text) {
        const wanted = text.toLowerCase();
        const inside = new Set();
        let covered_ns = 0;
        for (const frame of this.frames) {
            frame.matches = frame.holdsMatch = wanted !== "" && frame !== this.root &&
                frame.site.name.toLowerCase().includes(wanted);
            if (frame.matches || inside.has(frame.parent)) {
                inside.add(frame);
                covered_ns += frame.site.self_ns;
            }
        }
        for (const frame of [...this.frames].reverse()) {
            if (frame.holdsMatch && frame.parent)
                frame.parent.holdsMatch = true;
        }
        const matches = this.frames.filter((frame) => frame.matches);
        return {matches: matches.sort((a, b) => b.total_ns - a.total_ns), covered_ns};
    }
}

/**
 * @typedef {object} Box A frame as drawn, or a crowd of siblings that are too thin to tell apart.
 * @property {Frame[]} frames
 * @property {boolean} crowd
 * @property {number} start_ns
 * @property {number} total_ns
 */

/**
 * The boxes of each depth, when `zoomed` fills the width and so do its callers.
 * @param {Frame} zoomed
 * @param {number} thinnest_ns
 */
function layOut(zoomed, thinnest_ns) {
    /** @type {Box[][]} */
    const rows = Array.from({length: zoomed.depth + 1}, () => []);
    for (let frame = /** @type {Frame | undefined} */ (zoomed); frame; frame = frame.parent) {
        rows[frame.depth].push(
            {frames: [frame], crowd: false, start_ns: zoomed.start_ns, total_ns: zoomed.total_ns});
    }
    for (let depth = zoomed.depth;; depth++) {
        const below = rows[depth].flatMap(
            (box) => box.crowd ? [] : childBoxes(box.frames[0], thinnest_ns));
        if (below.length === 0)
            return rows;
        rows.push(below);
    }
}

/**
 * @param {Frame} parent
 * @param {number} thinnest_ns
 */
function childBoxes(parent, thinnest_ns) {
    /**
     * @param {Frame[]} frames
     * @param {boolean} crowd
     * @returns {Box}
     */
    const box = (frames, crowd) => ({
        frames, crowd, start_ns: frames[0].start_ns,
        total_ns: frames.reduce((sum, frame) => sum + frame.total_ns, 0),
    });
    const wide = parent.children.filter((child) => child.total_ns >= thinnest_ns);
    const boxes = wide.map((child) => box([child], false));
    if (wide.length < parent.children.length)
        boxes.push(box(parent.children.slice(wide.length), true));
    return boxes;
}
