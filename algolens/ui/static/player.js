// The step player's buttons. While playing it asks for the next step only once the last one has arrived.
const SPEEDS = [1, 2, 5, 20, 200, 5000]; // steps a second
const USUAL_SPEED = 20; // even for a long run, since most of its movement is in the first steps
const MOST_FRAMES = 30; // a second; faster speeds skip steps
const ICONS = {
  first: "M6 5h2v14H6zM19 5v14l-10-7z",
  back: "M15.5 5 8.5 12l7 7 1.5-1.5-5.5-5.5L17 6.5z",
  play: "M8 5v14l11-7z",
  pause: "M7 5h4v14H7zM13 5h4v14h-4z",
  forward: "M8.5 5l7 7-7 7L7 17.5l5.5-5.5L7 6.5z",
  last: "M16 5h2v14h-2zM5 5v14l10-7z",
};
const KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last", " ": "play" };

// At a speed that can be read, every step's working is shown. Above it the working is greyed, and waits for a pause.
const isHurried = (holder) => Boolean(holder.playing) && Number(holder.querySelector("select").value) >= USUAL_SPEED;

function markPage(holder) {
  holder.stage.toggleAttribute("data-hurried", isHurried(holder));
  document.body.toggleAttribute("data-playing", Boolean(holder.playing));
}

function show(holder) {
  const { last, unit } = holder.component.data;
  const slider = holder.querySelector("input");
  Object.assign(slider, { min: holder.component.data.first, max: last, ariaLabel: unit });
  slider.value = holder.wanted;
  // Changing the text in place is quicker: a tab's panel searches itself whenever a node is replaced.
  holder.querySelector("output").firstChild.data = `${unit} ${holder.wanted.toLocaleString("en")} of ${last.toLocaleString("en")}`;
  markPage(holder);
  const play = holder.querySelector("[name=play]");
  play.ariaLabel = play.title = holder.playing ? "Pause" : "Play";
  play.querySelector("path").setAttribute("d", ICONS[holder.playing ? "pause" : "play"]);
}

// Steps differ in height. What they have taken stays taken, so that the tabs below do not bob up and down.
function keepRoom({ stage }) {
  stage.style.minHeight = `${stage.getBoundingClientRect().height}px`;
}

function seek(holder, step, passing = false) {
  if (!holder.stage.hasAttribute("data-hurried")) keepRoom(holder); // measuring would slow a quick run
  const { first, last } = holder.component.data;
  holder.wanted = Math.min(Math.max(step, first), last);
  if (holder.wanted === last) holder.playing = false;
  holder.askedAt = performance.now();
  holder.waiting = true;
  const hurried = holder.playing ? isHurried(holder) : passing;
  report(holder, { step: holder.wanted, passing: passing || holder.playing, hurried });
  show(holder);
}

function playOn(holder) {
  const speed = Number(holder.querySelector("select").value);
  const interval = 1000 / Math.min(speed, MOST_FRAMES);
  // A frame that was early or a little late is made up for, so the speed is right on average.
  holder.due = Math.max(holder.due, holder.askedAt - interval) + interval;
  clearTimeout(holder.timer);
  holder.next = () => {
    clearTimeout(holder.timer);
    holder.next = null;
    if (holder.playing) seek(holder, holder.wanted + Math.ceil(speed / MOST_FRAMES));
  };
  holder.timer = setTimeout(holder.next, holder.due - performance.now());
}

function press(holder, name) {
  const { first, last } = holder.component.data;
  holder.playing = name === "play" && !holder.playing;
  holder.due = performance.now();
  const now = holder.wanted;
  const played = !holder.playing ? now : now === last ? first : now + 1;
  seek(holder, { first, last, back: now - 1, forward: now + 1, play: played }[name]);
}

function setUp(holder) {
  // The block that holds the player's own, and then what it plays.
  holder.stage = holder.closest(".stVerticalBlock").parentElement.parentElement;
  const button = (name, label) =>
    `<button name="${name}" title="${label}" aria-label="${label}"><svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg></button>`;
  const speeds = SPEEDS.map((speed) => `<option value="${speed}">${speed.toLocaleString("en")}/s</option>`).join("");
  holder.innerHTML = `${button("first", "To the start")}${button("back", "Step back")}${button("play", "Play")}
    ${button("forward", "Step forward")}${button("last", "To the end")}
    <input type="range"><output> </output><select aria-label="Steps a second">${speeds}</select>`;
  holder.querySelectorAll("button").forEach((each) => (each.onclick = () => press(holder, each.name)));
  const slider = holder.querySelector("input");
  slider.oninput = () => {
    holder.playing = false;
    holder.wanted = Number(slider.value);
    if (holder.waiting) show(holder);
    else seek(holder, holder.wanted, true);
  };
  slider.onchange = () => seek(holder, Number(slider.value));
  holder.onKey = (key) => {
    // Other controls keep their own keys; with nothing focused, the keys go to the first player on the page.
    const idle = !key.target.closest("input, textarea, select, button, a, summary, canvas, [role]:not([role=figure], [role=tabpanel])");
    const isMine = holder.contains(key.target) ? key.target.matches("button") && key.key !== " " : idle && document.querySelector(".algolens-player") === holder;
    if (!isMine || !KEYS[key.key] || key.altKey || key.ctrlKey || key.metaKey || key.defaultPrevented) return;
    key.preventDefault();
    press(holder, KEYS[key.key]);
  };
  document.addEventListener("keydown", holder.onKey);
  // Asked before a picture is drawn, the server works out the next one meanwhile.
  holder.onPicture = () => holder.due - performance.now() < 1000 / MOST_FRAMES && holder.next?.();
  document.addEventListener("algolens-picture", holder.onPicture);
}

function update(holder) {
  const { step, first, last, answered, run } = holder.component.data;
  if (holder.run !== run) {
    Object.assign(holder, { run, playing: false, waiting: false, wanted: step });
    holder.stage.style.minHeight = "";
    holder.querySelector("select").value = SPEEDS.find((speed) => (last - first) / speed <= 60 || speed === USUAL_SPEED);
  } else if (!holder.waiting) {
    holder.wanted = step;
  } else if (answered >= holder.events.at(-1).number) {
    holder.waiting = false;
    if (holder.wanted !== step) seek(holder, holder.wanted, true);
    else if (holder.playing) playOn(holder);
  }
  show(holder);
}

export default function (component) {
  const holder = holderOf(component, "algolens-player", setUp);
  hearAhead(holder, () => update(holder));
  update(holder);
  return () => {
    holder.playing = false;
    holder.stage.style.minHeight = "";
    markPage(holder);
    document.removeEventListener("keydown", holder.onKey);
    document.removeEventListener("algolens-picture", holder.onPicture);
    holder.remove();
  };
}
