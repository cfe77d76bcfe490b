"""Gives each export to its real consumer, and compares verdicts on valid and invalid strings."""

import ast
import ctypes
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import lark
import pytest

PROGRAM = Path(os.environ["GRAMLEARN_BUILD"]) / "gramlearn"
DATA = Path(__file__).parents[1] / "data"
GRAMMARS = {path.stem: path for path in [*sorted(DATA.glob("export/*.ebnf")), DATA / "json.ebnf"]}

ANTLR_JARS = "antlr4 antlr4-runtime antlr3-runtime stringtemplate4 treelayout".split()
# scripts/test.sh installs these two.
TOOLS = Path(__file__).parents[2] / "build-tools"
XGRAMMAR = TOOLS / "node_modules/@mlc-ai/web-xgrammar/lib/index.js"
LLAMA_LIBRARY = os.environ.get("GRAMLEARN_LLAMA_LIBRARY", str(TOOLS / "llama/lib/libllama.so"))

# Verdicts that do not come from gramlearn.
KNOWN = {
    "digits": {"10.": True, "100?": False, "10?": True, "10!": True, "abz": True, "11!": False},
    "hidden": {"": True, " zx": True, "  yzwx": True, "y ": False, "x": False},
    "any": {"<é\n😀>": True, "\n0": True, "\x01f": True, "\x1f": False, "éé0": False},
    "cycle": {"": True, "x()x": True, "d": False},
    "options": {"0acy1": True, "0ca1": False, "ba01!!": True, "ba01!": False, "(yxa)": True},
    "punctuation": {"\\\\\\\"'''{TEXT}<text>": True, "TEXT": False, "\x001": False},
    "non_ascii": {"日本😀\x80!😃?\uffff": True, "日": False, "😅?": False},
    "bytes": {"\x00\udc80\udcff0ÿ1": True, "\x80": False, "ÿ0": False, "\udcff1": False},
    "json": {'{"é😀": [1e5, null]}': True, "[1,]": False, "[1]\x01": False},
}


def gramlearn(*arguments, check=True):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=check)


def export(name, target, *options):
    return gramlearn("export", GRAMMARS[name], "--to", target, *options).stdout


@pytest.fixture(scope="module")
def verdicts():
    """For each grammar, inputs and whether they are valid."""

    def sample(path, *options):
        # llama.cpp follows every derivation, and in this grammar each space multiplies them.
        max_bytes = "16" if path.stem == "hidden" else "70"
        common = ["-n", "30", "--max-bytes", max_bytes, "--json"]
        return json.loads(gramlearn("generate", path, *common, *options).stdout)

    return {
        name: dict.fromkeys(sample(path, "--cover"), True)
        | dict.fromkeys(sample(path, "--invalid"), False)
        | KNOWN.get(name, {})
        for name, path in GRAMMARS.items()
    }


def test_antlr(verdicts, tmp_path):
    for name in GRAMMARS:
        export(name, "antlr4", "-o", tmp_path / f"{name.title()}.g4")
        lines = [" ".join(str(ord(char)) for char in text) + "\n" for text in verdicts[name]]
        (tmp_path / f"{name.title()}.txt").write_text("".join(lines))
    jars = ":".join(f"/usr/share/java/{jar}.jar" for jar in ANTLR_JARS)
    java = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", jars]
    checker = Path(__file__).with_name("AntlrCheck.java")
    names = [name.title() for name in GRAMMARS]
    output = subprocess.check_output([*java, checker, tmp_path, *names], text=True)
    for name, line in zip(GRAMMARS, output.split(), strict=True):
        assert dict(zip(verdicts[name], (flag == "1" for flag in line))) == verdicts[name], name


def lark_accepts(parser, text):
    try:
        parser.parse(text)
    except lark.UnexpectedInput:
        return False
    return True


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", GRAMMARS)
def test_lark(verdicts, name):
    parser = lark.Lark(export(name, "lark"))
    assert {text: lark_accepts(parser, text) for text in verdicts[name]} == verdicts[name]


# This XGrammar keeps only the low byte of each member of a class.
@pytest.mark.parametrize("name", [name for name in GRAMMARS if name != "non_ascii"])
def test_xgrammar(verdicts, name):
    assert XGRAMMAR.exists(), "run scripts/test.sh tools"
    texts = [text for text in verdicts[name] if not re.search("[\udc80-\udcff]", text)]
    request = json.dumps({"gbnf": export(name, "gbnf", "--alphabet", "unicode"), "texts": texts})
    checker = ["node", Path(__file__).with_name("xgrammar_check.js"), XGRAMMAR]
    answers = json.loads(subprocess.check_output(checker, input=request, text=True))
    assert dict(zip(texts, answers)) == {text: verdicts[name][text] for text in texts}


class LlamaGrammar:
    """llama.cpp's loader and matcher, which need no model. They have only C++ names."""

    def __init__(self, gbnf):
        library, pointer = ctypes.CDLL(LLAMA_LIBRARY), ctypes.c_void_p

        def function(name, *parameters):
            return ctypes.CFUNCTYPE(pointer, *parameters)((name, library))

        load = function(
            "_Z23llama_grammar_init_implPK11llama_vocabPKcS3_bPS3_mPKim",
            *[pointer, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_bool],
            *[pointer, ctypes.c_size_t] * 2,
        )
        self.load = lambda: load(None, gbnf.encode(), b"root", False, None, 0, None, 0)
        self.accept = function("_Z20llama_grammar_acceptP13llama_grammarj", pointer, ctypes.c_uint)
        self.stacks = function("_Z24llama_grammar_get_stacksP13llama_grammar", pointer)
        self.free = function("_Z23llama_grammar_free_implP13llama_grammar", pointer)

    def stack_sizes_after(self, text):
        grammar = self.load()
        assert grammar, "llama.cpp refused the grammar"
        for char in text:
            self.accept(grammar, ord(char))
        # A std::vector is three pointers: its begin, its end and its capacity.
        vector = ctypes.c_size_t * 3
        begin, end, _ = vector.from_address(self.stacks(grammar))
        stacks = map(vector.from_address, range(begin, end, ctypes.sizeof(vector)))
        sizes = [stack[1] - stack[0] for stack in stacks]
        self.free(grammar)
        return sizes


needs_llama = pytest.mark.skipif(
    not os.path.exists(LLAMA_LIBRARY) and not shutil.which("micromamba"),
    reason="llama.cpp comes from conda-forge; install micromamba, and run scripts/test.sh tools",
)


@needs_llama
@pytest.mark.parametrize("name", GRAMMARS)
def test_llama(verdicts, name):
    grammar = LlamaGrammar(export(name, "gbnf", "--alphabet", "unicode"))
    for text, is_valid in verdicts[name].items():
        is_unicode = not re.search("[\udc80-\udcff]", text)
        assert (0 in grammar.stack_sizes_after(text)) == (is_valid and is_unicode), ascii(text)


@needs_llama
@pytest.mark.parametrize(
    "name, text",
    [("prefix", "begin transaction (" * 12), ("prefix", "if (" * 12), ("indirect", "(v+-v+" * 12)],
)
def test_llama_keeps_few_stacks(name, text):
    assert 0 < len(LlamaGrammar(export(name, "gbnf")).stack_sizes_after(text)) < 10


def nautilus_rules(source):
    """Runs the file as Nautilus does, and gives plain JSON rules with a character for each byte."""
    rules = {}

    class Context:
        def rule(self, name, body):
            assert re.fullmatch("[A-Z][A-Za-z0-9_-]*", name)
            pieces = re.findall(r"\{([^}\\]+)\}|((?:\\\{|[^{])+)", body.decode("latin-1"))
            symbols = [
                {"rule": rule} if rule else {"text": re.sub(r"\\([{}])", r"\1", text)}
                for rule, text in pieces
            ]
            rules.setdefault(name, []).append(symbols)

    exec(source, {"ctx": Context()})
    return rules


@pytest.mark.parametrize("name", ["punctuation", "non_ascii", "wide_class", "bytes", "names"])
def test_nautilus_python(verdicts, name, tmp_path):
    grammar = tmp_path / "bytes.json"
    rules = nautilus_rules(export(name, "nautilus"))
    grammar.write_text(json.dumps({"start": "START", "rules": rules}))
    for text, is_valid in verdicts[name].items():
        characters = text.encode(errors="surrogateescape").decode("latin-1")
        (tmp_path / "input").write_bytes(characters.encode())
        status = gramlearn("parse", grammar, tmp_path / "input", check=False).returncode
        assert status == (0 if is_valid else 1), ascii(text)


@pytest.mark.parametrize("name", ["punctuation", "non_ascii", "bytes"])
def test_fuzzingbook_is_both_json_and_python(name):
    text = export(name, "fuzzingbook")
    grammar = json.loads(text)
    assert ast.literal_eval(text) == grammar
    used = re.findall("<[^<> ]*>", " ".join(sum(grammar.values(), [])))
    assert {"<start>", *used} == set(grammar)


@pytest.mark.parametrize(
    "target, suffix",
    [
        ("gbnf", ".GBNF"),
        ("abnf", ".abnf"),
        ("grammar-mutator", ".json"),
        ("nautilus-json", ".json"),
        ("fuzzingbook", ".json"),
    ],
)
def test_commands_take_imported_grammars_as_windows_saves_them(target, suffix, tmp_path):
    grammar = tmp_path / f"données 1{suffix}"
    text = export("json", target, "--alphabet", "ascii").rstrip()
    grammar.write_text(text, encoding="utf-8-sig", newline="\r\n")
    for content, status in [('{"a": [1, null]}', 0), ("[1,]", 1)]:
        (tmp_path / "input").write_text(content)
        assert gramlearn("parse", grammar, tmp_path / "input", check=False).returncode == status


def test_a_refusal_keeps_the_old_file(tmp_path):
    output = tmp_path / "old.gbnf"
    output.write_text("old")
    result = gramlearn("export", GRAMMARS["bytes"], "--to", "gbnf", "-o", output, check=False)
    assert result.returncode == 2
    assert 'bytes.ebnf: rule "data"' in result.stderr and "--alphabet unicode" in result.stderr
    assert output.read_text() == "old"


def test_an_export_does_not_replace_its_source(tmp_path):
    source = Path(shutil.copy(GRAMMARS["digits"], tmp_path))
    assert gramlearn("export", source, "--to", "lark", "-o", source, check=False).returncode == 2
    assert source.read_bytes() == GRAMMARS["digits"].read_bytes()


def test_learn_does_not_save_under_the_extension_of_an_export(tmp_path):
    options = ["--seeds", Path(__file__).parents[2] / "examples/json", "-o", tmp_path / "g.gbnf"]
    result = gramlearn("learn", *options, "--", "true", check=False)
    assert result.returncode == 2 and "convert it with export" in result.stderr
    assert not list(tmp_path.iterdir())
