"""The Python package, from the build folder."""

import json
import os
import pickle
import re
import signal
import threading
import time
from pathlib import Path

import pytest

import gramlearn
from gramlearn import Batch, Command, Grammar, Verdict

LISTS = Grammar("""
list   ::= "[" (item ("," item)*)? "]"
item   ::= list | word
word   ::= [a-zé]+
""")
SEEDS = ["[a,[bc,d],[]]", "[xyz]"]
SUMS = r"[0-9]+(\+[0-9]+)*"


def is_sum(text):
    return re.fullmatch(SUMS, text) is not None


def is_balanced(word):
    while "ab" in word:
        word = word.replace("ab", "")
    return word == ""


class Brackets(gramlearn.Teacher):
    alphabet = "ab"
    target = Grammar('start ::= ("a" start "b")*')

    def member(self, word, nonterminal):
        return is_balanced(word)

    def counterexample(self, hypothesis):
        witness = gramlearn.compare(hypothesis, self.target, max_length=10, samples=50).witness
        return witness.text if witness else None


def same_language(first, second, **options):
    return gramlearn.compare(first, second, **options).witness is None


def test_plain_and_batch_functions_learn_the_same_grammar():
    asked = []

    @Batch
    def in_batches(texts):
        asked.extend(texts)
        return [LISTS.accepts(text) for text in texts]

    points = []
    plain = gramlearn.learn(SEEDS, LISTS.accepts, on_progress=points.append)
    batched = gramlearn.learn([seed.encode() for seed in SEEDS], in_batches)
    assert plain.grammar == batched.grammar
    assert plain.grammar.accepts("[[[q]],hello,[],[a,b,c]]") and not plain.grammar.accepts("[a,]")
    assert {type(text) for text in asked} == {bytes}
    assert (batched.stats.queries, batched.stats.executions) == (len(set(asked)), len(asked))
    assert plain.stats.stop == "finished" and 0 < points[-1].queries <= plain.stats.queries
    assert f"{plain.stats.queries:,}" in plain.grammar.report(stats=plain.stats)


def test_a_parser_that_raises_is_an_oracle():
    oracle = gramlearn.rejects_by_raising(json.loads, ValueError)
    learned = gramlearn.learn(['{"a": "x", "b": [1, true]}', "[[], {}]", "{oops"], oracle)
    assert learned.stats.rejected_seeds == [2]
    score = gramlearn.score(learned.grammar, ['[{"b": 25}]', '[[], "c"]'], oracle, samples=200)
    assert score.recall == 1 and score.precision > 0.9


def test_a_command_is_an_oracle():
    command = Command(["grep", "-qzxE", SUMS, "@@"], driver="spawn")
    assert gramlearn.ask(command, ["1+2", "1+"]) == [Verdict.ACCEPT, Verdict.REJECT]
    assert gramlearn.ask(Command("sh -c 'kill -SEGV $$'"), [b""]) == [Verdict.CRASH]
    learned = gramlearn.learn(["[1,2]", "[]"], Command("json_verify -q"), max_queries=300)
    assert learned.stats.stop == "query_budget" and learned.grammar.accepts("[1,2]")


def test_a_store_answers_a_resumed_run(tmp_path):
    store = tmp_path / "answers"
    first = gramlearn.learn(["1+20"], is_sum, store=store)
    again = gramlearn.learn(["1+20"], is_sum, store=store, resume=True)
    assert again.grammar == first.grammar and again.stats.executions == 0
    with pytest.raises(gramlearn.InputError):
        gramlearn.learn(["1+20"], str.isascii, store=store, resume=True)


def test_timeouts_stay_distinct_from_rejections():
    def stalls(text):
        return Verdict.TIMEOUT if text.endswith("+") else is_sum(text)

    timeouts = gramlearn.learn(["1+20"], stalls).stats.timeouts
    assert {text[-1:] for text in timeouts} == {b"+"}


def test_the_time_budget_ends_a_batch_midway():
    calls = []

    def slow(text):
        calls.append(text)
        time.sleep(0.05)
        return is_sum(text)

    learned = gramlearn.learn([str(n) for n in range(100)], slow, max_seconds=0.1)
    assert learned.stats.stop == "time_budget" and len(calls) < 100


@pytest.mark.parametrize("failure", [ZeroDivisionError("mine"), SystemExit(3)])
def test_exceptions_of_callbacks_pass_through(failure):
    def fail(*_):
        raise failure

    class Failing(Brackets):
        counterexample = fail

    for call in (
        lambda: gramlearn.learn(SEEDS, lambda text: text in SEEDS or fail()),
        lambda: gramlearn.learn(SEEDS, Batch(fail)),
        lambda: gramlearn.learn(SEEDS, LISTS.accepts, on_progress=fail),
        lambda: gramlearn.learn_exactly(Failing()),
        lambda: gramlearn.learn_exactly(Brackets(), trace=fail),
    ):
        with pytest.raises(type(failure)) as caught:
            call()
        assert caught.value is failure


def test_ctrl_c_in_a_function_keeps_the_best_grammar():
    calls = iter(range(1000))

    def interrupting(text):
        if next(calls) == 50:
            signal.raise_signal(signal.SIGINT)
        return LISTS.accepts(text)

    with pytest.raises(KeyboardInterrupt) as caught:
        gramlearn.learn(SEEDS, interrupting)
    learned = caught.value.learned
    assert learned.stats.stop == "interrupted" and all(map(learned.grammar.accepts, SEEDS))


def test_ctrl_c_ends_a_waiting_command_and_its_process(tmp_path):
    pid_file = tmp_path / "pid"
    os.mkfifo(pid_file)
    command = Command(["sh", "-c", 'echo $$ >"$0"; exec sleep 60', pid_file], timeout=60, jobs=1)
    pids = []

    def interrupt_once_started():  # runs only if the call has released the GIL
        pids.append(int(pid_file.read_text()))
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt_once_started, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        gramlearn.learn(["a"], command)
    with pytest.raises(ProcessLookupError):
        os.kill(pids[0], 0)


@pytest.mark.parametrize(
    "call",
    [
        lambda: LISTS.generate(2 * 10**6),
        lambda: gramlearn.compare(LISTS, Grammar(f"start ::= list\n{LISTS}"), samples=10**6),
    ],
)
def test_ctrl_c_ends_long_native_work(call):
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        timer.cancel()


@pytest.mark.parametrize(
    "call, error, words",
    [
        (lambda: gramlearn.learn("examples", is_sum), TypeError, "read_inputs"),
        (lambda: gramlearn.learn(["1", b"2"], is_sum), TypeError, "all str or all bytes"),
        (lambda: gramlearn.learn(["1"], ["grep"]), TypeError, "Command"),
        (lambda: gramlearn.learn(["1"], json.loads), TypeError, "rejects_by_raising"),
        (lambda: gramlearn.learn(["1"], is_sum, seed=-1), gramlearn.InputError, "seed"),
        (lambda: gramlearn.learn([], is_sum), gramlearn.InputError, "seed"),
        (lambda: gramlearn.learn(["x"], is_sum), gramlearn.OracleError, "seed"),
        (lambda: gramlearn.ask(Batch(lambda _: []), ["1"]), gramlearn.OracleError, "verdict"),
        (lambda: gramlearn.ask(Command("no-such-tool"), ["1"]), gramlearn.OracleError, "no-such"),
        (lambda: Grammar("a ::= b"), gramlearn.InputError, ":1:7"),
        (lambda: Grammar.load("/no/such/\udcff.ebnf"), gramlearn.InputError, "/no/such/"),
        (lambda: LISTS.accepts("a", "words"), gramlearn.InputError, "no rule 'words'"),
        (lambda: LISTS.export("yacc"), gramlearn.InputError, "lark"),
        (lambda: gramlearn.learn_exactly(LISTS, "lstar"), gramlearn.InputError, "yokomori"),
    ],
)
def test_misuse_is_explained(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("algorithm", ["angluin", "yokomori"])
def test_the_paper_learners_take_a_python_teacher(algorithm):
    class Nested(Brackets):
        target = Grammar('start ::= "a" start "b" | "ab"')

        def member(self, word, nonterminal):
            return self.target.accepts(word, nonterminal)

    lines = []
    learned = gramlearn.learn_exactly(Nested(), algorithm, trace=lines.append)
    assert learned.finished and learned.queries > 0
    assert same_language(learned.grammar, Nested.target)
    assert any("ab" in line for line in lines)


def test_a_teacher_may_have_tokens_and_several_nonterminals():
    target = Grammar('statement ::= "while" test "do" statement | "skip"\n'
                     'test ::= "true" | "not" test')

    class Statements(gramlearn.Teacher):
        alphabet = ["while", "do", "skip", "true", "not"]
        nonterminals = target.rules

        def member(self, word, nonterminal):
            return target.accepts(word.replace(" ", ""), nonterminal)

        def counterexample(self, hypothesis):
            witness = gramlearn.compare(hypothesis, target, tokens=True, samples=50).witness
            return witness.text if witness else None

    for teacher, options in ((Statements(), {}), (target, {"tokens": True})):
        learned = gramlearn.learn_exactly(teacher, **options)
        assert learned.finished and same_language(learned.grammar, target, tokens=True)


def test_a_function_can_be_the_teacher():
    teacher = gramlearn.SamplingTeacher(["aabb", "abab"], is_balanced)
    assert same_language(gramlearn.learn_exactly(teacher).grammar, Brackets.target)


def test_a_counterexample_outside_the_alphabet_is_refused():
    class Careless(Brackets):
        def counterexample(self, hypothesis):
            return "abc"

    with pytest.raises(gramlearn.OracleError, match='"abc"'):
        gramlearn.learn_exactly(Careless())


@pytest.mark.parametrize("convert", [str, str.encode])
def test_derivations_index_the_text_that_was_given(convert):
    tree = LISTS.parse(convert("[é,[b]]"))
    assert [child.text for child in tree.children] == [convert("é"), convert("[b]")]
    assert " ".join(node.rule for node in tree.walk()) == "list item word item list item word"
    with pytest.raises(gramlearn.ParseError, match="1:4") as caught:
        LISTS.parse(convert("[é,]"))
    assert pickle.loads(pickle.dumps(caught.value)).offset == len(convert("[é,"))


def test_a_deep_derivation_needs_no_stack():
    tree = LISTS.parse("[" * 100_000 + "]" * 100_000)
    assert sum(node.rule == "list" for node in tree.walk()) == 100_000


def test_raw_bytes_survive_as_str():
    grammar = Grammar(r'start ::= "\xFF" "é"')
    assert grammar.generate_bytes(1) == [b"\xff\xc3\xa9"]
    assert grammar.generate(1) == ["\udcffé"] and grammar.accepts("\udcffé")


def test_generate_compare_export_and_files(tmp_path):
    assert [LISTS.accepts(text) for text in LISTS.generate(20)] == [True] * 20
    assert [LISTS.accepts(text) for text in LISTS.generate(20, invalid=True)] == [False] * 20
    assert LISTS.generate(20, seed=1) != LISTS.generate(20, seed=2)

    comparison = gramlearn.compare(Grammar('a ::= "x"+'), Grammar('a ::= "x" | "xx"'))
    assert comparison.witness == gramlearn.Witness("xxx", in_first=True, shortest=True)

    LISTS.save(tmp_path / "lists.json")
    assert (tmp_path / "lists.json").read_text() == LISTS.export("json")
    assert same_language(Grammar.load(tmp_path / "lists.json"), LISTS)
    assert pickle.loads(pickle.dumps(LISTS)) == LISTS


def test_the_stub_names_what_the_extension_has():
    stub = Path(gramlearn.__file__).with_name("_core.pyi").read_text()
    declared = set(re.findall(r"^(?:def |class )?([a-zA-Z]\w*)[(:]", stub, re.MULTILINE))
    assert declared == {name for name in dir(gramlearn._core) if not name.startswith("_")}
