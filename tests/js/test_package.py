import gzip
import json
import re
import shutil
from pathlib import Path

import pytest

from flipgames import __version__
from tests.support.processes import install_beside, need, node_modules, run
from tests.support.samples import ROOT
from tests.test_public_surface import OPERATIONS

HERE = Path(__file__).parent
PACKAGE = ROOT / "clients/js"


def test_the_types_are_those_of_the_contract(tmp_path):
    node_modules(HERE)
    run(need("node"), "write-types.mjs", tmp_path, cwd=HERE)
    assert (tmp_path / "contract.d.ts").read_text() == (PACKAGE / "types/contract.d.ts").read_text()


@pytest.mark.parametrize(("way", "compiler"), [("path", "typescript"), ("pack", "typescript-7")])
def test_it_installs_and_tsc_rejects_misspellings(tmp_path, way, compiler):
    tsc, npm, source = node_modules(HERE) / compiler / "bin/tsc", need("npm"), PACKAGE
    (tmp_path / "package.json").write_text('{"type": "module"}')
    if way == "pack":
        source = tmp_path / run(npm, "pack", "--silent", PACKAGE, cwd=tmp_path).strip()
    run(npm, "install", "--offline", "--no-audit", source, cwd=tmp_path)
    # Each release keeps its own copy of the program, which must compile for ever.
    uses = [HERE / "usage.ts", *HERE.parent.glob("releases/*/usage.ts")]
    copies = [shutil.copy(one, tmp_path / f"{one.parent.name}.ts") for one in uses]
    flags = "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"
    run(tsc, *flags, *copies, cwd=tmp_path)
    program = """for (const name of ["flipgames", "flipgames/testing"])
        console.log(...Object.keys(await import(name)))"""
    names = run(need("node"), "--input-type=module", "-e", program, cwd=tmp_path)
    assert names == "ApiError Client\nliveServer testMode\n"


def test_it_has_every_operation_of_the_python_client():
    program = """const { Client } = await import("./client.js");
        console.log(...Object.keys(new Client().gapFlip))"""
    names = run(need("node"), "--input-type=module", "-e", program, cwd=PACKAGE).split()
    assert {re.sub("[A-Z]", r"_\g<0>", name).lower() for name in names} == {*OPERATIONS, "follow"}


def test_it_is_small_and_stands_alone(api):
    served = api.get("/client.js")
    assert served.text == re.sub(r"(?s)/\*\*\s.*?\*/", "", (PACKAGE / "client.js").read_text())
    assert served.headers["content-type"].startswith("text/javascript")
    assert len(gzip.compress(served.content)) <= 8000
    manifest = json.loads((PACKAGE / "package.json").read_text())
    assert manifest["version"] == __version__ and "dependencies" not in manifest


def test_react_vue_svelte_and_the_live_server(tmp_path):
    install_beside(node_modules(HERE), tmp_path)
    run(need("node"), shutil.copy(HERE / "frameworks.mjs", tmp_path), cwd=tmp_path)


def test_hosts_that_lack_crypto_or_limit_listeners(flipgames_url):
    run(need("node"), "hosts.mjs", flipgames_url, cwd=HERE)
