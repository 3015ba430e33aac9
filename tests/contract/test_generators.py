"""Clients that the usual generators write from the contract compile, and play."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.processes import need, node_modules, run
from tests.support.samples import ROOT

HERE = Path(__file__).parent
PLAYERS = HERE / "players"
SDK = ROOT / "schemas" / "openapi-sdk.json"
PLAYED = ["1000", "Easy 9007199254740991.1 completed", "version_conflict 20"]
JARS = ("jackson-annotations", "jackson-core", "jackson-databind", "jakarta-annotation-api")


def generate(folder, *options):
    need("java")
    code_only = (
        "--global-property",
        "apiTests=false,modelTests=false,apiDocs=false,modelDocs=false",
    )
    run(
        "openapi-generator-cli",
        "generate",
        "-i",
        SDK,
        "-o",
        "generated",
        *code_only,
        *options,
        cwd=folder,
    )
    return folder / "generated"


def run_typescript(player, folder, url):
    modules = node_modules(HERE)
    shutil.copy(PLAYERS / player, folder / "player.ts")
    (folder / "package.json").write_text("{}")
    types = ("--types", "node", "--typeRoots", modules / "@types", "--skipLibCheck")
    options = ("--strict", "--target", "es2022", "--module", "commonjs", *types)
    run(modules / ".bin" / "tsc", *options, "player.ts", cwd=folder)
    return run(need("node"), "player.js", url, cwd=folder).splitlines()


@pytest.mark.parametrize("name", ["openapi.json", "openapi-sdk.json"])
def test_openapi_generator_finds_the_contract_valid(name):
    need("java")
    run("openapi-generator-cli", "validate", "-i", name, cwd=SDK.parent)


def test_its_typescript_client(flipgames_url, tmp_path):
    generate(tmp_path, "-g", "typescript-fetch")
    assert run_typescript("typescript_fetch.ts", tmp_path, flipgames_url) == PLAYED


def test_its_python_client(flipgames_url, tmp_path):
    folder = generate(tmp_path, "-g", "python")
    player = shutil.copy(PLAYERS / "openapi_generator.py", folder)
    assert run(sys.executable, player, flipgames_url, cwd=folder).splitlines() == PLAYED


def test_its_java_client(flipgames_url, tmp_path):
    jars = [Path("/usr/share/java", f"{name}.jar") for name in JARS]
    if not all(jar.exists() for jar in jars):
        pytest.skip("Debian's Jackson is not installed")
    options = ("--library", "native", "-p", "openApiNullable=false,useJakartaEe=true")
    sources = generate(tmp_path, "-g", "java", *options) / "src" / "main" / "java"
    # The generator always adds Jackson's module for dates, which Debian lacks. The contract has no
    # date, so only that goes.
    boilerplate = sources / "org" / "openapitools" / "client"
    for file in boilerplate.glob("*.java"):
        file.write_text(re.sub(r".*JavaTimeModule.*\n", "", file.read_text()))
    for name in "RFC3339InstantDeserializer", "RFC3339JavaTimeModule":
        (boilerplate / f"{name}.java").unlink()
    classes = ("-cp", ":".join(map(str, [tmp_path, *jars])))
    run(
        need("javac"),
        *classes,
        "-d",
        ".",
        PLAYERS / "Player.java",
        *sources.rglob("*.java"),
        cwd=tmp_path,
    )
    assert run("java", *classes, "Player", flipgames_url, cwd=tmp_path).splitlines() == PLAYED


def test_hey_api_types_actions_and_events(flipgames_url, tmp_path):
    run(node_modules(HERE) / ".bin" / "openapi-ts", "-i", SDK, "-o", "./generated", cwd=tmp_path)
    assert run_typescript("hey_api.ts", tmp_path, flipgames_url) == ["1", "2", "deleted"]
