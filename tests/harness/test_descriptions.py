from harness import descriptions, registry
from harness.scores import HIGHER, LOWER
from harness.task import Task


def test_every_method_and_ranked_score_of_ours_is_described():
    assert all(descriptions.of_method(name) for name in registry.methods())
    for name, task in registry.tasks().items():
        assert not task.ranked or all(descriptions.of_metric(name, metric) for metric in task.headline), name


def test_a_metric_means_what_its_dataset_says():
    assert "biographies" in descriptions.of_metric("fairness:bios.csv", "accuracy")
    assert "stereotyped" in descriptions.of_metric("fairness/gender-probe", "accuracy")
    assert descriptions.of_metric("analogy/google", "accuracy.semantic").startswith("A variant (semantic) of")


def test_a_plug_in_goes_by_its_docstring_and_its_scale(monkeypatch):
    class Zeros(Task):
        """How sparse the
        vectors are.

        Not this."""

        headline = {"accuracy": HIGHER}

        def load(self, paths): ...

        def score(self, embedding, data): ...

    monkeypatch.setattr(registry, "plugin_source", lambda kind: "edited")
    monkeypatch.setitem(registry.tasks(), "analogy/zeros", Zeros.model_construct(name="analogy/zeros"))
    assert descriptions.of_dataset("analogy/zeros") == "How sparse the vectors are."
    assert (
        descriptions.of_metric("analogy/zeros", "accuracy", LOWER) == "A score from 100 (worst) to 0 (best)."
    )
    assert descriptions.of_method("uninstalled") == descriptions.of_dataset("gone/too") == ""
