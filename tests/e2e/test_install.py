"""Installs gramlearn in each way outside the checkout, and learns a grammar with the result."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

BUILD = Path(os.environ["GRAMLEARN_BUILD"])
CHECKOUT = Path(__file__).parents[2]

LEARN_IN_PYTHON = """
import re, sys, gramlearn
assert gramlearn.__file__.startswith(sys.prefix)
learned = gramlearn.learn(["1+20"], lambda text: bool(re.fullmatch(r"[0-9]+([+][0-9]+)*", text)))
assert learned.grammar.accepts("345+6+78") and not learned.grammar.accepts("3++4")
"""


@pytest.fixture
def run(tmp_path):
    """Runs a command in the test's folder, where nothing of the checkout or an index is found."""
    flags = re.findall(r"\nCMAKE_CXX_FLAGS:STRING=(.*)", (BUILD / "CMakeCache.txt").read_text())
    environment = {key: os.environ[key] for key in os.environ if not re.match("PIP_|PYTHON", key)}
    environment |= {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_INDEX": "1",
        "PIP_NO_CACHE_DIR": "1",
        "PIP_FIND_LINKS": "/usr/share/python-wheels",  # Debian's setuptools and wheel
        # With the build's flags and relative paths, ccache has every object of a copy already.
        "CXXFLAGS": flags[0],
        "CCACHE_BASEDIR": str(tmp_path),
        "TMPDIR": str(tmp_path),
    }

    def run_command(*command):
        result = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run_command


@pytest.fixture
def source(tmp_path, run):
    """A repository that holds the working tree as it is now."""
    listed = run("git", "-C", CHECKOUT, "ls-files", "-z", "-co", "--exclude-standard")
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(CHECKOUT / name, tmp_path / "source" / name)
    run("git", "init", "source")
    run("git", "-C", "source", "add", ".")
    identity = ("-c", "user.name=test", "-c", "user.email=test@localhost")
    run("git", "-C", "source", *identity, "commit", "--no-gpg-sign", "-m", "Copy")
    return tmp_path / "source"


def check_command(run, program, tmp_path):
    (tmp_path / "seeds").mkdir()
    (tmp_path / "seeds" / "list.json").write_text("[1,[2]]")
    (tmp_path / "unseen.json").write_text("[[[30]],4,5]")
    run(program, "learn", "--seeds", "seeds", "-o", "lists.ebnf", "--", "json_verify", "-q")
    run(program, "parse", "lists.ebnf", "unseen.json")


def check_pip_install(run, requirement, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    (pip,) = Path("/usr/share/python-wheels").glob("pip-*.whl")
    run("venv/bin/python", pip / "pip", "install", requirement)
    run("venv/bin/python", "-c", LEARN_IN_PYTHON)


def test_cmake_install_serves_find_package(run, tmp_path):
    prefix = tmp_path / "some prefix"
    run("cmake", "--install", BUILD, "--prefix", prefix)
    shutil.copytree(CHECKOUT / "tests" / "consumer", tmp_path / "consumer")
    run("cmake", "-S", "consumer", "-B", "built", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "built")
    (tmp_path / "learned.ebnf").write_text(run("built/consumer"))
    (tmp_path / "target.ebnf").write_text('start ::= ("(" start ")")*')
    run(prefix / "bin" / "gramlearn", "compare", "learned.ebnf", "target.ebnf")


def test_the_debian_package_installs(run, tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("gramlearn_*.deb")
    assert "libsqlite3-0" in run("dpkg-deb", "--field", package, "Depends")
    # Apt checks the dependencies against this system; dpkg installs into a root of the test's own.
    run("apt-get", "install", "--simulate", package)
    root = tmp_path / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    dpkg = ("dpkg", f"--root={root}", "--log=dpkg.log", "--force-depends,not-root,bad-path")
    # Unpacked only: the one step of configuring, ldconfig, needs a whole system around it.
    run(*dpkg, "--unpack", package)
    assert list(root.glob("usr/lib/**/gramlearn-config.cmake"))
    assert list(root.glob("usr/lib/**/libgramlearn_afl.so"))
    check_command(run, root / "usr/bin/gramlearn", tmp_path)


def test_pip_installs_a_wheel_built_from_the_source_archive(run, source, tmp_path):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", source)
    (wheel,) = tmp_path.glob("dist/*.whl")
    check_pip_install(run, wheel, tmp_path)
    check_command(run, "venv/bin/gramlearn", tmp_path)

    (tmp_path / "user.py").write_text("import gramlearn\ncount: int = gramlearn.Grammar('').rules")
    mypy = [sys.executable, "-m", "mypy", "--python-executable=venv/bin/python", "user.py"]
    typed = subprocess.run(mypy, cwd=tmp_path, capture_output=True, text=True)
    assert 'type "Tuple[str, ...]"' in typed.stdout


def test_pip_installs_from_a_git_url(run, source, tmp_path):
    check_pip_install(run, f"git+{source.as_uri()}", tmp_path)
