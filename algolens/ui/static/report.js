// Saves what the page shows as one HTML file: text, formulas and pictures, with no script and no outside request.
const PARTS = [
  "[data-testid=stHeading]",
  "[data-testid=stMarkdown]",
  "[data-testid=stText]",
  "[data-testid=stHtml]",
  "[data-testid=stAlertContainer]",
  "[data-testid=stTable]",
  "[data-testid=stDataFrame] table",
  "[data-testid=stGraphVizChart] > svg",
  ".algolens-plot",
  ".algolens-text",
  ".algolens-listing > table",
  ".algolens-player output",
].join();
const STILL_BUSY = "[data-test-script-state=running], [data-testid=stMain] [data-testid=stSkeleton], :is(.algolens-plot, .algolens-sheet):not([data-drawn])";

function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

async function printable(part) {
  if (part.onPaper) {
    const drawing = part.onPaper();
    const { width, height, scene } = drawing.layout;
    const src = await Plotly.toImage(drawing, { format: scene ? "png" : "svg", width, height });
    return element("img", { src, alt: part.ariaLabel, width });
  }
  const copy = part.cloneNode(true);
  copy.querySelectorAll("button, style, [data-testid=stHeaderActionElements], [role=img][translate=no]").forEach((each) => each.remove());
  if (part.closest("[data-testid=stDataFrame]")) copy.prepend(element("caption", {}, "The rows that were in view"));
  if (part.matches("svg")) copy.removeAttribute("style");
  else copy.querySelectorAll("span[style]").forEach((each) => (each.closest(".katex") ? each.style.removeProperty("color") : each.removeAttribute("style")));
  return copy;
}

// Keeps side by side what stands side by side on the page.
async function gather(node) {
  if (node.matches("[data-testid=stTabs]:has(.algolens-report)")) return gather(node.querySelector(".st-key-report-sections") ?? element("div"));
  if (node.matches(".st-key-canvas-tools, .st-key-tries, [hidden], details:not([open])")) return [];
  // What to click is of no use on paper.
  if (node.matches("[data-testid=stMarkdown]") && !node.querySelector("code") && node.textContent.startsWith("Click a ")) return [];
  if (node.matches(PARTS)) return [await printable(node)];
  const inner = [];
  for (const child of node.children) inner.push(...(await gather(child)));
  if (!inner.length) return [];
  if (node.matches("[data-testid=stColumn]")) return [element("div", { style: `flex: ${node.clientWidth}` }, ...inner)];
  return node.matches("[data-testid=stHorizontalBlock]") ? [element("div", { className: "beside" }, ...inner)] : inner;
}

// KaTeX's rules as the page has them, with the fonts that are in use written into the file.
async function formulaStyle() {
  const used = [...document.fonts].filter((font) => font.status === "loaded").map((font) => font.family);
  const rules = [...document.styleSheets].filter((sheet) => sheet.href).flatMap((sheet) => [...sheet.cssRules]);
  const texts = rules.filter((rule) => /katex/i.test(rule.cssText)).map(async (rule) => {
    if (!(rule instanceof CSSFontFaceRule)) return rule.cssText;
    if (!used.includes(rule.style.fontFamily)) return "";
    const address = new URL(rule.style.getPropertyValue("src").match(/url\("(.+?)"\)/)[1], rule.parentStyleSheet.href);
    const reader = new FileReader();
    reader.readAsDataURL(await (await fetch(address)).blob());
    await new Promise((resume) => (reader.onload = resume));
    return rule.cssText.replace(/src:.*format\(.+?\);/, `src: url(${reader.result});`);
  });
  return (await Promise.all(texts)).join("\n");
}

async function save(holder) {
  const { style, name, about } = holder.component.data;
  do await new Promise((resume) => setTimeout(resume, 400));
  while (holder.isConnected && document.querySelector(STILL_BUSY));
  const parts = await gather(document.querySelector("[data-testid=stMainBlockContainer]"));
  const policy = element("meta", { httpEquiv: "Content-Security-Policy", content: "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'" });
  const head = element("head", { innerHTML: '<meta charset="utf-8">' }, policy, element("title", {}, document.title), element("style", {}, await formulaStyle(), style));
  const page = element("html", { lang: "en" }, head, element("body", {}, ...parts, element("footer", {}, about)));
  const href = URL.createObjectURL(new Blob(["<!doctype html>\n", page.outerHTML], { type: "text/html" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  report(holder, {});
}

function setUp(holder) {
  const onclick = () => report(holder, { asked: (holder.asked = Date.now()) });
  holder.append(element("button", { onclick }));
}

export default function (component) {
  const holder = holderOf(component, "algolens-report", setUp);
  const { asked, what } = component.data;
  holder.firstChild.textContent = asked ? `Making the ${what}…` : `Download the ${what}`;
  if (asked && asked === holder.asked) {
    holder.asked = null;
    save(holder);
  }
  return () => holder.remove();
}
