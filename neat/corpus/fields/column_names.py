"""What a column's name says: well-known names, and words that hint at a field in any other."""

import re
from collections.abc import Iterable
from functools import lru_cache

# Each field's names in ranks. A higher rank wins; two columns of one rank are a question.
_RANKED_NAMES = {
    "text": (
        "text",
        "body selftext content message comment comment_text comment_body comment_content "
        "post_text post_body post_content message_text message_body reply_text reply_body "
        "full_text raw review review_text self_text submission_text submission_body",
        "cooked body_html selftext_html content_html html",
        "post reply sentence utterance",
    ),
    "title": (
        "title",
        "subject post_title thread_title topic_title submission_title post_subject headline",
    ),
    "post_id": (
        "comment_id reply_id",
        "post_id",
        "message_id msg_id utterance_id",
        "id",
    ),
    "thread_id": (
        "thread_id",
        "link_id topic_id conversation_id submission_id discussion_id root_id question_id "
        "parent_post_id comment_link_id",
        "thread thread_url topic_url thread_link submission conversation discussion",
        "thread_title topic_title",
    ),
    "parent_id": (
        "parent_id",
        "reply_to reply_to_id in_reply_to in_reply_to_id parent_comment_id comment_parent_id "
        "parent",
    ),
    "author": (
        "comment_author",
        "author",
        "username author_name author_username user_username screen_name speaker poster "
        "posted_by post_author nickname member_name",
        "user member",
        "author_id user_id member_id poster_id owner_user_id speaker_id",
    ),
    "created_at": (
        "created_at",
        "comment_created_utc comment_date comment_time comment_timestamp comment_created",
        "created_utc",
        "created creation_date date_created created_date created_on posted_at posted_on posted "
        "post_date date_posted published published_at timestamp datetime post_created_utc",
        "date",
        "time post_time",
    ),
    "thanks": (
        "thanks",
        "comment_score",
        "score likes like_count num_likes thanks_count votes vote_count post_score",
        "upvotes kudos helpful helpful_votes hugs points",
        "ups",
    ),
    "board": (
        "board",
        "subreddit forum forum_name board_name subforum community",
        "category category_name group section",
    ),
    "url": ("permalink", "url", "link post_url comment_url"),
    "drugs": ("drugs", "drug drug_name drug_names medication medications medicine"),
    "condition": ("condition", "conditions indication reason reason_for_taking diagnosis"),
    "rating": ("rating", "overall_rating satisfaction stars star_rating"),
}

FIELDS = tuple(_RANKED_NAMES)

# Any other name hints at a field if it has a word of the first kind and no unlisted word.
_POST = "post comment reply response resp answer message msg review tweet submission question "
_HINTS = {
    "text": (_POST + "text body content selftext story narrative description experience", "full"),
    "title": ("title subject headline heading", _POST + "thread topic discussion chat"),
    "post_id": ("id uid uuid cid", _POST + "unique status record entry item doc"),
    "thread_id": ("thread topic discussion conversation", "id no number url link title name root"),
    "parent_id": ("parent to", _POST + "id in replied status"),
    "author": (
        "author user username writer poster member nick nickname handle sender reviewer commenter "
        "pseudonym from by patient",
        _POST + "name id hash hashed key code anon anonymized display screen posted written full",
    ),
    "created_at": (
        "date time timestamp datetime created posted published utc",
        _POST + "at on of added stamp unix epoch creation sent parsed",
    ),
    "thanks": (
        "thank like useful helpful vote upvote kudo hug favorite favourite reaction score",
        _POST + "count num number no n of total up found",
    ),
    "board": ("board forum subforum subreddit community group channel category", "name title sub"),
    "url": ("url link permalink href", _POST + "full"),
    "drugs": ("drug medicine medication med vaccine product brand", "name url generic"),
    "condition": ("condition indication reason diagnosis disease", "name medical for use taking"),
    "rating": ("rating star satisfaction", "overall user review score"),
}
_HINT_WORDS = {
    name: (set(heads.split()), {*heads.split(), *others.split()})
    for name, (heads, others) in _HINTS.items()
}
_PERSON = "user author member profile account "
# Prose that is not the post: another's, a leaflet's, or a processed copy.
_OTHER_TEXT = _PERSON + (
    "bio about signature location parent quote quoted title subject tag sides leaflet html cooked "
    "clean cleaned processed preprocessed lemma lemmatized token tokenized translation translated "
    "note remark rationale explanation"
)
# Dates and addresses that are not the post's.
_OF_ANOTHER = _PERSON + (
    "joined join registered birth scraped retrieved collected crawled thread "
    "image photo picture avatar thumbnail media attachment"
)
# Short values that repeat and are neither the author nor the thread.
_DETAILS = (
    "age sex gender label class type kind status state language lang country city location source "
    "sentiment emotion category flair tag keyword query search term drug condition dose dosage "
    "duration effect effectiveness forum subreddit board group channel domain site platform image "
    "avatar media thumbnail annotator annotation parent rank role split month day"
)
_REVIEW_PARTS = {"review", "comment", "effect", "benefit", "experience"}
_WORDS = {"side", *_REVIEW_PARTS}.union(*(words for _, words in _HINT_WORDS.values()))
_ANY_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_KNOWN_WORD = re.compile(f"(?:{_ANY_WORD})(?:s(?=$|{_ANY_WORD}))?")
# RedditExtractoR numbers comments within their thread: 1_2 is the second reply to the first.
NUMBER_IN_THREAD = re.compile(r"\d{1,5}(?:_\d+)*")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A column's name without case, spacing or punctuation: "Post ID" and "postId" are one."""
    return re.sub(r"[\W_]+", "", name).casefold()


RANKS = {
    field: [frozenset(map(name_key, rank.split())) for rank in ranks]
    for field, ranks in _RANKED_NAMES.items()
}
_REDDIT_KEYS = {"selftext", "createdutc", "subreddit", "linkid", "issubmitter", "numcomments"}
ANNOTATION_COLUMNS = ("source", "annotator", "target", "answer", "start", "end", "label")
KNOWN_KEYS = frozenset(ANNOTATION_COLUMNS).union(
    *(key for ranks in RANKS.values() for key in ranks)
)


def keys_of(field: str) -> frozenset[str]:
    return frozenset().union(*RANKS[field])


@lru_cache(maxsize=4096)
def name_words(name: str) -> list[str]:
    """In the singular: "sideEffectsReview" is side, effect and review."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+", name)
    words = [part for word in map(str.lower, words) for part in _unglued(word) or [word]]
    return [re.sub(r"(?<=..[^sui])s$", "", re.sub("ies$", "y", word)) for word in words]


def _unglued(word: str) -> list[str]:
    """The words of a name like USEFULCOUNT, if all of them are known."""
    parts = _KNOWN_WORD.findall(word)
    return parts if "".join(parts) == word else []


def hints_at(field: str, name: str) -> bool:
    heads, allowed = _HINT_WORDS[field]
    return not heads.isdisjoint(name_words(name)) and allowed.issuperset(name_words(name))


def _has_word(name: str, words: str) -> bool:
    return name_key(name) in words.split() or not set(name_words(name)).isdisjoint(words.split())


def is_other_text(name: str) -> bool:
    is_own = hints_at("text", re.sub("(?i)user|author|member", "", name)) and "descr" not in name
    return not is_own and _has_word(name, _OTHER_TEXT)


def is_about_another(name: str) -> bool:
    return _has_word(name, _OF_ANOTHER)


def is_detail(name: str) -> bool:
    return _has_word(name, _DETAILS)


def is_part_of_review(name: str, others: Iterable[str]) -> bool:
    """Beside `sideEffectsReview`, `sideEffects` is only a grade."""
    words = name_words(name)
    has_longer = any(name_words(other) == [*words, "review"] for other in others)
    is_part = not _REVIEW_PARTS.isdisjoint(words[-1:]) or hints_at("text", name)
    return is_part and not has_longer and not is_other_text(name)


def is_from_reddit(names: Iterable[str]) -> bool:
    return not _REDDIT_KEYS.isdisjoint(map(name_key, names))
