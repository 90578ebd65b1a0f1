import pytest
from gensim.models import KeyedVectors


@pytest.fixture(scope="session")
def keyed(trained):
    keyed = KeyedVectors(trained.dim)
    keyed.add_vectors(list(trained.words), trained.vectors)
    return keyed
