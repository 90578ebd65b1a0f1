# ruff: noqa: RUF001  (the look-alike letters are the point)
"""Both directions, against the model2vec library."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from model2vec import StaticModel
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

import harness
from harness import InputError, registry
from harness.corpus.language import apparent_language
from harness.embedding import Concept, Embedding, Pole, unit_rows
from harness.io import outputs, sources
from harness.method import Context
from harness.pipeline import config
from harness.pipeline.settings import configure
from harness.texts import encode
from harness.tokens.pretrained import PretrainedTokenizer
from harness.tokens.rule import TokenRule, tokens_of
from harness.vectors import check_target, save, target_of

HINDI = "हिंदी"
PIECES = ["[PAD]", "[UNK]", "[CLS]", "the", "##s", "cat", ".", "sat", "##ting", HINDI, "?", "\u093f"]
TEXTS = ["The cats sat.", "", "zebra", f"cat {HINDI}? zebra", "[CLS] catting", "a " * 9 + "the cat . " * 300]
MATRIX = np.random.default_rng(0).normal(size=(len(PIECES), 6)).astype(np.float32)


def word_pieces():
    tokenizer = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(PIECES)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A", special_tokens=[("[CLS]", 2)])
    tokenizer.add_special_tokens(["[CLS]"])
    tokenizer.enable_padding()
    return tokenizer


def unigrams():
    pieces = ["<unk>", "▁", "▁cat", "s", "▁sat", ".", "▁The", "he", "t", f"▁{HINDI}", "?", "▁a"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return tokenizer


@pytest.fixture
def folder(tmp_path):
    StaticModel(MATRIX, word_pieces()).save_pretrained(tmp_path / "model")
    return tmp_path / "model"


def assert_same(embedding, model, texts=TEXTS):
    for text, ours, theirs in zip(texts, embedding.encode(texts), model.encode(texts), strict=True):
        assert np.allclose(ours, theirs, rtol=1e-4, atol=1e-5), ascii(text)


MODELS = {
    "defaults": {},
    "normalised": {"normalize": True},
    "short": {"max_length": 3},
    "cut by characters": {"max_length": 8},
    "never cut": {"max_length": None},
    "unigram": {"tokenizer": unigrams()},
    "int8": {"vectors": (MATRIX * 40).astype(np.int8)},
    "quantised": {"vectors": MATRIX[:4], "token_mapping": np.arange(12) % 4, "weights": np.arange(1.0, 13)},
}


@pytest.mark.parametrize("name", MODELS)
def test_a_model2vec_model_encodes_as_in_its_library_and_after_saving(tmp_path, name):
    model = StaticModel(**{"vectors": MATRIX, "tokenizer": word_pieces()} | MODELS[name])
    model.save_pretrained(tmp_path / "theirs")
    embedding = harness.load(f"hf:{tmp_path / 'theirs'}")
    assert {"cat", "sat", HINDI} < set(embedding.words) and len(embedding.words) <= 5
    assert_same(embedding, model)
    save(embedding, tmp_path / "ours.emb")
    assert_same(pickle.loads(pickle.dumps(harness.load(tmp_path / "ours.emb"))), model)
    save(embedding, f"{tmp_path}/ours/")
    assert_same(embedding, StaticModel.from_pretrained(tmp_path / "ours"))


@pytest.mark.parametrize(("inner", "steps"), [("", []), ("0_StaticEmbedding", ["Normalize"])])
def test_a_sentence_transformers_model_averages_every_token(tmp_path, write, inner, steps):
    tokenizer = word_pieces()
    (tmp_path / inner).mkdir(exist_ok=True)
    tokenizer.save(str(tmp_path / inner / "tokenizer.json"))
    save_file({"embedding.weight": MATRIX}, tmp_path / inner / "model.safetensors")
    modules = [{"type": f"sentence_transformers.models.{step}"} for step in ["StaticEmbedding", *steps]]
    write("modules.json", json.dumps(modules))
    tokenizer.no_padding()
    texts = list(filter(None, TEXTS))
    means = np.array([MATRIX[tokenizer.encode(text, add_special_tokens=False).ids].mean(0) for text in texts])
    found = harness.load(f"hf:{tmp_path}").encode(texts)
    assert np.allclose(found, unit_rows(means) if steps else means, atol=1e-5)

    write("modules.json", json.dumps([*modules, {"type": "sentence_transformers.models.Dense"}]))
    with pytest.raises(InputError, match=r"modules\.json.*adds Dense"):
        harness.load(f"hf:{tmp_path}")


def test_a_vocabulary_that_starts_with_single_characters_can_look_english():
    characters = [chr(code) for code in range(0x4E00, 0x4E00 + 800)]
    assert apparent_language([*characters, "the", "and", "that", "with"], TokenRule()) == "en"


def test_pieces_make_words_and_count_as_known(folder):
    embedding = harness.load(folder)
    assert embedding.words == ["the", "cat", "sat", HINDI]
    assert np.allclose(embedding.vectors_of(["cats", "zebra"]), [MATRIX[4:6].mean(axis=0), np.zeros(6)])
    found = encode(embedding, ["cats zebra \ud83d", ["cats", "zebra", "?"]], with_directions=True)
    assert found.known.tolist() == [3 / 4, 3 / 4]
    assert np.allclose(found.directions[1], unit_rows(MATRIX[[4, 5, 10]]).mean(axis=0))


def test_the_tokenizer_follows_what_its_pieces_can_follow(folder):
    embedding, texts = harness.load(folder), ["The cats sat.", "catting?"]
    matrix, shift = MATRIX[:6, :4], MATRIX[7, :4]
    expected = embedding.encode(texts) @ matrix + shift
    assert np.allclose(embedding.mapped(matrix, shift).encode(texts), expected, atol=1e-5)
    assert np.allclose(embedding.with_lengths(3 * embedding.norms).encode(texts), 3 * embedding.encode(texts))
    for whole_words in embedding.with_vectors(embedding.vectors), embedding.restrict(["sat", "the"]):
        assert np.allclose(whole_words.encode(texts), [MATRIX[[3, 7]].mean(axis=0), np.zeros(6)])


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", "{", r"config\.json: Invalid JSON"),
        ("config.json", '{"max_length": -1}', r"config\.json: max_length"),
        (
            "tokenizer.json",
            '{"model": {"vocab": {"a": 0}}}',
            r"tokenizer\.json: .* cannot be used",
        ),
        ("tokenizer.json", None, r"has no tokenizer\.json"),
        ("model.safetensors", {"embeddings": MATRIX[:5]}, "do not go with the tokenizer's 12 tokens"),
        ("model.safetensors", {"embeddings": MATRIX * np.nan}, "NaN"),
        ("model.safetensors", {"embeddings.data": MATRIX}, "no tensor is named"),
    ],
)
def test_a_damaged_model_is_refused_with_its_file(folder, file, content, message):
    (folder / file).unlink()
    if isinstance(content, str):
        (folder / file).write_text(content)
    elif content:
        save_file(content, folder / file)
    with pytest.raises(InputError, match=message):
        harness.load(f"hf:{folder}")


PROSE = (
    f"The cat's New_York new york_city U.S. e-mail 3.5 (a+b) café cafe\u0301 \ufb01ne govern\u00adment "
    f"{HINDI} "
    "м’ясо м'ясо ΟΔΟΣ οδος ILIK ılık ilik ng'ombe col·legi 北京 \u0645\u06cc\u200c\u0631\u0648\u0645\u200c"
)
OUTSIDE = ["U.S.", "U.S", "U.S.A.", "e-mail", "(a+b)", ".", "The", "New_York", "cat's", "ILIK", "York", "new"]


@pytest.mark.parametrize(
    ("rule", "outside"),
    [
        (TokenRule(), []),
        (TokenRule(), [word.lower() for word in OUTSIDE]),
        (TokenRule(), OUTSIDE),
        (TokenRule(language="tr"), []),
        (TokenRule(language="tr"), ["York"]),
        (TokenRule(language="sw"), []),
        (TokenRule(keep_case=True), []),
        (TokenRule("spaces"), []),
        (TokenRule("given"), []),
        (TokenRule(r"[a-z]+(?:-[a-z]+)?|\d"), []),
    ],
)
def test_our_words_encode_the_same_in_model2vec(tmp_path, rule, outside):
    random = np.random.default_rng(1)
    words = list(dict.fromkeys(outside + tokens_of(PROSE, rule)))
    vectors = random.normal(size=(len(words), 4))
    vectors[-2] = 0
    embedding = Embedding(words, vectors, rule=rule)
    save(embedding, tmp_path)

    parts = [*PROSE.split(), *outside, "unseen", "CAT", "York", *(["İLİK", "İlik"] if rule.language else [])]
    gaps = [" ", " ", "\n", ", ", ". ", " (", "/", " unseen_", "_city "]
    texts = ["".join(random.choice(parts) + random.choice(gaps) for _ in range(3)) for _ in range(200)]
    texts += ["", "?", PROSE * 30]
    model = StaticModel.from_pretrained(tmp_path)
    assert_same(embedding, model, texts)
    assert_same(harness.load(f"hf:{tmp_path}"), model, texts)


def test_a_saved_folder_reads_back_with_its_words_and_labels(tmp_path, noise):
    embedding = noise(["SKU-7/3", "Paris", "paris", "New York"]).with_rule(TokenRule("spaces"))
    embedding = embedding.after_teaching({Pole(0, 1): Concept("cities", ("paris",))}, holdout=False)
    save(replace(embedding, words=["a", "b", "c", "d"]), tmp_path)
    save(embedding, tmp_path)
    found = harness.load(tmp_path)
    assert found.words == embedding.words and np.array_equal(found.vectors, embedding.vectors)
    assert (found.labels, found.taught) == (embedding.labels, {"paris"})
    assert all(map(outputs.is_output, tmp_path.iterdir()))


def test_given_tokens_stay_exact_in_a_saved_folder(tmp_path, noise):
    embedding = noise(["sku-7/3", "whole milk", "milk"]).with_rule(TokenRule("given"))
    save(embedding, tmp_path)
    baskets = [["sku-7/3"], ["SKU-7/3", "milk"], ["whole milk"]]
    assert np.array_equal(harness.load(tmp_path).encode(baskets), embedding.vectors[[0, 2, 1]])
    model = StaticModel.from_pretrained(tmp_path)
    assert_same(embedding, model, list(map(" ".join, baskets[:2])))
    assert np.allclose(model.encode(["whole milk"]), embedding["milk"], atol=1e-5)  # as saving warns


def test_only_a_slash_or_an_existing_folder_asks_for_a_model(tmp_path):
    assert target_of(f"{tmp_path}/new") == tmp_path / "new"
    assert target_of(f"{tmp_path}/new/") == tmp_path / "new" / "model.safetensors"
    assert target_of(tmp_path) == tmp_path / "model.safetensors"


def test_saving_spares_inputs_and_other_files_of_the_same_name(tmp_path, write, noise):
    folder = tmp_path / "model"
    save(noise(["a"]), f"{folder}/")
    with pytest.raises(InputError, match=r"would destroy .*tokenizer\.json"):
        check_target(target_of(folder), [folder / "tokenizer.json"])
    mine = write("config.json", '{"mine": true}')
    with pytest.raises(InputError, match=r"would replace config\.json"):
        save(noise(["a"]), tmp_path)
    assert json.loads(mine.read_text()) == {"mine": True}


@pytest.mark.parametrize("name", ["normalize", "ppa", "leace", "strong-debias", "polar"])
def test_a_transform_moves_a_piece_as_it_moves_an_equal_word(name, noise):
    lexicons = [
        sources.fetch(f"bundled:{file}").read_text("utf-8") for file in ("gender.toml", "antonyms.tsv")
    ]
    words = noise(list(dict.fromkeys(tokens_of(" ".join(lexicons))))[:1500])
    before = replace(words, tokenizer=PretrainedTokenizer("", np.arange(0), words.vectors[:20]))
    after = configure(registry.method(name), config.load("starter").layers).apply(before, Context())
    assert np.allclose(after.tokenizer.pieces, after.vectors[:20], atol=1e-3)


@pytest.mark.parametrize("words", [["SKU-7/3", "a", "b."], ["sku-7/3", "a", "b."]])
def test_given_tokens_are_found_exactly_in_a_saved_model(words, tmp_path):
    items = Embedding(words, np.eye(3), rule=TokenRule("given"))
    items.save(tmp_path)
    texts = [f"{words[0]} a", "A b."]
    for model in StaticModel.from_pretrained(tmp_path), harness.load(f"hf:{tmp_path}"):
        assert model.encode(texts).tolist() == [[0.5, 0.5, 0], [0, 0, 1]]
