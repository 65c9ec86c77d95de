"""The mention finder's benchmark results, for reports to quote. docs/mentions.md explains them."""

# Measure, data and result. These describe other forums, not the one in the project.
MENTION_ACCURACY = (
    (
        "Side effects found without training, overlap F1",
        "CADEC test split, 188 drug reviews",
        "0.84 (0.81 to 0.86)",
    ),
    (
        "Effects put down to the right drug, precision",
        "200 model-labelled pairs from four forums, most in posts seen while writing the rules",
        "0.78 (0.71 to 0.83); naming both in one post: 0.06",
    ),
    (
        "Effects put down to the right drug, estimated recall",
        "200 model-labelled pairs of a drug and an effect in one post",
        "0.18 (0.10 to 0.31)",
    ),
    (
        "Coping strategies for the right drug's side effect, precision",
        "54 model-labelled strategies from four forums",
        "0.63 (0.50 to 0.75)",
    ),
)

# The result for each of dose, onset, passed, serious, stopped and outcome that has been measured.
DETAIL_ACCURACY: dict[str, str] = {}
