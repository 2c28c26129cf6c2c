"""Writes prices.tsv from the genai-prices data set: `pip install genai-prices`, then run this file."""

import re
from datetime import date
from importlib.metadata import version
from pathlib import Path

from genai_prices.data import providers
from genai_prices.types import TieredPrices

PROVIDERS = {"anthropic": "anthropic", "openai": "openai", "google": "gemini", "groq": "groq", "mistral": "mistral", "x-ai": "xai"}
NOT_FOR_CHAT = re.compile("audio|image|tts|embed|realtime|live|transcribe|whisper|voice|voxtral|ocr|guard|banana|omni|robotics|moderation|ft[:-]")
RATES = ["input_mtok", "cache_read_mtok", "cache_write_mtok", "output_mtok"]
TODAY = date.today()


def names(clause):
    for inner in getattr(clause, "or_", []):
        yield from names(inner)
    yield from (getattr(clause, key) for key in ("equals", "starts_with", "contains") if hasattr(clause, key))


def cells(price):
    rates = [getattr(price, key) for key in RATES]
    tiered = [rate for rate in rates if isinstance(rate, TieredPrices)]
    starts = {tier.start for rate in tiered for tier in rate.tiers}
    row = [rate.base if rate in tiered else rate for rate in rates]
    if not (row[0] and row[3]) or len(starts) > 1:
        return None
    if starts:
        row += [*starts, *(rate.tiers[0].price if rate in tiered else rate for rate in rates)]
    return ["" if cell is None else format(cell, "f") if not isinstance(cell, int) else str(cell) for cell in row]


def periods(model):
    """Today's price and those announced for later. None where the price depends on more than the day."""
    if not isinstance(model.prices, list):
        return [("", model.prices)]
    if any(each.constraint and not hasattr(each.constraint, "start_date") for each in model.prices):
        return []
    dated = [(each.constraint.start_date if each.constraint else date.min, each.prices) for each in model.prices]
    return [("", [price for day, price in dated if day <= TODAY][-1])] + [(str(day), price) for day, price in dated if day > TODAY]


lines = [
    f"# Dated: {TODAY}",
    f"# Source: genai-prices {version('genai-prices')}",
    "# Made by prices.py from https://github.com/pydantic/genai-prices, whose licence is in prices.LICENSE.",
    "# US dollars for a million tokens. A long prompt is one above so many tokens, and has its own four rates.",
    "# provider\tmodel\tother names\tfrom\tinput\tcached\tcache write\toutput\tlong above\tinput\tcached\tcache write\toutput",
]
for provider in (each for each in providers if each.id in PROVIDERS):
    for model in provider.models:
        if NOT_FOR_CHAT.search(model.id) or (provider.id == "google" and not model.id.startswith("gemini")):
            continue
        known = dict.fromkeys(name for name in [model.id, *names(model.match)] if name[-1].isalnum() and " " not in name)
        known = [name for name in known if provider.find_model(name) is model]
        for day, price in periods(model):
            if known and (row := cells(price)):
                lines.append("\t".join([PROVIDERS[provider.id], known[0], " ".join(known[1:]), day, *row]))
Path(__file__).with_name("prices.tsv").write_text("\n".join(lines) + "\n")
