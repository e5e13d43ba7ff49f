"""Rewrites clean text with made-up abbreviations and slips, so that the truth is known."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa

WORD = re.compile(r"[a-z]+")


def shorten(word, random):
    style = random.integers(4)
    if style == 0:
        return word[: random.integers(3, min(6, len(word) - 1))]
    if style == 1:
        return re.sub(r"(.)\1", r"\1", word[0] + re.sub("[aeiou]", "", word[1:]))
    if style == 2:
        return word[0] + re.sub("[aeiou]", "", word[1:-1])[:2] + word[-1]
    at = random.integers(2, len(word) - 2)
    return word[:at] + word[at + 1] + word[at] * random.integers(2) + word[at + 2 :]


def shortened(texts, words, seed):
    """A table of the rewritten texts, and the short form of each of `words` chosen words."""
    random = np.random.default_rng(seed)
    texts = [(text or "").lower() for text in texts]
    counts = Counter(word for text in texts for word in set(WORD.findall(text)))
    common = [word for word, count in sorted(counts.items()) if count >= 20 and len(word) >= 6]
    forms, rates = {}, {}
    for word in map(str, random.permutation(common)):
        short = shorten(word, random)
        if len(forms) < words and len(short) > 2 and short not in (*counts, *forms.values()):
            forms[word], rates[word] = short, random.uniform(0.1, 0.7)

    def rewrite(match):
        word = match[0]
        return forms[word] if word in forms and random.random() < rates[word] else word

    return pa.table({"description": [WORD.sub(rewrite, text) for text in texts]}), forms
