import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("TILESCOPE_BINARY_DIR", SOURCE / "build/bin"))


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def corpus():
    folder = Path(os.environ.get("TILESCOPE_CORPUS", SOURCE / "../shared/corpus")).resolve()
    if not folder.is_dir():
        assert "TILESCOPE_REQUIRE_CORPUS" not in os.environ, "The corpus is required"
        pytest.skip("There is no corpus")
    return folder


@pytest.fixture(scope="session")
def firehose(corpus):
    return corpus / "firehose-qr"


@pytest.fixture(scope="session")
def sql():
    """The rows of a query on a report's profile, without Tilescope."""

    def query(report, text):
        uri = f"file:{report / 'profile.pop'}?immutable=1"
        with closing(sqlite3.connect(uri, uri=True)) as database:
            return database.execute(text).fetchall()

    return query


@pytest.fixture
def edited(firehose, tmp_path):
    """A copy of the real report, after some SQL."""

    def edit(script):
        folder = tmp_path / "report"
        folder.mkdir()
        for name in ("profile.pop", "debug.cbor"):
            shutil.copyfile(firehose / name, folder / name)
        with closing(sqlite3.connect(folder / "profile.pop")) as database:
            database.executescript(script)
        return folder

    return edit


@pytest.fixture
def run_case(corpus, edited):
    return lambda name: edited((corpus / f"../cases/runs/{name}.sql").read_text())


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    def generate(options):
        folder = tmp_path_factory.mktemp("sample")
        subprocess.run([PROGRAMS / "tilescope-sample", folder, *options.split()], check=True)
        return folder

    return generate


@pytest.fixture(scope="session")
def pipelined(sample):
    return sample("--ipus 2 --layers 4 --tiles-per-ipu 16 --hidden 64 --sequence 32 --runs 1")


@pytest.fixture(scope="session")
def cli():
    """The command line's JSON."""

    def run(*arguments):
        command = [PROGRAMS / "tilescope-cli", *arguments, "--json"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    return run
