// Asks Tend for its view twice a second, and shows it. All that Tend says is set as text, never as markup.
"use strict";

const token = new URLSearchParams(location.search).get("token");
const byId = id => document.getElementById(id);
const drawing = new Drawing(byId("graph"), choose);
const shown = new Map();
let selected = "";
let wake = () => {};

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className !== null) made.className = className;
  made.append(...children);
  return made;
}

function button(text, action) {
  const made = element("button", null, text);
  made.onclick = action;
  return made;
}

// A part that has not changed is left alone, with its focus, selection and scrolling.
function fill(id, data, render) {
  const json = JSON.stringify(data);
  if (shown.get(id) !== json) byId(id).replaceChildren(...render(data));
  shown.set(id, json);
}

function select(id) {
  selected = id;
  wake();
}

function choose(node) {
  if (node.folded) {
    const words = `${byId("filter").value} ${node.id}`.trim().split(/\s+/);
    byId("filter").value = [...new Set(words)].join(" ");
    drawing.fit();
  }
  select(node.folded ? selected : node.id);
}

function describe(it) {
  if (!it) return [element("small", null, "Choose a resource to see its last change and error.")];
  const diffs = it.diffs.map(diff => `${diff.field}: ${diff.found === null ? "" : diff.found + " → "}${diff.wanted ?? "nothing"}`);
  return [
    element("h2", null, it.id),
    it.role && element("p", null, "From " + it.role),
    element("p", it.state, it.state + (it.error && ": " + it.error)),
    it.output && element("pre", null, it.output),
    ...it.waits.map(what => element("p", null, "Waits for: " + what)),
    element("p", null, it.changed ? "Last changed " + new Date(it.changed).toLocaleString() : "Not changed since Tend started"),
    diffs.length && element("pre", null, diffs.join("\n")),
  ].filter(Boolean);
}

function resourceRow(node) {
  const text = node.folded ? `${node.folded.toLocaleString("en")} more of the kind ${node.kind}` : node.id;
  return element("li", node.state, button(text, () => choose(node)), element("small", null, node.state + (node.role && ", " + node.role)));
}

function eventRow(event) {
  const time = element("time", null, new Date(event.at).toLocaleTimeString("en-GB"));
  return element("li", event.sort, time, event.resource ? button(event.text, () => select(event.resource)) : event.text);
}

function pluginRow(plugin) {
  return element("li", plugin.error ? "failed" : "ok", `${plugin.file}: ${plugin.error ?? plugin.bundle}`);
}

function show(view) {
  const title = (view.graph === null ? "" : view.graph + " on ") + view.hostname;
  const urgent = node => node.state === "failed" ? 0 : node.state === "ok" ? 2 : 1;
  document.title = "Tend: " + title;
  byId("title").textContent = title;
  byId("matches").textContent = view.matches.toLocaleString("en");
  tell(view.summary, view.healthy ? "ok" : view.summary.startsWith("not converged") ? "running" : "failed");
  drawing.show(view.nodes, view.edges, selected);
  fill("troubles", view.troubles, all => all.map(text => element("li", null, text)));
  fill("detail", view.selected, describe);
  fill("resources", view.nodes, all => all.toSorted((a, b) => urgent(a) - urgent(b)).map(resourceRow));
  fill("events", view.events, all => all.map(eventRow));
  fill("hosts", view.hosts, all => all.map(host =>
    element("li", host.well ? "ok" : "failed", element("span", null, host.name, element("small", null, host.text)))));
  fill("bundles", [view.plugins, view.bundles], ([plugins, bundles]) =>
    [...plugins.map(pluginRow), ...bundles.map(name => element("li", "", name))]);
}

function tell(text, state) {
  if (byId("summary").textContent !== text) byId("summary").textContent = text;
  byId("summary").className = state;
}

async function look() {
  const query = new URLSearchParams({ token, filter: byId("filter").value, selected });
  const response = await fetch("view?" + query, { signal: AbortSignal.timeout(20000) }).catch(() => null);
  document.body.classList.toggle("stale", !response?.ok);
  if (response?.ok) show(await response.json());
  else tell(response ? await response.text() : "Tend does not answer; this is its last known state", "failed");
}

async function follow() {
  for (;;) {
    const woken = new Promise(resolve => wake = resolve);
    if (!document.hidden) await look().catch(console.error);
    await Promise.race([woken, new Promise(resolve => setTimeout(resolve, 500))]);
  }
}

byId("filter").oninput = () => { drawing.fit(); wake(); };
byId("fit").onclick = () => drawing.fit();
follow();
