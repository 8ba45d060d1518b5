// Runs a student's code away from the page, so that the page can stop it.
import { loadPyodide } from "./live/pyodide.mjs";

const here = (name) => new URL(`live/${name}`, import.meta.url).href;
const RUNNER = `
import contextlib, io, traceback

def run(answer, checking):
    names = {"np": np, "check": check}
    with contextlib.redirect_stdout(said := io.StringIO()):
        try:
            exec(compile(answer, "your code", "exec"), names)
            exec(checking, names)
        except BaseException as error:
            print("Not yet:", *traceback.format_exception_only(error))
    return said.getvalue()[-4000:]
run
`;

try {
  const python = await loadPyodide();
  await python.loadPackage(here("numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl"));
  python.runPython(await (await fetch(here("exercises.py"))).text());
  const run = python.runPython(RUNNER);
  onmessage = ({ data }) => postMessage(run(...data));
  postMessage("ready");
} catch (error) {
  reportError(error);
}
