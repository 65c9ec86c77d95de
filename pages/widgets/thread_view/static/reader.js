// Reading a thread with its highlights.

import { call } from "./api.js";
import { h } from "./dom.js";
import { legend } from "./highlights.js";
import { ThreadView } from "./thread.js";

export async function open(root, settings, signal) {
  const { thread, focus, words, layers, span_labels } = settings;
  const loadMore = new IntersectionObserver(
    (entries) => entries.find((entry) => entry.isIntersecting)?.target.click(),
    { scrollMargin: "800px" },
  );
  signal.addEventListener("abort", () => loadMore.disconnect());
  const view = new ThreadView({
    words,
    spanLabels: span_labels,
    actions: (post) => actions(post, settings),
    onLoaded: () => {
      loadMore.disconnect();
      view.element.querySelectorAll(".gap.last").forEach((gap) => loadMore.observe(gap));
    },
  });
  const stretch = await call("stretch", { thread_id: thread, around: focus });
  root.append(legend(root, layers), view.element);
  view.show(stretch);
  view.focus(focus);
  if (!view.posts.has(focus)) return;
  const reveal = () => scrollTo(view.elementOf(focus), view.posts.get(focus));
  reveal();
  // A link to the post that the address already names changes nothing that Streamlit would see.
  const onclick = ({ target }) => {
    const link = target.closest?.('[data-testid="stMain"] [data-testid="stPageLink"] a');
    if (link && new URL(link.href).searchParams.get("post") === String(focus)) reveal();
  };
  document.addEventListener("click", onclick, { signal });
}

/** The opening post stays under the thread's title, unless that leaves it out of sight. */
function scrollTo(element, { position }) {
  if (!position) element.closest('[data-testid="stMain"]').scrollTop = 0;
  if (position || element.getBoundingClientRect().top > innerHeight * 0.7) element.scrollIntoView();
}

function actions(post, { may_label, is_admin }) {
  const external = { href: post.url, target: "_blank", rel: "noreferrer" };
  const changes = { href: `/study?view=changes&post=${post.id}` };
  return [
    post.text && h("a", { href: `/threads?like=${post.id}` }, "More like this"),
    post.text && may_label && h("a", { href: `/annotate?post=${post.id}` }, "Label"),
    is_admin && (post.labels || post.spans || post.notes) && h("a", changes, "Changes"),
    /^https?:\/\//.test(post.url) && h("a", external, "Original"),
  ];
}
