"""Evaluations as tables of text, for both the commands and the Models screen."""

from typing import Any, NamedTuple

from neat.intervals import Estimate, p_value

Result = dict[str, Any]  # as JSON values

RANKINGS = {
    "credibility": "Credibility",
    "post-frequency": "Number of posts",
    "question-frequency": "Threads started",
    "random": "Random",
}


class ResultTable(NamedTuple):
    title: str
    rows: list[dict[str, str | None]]
    note: str = ""
    detail: bool = False  # for those who ask


def discovery_tables(found: Result) -> list[ResultTable]:
    rows = [
        {
            "Model": name,
            "F1 (95%)": _figure(model["f1_interval"] or model["f1"]),
            "Gain over the prior": _figure(model["gain_over_prior"], "+.3f"),
            "Precision": _figure(model["precision"]),
            "Recall": _figure(model["recall"]),
            "Coverage": _figure(model["coverage"], ".0%"),
            "Correct": f"{model['correct']:,}",
            "Against": model["compared_with"],
            "p": None if model["p_value"] is None else p_value(model["p_value"]),
        }
        for name, model in found["models"].items()
    ]
    note = (
        f"From {found['threads']:,} threads and {found['effects']} effects. The prior reads "
        "nothing and predicts the commonest effects. Coverage is the share of threads with a "
        "prediction. A p above 0.05 (one-tailed t-test) means that the gain may be chance."
    )
    return _over_folds(found, rows, note, found["models"], "f1")


def extraction_tables(found: Result) -> list[ResultTable]:
    rows = [
        {
            "Method": name,
            "Precision (95%)": _figure(method["precision_interval"] or method["precision"]),
            "Correct": f"{method['correct']:,}",
            "Extracted": f"{method['extracted']:,}",
            "Coverage": _figure(method["coverage"], ".0%"),
        }
        for name, method in found["methods"].items()
    ]
    note = (
        "The lexicon keeps every recognised effect. The others keep two a thread, chosen by "
        "attention, by the prior, or (default) by the prediction. Only listed effects count as "
        "correct, so this test rewards hiding new ones; the highlights on screen hide nothing."
    )
    return _over_folds(found, rows, note, found["methods"], "precision")


def credibility_tables(found: Result) -> list[ResultTable]:
    planted = [
        {
            "Planted": f"{each['planted']} with {kind}",
            "Below ordinary members": _figure(each["below_ordinary"], ".2f"),
            "Below the control group": _figure(each["below_control"], ".2f"),
            "Listed share: below ordinary": _figure(each["listed_below_ordinary"], ".2f"),
            "Listed share: below control": _figure(each["listed_below_control"], ".2f"),
        }
        for kind, each in found["planted"].items()
    ]
    seeds = [
        {"Ranked by": f"Learnt weight of {name}", "Spearman": _figure(value, ".2f")}
        for name, value in found["stability"].items()
    ]
    regulars = f"from {found['min_posts']} posts"
    tables = [
        ResultTable(
            f"Planted among {found['members']:,} rated members",
            planted,
            "AUC: 1 when every planted member ranks below every other, and 0.5 by chance. The "
            "control group shares one unlisted effect, each in their own words. The last two "
            "columns rank by the share of a member's statements that the reference lists.",
        ),
        _thanks(
            "Against total thanks",
            found["total_thanks"],
            "Spearman is 1 when two rankings match and 0 when they are unrelated. nDCG@2 is 1 when "
            "a thread's two most thanked members come first. Brackets hold 95% intervals. Those "
            "within threads are too narrow, as members recur.",
        ),
        _thanks(f"Against thanks per post, {regulars}", found["thanks_per_post"]),
        _thanks(f"Against thanks within the thread, {regulars}", found["thanks_in_thread"]),
        ResultTable("Between two seeds", seeds, "Credibility itself needs no seed."),
    ]
    return [table for table in tables if table.rows]


def _thanks(title: str, methods: Result, note: str = "") -> ResultTable:
    rows = [
        {
            "Ranked by": RANKINGS.get(name, f"Learnt weight of {name}"),
            "Members": _figure((method["forum_spearman"] or {}).get("n"), ","),
            "Spearman, whole forum": _figure(method["forum_spearman"], ".2f"),
            "Threads": _figure((method["thread_ndcg_at_2"] or {}).get("n"), ","),
            "Spearman in threads": _figure(method["thread_spearman"], ".2f"),
            "nDCG@2 in threads": _figure(method["thread_ndcg_at_2"], ".2f"),
        }
        for name, method in methods.items()
    ]
    return ResultTable(title, rows, note)


def _over_folds(
    found: Result, rows: list[dict[str, Any]], note: str, methods: Result, measure: str
) -> list[ResultTable]:
    by_fold = [
        {"Held out": fold, "Threads": f"{size:,}"}
        | {name: _figure(method["folds"][fold][measure]) for name, method in methods.items()}
        for fold, size in found["folds"].items()
    ]
    unit = "fold" if found.get("split") == "thread" else "drug"
    means = f"Means over {len(by_fold)} {unit}{'s' * (len(by_fold) != 1)}, each held out in turn"
    return [
        ResultTable(means, rows, f"Labels: {found['labels']}. {note}"),
        ResultTable(f"{measure.capitalize()} for each {unit}", by_fold, detail=True),
    ]


def _figure(value: Result | float | None, spec: str = ".3f") -> str | None:
    if value is None:
        return None
    return format(Estimate(**value) if isinstance(value, dict) else value, spec)


TABLES = {
    "discovery": discovery_tables,
    "extraction": extraction_tables,
    "credibility": credibility_tables,
}
