"""Other ways to search text. Each scores every row for a query; a threshold makes a match."""

import re
from contextlib import closing, contextmanager

import numpy as np
import Stemmer
from gensim.models import Word2Vec
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cdist
from scipy import sparse

from partwise.schemas.settings import DatabaseSettings
from partwise.store.postgres.database import Database
from partwise.workers.local.home import temporary_home
from partwise.workers.local.postgres import LocalPostgres

ENCODER = "Xenova/all-MiniLM-L6-v2"


class Words:
    """Lower-cased runs of letters, as method 2 cleans text."""

    def __init__(self, texts):
        self.sentences = [re.findall("[a-z]+", text.lower()) for text in texts]
        self.words = sorted({word for sentence in self.sentences for word in sentence})
        number = {word: index for index, word in enumerate(self.words)}
        cells = {(row, number[w]) for row, words in enumerate(self.sentences) for w in words}
        shape = len(texts), len(self.words)
        self._held = sparse.csr_array((np.ones(len(cells)), tuple(zip(*cells, strict=True))), shape)

    def pooled(self, similarities):
        """Each row's best word."""
        return self._held.multiply(similarities).max(axis=1).toarray()


@contextmanager
def stemmed_keywords(texts):
    words, stemmer = Words(texts), Stemmer.Stemmer("english")
    stems = np.array(stemmer.stemWords(words.words))
    yield lambda query: words.pooled(stems == stemmer.stemWord(query))


@contextmanager
def jaro_winkler(texts):
    words = Words(texts)
    yield lambda query: words.pooled(cdist([query], words.words, scorer=JaroWinkler.similarity)[0])


@contextmanager
def word2vec(texts):
    words = Words(texts)
    learned = Word2Vec(words.sentences, vector_size=64, sg=1, min_count=1, epochs=20, workers=1).wv
    vectors = np.array([learned.get_vector(word, norm=True) for word in words.words])

    def score(query):
        if query not in learned:
            return np.zeros(len(texts))
        return words.pooled(vectors @ learned.get_vector(query, norm=True))

    yield score


@contextmanager
def pg_trgm(texts):
    """The trigram similarity of each row's closest word."""
    words = Words(texts)
    with (
        temporary_home() as home,
        LocalPostgres(home.postgres).running() as server,
        closing(Database(DatabaseSettings(server.url, "public"))) as database,
        database.transaction() as cursor,
    ):
        cursor.execute("CREATE EXTENSION pg_trgm")
        cursor.execute("CREATE TABLE words AS SELECT unnest(%s) AS word", [words.words])

        def score(query):
            cursor.execute(
                'SELECT similarity(%s, word) FROM words ORDER BY word COLLATE "C"', [query]
            )
            return words.pooled(np.ravel(cursor.fetchall()))

        yield score


@contextmanager
def sentence_encoder(texts):
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"), options)

    def encode(batch):
        ids = np.zeros((len(batch), 128), np.int64)
        for row, text in zip(ids, batch, strict=True):
            tokens = list(tokenizer.encode(text).ids)[:128]
            row[: len(tokens)] = tokens
        ids = ids[:, ids.any(axis=0)]  # Zero is padding.
        mask = (ids > 0).astype(np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
        sums = (session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    vectors = np.concatenate([encode(texts[at : at + 64]) for at in range(0, len(texts), 64)])
    yield lambda query: vectors @ encode([query])[0]


PEERS = {
    "stemmed keywords": stemmed_keywords,
    "Jaro-Winkler": jaro_winkler,
    "word2vec": word2vec,
    "pg_trgm": pg_trgm,
    "all-MiniLM-L6-v2": sentence_encoder,
}
