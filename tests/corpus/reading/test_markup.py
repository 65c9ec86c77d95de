import pytest

from neat.corpus.fields.markup import html_to_text, unescape
from neat.corpus.fields.quoting import mark_quotes
from neat.corpus.log import CellError
from neat.text.quotes import own_words


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>One\n <b>two</b></p><p>a &lt; b<br>c&nbsp;d</p>", "One two\n\na < b\nc d"),
        ("<ul><li><p>tea</p></li><li>rest</li></ul>", "- tea\n\n- rest"),
        ("<p>x</p><script>alert(1)</script><pre>a\n  b</pre>", "x\n\na\n  b"),
        ("<blockquote>ill<blockquote>why</blockquote></blockquote>Me", "> ill\n\n> > why\n\nMe"),
        (
            '<aside class="quote"><div class="title">ann:</div><blockquote><p>I itch</p>'
            '</blockquote></aside><p>Oh <img class="emoji" alt=":cry:"></p>',
            "> I itch\n\nOh :cry:",
        ),
        ("TSH <something> &amp; more", "TSH <something> & more"),
        ("<div>" * 5000 + "deep</div>", "deep"),
    ],
    ids=range(7),
)
def test_html_becomes_clean_text(markup, text):
    assert html_to_text(markup) == text


def test_endless_tags_are_refused():
    with pytest.raises(CellError, match="HTML tags"):
        html_to_text("<p>" * 30_000)


SAID = "The tablets made me itch all night."


@pytest.mark.parametrize(
    "post",
    [
        f"> {SAID}\nPoor you.",
        f"&gt; {SAID}\nPoor you.",
        f"> Listen.\n{SAID}\n\nPoor you.",
        f'[QUOTE="fern"]Oh.\n{SAID}[/QUOTE] Poor you.',
        f"[quote=fern][quote]Hi[/quote]{SAID}[/quote]Poor you.",
        f"[quote=fern]{SAID}\n\nPoor you.",
        f"<blockquote>{SAID}</blockquote>Poor you.",
        f'<div class="bbcode_quote"><div class="bbcode_postedby">fern</div>{SAID}</div>Poor you.',
        f"Quote:\nOriginally Posted by fern View Post\n{SAID}\n\nPoor you.",
        f"Quote: Originally Posted by fern {SAID} Poor you.",
        f"Quote from: fern on May 3, 2021, 08:15:00 AM\n{SAID}\nPoor you.",
        f"fern wrote:\nOh.\n{SAID}\n\nPoor you.",
        f"fern moss wrote:\n{SAID}\n\nPoor you.",
        f'fern wrote: "{SAID}" Poor you.',
        f"fern said: ↑\nOh.\n\n{SAID}\nClick to expand...\nPoor you.",
        f"On 3 May 2021, fern wrote:\n> {SAID}\nPoor you.",
        f"“{SAID}”\nPoor you.",
        f'"{SAID}" Poor you.',
    ],
)
def test_a_quote_is_nobodys_own_words_whatever_else_is_in_the_column(read, post):
    text = read([{"text": text} for text in [post, "Get well <3", *"abcdefgh"]])[0].text
    assert own_words(text).strip() == "Poor you."
    assert SAID in text and "fern" not in text


@pytest.mark.parametrize(
    "post",
    [
        f'"{SAID}"',
        f'"{SAID}\nThey call it "mild"."',
        f"I wrote:\n{SAID}",
        f"My doctor said: stop. {SAID}",
        f'"Brain zaps" is what they are. {SAID}',
        f"> How was it?\n{SAID}\n\n> And now?\nFine.",
        "[quote] never closed",
        "It was [removed] by a surgeon.",
    ],
)
def test_own_words_stay_as_typed(read, post):
    assert read([{"text": post}])[0].text == post


@pytest.mark.parametrize("damaged", ["â€™", "\x19", "\x92", "\ufffd", "‚Äô", "Ã¢â‚¬â„¢"])
def test_damaged_apostrophes_are_mended(read, damaged):
    assert read([{"text": f"It didn{damaged}t hurt"}])[0].text == "It didn’t hurt"


def test_a_removed_post_keeps_its_place_and_has_no_text(read):
    notices = ["[removed]", "[ Removed by Reddit ]", "(post deleted by author)", "Comment deleted."]
    assert [post.text for post in read([{"text": text} for text in notices])] == [""] * 4


def test_only_whole_entities_are_unescaped():
    assert unescape("&gt; a?b=1&copy=2 &amp;#39;") == "> a?b=1&copy=2 '"


def test_a_post_that_shows_a_tag_stays_as_typed(read):
    texts = ["<b>bold</b> &amp; <script>x</script>", "use <br> here", *"abcdefgh"]
    assert [post.text for post in read([{"text": text} for text in texts])] == texts


def test_html_is_recognised_unless_the_importer_says_otherwise(read):
    assert read("text\none<br />two\n")[0].text == "one\ntwo"
    assert read("text\none<br />two\n", html=False)[0].text == "one<br />two"
    assert read("text\n<i>one</i>\n", html=True)[0].text == "one"


def test_text_that_a_database_cannot_hold_keeps_its_length(read):
    assert read('{"text": "a\\ud83d b\\u0000"}')[0].text == "a\ufffd b\ufffd"


def test_text_that_only_starts_like_a_tag_or_an_entity_stays():
    assert html_to_text("Dose<br>a<b, so I was sick<br>a <ok") == "Dose\na<b, so I was sick\na <ok"
    assert html_to_text('<p><img alt="a<b" src=x>Tea</p>') == "Tea"
    assert unescape("pen&notebook; &pound;5") == "pen&notebook; £5"


def test_many_lines_after_a_quote_without_a_reply_stay_as_they_are():
    """This took years while the pattern could split each line in many ways."""
    text = "> a quote\n" + "and then a line of some length\n" * 40
    assert mark_quotes(text) == text
