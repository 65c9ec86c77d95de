import pytest

from neat.corpus.records import MemberRecord
from neat.errors import NeatError


def outline(posts):
    return [(p.post_id, p.thread_id, p.parent_id, p.author, p.text) for p in posts]


def test_nested_comments(read):
    reply = {"id": 2, "body": "Deep", "user": {"id": 9, "name": "ann"}}
    comment = {"id": 1, "body": "Rest", "user": {"name": "bo"}, "replies": [reply]}
    thread = {"id": 1, "title": "Hi", "selftext": "Ill", "user": "ann", "forum": "gist"}
    posts = read({"threads": [thread | {"comments": [comment]}, {"id": 2, "title": "Alone"}]})
    assert outline(posts) == [
        ("1", "1", None, "ann", "Hi\n\nIll"),
        ("1-1", "1", "1", "bo", "Rest"),
        ("1-2", "1", "1-1", "ann", "Deep"),
        ("2", "2", None, None, "Alone"),
    ]
    assert posts[2].board == "gist"


def test_a_thread_that_is_only_a_heading_gives_its_title_to_its_first_post(read):
    posts = [{"post_id": "a", "text": "Ill"}, {"post_id": "b", "text": "Rest"}]
    assert outline(read([{"thread_title": "Hi", "thread_id": "t", "posts": posts}])) == [
        ("a", "t", None, None, "Hi\n\nIll"),
        ("b", "t", None, None, "Rest"),
    ]


def test_a_thread_keeps_its_ids_when_it_gains_comments(read):
    def export(*comments):
        return read([{"post": {"title": "Hi", "body": "Ill"}, "comments": list(comments)}])

    newer = export("So sorry", "Get well")
    assert outline(export()) + outline(export("So sorry"))[1:] == outline(newer)[:2]
    assert len({post.post_id for post in newer}) == 3
    assert len({post.thread_id for post in newer}) == 1


def test_a_list_of_reply_ids_is_not_a_list_of_replies(read):
    assert len(read([{"id": "a", "text": "Hi", "replies": ["b", "c"]}])) == 1


def test_reddit_dump_with_submissions_and_comments_in_one_file(read):
    shared = {"subreddit": "gist", "created_utc": "1700000000", "score": 1, "media": {"a": []}}
    posts = read(
        [
            shared | {"id": "s", "title": "Hi", "selftext": "", "author": "ann", "likes": None},
            shared | {"id": "c", "link_id": "t3_s", "parent_id": "t3_s", "body": "&gt; Hi\n\nHo",
                      "author": "AutoModerator"},
        ],
        "dump.jsonl",
    )  # fmt: skip
    assert outline(posts) == [("s", "s", None, "ann", "Hi"), ("c", "s", "s", None, "> Hi\n\nHo")]


def test_reddit_api_listing(read):
    def listing(*things):
        return {
            "kind": "Listing",
            "data": {"children": [{"kind": k, "data": d} for k, d in things]},
        }

    inner = {"id": "d", "link_id": "t3_s", "parent_id": "t1_c", "body": "Ha", "replies": ""}
    outer = inner | {"id": "c", "parent_id": "t3_s", "body": "Ho"}
    outer["replies"] = listing(("t1", inner), ("more", {"id": "z", "children": ["z"]}))
    page = [listing(("t3", {"id": "s", "title": "Hi", "selftext": ""})), listing(("t1", outer))]
    assert outline(read(page)) == [
        ("s", "s", None, None, "Hi"),
        ("c", "s", "s", None, "Ho"),
        ("d", "s", "c", None, "Ha"),
    ]


def test_discourse_counts_likes_and_not_its_score(read):
    def post(number, name, **more):
        fields = {"id": 10 + number, "post_number": number, "username": name, "score": 88.2}
        return fields | {"cooked": f"<p>Post {number}</p>", **more}

    stream = [
        post(1, "ann", actions_summary=[{"id": 3, "count": 9}, {"id": 2, "count": 4}]),
        post(2, "helper", reply_to_post_number=1, user_id=-2),
        post(3, "mod", post_type=3),
    ]
    posts = read({"id": 7, "title": "Hi", "post_stream": {"posts": stream, "stream": [1, 2, 3, 4]}})
    assert outline(posts) == [
        ("11", "7", None, "ann", "Hi\n\nPost 1"),
        ("12", "7", "11", None, "Post 2"),
    ]
    assert [post.thanks for post in posts] == [4, 0]
    assert "3 of its topic's 4 posts" in read.log.notes[0]


def test_discourse_replies_find_parents_on_other_pages_and_whispers_stay_out(read):
    def page(*posts, stream):
        listed = [{"id": 10 + n, "post_number": n, "cooked": "a", **more} for n, more in posts]
        return {"id": 7, "post_stream": {"posts": listed, "stream": stream}}

    later = ((3, {"reply_to_post_number": 2}), (4, {"post_type": 4}))
    alone = read(page(*later, stream=[11, 12, 13, 14]))
    assert [(post.post_id, post.parent_id) for post in alone] == [("13", "12")]
    assert read(page(*later, stream=[12, 13, 14]))[0].parent_id is None  # one was deleted
    pages = {"10.json": page(*later, stream=[]), "9.json": page((2, {}), stream=[])}
    assert read.files(pages)[0].parent_id == "12"


def test_threads_keyed_by_their_board(read):
    reply = {"user": "bo", "resp_content": "Rest"}
    thread = {"title": "Hi", "user": "ann", "post_content": "Ill", "all_replies": [reply]}
    posts = read({"heart": [thread], "skin": [{"title": "Itch", "post_content": "Oh"}]})
    assert [(p.board, p.text) for p in posts] == [
        ("heart", "Hi\n\nIll"),
        ("heart", "Rest"),
        ("skin", "Itch\n\nOh"),
    ]
    assert posts[0].thread_id == posts[1].thread_id != posts[2].thread_id


def test_reviews_take_the_drug_that_they_are_listed_under(read):
    posts = read([{"drug": "Zinc", "reviews": [{"review": "Fine."}, {"review": "Bad."}]}])
    assert [post.drugs for post in posts] == [("zinc",)] * 2
    assert posts[0].thread_id != posts[1].thread_id


def test_a_reddit_parent_that_was_saved_as_a_number(read):
    comment = {"id": "k1", "link_id": "t3_s", "parent_id": int("j0abcde", 36), "body": "Ho"}
    assert read([comment])[0].parent_id == "j0abcde"


def test_telegram(read):
    def message(number, member, text, **more):
        return {
            "id": number,
            "type": "message",
            "from": "Jo",
            "from_id": member,
            "text": text,
        } | more

    messages = [
        {"id": 1, "type": "service", "actor_id": "user1", "text": ""},
        message(2, "user1", "Ill", reactions=[{"count": 2}, {"count": 1}]),
        message(3, "user2", ["Me ", {"type": "bold", "text": "too"}], reply_to_message_id=2),
        message(4, "user1", "I itch", forwarded_from="Kim"),
    ]
    chat = {"name": "Support", "type": "public_supergroup", "id": 9, "messages": messages}
    posts = read(chat)
    assert outline(posts) == [
        ("2", "2", None, "user1", "Ill"),
        ("3", "2", "2", "user2", "Me too"),
        ("4", "4", None, "user1", "> I itch"),
    ]
    assert (posts[0].thanks, posts[0].board) == (3, "Support")
    assert read({"about": "All data", "chats": {"list": [chat]}})[1].parent_id == "9-2"


def test_discord(read):
    messages = [
        {"id": "1", "type": "GuildMemberJoin", "content": "Joined.", "author": {"name": "ann"}},
        {"id": "2", "type": "Default", "content": "Ill", "author": {"name": "ann"}},
        {"id": "3", "type": "Reply", "content": "So?\n>>> Ill\nagain",
         "reference": {"messageId": "2"}, "author": {"name": "mod", "isBot": True}},
    ]  # fmt: skip
    assert outline(read({"guild": {}, "channel": {"name": "help"}, "messages": messages})) == [
        ("2", "2", None, "ann", "Ill"),
        ("3", "2", "2", None, "So?\n> Ill\n> again"),
    ]
    from_api = {"id": "5", "type": 19, "channel_id": "1", "content": "Hi"}
    from_api |= {"author": {"username": "bo"}, "message_reference": {"message_id": "2"}}
    assert outline(read([from_api])) == [("5", "2", "2", "bo", "Hi")]


POSTS_XML = """\ufeff<?xml version="1.0" encoding="utf-8"?>
<posts>
  <row Id="1" PostTypeId="1" Title="Why?" Body="&lt;p&gt;Ill&lt;/p&gt;" OwnerUserId="7" />
  <row Id="2" PostTypeId="2" ParentId="1" Body="&lt;p&gt;Re&#x0E;st&lt;/p&gt;" Score="3" />
  <row Id="3" PostTypeId="5" Body="A tag's wiki" />
</posts>"""
COMMENTS_XML = '<comments>\n<row Id="1" PostId="2" Text="a &lt;b&gt;" UserId="8" />\n</comments>'


def test_stack_exchange_dump(read):
    read.write("dump/Comments.xml", COMMENTS_XML)
    read.write("dump/Posts.xml", POSTS_XML)
    read.write("dump/Users.xml", '<users>\n<row Id="7" DisplayName="Ann" />\n</users>')
    assert outline(read.paths(read.folder / "dump")) == [
        ("1", "1", None, "7", "Why?\n\nIll"),
        ("2", "1", "1", None, "Rest"),
        ("c1", "1", "2", "8", "a <b>"),
    ]


def test_stack_exchange_comments_need_their_posts(read):
    with pytest.raises(NeatError, match=r"together with the dump's Posts\.xml"):
        read(COMMENTS_XML)


def test_convokit_finds_the_titles_beside_its_utterances(read):
    def utterance(name, parent):
        fields = {"id": name, "conversation_id": "a", "speaker": "ann", "reply-to": parent}
        return fields | {"text": f"Text {name}", "meta": {"score": 2}}

    read.write("corpus/conversations.json", {"a": {"meta": {"title": "Hi"}}})
    read.write("corpus/speakers.json", {"ann": {"meta": {}}})
    file = read.write("corpus/utterances.jsonl", [utterance("a", None), utterance("b", "a")])
    expected = [("a", "a", None, "ann", "Hi\n\nText a"), ("b", "a", "a", "ann", "Text b")]
    assert outline(read.paths(file)) == outline(read.paths(file.parent)) == expected
    assert read.paths(file)[0].thanks == 2


def test_people_on_drugs_is_known_by_its_content(read):
    files = {
        "a": "12\tfemale\tLeeds\t5\tmember\t1\t4\t30\n13\tnull\tnull\t1\tnew\tnull\tnull\tnull\n",
        "b": '12\t180\t"Sick\tagain\n13\t180\tMe too\n12\t84\tOther\n',
        "c": "12\txanax\t[180, 84]\n13\tValium\t[180]\n",
        "d": "xanax, niravam\tless common\t[dizziness, rash]\tC1\n",
    }
    batches = read.batches(*(read.write(*file) for file in files.items()))
    assert [(p.author, p.thread_id, p.text, set(p.drugs)) for p in batches[0].posts] == [
        ("12", "180", '"Sick\tagain', {"xanax", "valium"}),
        ("13", "180", "Me too", {"xanax", "valium"}),
        ("12", "84", "Other", {"xanax"}),
    ]
    assert batches[1].members == [MemberRecord("12", 30)]
    assert "neat reference add" in read.log.notes[0]
