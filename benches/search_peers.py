"""SQLite FTS5 and tantivy on the work that benches/search hands over; prints their times and answers.

Each is given its best case: it is in memory, with its spells in name order, every prefix of a name
and every (class, level) pair as a token of its own, and its queries built before the clock starts.
"""

import importlib
import importlib.metadata
import importlib.util
import json
import re
import sqlite3
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Record = dict[str, Any]
# Runs one query: how many match, and the positions in name order of the first of them.
Run = Callable[[], tuple[int, list[int]]]


@dataclass
class Query:
    """A match has a token of each filter, and one of the stems if there are any."""

    filters: list[list[str]]
    stems: list[str]
    limit: int


def key(name: str) -> str:
    return " ".join(re.sub("['/,]", " ", name.lower()).split())


def token(kind: str, value: str) -> str:
    return kind + value.encode().hex()


def tokens(spell: Record) -> set[str]:
    name = key(spell["name"])
    found = {token("n", name[:end]) for end in range(len(name) + 1)}
    found |= {token("k", stem) for stem in spell["stems"]}
    found |= {token("v", component) for component in spell["components"]}
    found.add(token("s", spell["School"].split()[0].lower()))
    for piece in spell["Level"].lower().split(","):
        if re.fullmatch(r"([a-z ]+\d?/)*[a-z ]+ \d", piece):
            for caster, digit in re.findall(r"([a-z][a-z ]*?) ?(\d?)(?:/|$)", piece):
                level = digit or piece[-1]
                pairs = (f"{caster}:{level}", f"{caster}:", f":{level}")
                found |= {token("p", pair) for pair in pairs}
    return found


def to_query(request: Record) -> Query:
    classes, levels = request["classes"] or [""], request["levels"] or [""]
    pairs = [f"{caster}:{level}" for caster in classes for level in levels]
    filters = [
        [token("p", pair) for pair in pairs if pair != ":"],
        [token("s", school) for school in request["schools"]],
        [token("v", component) for component in request["components"]],
    ]
    filters = [values for values in filters if values]
    stems = [token("k", stem) for stem in request["stems"]]
    if key(request["name"]) or not (filters or stems):
        filters.append([token("n", key(request["name"]))])
    return Query(filters, stems, request["limit"])


def fts5(documents: list[set[str]]) -> Callable[[Query], Run]:
    database = sqlite3.connect(":memory:")
    database.execute(
        "CREATE VIRTUAL TABLE spells USING fts5(tokens, content='', detail=none, tokenize=ascii)"
    )
    rows = ((at, " ".join(document)) for at, document in enumerate(documents))
    database.executemany("INSERT INTO spells(rowid, tokens) VALUES (?, ?)", rows)
    database.execute("INSERT INTO spells(spells) VALUES ('optimize')")
    database.commit()
    select = "SELECT rowid AS id FROM spells WHERE spells MATCH ?"

    def prepare(query: Query) -> Run:
        def match(stems: list[str]) -> str:
            lists = [values for values in (*query.filters, stems) if values]
            return " AND ".join(f"({' OR '.join(values)})" for values in lists)

        whole = [match(query.stems)]
        ranking, values = f"{select} ORDER BY rowid LIMIT ?", [*whole, query.limit]
        if len(query.stems) > 1:
            each = " UNION ALL ".join([select] * len(query.stems))
            ranking = f"SELECT id FROM ({each}) GROUP BY id ORDER BY count(*) DESC, id LIMIT ?"
            values = [*(match([stem]) for stem in query.stems), query.limit]
        counting = "SELECT count(*) FROM spells WHERE spells MATCH ?"

        def run() -> tuple[int, list[int]]:
            best = [at for (at,) in database.execute(ranking, values)]
            if len(best) < query.limit:
                return len(best), best
            return database.execute(counting, whole).fetchone()[0], best

        return run

    return prepare


def tantivy(documents: list[set[str]]) -> Callable[[Query], Run]:
    library = importlib.import_module("tantivy")
    builder = library.SchemaBuilder()
    builder.add_text_field("tokens", tokenizer_name="raw", index_option="basic")
    schema = builder.build()
    index = library.Index(schema)
    writer = index.writer(heap_size=1_000_000_000, num_threads=1)
    for document in documents:
        writer.add_document(library.Document(tokens=list(document)))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()
    assert searcher.num_segments == 1, "a document's number must be its place in name order"

    def term(value: str) -> Any:
        return library.Query.term_query(schema, "tokens", value, index_option="basic")

    def join(occur: Any, parts: list[Any]) -> Any:
        if len(parts) == 1:
            return parts[0]
        return library.Query.boolean_query([(occur, part) for part in parts])

    def prepare(query: Query) -> Run:
        should, scored = library.Occur.Should, library.Query.const_score_query
        parts = [scored(join(should, [term(it) for it in values]), 0) for values in query.filters]
        if query.stems:
            parts.append(join(should, [scored(term(stem), 1) for stem in query.stems]))
        whole = join(library.Occur.Must, parts)

        def run() -> tuple[int, list[int]]:
            result = searcher.search(whole, query.limit)
            return result.count, [address.doc for _, address in result.hits]

        return run

    return prepare


def median_seconds(runs: list[Run], rounds: int) -> list[float]:
    samples: list[list[float]] = [[] for _ in runs]
    for _ in range(rounds):
        for run, times in zip(runs, samples, strict=True):
            started = time.perf_counter()
            run()
            times.append(time.perf_counter() - started)
    return [statistics.median(times) for times in samples]


def main() -> None:
    work = json.loads(Path(sys.argv[1]).read_bytes())
    spells = sorted(work["spells"], key=lambda spell: key(spell["name"]))
    documents = [tokens(spell) for spell in spells]
    engines = {f"SQLite {sqlite3.sqlite_version} FTS5": fts5}
    if importlib.util.find_spec("tantivy"):
        engines[f"tantivy {importlib.metadata.version('tantivy')}"] = tantivy
    else:
        print("tantivy is left out: `pip install tantivy` adds it", file=sys.stderr)

    report = {}
    for name, build in engines.items():
        prepare = build(documents)
        runs = [prepare(to_query(request)) for request in work["queries"]]
        answers = [run() for run in runs]
        # Ten results from a collection of ten: the calls and their conversions, with next to no search.
        idle = build([{"all"}] * 10)(Query([["all"]], [], 10))
        report[name] = {
            "seconds": median_seconds(runs, max(work["rounds"], 3)),
            "overhead": median_seconds([idle], 1000)[0],
            "answers": [[total, [spells[at]["name"] for at in best]] for total, best in answers],
        }
    json.dump(report, sys.stdout)


if __name__ == "__main__":
    main()
