// A new figure mostly differs from the last only in its shading and in the points of a few traces. Redrawing just
// those takes a tenth of the time of Plotly.react, which lays out every axis, legend entry and trace again.
// It uses the steps of Plotly's own animations; a browser test holds the result to a full redraw's.
const PER_POINT = ["x", "y", "text", "customdata", "marker.size", "marker.color"].map((name) => name.split("."));

const valueAt = (trace, [part, inner]) => (inner ? trace[part]?.[inner] : trace[part]);

function setAt(trace, [part, inner], value) {
  if (inner) trace[part] &&= Object.assign(trace[part], { [inner]: value });
  else trace[part] = value;
}

// Taken before Plotly writes into the figure. Figures with the same `frame` can be patched into each other.
function fingerprint({ data, layout }) {
  const shapeOnly = (name, value) => (Array.isArray(value) && PER_POINT.some((path) => path.at(-1) === name) ? value.length > 0 : value);
  const isFixed = (trace) => trace.type === "scatter" && !trace.xaxis && !trace.yaxis && !trace.fill && layout.xaxis?.range && layout.yaxis?.range;
  const frames = data.map((trace) => JSON.stringify(trace, isFixed(trace) ? shapeOnly : null));
  return { frame: frames + JSON.stringify(layout, (name, value) => (name === "source" ? null : value)), traces: data.map((trace) => JSON.stringify(trace)) };
}

// Rings and crosses are all styled alike, so they can be moved without the styling that Plotly would redo for each.
function moveMarks(plot, points, { uid, mode, hoverinfo, marker, x, y }) {
  const isPlain = mode === "markers" && hoverinfo === "skip" && !Array.isArray(marker.color);
  const sizes = isPlain && Array.isArray(marker.size) ? marker.size : null;
  const group = plot.querySelector(`.scatterlayer .trace${uid} .points`);
  if (!isPlain || !group?.firstChild || (sizes && !marker.symbol.startsWith("circle")) || [...x, ...y].includes(null)) return false;
  const { xaxis, yaxis } = plot._fullLayout;
  while (group.childElementCount > x.length) group.lastChild.remove();
  while (group.childElementCount < x.length) group.append(group.firstChild.cloneNode());
  const set = (mark, name, value) => mark.getAttribute(name) === value || mark.setAttribute(name, value);
  [...group.children].forEach((mark, at) => {
    mark.__data__ = points[at];
    set(mark, "transform", `translate(${xaxis.c2p(x[at])},${yaxis.c2p(y[at])})`);
    const r = sizes && Math.round(sizes[at] * 50) / 100;
    if (sizes) set(mark, "d", `M${r},0A${r},${r} 0 1,1 0,-${r}A${r},${r} 0 0,1 ${r},0Z`);
  });
  return true;
}

function patch(plot, { data, layout }, before, after) {
  const panel = plot._fullLayout._plots?.xy;
  data.forEach((trace, at) => {
    if (before.traces[at] === after.traces[at]) return;
    const full = plot._fullData[at];
    for (const path of PER_POINT.filter((each) => Array.isArray(valueAt(trace, each)))) {
      setAt(plot.data[at], path, valueAt(trace, path));
      setAt(full, path, valueAt(trace, path));
    }
    if (full.visible !== true) return;
    full._length = trace.x.length;
    const points = full._module.calc(plot, full);
    Object.assign(points[0], { t: points[0].t ?? {}, trace: full });
    plot.calcdata[at] = points;
    if (!moveMarks(plot, points, full)) full._module.plot(plot, panel, [points], panel.plot.select(".scatterlayer"), { duration: 0 });
  });
  plot.querySelectorAll(".imagelayer image").forEach((image) => {
    const at = image.__data__._index;
    const { source } = layout.images[at];
    plot.layout.images[at].source = plot._fullLayout.images[at].source = image._imgSrc = source;
    image.setAttributeNS("http://www.w3.org/1999/xlink", "href", source);
  });
}
