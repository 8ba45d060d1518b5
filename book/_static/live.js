// Turns each "Write" exercise into an editor with a Check button, in a book built with --live and served.
(() => {
  const workerAddress = new URL("live-worker.js", document.currentScript.src);
  const SECONDS = 5;
  let worker;

  const reply = () =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = () => reject(new Error("Python could not run here. Try again, or use the notebook."));
    });
  const tooLong = () =>
    new Promise((_, reject) =>
      setTimeout(reject, 1000 * SECONDS, new Error(`Stopped after ${SECONDS} seconds. Is there an endless loop?`)),
    );

  async function run(answer, checking, output) {
    try {
      if (!worker) {
        output.textContent = "Loading Python, which takes a few seconds the first time…";
        worker = new Worker(workerAddress, { type: "module" });
        await reply();
      }
      output.textContent = "Checking…";
      worker.postMessage([answer, checking]);
      output.textContent = await Promise.race([reply(), tooLong()]);
    } catch (error) {
      worker?.terminate();
      worker = undefined;
      output.textContent = error.message;
    }
  }

  // A browser may forbid storage, and the exercise must still work.
  function stored(action) {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  }

  function keepIndent(editor) {
    const line = editor.value.slice(0, editor.selectionStart).split("\n").at(-1);
    const indent = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
    document.execCommand("insertText", false, `\n${indent}`);
  }

  function makeLive(note) {
    const [blank, checking] = [".tag_blank", ".tag_check"].map((tag) => document.querySelector(tag));
    const code = (cell) => cell.querySelector(".cell_input pre").textContent;
    const key = `discfilt ${location.pathname}`;
    const box = Object.assign(document.createElement("div"), { className: "live" });
    box.innerHTML = `
      <textarea aria-label="Your Python code" rows="7" wrap="off" spellcheck="false" autocapitalize="off" autocorrect="off"></textarea>
      <p><button type="button">Check</button> or Ctrl+Enter. NumPy is <code>np</code>, and this browser keeps your code.</p>
      <pre role="status"></pre>`;
    const [editor, button, output] = ["textarea", "button", "pre"].map((tag) => box.querySelector(tag));
    editor.value = stored((storage) => storage.getItem(key)) || code(blank);
    editor.oninput = () => stored((storage) => storage.setItem(key, editor.value));
    editor.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      event.ctrlKey || event.metaKey ? button.click() : keepIndent(editor);
    };
    button.onclick = async () => {
      if (box.ariaBusy === "true") return;
      box.ariaBusy = "true";
      await run(editor.value, code(checking), output);
      box.ariaBusy = "false";
    };
    note.remove();
    blank.replaceWith(box);
  }

  addEventListener("DOMContentLoaded", () => {
    const note = document.querySelector(".where-to-write[data-live]");
    if (note && location.protocol !== "file:") makeLive(note);
  });
})();
