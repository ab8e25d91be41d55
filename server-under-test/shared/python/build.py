"""Fills `site` in the working folder, the one folder that a Python program imports from.

It installs the working folder's requirements.txt, for the Python in the nearest .python-version.

A plain folder is used because a virtual environment is laid out differently on Windows, and a
manifest has a single command for every system.
"""

import compileall
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
WORK = Path.cwd()
SITE = WORK / "site"
PROTO = ROOT / "proto"
CONTRACT_PACKAGES = ["connectrpc/conformance/v1", "rpcparity/v1"]
OWN_PACKAGES = [
    HERE / "parity_common",
    HERE / "parity_server",
    ROOT / "client-under-test/shared/python/parity_client",
]


def check_python_version() -> None:
    """Runs on any Python 3, since its job is to turn the wrong ones away."""
    files = (folder / ".python-version" for folder in [WORK, *WORK.parents])
    wanted = next(file for file in files if file.exists()).read_text().strip()
    found = f"{sys.version_info.major}.{sys.version_info.minor}"
    if found != wanted:
        sys.exit(f"This program needs Python {wanted}, and {sys.executable} is Python {found}")


def install_requirements() -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    locked = ["--require-hashes", "--no-deps", "--requirement", str(WORK / "requirements.txt")]
    subprocess.run([*pip, *locked, "--target", str(SITE)], check=True)


def protoc(*options: str) -> None:
    files = [file for package in CONTRACT_PACKAGES for file in (PROTO / package).glob("*.proto")]
    sources = sorted(file.relative_to(PROTO).as_posix() for file in files)
    plugin_path = os.pathsep.join([str(SITE / "bin"), str(SITE / "Scripts"), os.environ["PATH"]])
    subprocess.run(
        [sys.executable, "-m", "grpc_tools.protoc", "--proto_path=.", *options, *sources],
        cwd=PROTO,
        env={**os.environ, "PYTHONPATH": str(SITE), "PATH": plugin_path},
        check=True,
    )


def generate_stubs() -> None:
    stubs = SITE / "stubs"
    stubs.mkdir()
    (stubs / "py.typed").touch()
    protoc(f"--py_out={stubs}", f"--connectrpc_out={stubs}", "--connectrpc_opt=io=async")
    # Google's stubs import each other by the path of the .proto file, so they have to live at
    # connectrpc/conformance, within the folder of the package that is also named connectrpc.
    protoc(f"--python_out={SITE}", f"--pyi_out={SITE}", f"--grpc_python_out={SITE}")


def main() -> None:
    check_python_version()
    install_requirements()
    generate_stubs()
    for package in OWN_PACKAGES:
        shutil.copytree(package, SITE / package.name)
    compileall.compile_dir(SITE, quiet=1)


if __name__ == "__main__":
    main()
