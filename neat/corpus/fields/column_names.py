"""The names that exports give to each import field."""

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
        "score likes like_count num_likes thanks_count votes vote_count upvotes kudos helpful "
        "helpful_votes hugs points post_score",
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


def is_from_reddit(names: Iterable[str]) -> bool:
    return not _REDDIT_KEYS.isdisjoint(map(name_key, names))
