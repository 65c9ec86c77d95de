// A note with a button for each verdict. The browser tab keeps a half-written note, so opening a
// post, going back or reloading loses nothing, however busy the server is.

export default function ({ data, parentElement, setTriggerValue }) {
  const { name, actions, longest, saved } = data;
  const [note, row] = ["textarea", "div"].map((tag) => parentElement.querySelector(`form ${tag}`));
  const key = `signal-note ${name}`;
  if (saved.includes(sessionStorage.getItem(key)?.trim())) sessionStorage.removeItem(key);
  const draft = sessionStorage.getItem(key) ?? "";
  if (note.value !== draft) note.value = draft;
  note.maxLength = longest;
  note.oninput = () => sessionStorage.setItem(key, note.value);
  note.onkeydown = (event) => event.key === "Escape" || event.stopPropagation(); // C and R are Streamlit's
  row.replaceChildren(
    ...Object.entries(actions).map(([verdict, textContent]) =>
      Object.assign(document.createElement("button"), {
        type: "button",
        textContent,
        onclick: () => setTriggerValue("decided", [name, verdict, note.value]),
      }),
    ),
  );
}
