// Draws the graph on a canvas: dagre places the nodes, and Cytoscape paints them.
"use strict";

class Drawing {
  static LONGEST_NAME = 34;
  static FONT = "13px sans-serif";
  #cy;
  #shape = "";
  #moved = false;
  #ruler = document.createElement("canvas").getContext("2d");

  constructor(container, onTap) {
    const colours = getComputedStyle(container);
    const colour = node => colours.getPropertyValue("--" + node.data("state")).trim();
    const alarming = node => node.data("state") === "failed";
    this.#ruler.font = Drawing.FONT;
    this.#cy = cytoscape({
      container,
      maxZoom: 1.3,
      autoungrabify: true,
      autounselectify: true,
      style: [
        { selector: "node", style: {
          shape: "round-rectangle", width: "data(width)", height: 42, label: "data(label)",
          "font-size": 13, "font-family": "sans-serif", "text-wrap": "wrap", "line-height": 1.25,
          "text-valign": "center", color: node => alarming(node) ? "#fff" : "#1d2530",
          "background-color": colour, "background-opacity": node => alarming(node) ? 1 : 0.14,
          "border-color": colour, "border-width": 2,
        } },
        { selector: "node[folded > 0]", style: { "border-style": "double", "border-width": 6 } },
        { selector: "node[?selected]", style: { "outline-color": "#1d2530", "outline-width": 2, "outline-offset": 2 } },
        { selector: "edge", style: {
          width: 1.5, "curve-style": "bezier", "line-color": "#8c96a3",
          "target-arrow-color": "#8c96a3", "target-arrow-shape": "triangle",
        } },
        { selector: "edge[?notify]", style: { "line-style": "dashed" } },
      ],
    });
    this.#cy.on("tap", "node", event => onTap(event.target.data("node")));
    this.#cy.on("dragpan scrollzoom pinchzoom", () => this.#moved = true);
    this.#cy.on("resize", () => this.#moved || this.fit());
  }

  fit() {
    this.#moved = false;
    this.#cy.fit(undefined, 24);
  }

  // Nodes move only when the graph's shape has changed.
  show(nodes, edges, selected) {
    const shape = JSON.stringify([nodes.map(node => node.id), edges]);
    const data = nodes.map((node, index) => this.#dataOf(node, index, selected));
    if (shape === this.#shape) {
      this.#cy.batch(() => data.forEach(it => this.#cy.getElementById(it.id).data(it)));
      return;
    }
    this.#shape = shape;
    const ids = new Map(data.map(it => [it.node.id, it.id]));
    const links = edges.map(edge => ({ source: ids.get(edge.from), target: ids.get(edge.to), notify: edge.notify }));
    const places = this.#place(data, links);
    this.#cy.batch(() => {
      this.#cy.elements().remove();
      this.#cy.add(data.map(it => ({ data: it, position: places.get(it.id) })));
      this.#cy.add(links.map(link => ({ data: link })));
    });
    if (!this.#moved) this.fit();
  }

  #dataOf(node, index, selected) {
    const letters = [...node.name.replace(/\p{Cc}/gu, " ")];
    const name = node.folded ? `${node.folded.toLocaleString("en")} ${node.state}`
      : (letters.length > Drawing.LONGEST_NAME ? "…" : "") + letters.slice(-Drawing.LONGEST_NAME).join("");
    const width = 28 + Math.max(...[node.kind, name].map(text => this.#ruler.measureText(text).width));
    return {
      id: "n" + index, node, width, label: node.kind + "\n" + name,
      state: node.state, folded: node.folded, selected: node.id === selected,
    };
  }

  // Nodes without edges would make one long column, so they go in rows below the rest.
  #place(data, links) {
    const linked = new Set(links.flatMap(link => [link.source, link.target]));
    const graph = new dagre.graphlib.Graph().setGraph({ rankdir: "LR", nodesep: 16, ranksep: 48 });
    data.filter(it => linked.has(it.id)).forEach(it => graph.setNode(it.id, { width: it.width, height: 42 }));
    links.forEach(link => graph.setEdge(link.source, link.target, {}));
    if (linked.size) dagre.layout(graph);
    const places = new Map(graph.nodes().map(id => [id, { x: graph.node(id).x, y: graph.node(id).y }]));
    const widest = Math.max(graph.graph().width ?? 0, 760);
    let x = 0, y = (graph.graph().height ?? 0) + 56;
    for (const it of data.filter(it => !linked.has(it.id))) {
      if (x + it.width > widest) [x, y] = [0, y + 58];
      places.set(it.id, { x: x + it.width / 2, y });
      x += it.width + 16;
    }
    return places;
  }
}
