"""The shipped reader's measured accuracy, for screens, reports and docs/mentions.md to quote."""

MEASURED_VERSION = "fd9f18f6cc97"  # of the weights

_TEST = "763 model-labelled posts in test threads of four forums"
_SET_ASIDE = "480 model-labelled posts of a breast cancer forum that trained nothing"

# Measure, data and result. These describe other forums, not the one in the project.
MENTION_ACCURACY = (
    ("Counted reports", _TEST, "F1 0.55 (0.47 to 0.62); precision 0.65, recall 0.48"),
    ("Counted reports", _SET_ASIDE, "F1 0.55 (0.46 to 0.63); precision 0.70, recall 0.45"),
    ("Clear reports", _TEST, "precision 0.85 (0.75 to 0.91), recall 0.27"),
    ("Clear reports", _SET_ASIDE, "precision 0.90 (0.81 to 0.95), recall 0.21"),
    ("Who takes a drug", _TEST, "F1 0.85 (0.82 to 0.87); precision 0.83, recall 0.86"),
    ("Who takes a drug", _SET_ASIDE, "F1 0.78 (0.73 to 0.82); precision 0.72, recall 0.85"),
    ("Coping", _TEST, "F1 0.46 (0.37 to 0.55); precision 0.64, recall 0.36"),
    ("Coping", _SET_ASIDE, "F1 0.40 (0.27 to 0.52); precision 0.60, recall 0.30"),
    ("The right concept, in 169 rightly found reports", _SET_ASIDE, "0.85 (0.79 to 0.90)"),
)

# Among rightly found reports and exposures. The development threads also helped to choose settings.
DETAIL_ACCURACY = {
    detail: f"F1 {development:.2f} on development threads, {set_aside:.2f} on an unseen forum"
    for detail, development, set_aside in (
        ("dose", 0.77, 0.89),
        ("onset", 0.63, 0.38),
        ("passed", 0.46, 0.21),
        ("stopped", 0.65, 0.25),
        ("serious", 0.74, 0.75),
        ("outcome", 0.72, 0.39),
    )
}
