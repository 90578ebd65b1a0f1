import numpy as np
import pytest

from harness import registry
from harness.embedding import Pole
from harness.lexicons import concepts
from harness.method import Context
from harness.methods import ConceptRotation, DropGender


def rotate(embedding, **params):
    return ConceptRotation(**{"concepts": "starter"} | params).apply(embedding, Context())


@pytest.mark.parametrize("own_file", [False, True])
def test_every_cosine_is_kept(trained, write, own_file):
    source = (
        str(write("c.tsv", "big\tlarge great\nsmall\tlittle tiny\nplace\tcity town\nbig <-> small"))
        if own_file
        else "starter"
    )
    before, after = trained.unit(slice(800)), (rotated := rotate(trained, concepts=source)).unit(slice(800))
    assert abs(before @ before.T - after @ after.T).max() < 1e-5
    assert len(rotated.labels) == (3 if own_file else 2 * trained.dim)


def test_it_finds_planted_concepts_in_a_turned_space(noise, write):
    random, chance = np.random.default_rng(0), noise(1600, 8)
    planted = np.vstack([np.eye(8), -np.eye(8)])[np.arange(1600) % 16] + chance.vectors / 10
    path = write("c.tsv", "".join(f"c{pole}\t{' '.join(chance.words[pole:160:16])}\n" for pole in range(16)))
    rotated = rotate(
        chance.with_vectors(planted @ np.linalg.qr(random.normal(size=(8, 8)))[0]), concepts=str(path)
    )
    for (dim, sign), concept in rotated.labels.items():
        assert set(np.argsort(-sign * rotated.vectors[:, dim])[:100] % 16) == {int(concept.name[1:])}


def test_dimensions_without_a_concept_point_at_clusters(noise, write):
    random, chance = np.random.default_rng(0), noise(1600, 8)
    planted = np.vstack([np.eye(8), -np.eye(8)])[np.arange(1600) % 16] + chance.vectors / 10
    turned = chance.with_vectors(planted @ np.linalg.qr(random.normal(size=(8, 8)))[0])
    rotated = rotate(turned, concepts=str(write("c.tsv", f"c0\t{' '.join(chance.words[:160:16])}\n")))
    peaks = [np.median(abs(each.unit()).max(axis=1)) for each in (turned, rotated)]
    assert list(rotated.labels) == [Pole(0, 1)] and peaks[0] < 0.8 and peaks[1] > 0.9


def test_it_raises_recall_without_looking_at_held_out_words(trained, values):
    task, held = (
        registry.tasks()["interpretability/starter-concepts"],
        np.array([concepts.is_held_out(word) for word in trained.words]),
    )
    # The starter's text is too short to tell concepts apart, so each one is given a direction.
    random = np.random.default_rng(0)
    vectors = random.normal(size=(len(trained.words), 64))
    for words in concepts.load("starter", trained.words, 128).groups.values():
        vectors[trained.known(words)] += random.normal(size=64)
    planted = trained.with_vectors(vectors)
    assert values(rotate(planted), task)["concept_recall"] > 2 * values(planted, task)["concept_recall"]
    disturbed = trained.with_vectors(np.where(held[:, None], -trained.vectors, trained.vectors))
    first, second = (rotate(each).vectors[~held] for each in (trained, disturbed))
    assert np.allclose(first / first.std(), second / second.std(), atol=1e-4)


def test_gender_gets_dimension_0_and_can_be_dropped(trained):
    rotated = rotate(trained, gender=True)
    male, female = (rotated.words.known(rotated.labels[Pole(0, sign)].words) for sign in (1, -1))
    difference = rotated.unit(male).mean(axis=0) - rotated.unit(female).mean(axis=0)
    assert difference[0] > 0.8 * np.linalg.norm(difference)
    assert DropGender().apply(rotated, Context()).dim == trained.dim - 1


def test_sharpening_frees_a_pole_from_words_that_were_listed_by_mistake(noise, write):
    chance = noise(1600, 8)
    planted = chance.with_vectors(np.eye(8)[np.arange(1600) % 8] + chance.vectors / 20)
    path = write("c.tsv", f"c0\t{' '.join(chance.words[0:80:8] + chance.words[1:73:8])}\n")

    def strays(sharpness):
        column = rotate(planted, concepts=str(path), sharpness=sharpness).unit()[:, 0]
        return column[1::8].mean() / column[0::8].mean()

    assert strays(2) < strays(0) - 0.2
