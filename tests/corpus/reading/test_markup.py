import pytest

from neat.corpus.fields.markup import html_to_text, quote_tags_to_lines, unescape
from neat.corpus.log import CellError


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


def test_quote_tags_become_quoted_lines_without_the_name():
    assert (
        quote_tags_to_lines('[QUOTE="ann"]I itch\na lot[/QUOTE] Me too')
        == "> I itch\n> a lot\n\nMe too"
    )
    assert quote_tags_to_lines("[quote] never closed") == "[quote] never closed"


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
