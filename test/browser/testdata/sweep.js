// What the sweep needs inside a page. It knows fields by name at most, and no page or form.
window.sweep = {
  // The sweep says when a page refreshes, so that it never races with one.
  pause() {
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
  },

  refreshNow() {
    document.dispatchEvent(new Event("visibilitychange"));
  },

  async fresh(address) {
    const response = await fetch(address, { headers: { "Relaybay-Key": localStorage.sessionKey, "Relaybay-Refresh": "1" } });
    return new DOMParser().parseFromString(await response.text(), "text/html");
  },

  buttonsOf: (form) => [...form.elements].filter((button) => button.type === "submit" && !button.disabled),

  describe(button) {
    const action = button.getAttribute("formaction") ?? button.form.getAttribute("action");
    const does = ["do", "form"].includes(button.name) ? button.value : button.name;
    return { Action: action.split("?")[0], Does: does, Removes: button.matches(".danger:not(.primary)") };
  },

  // crawl gives every page that links lead to from some starts, with each button that posts.
  async crawl(starts) {
    const pages = starts.map((path) => ({ Path: path }));
    for (const found of pages) {
      const page = await this.fresh(found.Path);
      found.IsPage = page.body.dataset.kind === "page";
      found.Buttons = [...page.querySelectorAll("form[method=post]")].flatMap((form) =>
        this.buttonsOf(form).map((button) => ({
          ...this.describe(button),
          Page: found.Path,
          Form: form.getAttribute("id"),
          Leaves: form.hasAttribute("data-leaves"),
          Shape: [found.Path.startsWith("/team") && page.querySelector(".tabs [aria-current]").textContent, ...new Set([...form.elements].map((field) => field.name))].join(),
        })),
      );
      for (const link of page.querySelectorAll('a[href^="/"]')) {
        const path = link.getAttribute("href").split("#")[0];
        if (!pages.some((other) => other.Path === path)) pages.push({ Path: path });
      }
    }
    return pages;
  },

  // aim marks a button with data-aimed, and opens whatever hides it.
  aim({ Form, Action, Does }) {
    const verb = (action) => action.split("/").at(-1);
    this.form = document.getElementById(Form);
    const button = this.buttonsOf(this.form).find((b) => this.describe(b).Does === Does && verb(this.describe(b).Action) === verb(Action));
    button.dataset.aimed = "";
    button.closest("details")?.setAttribute("open", "");
  },

  texts: (root) => [...root.querySelectorAll("form[method=post] :is(textarea, input:not([type])):enabled")].filter((field) => !field.closest("[hidden]")),

  set(field, value) {
    if (field.type === "checkbox") field.checked = !field.checked;
    else field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  },

  // fillIn makes a change that the aimed form accepts.
  fillIn() {
    const samples = {
      notes: "Swept.", note: "Swept.", title: "Swept", value: "swept", pattern: "swept-[0-9]{6}", github_id: "7", github_ids: "7", id: "swept",
      repository: "acme/swept", "guard.disable_rules": "helm", "secrets.excuse": "^swept$", user: "swept", name: "swept",
    };
    const texts = this.texts(this.form);
    const [menu] = this.form.querySelectorAll("select:enabled");
    const tick = [...this.form.querySelectorAll(".ticks input:enabled")].at(-1);
    const known = Object.keys(samples).map((name) => texts.find((field) => field.name === name)).find(Boolean);
    const isNew = texts.every((field) => field.value === "") && (texts.some((field) => field.required) || location.pathname.endsWith("/new"));
    if (isNew) {
      for (const field of texts.filter((field) => !field.name.startsWith("secret."))) {
        const needed = field.required || field.name === "id";
        if (needed || field.placeholder) this.set(field, needed ? `swept${this.serial()}` : field.placeholder);
      }
      if (tick) this.set(tick);
    } else if (known) {
      this.set(known, samples[known.name]);
    } else if (menu) {
      this.set(menu, [...menu.options].findLast((option) => !option.selected && option.value !== "selected").value);
    } else if (tick) {
      this.set(tick);
    }
  },

  serial: () => (sessionStorage.serial = Number(sessionStorage.serial ?? 0) + 1),

  // typeEverywhere types into every text field, but for those of one form.
  typeEverywhere(except) {
    this.typed = this.texts(document).filter((field) => field.form !== except);
    this.typed.forEach((field, i) => this.set(field, `TYPED_${i}`));
  },

  // lost names the fields whose typing is gone.
  lost(except) {
    return this.typed.filter((field, i) => field !== except && !(field.isConnected && field.value === `TYPED_${i}`)).map((field) => field.name);
  },

  inView(selector) {
    return [...document.querySelectorAll(selector)].some((element) => {
      const { top, bottom, height } = element.getBoundingClientRect();
      return height > 0 && top >= 0 && bottom <= innerHeight && element.innerText.trim() !== "";
    });
  },

  // listen notes each post, and what it was answered.
  listen() {
    this.posts = [];
    const send = window.fetch;
    window.fetch = async (address, options) => {
      const response = await send(address, options);
      if (options.method === "POST") this.posts.push({ status: response.status, again: async () => (await send(address, options)).status });
      return response;
    };
  },

  acted() {
    return this.posts.filter((post) => post.status === 204);
  },

  // reading is all that a page tells: its words and the values of its fields.
  reading(page) {
    const values = [...page.querySelectorAll("main :is(input:not([type=hidden]), select, textarea)")].map((field) =>
      field.type === "checkbox" || field.type === "radio" ? field.checked : field.value,
    );
    const shell = page.querySelector(".shell").cloneNode(true);
    for (const decided of shell.querySelectorAll("[data-gone-at]")) decided.remove();
    return JSON.stringify([shell.textContent.split(/\s+/).toSorted(), values.toSorted()]);
  },
};
