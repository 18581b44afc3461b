// The board of Play along. It keeps its own copy of the game, so that it answers every key and click
// at once. The server judges the words, and its copy is taken only when it has seen every edit.

const COLOURS = { B: "grey", Y: "yellow", G: "green" };
const NEXT_MARK = { B: "Y", Y: "G", G: "B" };
// After a row is removed, the next one's button is under the pointer. A click so soon is a double one.
const DOUBLE_CLICK_MS = 400;
const boards = new WeakMap();

export default function ({ parentElement, data, setStateValue }) {
  if (!boards.has(parentElement)) boards.set(parentElement, new Board(parentElement, data));
  boards.get(parentElement).hear(data, (game) => setStateValue("game", game));
}

function make(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function button(parent, className, textContent, ariaLabel, onclick) {
  return make(parent, "button", { type: "button", className, textContent, ariaLabel, onclick });
}

class Board {
  // Each has the `text` that was typed, its `marks`, its `letters`, and any `error`.
  rows = [];
  // The row whose word the user has asked to change.
  editing = null;
  // The rows whose colours the server doubts, counted from 1.
  suspects = [];
  removedAt = -Infinity;

  constructor(parent, { edits, turns }) {
    this.edits = edits;
    this.root = make(parent, "div", { className: "board" });
    // Elements are made once and then changed, since replacing one would lose a click or the focus.
    this.lines = Array.from({ length: turns }, (_, turn) => this.makeLine(turn));
    this.footer = make(this.root, "footer", { textContent: "Click a tile to colour it. " });
    button(this.footer, "restart", "New game", null, () => this.clear());
  }

  makeLine(turn) {
    const line = make(this.root, "div", { className: "line", role: "group" });
    line.ariaLabel = `Row ${turn + 1}`;
    const tiles = make(line, "div", { className: "tiles" });
    const form = make(line, "form");
    const input = make(form, "input", { ariaLabel: `Guess ${turn + 1}`, spellcheck: false });
    Object.assign(input, { autocomplete: "off", autocapitalize: "none", enterKeyHint: "enter" });
    make(form, "button", { className: "enter", textContent: "Enter" });
    const edit = button(line, "tool", "✎", `Edit row ${turn + 1}`, () => this.edit(turn));
    const remove = button(line, "tool", "✕", `Remove row ${turn + 1}`, (click) => this.remove(turn, click));
    const error = make(line, "p", { className: "error", role: "alert" });
    form.onsubmit = (event) => {
      event.preventDefault();
      this.enter(turn);
    };
    input.onkeydown = (event) => {
      // Streamlit cannot see that a field in here has the focus, and takes R and C for shortcuts.
      event.stopPropagation();
      if (event.key === "Escape") this.edit(null);
    };
    return { line, tiles, form, input, edit, remove, error };
  }

  hear(data, tell) {
    Object.assign(this, { tell, length: data.length });
    this.root.style.setProperty("--length", data.length);
    this.root.dataset.direction = data.direction;
    if (data.edits === this.edits) {
      this.rows = data.rows.map((row) => ({ ...row }));
      this.suspects = data.suspects;
    }
    const typing = this.lines.find(({ input }) => input.matches(":focus"))?.input;
    this.draw();
    if (typing && !typing.value) this.focus();
  }

  enter(turn) {
    const { input, error } = this.lines[turn];
    const text = input.value.trim();
    if (!text) return;
    if (/[\s:,;]/.test(text)) {
      error.textContent = "Type one word, and then set its colours on the tiles.";
      return;
    }
    const letters = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
    this.rows[turn] = { text, letters, marks: this.rows[turn]?.marks ?? "B".repeat(this.length) };
    this.editing = null;
    this.change();
    this.focus();
  }

  recolour(turn, place) {
    const marks = [...this.rows[turn].marks];
    marks[place] = NEXT_MARK[marks[place]];
    this.rows[turn].marks = marks.join("");
    this.change();
  }

  edit(turn) {
    this.editing = turn;
    this.draw();
    this.focus();
  }

  remove(turn, click) {
    // A touch screen need not count its clicks.
    if (click.detail > 1 || click.timeStamp - this.removedAt < DOUBLE_CLICK_MS) return;
    this.removedAt = click.timeStamp;
    const draft = this.lines[this.rows.length]?.input.value ?? "";
    this.rows.splice(turn, 1);
    this.editing = null;
    this.change();
    this.lines[this.rows.length].input.value = draft;
  }

  clear() {
    this.rows = [];
    this.editing = null;
    this.change();
    this.focus();
  }

  change() {
    this.edits += 1;
    this.suspects = [];
    this.draw();
    this.tell({ clues: this.clues(), edits: this.edits });
  }

  clues() {
    return this.rows.map(({ text, marks }) => `${text}:${marks}`).join(" ");
  }

  focus() {
    const open = this.lines.filter(({ line, form }) => !line.hidden && !form.hidden);
    (this.lines[this.editing] ?? open[0])?.input.focus();
  }

  draw() {
    const isWrong = (row) => Boolean(row.error) || row.letters.length !== this.length;
    const takesMore = !this.rows.some((row) => isWrong(row) || /^G+$/.test(row.marks));
    this.lines.forEach((parts, turn) => {
      const { line, tiles, form, input, edit, remove, error } = parts;
      const row = this.rows[turn];
      // A field is filled only when its row changes, so that typing is never overwritten.
      if (parts.text !== row?.text || form.hidden) input.value = row?.text ?? "";
      parts.text = row?.text;
      line.hidden = !row && !(turn === this.rows.length && (takesMore || input.value));
      form.hidden = Boolean(row) && !isWrong(row) && turn !== this.editing;
      tiles.hidden = edit.hidden = !form.hidden;
      tiles.classList.toggle("suspect", this.suspects.includes(turn + 1));
      remove.hidden = !row;
      input.placeholder = turn ? "Next guess" : "First guess";
      input.ariaInvalid = String(Boolean(row?.error));
      error.textContent = row?.error ?? "";
      if (form.hidden) this.drawTiles(tiles, row, turn);
    });
    this.footer.hidden = !this.rows.length;
    // For `reload.js`, which cannot see in here.
    this.root.getRootNode().host.dataset.value = this.clues();
  }

  drawTiles(tiles, { letters, marks }, turn) {
    while (tiles.children.length > letters.length) tiles.lastChild.remove();
    letters.forEach((letter, place) => {
      const tile =
        tiles.children[place] ?? button(tiles, "tile", "", "", () => this.recolour(turn, place));
      if (tile.textContent !== letter) tile.textContent = letter;
      tile.dataset.mark = marks[place];
      tile.ariaLabel = `${letter}, ${COLOURS[marks[place]]}`;
    });
  }
}
