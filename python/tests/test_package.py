"""The manual, and the source distribution."""

import os
import re
import subprocess
import tarfile
from pathlib import Path

import pytest
from support import BINARY, ROOT, check_page


@pytest.mark.parametrize("page", ["docs/python.md", "python/README.md"])
def test_the_manual_shows_what_happens(page: str) -> None:
    check_page(page)


@pytest.mark.skipif("SDIST" not in os.environ, reason=".ci/python makes the sdist")
def test_the_sdist_holds_every_file_that_the_build_read() -> None:
    with tarfile.open(os.environ["SDIST"]) as archive:
        archive.extractall(filter="data")
    [unpacked] = Path().iterdir()
    target = Path(BINARY).parent
    inputs = re.split(r"(?<!\\) ", (target / "lib_native.d").read_text().strip())[1:]
    paths = [Path(name.replace("\\ ", " ")).resolve() for name in inputs]
    ours = [p.relative_to(ROOT) for p in paths if not p.is_relative_to(target.resolve())]
    assert Path("docs/corewar.md") in ours or Path("scenarios/bots/boss.ron") in ours
    assert [path for path in ours if not (unpacked / path).exists()] == []
    for folder in ("scenarios", "engine/corewar/warriors"):
        shipped = [file for file in (ROOT / folder).rglob("*") if "snapshots" not in file.parts]
        assert all((unpacked / file.relative_to(ROOT)).exists() for file in shipped)
    manifest = unpacked / "python/Cargo.toml"
    resolve = ["cargo", "tree", "--offline", "--edges=no-dev", "--manifest-path", str(manifest)]
    subprocess.run(resolve, check=True, stdout=subprocess.DEVNULL)
