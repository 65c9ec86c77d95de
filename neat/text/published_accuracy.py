"""The shipped reader's measured accuracy, for screens, reports and docs/mentions.md to quote."""

MEASURED_VERSION = "fd9f18f6cc97"  # of the weights

_TEST = "763 model-labelled posts in test threads of four forums"
_SET_ASIDE = "480 model-labelled posts of a breast cancer forum that trained nothing"

# Measure, data and result. These describe other forums, not the one in the project.
MENTION_ACCURACY = (
    ("Counted reports", _TEST, "F1 0.55 (0.48 to 0.62); precision 0.61, recall 0.50"),
    ("Counted reports", _SET_ASIDE, "F1 0.56 (0.48 to 0.64); precision 0.72, recall 0.46"),
    ("Clear reports", _TEST, "precision 0.89 (0.80 to 0.94), recall 0.26"),
    ("Clear reports", _SET_ASIDE, "precision 0.88 (0.79 to 0.93), recall 0.21"),
    ("Who takes a drug", _TEST, "F1 0.85 (0.82 to 0.87); precision 0.84, recall 0.86"),
    ("Who takes a drug", _SET_ASIDE, "F1 0.78 (0.74 to 0.83); precision 0.73, recall 0.84"),
    ("Coping", _TEST, "F1 0.46 (0.37 to 0.55); precision 0.58, recall 0.39"),
    ("Coping", _SET_ASIDE, "F1 0.47 (0.33 to 0.59); precision 0.60, recall 0.39"),
    ("The right concept, in 163 rightly found reports", _SET_ASIDE, "0.88 (0.82 to 0.92)"),
)

# Among rightly found reports and exposures. The development threads also helped to choose settings.
DETAIL_ACCURACY = {
    detail: f"F1 {development:.2f} on development threads, {set_aside:.2f} on an unseen forum"
    for detail, development, set_aside in (
        ("dose", 0.76, 0.89),
        ("onset", 0.65, 0.38),
        ("passed", 0.42, 0.21),
        ("stopped", 0.68, 0.25),
        ("serious", 0.70, 0.80),
        ("outcome", 0.71, 0.37),
    )
}
