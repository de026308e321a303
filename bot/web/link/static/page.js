// Keeps an answer through a reload, and sends it again until it arrives. The form also works without this script,
// which is written for old browsers. The server takes the same form only once, so sending it again is safe.
(function () {
  "use strict";
  var PAUSES = [1, 2, 4, 8, 15];
  var PATIENCE = 20;
  var pressed, request, timer;

  if (!window.XMLHttpRequest || !document.addEventListener || !document.implementation.createHTMLDocument) return;

  function form() {
    return document.forms[0];
  }

  function fields() {
    var values = {};
    [].forEach.call(form().elements, function (field) {
      var isSent = field.name && field.tagName !== "BUTTON" && (field.type !== "checkbox" || field.checked);
      if (isSent) values[field.name] = field.value;
    });
    return values;
  }

  // A browser may forbid storage, and the page must work all the same.
  function withStorage(work) {
    try {
      work(window.sessionStorage);
    } catch (error) {}
  }

  function saveDraft() {
    withStorage(function (storage) {
      storage.setItem(location.pathname, JSON.stringify(fields()));
    });
  }

  function restoreDraft() {
    withStorage(function (storage) {
      var draft = JSON.parse(storage.getItem(location.pathname));
      if (draft.turn !== fields().turn) return storage.removeItem(location.pathname);
      [].forEach.call(form().elements, function (field) {
        if (field.type === "checkbox") field.checked = field.name in draft;
        if (field.name === "text") field.value = draft.text;
      });
    });
  }

  function show(html) {
    var next = document.implementation.createHTMLDocument("");
    var root = /<html lang="([^"]*)" dir="([^"]*)"/.exec(html);
    next.documentElement.innerHTML = html;
    document.documentElement.lang = root[1];
    document.documentElement.dir = root[2];
    document.body.innerHTML = next.body.innerHTML;
    // The second half of a double tap must not answer the next question.
    document.body.className = "is-new";
    setTimeout(function () {
      document.body.className = "";
    }, 400);
    saveDraft();
    // A screen reader then reads the new question.
    document.getElementById("question").focus();
    window.scrollTo(0, 0);
  }

  function send(body, tries) {
    var mine = (request = new XMLHttpRequest());
    form().setAttribute("aria-busy", "true");
    mine.onreadystatechange = function () {
      if (mine.readyState !== 4 || mine !== request) return;
      request = null;
      clearTimeout(timer);
      // A proxy or a hotspot may answer with a page of its own.
      if ((mine.status === 200 || mine.status === 404) && mine.responseText.indexOf('id="question"') > 0) {
        return show(mine.responseText);
      }
      form().setAttribute("aria-busy", "false");
      document.getElementById("status").textContent = form().getAttribute("data-retrying");
      timer = setTimeout(send.bind(null, body, tries + 1), 1000 * PAUSES[Math.min(tries, PAUSES.length - 1)]);
    };
    mine.open("POST", location.pathname);
    mine.setRequestHeader("Content-Type", "application/x-www-form-urlencoded");
    mine.setRequestHeader("X-Script", "1");
    mine.send(body);
    timer = setTimeout(mine.abort.bind(mine), 1000 * PATIENCE);
  }

  // Changing an answer that has yet to arrive ends the tries, or the old answer would go while the new one is typed.
  function edit() {
    if (!request) {
      clearTimeout(timer);
      document.getElementById("status").textContent = "";
    }
    saveDraft();
  }

  document.addEventListener("input", edit);
  document.addEventListener("change", saveDraft);
  document.addEventListener("click", function (event) {
    // A browser's translator may wrap a button's label in elements of its own.
    for (pressed = event.target; pressed && pressed.tagName !== "BUTTON"; ) pressed = pressed.parentNode;
  });
  document.addEventListener("submit", function (event) {
    var values = fields();
    event.preventDefault();
    if (request) return;
    clearTimeout(timer);
    if (pressed && pressed.name) values[pressed.name] = pressed.value;
    pressed = null;
    var pairs = Object.keys(values).map(function (name) {
      return encodeURIComponent(name) + "=" + encodeURIComponent(values[name]);
    });
    send(pairs.join("&"), 0);
  });
  restoreDraft();
})();
