// What the scripts given to test_page can use. See browser.sh.
const testFaults = [];
let testChecks = 0;
addEventListener("error", (event) => testFaults.push(event.message || "a resource failed to load"), true);
addEventListener("unhandledrejection", (event) => testFaults.push(String(event.reason)));

const all = (selector) => [...document.querySelectorAll(selector)];
const textsOf = (selector) => all(selector).map((element) => element.textContent);

function one(selector) {
  const element = document.querySelector(selector);
  if (!element) throw new Error(`nothing matches ${selector}`);
  return element;
}

function check(truth, what) {
  testChecks++;
  if (!truth) throw new Error(`not true: ${what}`);
}

function checkEqual(got, wanted) {
  const [a, b] = [JSON.stringify(got), JSON.stringify(wanted)];
  check(a === b, `${a} is ${b}`);
}

// Takes a selector or an element.
function click(target) {
  const element = typeof target === "string" ? one(target) : target;
  element.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
}

function press(key, modifiers = {}) {
  const event = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true, ...modifiers });
  document.activeElement.dispatchEvent(event);
}

// Lets timers and queued events run.
const settle = () => new Promise((resolve) => setTimeout(resolve, 100));

async function runTest(test) {
  await settle();
  await test().catch((error) => testFaults.push(error.message));
  await settle();
  if (!testChecks) testFaults.push("the script checked nothing");
  const verdict = document.createElement("output");
  verdict.id = "verdict";
  verdict.textContent = testFaults.join("; ").replaceAll("\n", " ") || "passed";
  document.body.replaceChildren(verdict);
}
