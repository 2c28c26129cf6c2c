"""Writes prices.tsv from the genai-prices data set: `pip install --upgrade genai-prices`, then run this file."""

import re
from datetime import date
from importlib.metadata import version
from pathlib import Path

from genai_prices.data import providers
from genai_prices.types import TieredPrices

# The data set's name for a provider, and ours. `provider` in src/prices.rs says which routes each one prices.
PROVIDERS = {
    "anthropic": "anthropic",
    "google": "gemini",
    "groq": "groq",
    "mistral": "mistral",
    "openai": "openai",
    "x-ai": "xai",
}
NOT_FOR_CHAT = re.compile(
    "audio|image|tts|embed|realtime|live|transcribe|whisper|voice|voxtral|ocr|guard|banana|omni|robotics|moderation"
    "|ft[:-]|^ada|babbage|curie|davinci|turbo-instruct"
)
RATES = ["input_mtok", "cache_read_mtok", "cache_write_mtok", "output_mtok"]
TODAY = date.today()
HEAD = f"""\
# Dated: {TODAY}
# Source: genai-prices {version("genai-prices")}
# Made by prices.py from https://github.com/pydantic/genai-prices.
# Copyright (c) Pydantic Services Inc., under the MIT licence in prices.LICENSE.
# US dollars for a million tokens. A long prompt is one above so many tokens, and has its own four rates.
# provider\tmodel\tother names\tfrom\tinput\tcached\tcache write\toutput\tlong above\tinput\tcached\tcache write\toutput
"""


def spellings(clause):
    for inner in getattr(clause, "or_", []):
        yield from spellings(inner)
    yield from (getattr(clause, key) for key in ("equals", "starts_with", "contains") if hasattr(clause, key))


def names(provider, model):
    """Whittle matches whole names, so only those that the data set itself takes for this model."""
    whole = (name for name in [model.id, *spellings(model.match)] if name[-1].isalnum() and " " not in name)
    return [name for name in dict.fromkeys(whole) if provider.find_model(name) is model]


def periods(model):
    """Today's price and those announced for later. None where the price depends on more than the day."""
    if not isinstance(model.prices, list):
        return [("", model.prices)]
    if any(each.constraint and not hasattr(each.constraint, "start_date") for each in model.prices):
        return []
    dated = [(each.constraint.start_date if each.constraint else date.min, each.prices) for each in model.prices]
    present = [price for day, price in dated if day <= TODAY][-1]
    return [("", present)] + [(str(day), price) for day, price in dated if day > TODAY]


def cells(price):
    """None for a price that is free or has more than two tiers, which leaves the model unpriced."""
    rates = [getattr(price, key) for key in RATES]
    tiered = [rate for rate in rates if isinstance(rate, TieredPrices)]
    starts = {tier.start for rate in tiered for tier in rate.tiers}
    row = [rate.base if rate in tiered else rate for rate in rates]
    if not (row[0] and row[3]) or len(starts) > 1:
        return None
    if starts:
        row += [*starts, *(rate.tiers[0].price if rate in tiered else rate for rate in rates)]
    return ["" if cell is None else str(cell) if isinstance(cell, int) else f"{cell:f}" for cell in row]


def rows(provider):
    for model in provider.models:
        # Google's list also has other makers' models on Vertex, which the Gemini route does not reach.
        if NOT_FOR_CHAT.search(model.id) or (provider.id == "google" and not model.id.startswith("gemini")):
            continue
        known = names(provider, model)
        for day, price in periods(model):
            if known and (row := cells(price)):
                yield "\t".join([PROVIDERS[provider.id], known[0], " ".join(known[1:]), day, *row]) + "\n"


if __name__ == "__main__":
    table = [row for provider in providers if provider.id in PROVIDERS for row in rows(provider)]
    Path(__file__).with_name("prices.tsv").write_text(HEAD + "".join(table))
