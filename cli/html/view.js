// What the reader has chosen. It is kept in the address, so that it survives a reload and can be
// sent, and so that Back undoes a step. The controls change it, and the sections follow it.
"use strict";

/** Each is empty until the reader chooses. An address may hold any text for any of them. */
const FIRST_VIEW = {
    time: "", from: "", until: "", bars: "", part: "", function: "", file: "", zoom: "", search: "",
    filter: "", sort: "", detail_filter: "", detail_sort: "",
    latency: "", latency_file: "", latency_filter: "", latency_sort: "",
};

/**
 * @typedef {keyof typeof FIRST_VIEW} ViewKey
 * @typedef {Partial<typeof FIRST_VIEW>} ViewChange
 */

const VIEW_KEYS = /** @type {ViewKey[]} */ (Object.keys(FIRST_VIEW));

function viewInAddress() {
    const fields = new URLSearchParams(location.hash.slice(1));
    const found = {...FIRST_VIEW};
    for (const key of VIEW_KEYS)
        found[key] = fields.get(key) ?? "";
    return found;
}

const view = {
    now: viewInAddress(),
    /** @type {{keys: ViewKey[], listener: () => void}[]} */
    followers: [],
    /** The gesture that made the last step. */
    gesture: "",

    /**
     * Makes a step that Back undoes. Successive changes by one gesture, such as typing a word, are
     * one step.
     * @param {ViewChange} change
     */
    change(change, gesture = "") {
        const next = {...this.now, ...change};
        if (VIEW_KEYS.every((key) => next[key] === this.now[key]))
            return;
        const fields = new URLSearchParams(Object.entries(next).filter(([, value]) => value));
        if (gesture && gesture === this.gesture)
            history.replaceState(null, "", `#${fields}`);
        else
            history.pushState(null, "", `#${fields}`);
        this.show(next, gesture);
    },

    /** @param {typeof FIRST_VIEW} next */
    show(next, gesture = "") {
        const before = this.now;
        this.now = next;
        this.gesture = gesture;
        for (const {keys, listener} of this.followers) {
            if (keys.some((key) => next[key] !== before[key]))
                listener();
        }
    },

    /**
     * Calls the listener now, and after each change to one of the keys. Listeners are called in the
     * order in which they came.
     * @param {ViewKey[]} keys
     * @param {() => void} listener
     */
    follow(keys, listener) {
        this.followers.push({keys, listener});
        listener();
    },
};

window.addEventListener("popstate", () => view.show(viewInAddress()));
