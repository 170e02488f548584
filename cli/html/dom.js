// Small pieces of the page. Text only ever enters it as text nodes and attribute values, so that no
// name is taken for markup.
"use strict";

/** @param {string} id */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
function inputById(id) {
    return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
function element(tag, classes, ...children) {
    const made = document.createElement(tag);
    made.className = classes;
    made.append(...children);
    return made;
}

/**
 * @param {string} classes
 * @param {() => void} action
 * @param {(Node | string)[]} children
 */
function button(classes, action, ...children) {
    const made = element("button", classes, ...children);
    made.type = "button";
    made.addEventListener("click", action);
    return made;
}

/**
 * @template {HTMLElement} Target
 * @param {string} title
 * @param {Target} target
 */
function titled(title, target) {
    target.title = title;
    return target;
}

/** @param {string | undefined} part */
function swatch(part) {
    return element("span", `swatch ${colourOf(part)}`);
}

/**
 * @param {number} percent
 * @param {string | undefined} part
 */
function meter(percent, part) {
    const fill = element("span", colourOf(part));
    fill.style.width = `${percent}%`;
    return element("span", "meter", fill);
}

/**
 * A name after its part's colour.
 * @param {Label} label
 */
function swatchedName({name, part}) {
    return element("span", "swatched", swatch(part), nameElement(name));
}

/**
 * @param {Element} target
 * @param {boolean} pressed
 */
function setPressed(target, pressed) {
    target.setAttribute("aria-pressed", String(pressed));
}

/**
 * Buttons of which one is pressed, for a key of the view.
 * @param {string} id
 * @param {ViewKey} key
 * @param {[value: string, title: string][]} options
 * @param {() => string} chosen
 */
function setUpSwitch(id, key, options, chosen) {
    const buttons = options.map(
        ([value, title]) => button("control", () => view.change({[key]: value}), title));
    byId(id).append(...buttons);
    byId(id).hidden = options.length < 2;
    view.follow([key], () => {
        buttons.forEach((each, index) => setPressed(each, options[index][0] === chosen()));
    });
}

/**
 * Ties a box to a key of the view.
 * @param {string} id
 * @param {ViewKey} key
 */
function setUpTextBox(id, key) {
    const input = inputById(id);
    input.addEventListener("input", () => view.change({[key]: input.value}, key));
    view.follow([key], () => input.value = view.now[key]);
}

/**
 * Shows the first `count` items, and a button that shows more. A list may have many thousands of
 * items, which would take seconds to lay out.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {number} count
 * @param {(item: Item, index: number) => HTMLElement} render
 * @param {HTMLElement} footer Where the button goes.
 */
function showPaged(list, items, count, render, footer = list) {
    let shown = 0;
    // Each step is larger than the last, so that the end of any list is a few clicks away.
    const nextStep = () => Math.min(items.length - shown, 4 * shown, 2000);
    const more = button("more", () => show(nextStep()));

    /** @param {number} step */
    function show(step) {
        const focused = document.activeElement === more;
        list.append(...items.slice(shown, shown + step).map((item, i) => render(item, shown + i)));
        shown += step;
        const rest = items.length - shown;
        more.textContent = `Show ${formatCount(nextStep())} more` +
            (nextStep() < rest ? ` of ${formatCount(rest)}` : "");
        more.hidden = rest === 0;
        footer.append(more);
        fitNames(list);
        if (focused)
            more.focus({preventScroll: true});
    }

    list.replaceChildren();
    footer.replaceChildren();
    show(Math.min(count, items.length));
}
