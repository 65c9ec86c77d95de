import pytest

from neat.corpus.log import ColumnQuestionError
from neat.corpus.tables import BLOCK_ROWS
from neat.errors import NeatError


def places(posts):
    return [(post.post_id, post.thread_id, post.parent_id) for post in posts]


def test_praw_tables(read):
    posts = read.files(
        {
            "comments.csv": "comment_id,post_id,parent_id,author,body,score\n"
            "k1,abc,t3_abc,bo,First,2\nk2,abc,t1_k1,cy,Second,1\n",
            "posts.csv": "id,title,selftext,author,score,ups,created_utc,url,permalink\n"
            "abc,Help,&gt; so <sad> &amp; ill,None,5,6,1700000000.0,http://i.test/a.png,/r/abc\n",
        }
    )
    assert places(posts) == [("abc", "abc", None), ("k1", "abc", "abc"), ("k2", "abc", "k1")]
    first = posts[0]
    assert (first.text, first.author, first.thanks) == ("Help\n\n> so <sad> & ill", None, 5)
    assert (first.created_at, first.url) == (1700000000, "/r/abc")


def test_comments_that_are_numbered_apart_from_posts_do_not_collide_with_them(read):
    posts = read.files(
        {
            "posts.csv": "id,title,body\n1,One,a\n2,Two,b\n",
            "comments.csv": "id,post_id,parent_id,body\n1,2,,c\n3,2,1.0,d\n",
        }
    )
    assert places(posts)[2:] == [("2-1", "2", None), ("2-3", "2", "2-1")]


def test_a_comments_file_without_ids_of_its_own(read):
    posts = read.files({"a.csv": "post_id,title\np,One\n", "replies.csv": "post_id,text\np,Yes\n"})
    assert [post.thread_id for post in posts] == ["p", "p"]
    assert posts[1].post_id != "p"


def test_posts_that_are_numbered_within_each_thread(read):
    posts = read("thread_id,post_id,text\na,1,x\na,2,y\nb,1,z\n")
    assert [post.post_id for post in posts] == ["a-1", "a-2", "b-1"]


def test_a_post_repeated_beside_each_comment(read):
    posts = read(
        "post_id,title,selftext,author,comment_id,comment_body,comment_author\n"
        "p,Hi,Ill,ann,x,Rest,bo\np,Hi,Ill,ann,y,Drink,cy\nq,Alone,So,di,,,\n"
    )
    assert [(p.post_id, p.thread_id, p.author, p.text) for p in posts] == [
        ("p", "p", "ann", "Hi\n\nIll"),
        ("q", "q", "di", "Alone\n\nSo"),
        ("x", "p", "bo", "Rest"),
        ("y", "p", "cy", "Drink"),
    ]


def test_threads_follow_from_parents_in_any_order(read):
    posts = read("id,parent_id,text\nc,b,3\na,null,1\nb,a,2\nx,y,loop\ny,x,loop\n")
    assert [post.thread_id for post in posts[:3]] == ["a", "a", "a"]
    assert posts[3].thread_id == posts[4].thread_id


def test_a_title_that_replies_repeat_stays_with_the_first_post(read):
    posts = read("thread_id,subject,text\nt,Nausea,a\nt,Nausea,b\nt,Re: Nausea,c\nt,Rash,d\n")
    assert [post.text for post in posts] == ["Nausea\n\na", "b", "c", "Rash\n\nd"]


LONG = "The tablets upset my stomach for most of a month."
CHATTER = "".join(f"{name},Post {n}\n" for n, name in enumerate(["fern", "moss", "fern"]))


@pytest.mark.parametrize(
    ("content", "question", "first_answer"),
    [
        ("body,content\nthis,that\n", "both 'body' and 'content'", {"text": "body"}),
        ("text,text\nthis,that\n", "could be the text field", {"text": "text"}),
        ("text,score,likes\nthis,1,2\n", "both 'score' and 'likes'", {"thanks": "score"}),
        ("id,post_id,text\n70,5,this\n", "own id, or the thread", {"post_id": "post_id"}),
        ("id,text\n1,a\n1,b\n1,c\n", "posts share an id", {"thread_id": "id", "post_id": ""}),
        (f"subject,post,in full\nHi,Stomach,{LONG}\n", "more prose", {"text": "in full"}),
        (f"asked,told\n{LONG},Do take them with a meal.\n", "could be the text", {"text": "asked"}),
        (f"wer,text\n{CHATTER}", "'wer' looks like the author", {"author": "wer"}),
        (f"blog_id,text\n{CHATTER}", "looks like the thread or author", {"thread_id": "blog_id"}),
        (
            "body,content,score,likes\nthis,that,1,2\n",
            "both 'body' and 'content'",
            {"text": "body", "thanks": "score"},
        ),
    ],
)
def test_a_doubt_is_a_question_and_each_answer_offered_gives_all_posts(
    read, content, question, first_answer
):
    with pytest.raises(ColumnQuestionError, match=question) as asked:
        read(content)
    assert asked.value.answers[0] == first_answer
    for answer in asked.value.answers:
        posts = read(content, columns=answer)
        assert len({post.post_id for post in posts if post.text}) == content.count("\n") - 1


def test_an_answer_can_be_pasted_into_a_shell_and_names_its_file_among_several(read):
    with pytest.raises(ColumnQuestionError, match=r"--map 'b\.csv:author=wer da'"):
        read.files({"a.csv": "author,text\nann,Hi\n", "b.csv": f"wer da,text\n{CHATTER}"})


@pytest.mark.parametrize(
    ("content", "mapping"),
    [
        (f"Topic Heading,Worum\nStomach,{LONG}", {"text": "Worum", "title": "Topic Heading"}),
        ("text,wann,user_joined\na,3 May 2021,1 May 2019", {"text": "text", "created_at": "wann"}),
        (
            "reviewID,drugId,posterHash,foundHelpful,forumName,text\n9,4,a1f,3,Heart,a",
            {"post_id": "reviewID", "author": "posterHash", "thanks": "foundHelpful",
             "board": "forumName", "text": "text"},
        ),
        ("text,time,likes,rating\na,3 days ago,['bo'],good", {"text": "text"}),
        (f'text,user_description,clean_text\nHi,{LONG},{LONG}', {"text": "text"}),
        ("text,date,time\na,2021-05-03,8:15", {"text": "text", "created_at": "date+time"}),
        (
            f"Drug,Reviews,Sides,Satisfaction\nzinc,Fine.,{LONG},4",
            {"text": "Reviews", "drugs": "Drug", "rating": "Satisfaction"},
        ),
        (
            "urlDrugName,sideEffects,benefitsReview,sideEffectsReview\nzinc,Mild,It works.,Nausea",
            {"text": "benefitsReview+sideEffectsReview", "drugs": "urlDrugName"},
        ),
        (
            "UNIQUEID,URLDRUGNAME,BENEFITSREVIEW,SIDEEFFECTSREVIEW,USEFULCOUNT\n7,zinc,Good,Rash,2",
            {"text": "BENEFITSREVIEW+SIDEEFFECTSREVIEW", "drugs": "URLDRUGNAME",
             "post_id": "UNIQUEID", "thanks": "USEFULCOUNT"},
        ),
        (
            "Rating,Side Effects,Comments\n2,Nausea,Never again.",
            {"text": "Side Effects+Comments", "rating": "Rating"},
        ),
        (
            "text,url,post_url\na,https://f.test/1,https://f.test/p\nb,https://f.test/2,https://f.test/p",
            {"text": "text", "url": "url", "thread_id": "post_url"},
        ),
        ("text,avatar,page\na,/img/a.png,https://f.test/p", {"text": "text", "url": "page"}),
        (
            "Medication,Reason,Side Effects,Comment\nzinc,acne,Nausea,Never again.",
            {"text": "Side Effects+Comment", "drugs": "Medication", "condition": "Reason"},
        ),
    ],
)  # fmt: skip
def test_columns_are_judged_by_what_they_hold(read, content, mapping):
    read(content)
    assert read.log.files[0].mapping == mapping


def test_every_column_that_is_left_out_is_listed_unless_it_is_empty(read):
    (post,) = read("text,body,age,blank,adr\nthis,that,40,,1\n", labels={"adr": "adr"})
    assert (post.text, read.log.files[0].left_out) == ("this", ["body", "age"])


def test_a_row_of_data_with_words_like_column_names_is_not_the_header(read):
    assert [post.text for post in read("n,a,b,text\n1,forum,drug,Ill\n")] == ["Ill"]


def test_notes_beside_labels_are_not_the_posts_text(read):
    file = read.write("work.csv", f"post_id,adr,notes\np,yes,{LONG}\n")
    (batch,) = read.batches(file, labels={"adr": "adr"})
    assert (batch.posts, len(batch.annotations)) == ([], 1)


def test_columns_can_be_joined_and_named_by_position(read):
    content = f"A\tStomach\t{LONG}\nB\tHello\tNew here and glad.\n"
    assert [post.text for post in read(content)] == [LONG, "New here and glad."]
    assert "has no header" in read.log.notes[0]
    assert read(content, columns={"text": "2+3"})[0].text == f"Stomach\n\n{LONG}"
    assert read(content, columns={"title": "column 2"})[0].title_length == 7


def test_prose_that_only_came_along_in_a_folder_is_no_post(read):
    read.write("dump/posts.csv", "text\nHi\n")
    read.write("dump/README.txt", f"{LONG}\n{LONG} Really.\n")
    assert [post.text for post in read.paths(read.folder / "dump")] == ["Hi"]


@pytest.mark.parametrize(
    ("page", "thread"),
    [
        ("https://www.reddit.com/r/gist/comments/ab1/hi/", "ab1"),
        ("https://f.test/t/9", "https://f.test/t/9"),
    ],
)
def test_comments_find_their_thread_by_its_address_also_in_another_import(read, page, thread):
    (post,) = read(f"url,title,text\n{page},Hi,Ill\n", "threads.csv")
    comments = read(f"url,comment,comment_id\n{page},a,1\n{page}#c2,b,1_1\n", "comments.csv")
    assert post.thread_id == thread
    assert places(comments) == [
        (f"{thread}-1", thread, None),
        (f"{thread}-1_1", thread, f"{thread}-1"),
    ]


def test_comments_find_a_post_that_has_an_id_by_its_address(read):
    posts = read.files(
        {
            "posts.csv": "id,url,title,body\n7,https://f.test/t/hi,Hi,Ill\n",
            "comments.csv": "id,url,body\nk,https://f.test/t/hi?page=2#k,Rest\n",
        }
    )
    assert [post.thread_id for post in posts] == ["7", "7"]


def test_a_thread_that_is_only_in_the_permalink(read):
    (post,) = read("id,permalink,body\nk1,/r/gist/comments/ab1/hi/k1/,Rest\n")
    assert (post.post_id, post.thread_id) == ("k1", "ab1")


def test_reviews_and_links_that_share_an_address_are_not_one_thread(read):
    for header in ("url,rating,text", "url,title,text"):
        posts = read(f"{header}\nhttps://f.test/zinc,1,a\nhttps://f.test/zinc,2,b\n")
        assert posts[0].thread_id != posts[1].thread_id


def test_the_older_table_of_reddit_extractor(read):
    post = "2021-05-03,ann,Hi,Ill,https://www.reddit.com/r/gist/comments/ab1/hi/"
    posts = read(
        "id,structure,comm_date,user,comment,post_date,author,title,post_text,URL\n"
        f"1,1,2021-05-04,bo,Rest,{post}\n2,1_1,2021-05-04,cy,Yes,{post}\n"
    )
    assert [post.author for post in posts] == ["ann", "bo", "cy"]
    assert places(posts) == [
        ("ab1", "ab1", None),
        ("ab1-1", "ab1", None),
        ("ab1-1_1", "ab1", "ab1-1"),
    ]


@pytest.mark.parametrize("text", ["body", "comment"])
def test_a_title_beside_comments_stays_with_the_opening_post(read, text):
    header = f"comment_id,post_id,post_title,{text}"
    posts = read.files(
        {
            "posts.csv": "post_id,title,body\np,Nausea,Ill\n",
            "comments.csv": f"{header}\nc,p,Nausea,No\nd,p,Nausea,Oh\n",
        }
    )
    assert [post.text for post in posts] == ["Nausea\n\nIll", "No", "Oh"]


def test_columns_that_take_turns_are_one_field(read):
    assert [post.text for post in read("selftext,body\none,\n,two\n")] == ["one", "two"]


def test_a_key_that_appears_late_in_a_json_file_still_counts(read):
    records = [*({"id": n, "text": "a"} for n in range(BLOCK_ROWS)), {"body": "b", "likes": 3}]
    last = read(records, "posts.jsonl")[-1]
    assert (last.text, last.thanks) == ("b", 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": {"txt": "a"}}, "'txt' is no import field"),
        ({"columns": {"author": "who"}}, "no column 'who'. The columns are: 'text'"),
        ({"labels": {"adr": "label"}}, "no column 'label'"),
        ({"encoding": "klingon"}, "no known encoding"),
    ],
)
def test_mistaken_options(read, options, message):
    with pytest.raises(NeatError, match=message):
        read("text\nhi\n", **options)


def test_made_up_ids_follow_the_content(read):
    first = [post.post_id for post in read("text\nThanks\nOuch\nThanks\n")]
    newer = [post.post_id for post in read("Text\r\nNew\r\nThanks\r\nOuch\r\nThanks\r\n")]
    assert len(set(first)) == 3
    assert newer[1:] == first
    assert newer[0] not in first


def test_the_same_words_on_another_day_or_drug_are_another_post(read):
    def made_up_id(date, drug):
        return read(f"date,drug,text\n{date},{drug},Works well\n")[0].post_id

    first = made_up_id("2024-03-31", "xanax")
    assert first == made_up_id("31/03/2024", "xanax")
    assert first not in (made_up_id("2024-04-30", "xanax"), made_up_id("2024-03-31", "valium"))
