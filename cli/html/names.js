// Long names: cutting them to fit, and finding them by what the reader types or pastes.
"use strict";

const ELLIPSIS = "…";
const HEAD_PERCENT = 40;

/**
 * Without what stands inside more than `limit` pairs of angle brackets. Undefined if the brackets
 * do not pair up, as in operator<.
 * @param {string} name
 * @param {number} limit
 */
function dropArguments(name, limit) {
    let kept = "";
    let depth = 0;
    for (const letter of name) {
        if (letter === ">" && depth-- === 0)
            return undefined;
        if (depth <= limit)
            kept += letter;
        if (letter === "<" && depth++ === limit)
            kept += ELLIPSIS;
    }
    return depth === 0 ? kept : undefined;
}

/**
 * Without the fewest outer namespaces that make it fit, if its class can stay.
 * @param {string} name
 * @param {(text: string) => boolean} fits
 */
function dropNamespaces(name, fits) {
    const cuts = [...name.matchAll(/::/g)].slice(0, -1);
    return cuts.map(({index}) => ELLIPSIS + name.slice(index)).find(fits);
}

/**
 * As much of its start and its end as fits.
 * @param {string} name
 * @param {(text: string) => boolean} fits
 */
function elide(name, fits, headPercent = HEAD_PERCENT) {
    const letters = [...name];
    const keeping = (/** @type {number} */ count) => {
        const head = Math.floor(count * headPercent / 100);
        return letters.slice(0, head).join("") + ELLIPSIS +
            letters.slice(letters.length - count + head).join("");
    };
    let [enough, tooMany] = [0, letters.length];
    while (tooMany - enough > 1) {
        const count = (enough + tooMany) >> 1;
        [enough, tooMany] = fits(keeping(count)) ? [count, tooMany] : [enough, count];
    }
    return keeping(enough);
}

/**
 * Cuts a name by the steps of cli/output/shorten.c, for a width that only the browser knows. A test
 * holds the two to the same results.
 * @param {string} name
 * @param {(text: string) => boolean} fits
 */
function shortenName(name, fits) {
    for (let limit = 2; limit >= 0 && !fits(name); limit--)
        name = dropArguments(name, limit) ?? name;
    return fits(name) ? name : dropNamespaces(name, fits) ?? elide(name, fits);
}

/**
 * For a box that is narrower than the terminal's column ever gets. A few letters from each end of a
 * name say less than the start of its last part does. A thread keeps its id, since a pool's threads
 * differ in nothing else.
 * @param {string} name
 * @param {(text: string) => boolean} fits
 */
function shortenNameHard(name, fits) {
    const last = (dropArguments(name, 0) ?? name).replace(/^.*::(?=.)/, "");
    const id = last.match(/ \(\d+\)$/)?.[0] ?? "";
    const start = last.slice(0, last.length - id.length);
    return fits(name) ? name : fits(last) ? last : elide(start, (text) => fits(text + id), 100) + id;
}

/**
 * The items that hold the text, in any letter case. Text that was copied from a report is found
 * too: spaces around it do not count, an ellipsis stands for anything, and a tilde at either end is
 * taken for an estimate's mark unless a name has it, as a destructor's does.
 * @template Item
 * @param {Item[]} items
 * @param {string} text
 * @param {(item: Item) => string[]} textsOf
 */
function itemsHolding(items, text, textsOf) {
    const holding = (/** @type {string} */ wanted) => {
        const pieces = wanted.toLowerCase().split(ELLIPSIS);
        return items.filter((item) => textsOf(item).some((each) => holds(each, pieces)));
    };
    const found = holding(text.trim());
    return found.length > 0 ? found : holding(text.replace(/^[\s~]+|[\s~]+$/g, "") || text);
}

/**
 * @param {string} text
 * @param {string[]} pieces In lower case, and in order.
 */
function holds(text, pieces) {
    const lower = text.toLowerCase();
    let from = 0;
    return pieces.every((piece) => {
        const at = lower.indexOf(piece, from);
        from = at + piece.length;
        return at >= 0;
    });
}
