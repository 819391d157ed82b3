// Draws a Plotly figure in place, so zoom survives, and reports the pointer in the figure's own units.
const REACH = 14; // pixels within which the pointer is on a point

function loadPlotly(source) {
  window.algolensPlotly ??= new Promise((resolve, reject) => {
    document.head.append(Object.assign(document.createElement("script"), { src: source, onload: resolve, onerror: reject }));
  });
  return window.algolensPlotly;
}

function isDark(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384;
}

// Text in a plot grows with the page's, as in presentation mode.
function enlarge(style, ratio) {
  for (const [name, value] of Object.entries(style ?? {})) {
    if (name.endsWith("font") && value.size) value.size *= ratio;
    else if (typeof value === "object") enlarge(value, ratio);
  }
}

function locate(plot, pointer) {
  const { xaxis, yaxis } = plot._fullLayout;
  const box = plot.getBoundingClientRect();
  const left = Math.min(Math.max(pointer.clientX - box.left - xaxis._offset, 0), xaxis._length);
  const top = Math.min(Math.max(pointer.clientY - box.top - yaxis._offset, 0), yaxis._length);
  let row = null;
  let nearest = REACH;
  for (const trace of plot._fullData.filter((each) => each.meta === "rows" && each.visible === true)) {
    trace.x.forEach((x, at) => {
      const distance = Math.hypot(xaxis.d2p(x) - left, yaxis.d2p(trace.y[at]) - top);
      if (distance < nearest) [nearest, row] = [distance, trace.customdata[at]];
    });
  }
  return { x: xaxis.p2d(left), y: yaxis.p2d(top), row, left: left + xaxis._offset, top: top + yaxis._offset };
}

function leaveMark(holder, place) {
  const mark = holder.appendChild(Object.assign(document.createElement("span"), { className: "algolens-mark" }));
  Object.assign(mark.style, { left: `${place.left}px`, top: `${place.top}px` });
}

function clearMarks(holder) {
  holder.querySelectorAll(".algolens-mark").forEach((mark) => mark.remove());
}

function followPointer(holder, plot, press) {
  const { tool } = holder.component.data;
  if (!tool || tool === "mark" || press.button !== 0 || !press.target.closest(".nsewdrag")) return;
  const start = locate(plot, press);
  const stroke = [start];
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const apart = (one, other) => Math.hypot(one.left - other.left, one.top - other.top);
  if (tool !== "pick") leaveMark(holder, start);
  addEventListener("pointermove", (pointer) => {
    const now = locate(plot, pointer);
    if (tool === "stroke" && (apart(now, stroke.at(-1)) > REACH || (now.row !== null && now.row !== stroke.at(-1).row))) {
      stroke.push(now);
      leaveMark(holder, now);
    } else if (tool === "drag") {
      clearMarks(holder);
      leaveMark(holder, now);
      // One position at a time: the next goes when its answer is drawn.
      if (performance.now() > (holder.quietUntil ?? 0)) {
        holder.quietUntil = performance.now() + 500;
        report(holder, { ...now, start, passing: true });
      }
    }
  }, options);
  addEventListener("pointercancel", () => listening.abort(), options);
  addEventListener("pointerup", (pointer) => {
    listening.abort();
    const end = locate(plot, pointer);
    setTimeout(() => clearMarks(holder), 600);
    if (tool === "stroke") report(holder, { stroke });
    else if (tool === "drag") report(holder, { ...end, start, passing: false });
    else if (apart(start, end) < 5) report(holder, start);
  }, options);
}

// The figure for a file: in the light theme's colours, with the zoom that is on screen.
function onPaper(holder) {
  const { data, layout } = JSON.parse(holder.component.data.figure);
  const shown = holder.firstChild._fullLayout;
  for (const name of ["xaxis", "yaxis"].filter((each) => shown[each])) layout[name] = { ...layout[name], range: shown[name].range };
  if (shown.scene) layout.scene = { ...layout.scene, camera: shown.scene.camera };
  return { data, layout: { ...layout, paper_bgcolor: "white", width: shown.width, height: shown.height } };
}

function configFor(holder, layout) {
  const save = (format) => ({
    name: `Download as ${format.toUpperCase()}`,
    icon: format === "png" ? Plotly.Icons.camera : Plotly.Icons.disk,
    click: () => Plotly.downloadImage(onPaper(holder), { format, width: holder.clientWidth, height: holder.clientHeight, filename: holder.component.data.name, scale: format === "png" ? 2 : 1 }),
  });
  const buttons = layout.scene ? ["resetCameraDefault3d"] : ["zoom2d", "pan2d", "resetScale2d"];
  return { displaylogo: false, showSendToCloud: false, showTips: false, staticPlot: holder.component.data.still, modeBarButtons: [[...buttons, save("png"), save("svg")]] };
}

function draw(holder, onlyIfQuick = false) {
  if (!holder.isConnected) return;
  const { data } = holder.component;
  const plot = holder.firstChild;
  let text = data.figure;
  if (isDark(holder)) text = text.replace(/"(#[0-9a-f]{6})"/g, (whole, colour) => `"${data.onDark[colour] ?? colour}"`);
  holder.quietUntil = performance.now() + 20;
  const setting = `${data.tool} ${data.height} ${data.presenting}`;
  const before = holder.drawn;
  delete holder.dataset.behind;
  if (before?.text === text && before.setting === setting) return;
  const figure = JSON.parse(text);
  const after = { text, setting, ...fingerprint(figure) };
  const isQuick = before?.frame === after.frame && before.setting === setting;
  if (onlyIfQuick && !isQuick) return holder.toggleAttribute("data-behind", true);
  holder.drawn = after;
  const done = () => {
    if (data.tool !== "drag") clearMarks(holder);
    if (data.tool === "stroke") Plotly.Fx.unhover(plot); // the row under the pointer may be gone
    holder.dataset.drawn = Number(holder.dataset.drawn ?? 0) + 1;
  };
  if (isQuick) {
    patch(plot, figure, before, after);
    return done();
  }
  const { data: traces, layout } = figure;
  enlarge(layout.template, parseFloat(getComputedStyle(document.documentElement).fontSize) / 16);
  if (data.tool === "stroke" || data.tool === "drag") layout.dragmode = false;
  // A new config makes Plotly start the plot afresh, which is slow and loses the zoom.
  const config = !before || Boolean(layout.scene) !== Boolean(plot.layout.scene) ? configFor(holder, layout) : undefined;
  Plotly.react(plot, traces, { uirevision: "kept", ...layout, height: data.height, width: holder.clientWidth || undefined }, config).then(done);
  if (!before) {
    plot.on("plotly_click", ({ points: [point] }) => {
      if (holder.component.data.tool !== "mark") return;
      report(holder, { x: point.x, y: point.y, custom: point.customdata ?? null, trace: point.curveNumber, index: point.pointNumber });
    });
  }
}

function setUp(holder) {
  const plot = holder.appendChild(document.createElement("div"));
  holder.onPaper = () => onPaper(holder);
  holder.addEventListener("pointerdown", (press) => followPointer(holder, plot, press), true);
  holder.resizing = new ResizeObserver(() => {
    const width = holder.clientWidth;
    if (width && plot._fullLayout && Math.abs(plot._fullLayout.width - width) > 1) Plotly.relayout(plot, { width });
  });
  holder.resizing.observe(holder);
}

export default function (component) {
  const holder = holderOf(component, "algolens-plot", setUp);
  // Only the page's main picture is worth a slow redraw ahead of the text.
  hearAhead(holder, () => {
    // A timer lets a player's request leave first: Streamlit sends it on one too.
    document.dispatchEvent(new Event("algolens-picture"));
    setTimeout(() => holder.drawn && draw(holder, holder !== document.querySelector(".algolens-plot")));
  });
  const { data } = holder.component;
  holder.style.height = `${data.height}px`;
  holder.dataset.tool = data.tool ?? "";
  Object.assign(holder, { role: "figure", ariaLabel: data.name });
  clearTimeout(holder.later);
  loadPlotly(data.library).then(() => {
    // What is below the fold waits, so that it never delays what the user is looking at.
    if (holder.getBoundingClientRect().top >= innerHeight) holder.later = setTimeout(() => draw(holder), 250);
    // First drawings are slow, so each is painted before the next begins.
    else if (!holder.drawn) holder.later = setTimeout(() => draw(holder));
    else draw(holder);
  });
  return () => {
    holder.resizing.disconnect();
    window.Plotly?.purge(holder.firstChild);
    holder.remove();
  };
}
