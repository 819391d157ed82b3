// Makes the Graphviz chart beside it interactive: select, pan, zoom, fold and save. The server decides what is drawn.

const READABLE = 0.85, LARGEST = 1.45, MARGIN = 8, DRAG_PIXELS = 4
const MOVES = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" }
const BUTTONS = {
  out: ["−", "Zoom out"],
  in: ["+", "Zoom in: also +, a pinch, or Ctrl and the wheel"],
  fit: ["Fit", "Fit the drawing to the frame"],
  full: ["⤢", "Full screen"],
  toggle: ["Fold", "Fold or open the selected node: also Space, or a double click"],
  all: ["Open all", "Open as much as can be drawn below the selected node"],
  save: ["SVG", "Download this drawing"],
}
const clamp = (value, low, high) => Math.min(Math.max(value, low), high)

class Canvas {
  constructor(frame) {
    Object.assign(this, { frame, scale: 1, x: 0, y: 0, layout: "", moves: [] })
    frame.dataset.treeFrame = ""
    frame.tabIndex = 0
    frame.setAttribute("role", "application")
    frame.setAttribute("aria-label", "Decision tree. Arrow keys choose a node, Space folds or opens it.")
    frame.onpointerdown = event => this.press(event)
    frame.ondblclick = event => this.doubleClick(event)
    frame.onkeydown = event => this.key(event)
    frame.addEventListener("wheel", event => this.wheel(event), { passive: false })
    new MutationObserver(() => this.refresh()).observe(frame, { subtree: true, childList: true, attributeFilter: ["id", "viewBox"] })
    // Measuring the frame later would lay a new drawing out twice, once at the old one's size.
    new ResizeObserver(() => {
      this.room = { width: frame.clientWidth, height: frame.clientHeight }
      this.fit()
    }).observe(frame)
  }

  get svg() { return this.frame.querySelector(".stGraphVizChart svg") }
  get renderer() { return this.frame.querySelector(".stGraphVizChart")?.__graphviz__ }
  get size() { return this.svg?.viewBox.baseVal }
  element(node) { return this.frame.querySelector(`#node-${node}`) }

  update(data, toolbar) {
    Object.assign(this, { data, toolbar })
    // While the server is still answering an earlier click, the newest click stays lit.
    if (!(data.answered < toolbar.events?.at(-1).number)) this.selected = data.selected
    this.walk()
    this.refresh()
  }

  drawAhead(data) {
    const layOut = this.renderer?.layoutSync
    if (data.source !== this.data.source && layOut && this.svg) {
      const drawing = new DOMParser().parseFromString(layOut(data.source, "svg", "dot"), "image/svg+xml").documentElement
      this.svg.setAttribute("viewBox", drawing.getAttribute("viewBox"))
      // d3-graphviz is several times slower. When its turn comes, it replaces whatever has a key that it does not know.
      this.svg.replaceChildren(Object.assign(drawing.firstElementChild, { __data__: { key: "ahead" } }))
    }
    this.update(data, this.toolbar)
  }

  refresh() {
    // Streamlit never animates a chart, yet d3-graphviz measures every outline in case: most of the cost of a redraw.
    // It attaches itself a moment after the chart's element appears.
    setTimeout(() => this.renderer?.options({ tweenPaths: false, tweenShapes: false }))
    if (!this.size?.width) return
    const layout = this.svg.getAttribute("viewBox")
    if (layout !== this.layout) this.zoomed ? this.keepZoom() : this.fit()
    this.layout = layout
    for (const part of this.svg.querySelectorAll(".node, .edge")) {
      const [kind, node] = part.id.split("-")
      part.classList.toggle("selected", kind === "node" && +node === this.selected)
      part.classList.toggle("on-path", kind !== "others" && this.data.path.includes(+node))
    }
    if (this.shown !== this.selected && this.element(this.selected)) this.reveal()
    // The theme's variables reach only the component, and the chart lies outside it.
    for (const name of ["--st-primary-color", "--st-background-color", "--st-border-color"])
      this.frame.style.setProperty(name, getComputedStyle(this.toolbar).getPropertyValue(name))
  }

  place(scale, x, y) {
    Object.assign(this, { scale, x, y })
    const sizes = { x, y, width: this.size.width * scale, height: this.size.height * scale }
    for (const [name, pixels] of Object.entries(sizes)) this.frame.style.setProperty(`--tree-${name}`, `${pixels}px`)
  }

  // A drawing that would fit only below the smallest scale is shown in part, at a readable one.
  // A projector with fewer pixels has larger ones.
  fit(smallest = this.data.hidden ? clamp(innerWidth / 2200, 0.45, 0.62) : 0.45) {
    if (!this.size?.width || !this.room?.width) return
    const { width, height } = this.room
    const whole = Math.min((width - 2 * MARGIN) / this.size.width, (height - 2 * MARGIN) / this.size.height)
    const scale = whole < smallest ? READABLE : Math.min(whole, LARGEST * Math.max(1, height / 500))
    this.place(scale, (width - this.size.width * scale) / 2, Math.max(MARGIN, (height - this.size.height * scale) / 2))
    this.zoomed = false
    if (this.element(this.selected)) this.reveal()
  }

  keepZoom() {
    this.place(this.scale, this.x, this.y)
    if (this.element(this.selected)) this.reveal()
  }

  // Pan just far enough to bring the selected node into view, with some of what lies beneath it.
  reveal() {
    const node = this.element(this.selected).getBoundingClientRect(), frame = this.frame.getBoundingClientRect()
    const beneath = Math.min(1.3 * node.height, this.svg.getBoundingClientRect().bottom - node.bottom)
    const shift = (low, high) => (low > 0 ? low + MARGIN : high < 0 ? high - MARGIN : 0)
    const dx = shift(frame.left - node.left, frame.right - node.right)
    const dy = shift(frame.top - node.top, frame.bottom - node.bottom - beneath)
    this.place(this.scale, this.x + dx, this.y + dy)
    this.shown = this.selected
  }

  zoom(factor, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
    const ratio = clamp(this.scale * factor, 0.1, 4) / this.scale
    this.zoomed = true
    this.place(this.scale * ratio, x - (x - this.x) * ratio, y - (y - this.y) * ratio)
  }

  // The wheel scrolls the page as usual, unless the tree fills the screen or the gesture is a pinch.
  wheel(event) {
    if (!event.ctrlKey && document.fullscreenElement !== this.frame) return
    event.preventDefault()
    const frame = this.frame.getBoundingClientRect()
    this.zoom(Math.exp(-event.deltaY / 500), event.clientX - frame.left, event.clientY - frame.top)
  }

  press(down) {
    if (down.button !== 0) return
    const { x, y } = this
    const [kind, node] = down.target.closest("[id^=a_more], .node")?.id.replace("a_", "").split("-") ?? []
    let dragged = false
    this.frame.setPointerCapture(down.pointerId)
    this.pressed = kind === "node"
    this.frame.onpointermove = move => {
      const dx = move.clientX - down.clientX, dy = move.clientY - down.clientY
      dragged ||= Math.hypot(dx, dy) > DRAG_PIXELS
      if (dragged) this.place(this.scale, x + dx, y + dy)
    }
    this.frame.onpointerup = () => kind && !dragged && this.act(kind === "node" ? "select" : "open", +node)
    this.frame.onlostpointercapture = () => (this.frame.onpointermove = this.frame.onpointerup = null)
  }

  doubleClick() {
    if (this.pressed) this.act("toggle")
  }

  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return
    const commands = { " ": "toggle", Enter: "toggle", "+": "in", "=": "in", "-": "out", 0: "fit" }
    if (event.key in MOVES) this.walk(MOVES[event.key])
    else if (event.key === "Home") this.act("select", 0)
    else if (event.key in commands) this.command(commands[event.key])
    else return
    event.preventDefault()
  }

  // Moves from a node that is not drawn yet wait until the server has sent it.
  walk(...moves) {
    this.moves.push(...moves)
    while (this.moves.length && this.selected in this.data.neighbours) {
      const next = this.data.neighbours[this.selected][this.moves.shift()]
      if (next !== null) this.act("select", next)
    }
  }

  command(name) {
    if (name === "in" || name === "out") this.zoom(name === "in" ? 1.25 : 0.8)
    else if (name === "fit") this.fit(0)
    else if (name === "full") this.frame.requestFullscreen()
    else if (name === "save") this.save()
    else this.act(name)
  }

  act(kind, node = this.selected) {
    this.selected = node
    report(this.toolbar, { kind, node })
    this.refresh()
  }

  save() {
    const copy = this.svg.cloneNode(true)
    copy.setAttribute("width", this.size.width)
    copy.setAttribute("height", this.size.height)
    copy.style.background = "white"
    for (const part of copy.querySelectorAll(".cut")) part.setAttribute("opacity", 0.55)
    const file = new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" })
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "tree.svg" })
    link.click()
    URL.revokeObjectURL(link.href)
  }
}

export default function (component) {
  const toolbar = holderOf(component, "tree-toolbar", holder => {
    for (const [name, [textContent, title]] of Object.entries(BUTTONS))
      holder.append(Object.assign(document.createElement("button"), { name, textContent, title }))
    holder.append(document.createElement("span"))
  })
  const frame = toolbar.closest(".stVerticalBlock").querySelector(".stElementContainer")
  const canvas = (frame.canvas ??= new Canvas(frame))
  hearAhead(toolbar, () => canvas.drawAhead(toolbar.component.data))
  const { data } = toolbar.component
  canvas.update(data, toolbar)
  for (const button of toolbar.querySelectorAll("button")) button.onclick = () => canvas.command(button.name)
  Object.assign(toolbar.querySelector("[name=toggle]"), { textContent: data.toggle ?? "Fold", disabled: !data.toggle })
  toolbar.querySelector("[name=all]").disabled = !data.hidden
  toolbar.querySelector("span").textContent = data.note
}
