"""The costliest files, in the advice and in a pull request's notice."""

import pytest
from advice.shop import land, orders

from contextbudget import ContextBudgetEngine
from contextbudget.advice.report import advice_html, advice_markdown, advice_text
from contextbudget.ranking.costliest import SMALLEST_TO_SPLIT, grown_costliest
from contextbudget.repo.git import Git
from contextbudget.repo.kinds import kind_by_name
from contextbudget.repo.mainline import changes_before
from contextbudget.repo.snapshot import Commit
from contextbudget.tokens.counter import Tokenizer


def places(repo, files):
    git = Git.open(repo.path)
    base = Commit(git, git.commit("HEAD"))
    kinds = {path: kind_by_name(path) for path in base.items}
    large = [file["path"] for file in files if file["tokens"] >= SMALLEST_TO_SPLIT]
    return grown_costliest(changes_before(base), large, kinds, lambda paths: dict(base.read(paths)), Tokenizer())


def test_the_notice_gives_a_file_the_place_and_the_rate_that_the_advice_does(repo):
    # Wordy has more bytes than dense, and fewer tokens.
    texts = {
        "dense.py": "total = add(items, 1)\n" * 900,
        "wordy.py": "total = calculate(items)\n" * 900,
        "old.py": "value = other(value)\n" * 2_000,
        "small.py": "x = 1\n",
    }
    edits = [{path: f"{text}y = {step}\n" for path, text in texts.items()} for step in range(24)]
    rename = {"old.py": None, "new.py": edits[-1]["old.py"]}
    land(repo, [{"idle.py": "z = 1\n" * 9_000}, *edits, rename])
    files = ContextBudgetEngine().advise(repo.path)["files"]
    assert [file["path"] for file in files[:3]] == ["new.py", "dense.py", "wordy.py"]
    assert [tuple(file.values()) for file in places(repo, files)] == [
        (file["path"], place, round(file["needed_in_100_tasks"], 1)) for place, file in enumerate(files[:3], 1)
    ]
    assert [file["place"] for file in places(repo, files[2:])] == [3]


def test_a_short_history_names_no_file(repo):
    land(repo, [{"big.py": f"x = {step}\n" * 2_000} for step in range(10)])
    assert places(repo, [{"path": "big.py", "tokens": 9_000}]) == []


def test_source_comes_before_a_test_that_would_save_more(repo):
    versions = [orders({"invoice": version}) for version in range(25)]
    edits = [{"tests/test_shop.py": text, "shop.py": versions[step // 2]} for step, text in enumerate(versions)]
    land(repo, edits)
    advice = ContextBudgetEngine().advise(repo.path)
    source, test = advice["suggestions"]
    assert (source["path"], source["estimated_token_impact"] < test["estimated_token_impact"]) == ("shop.py", True)
    costliest = ContextBudgetEngine().advise(repo.path, top=1)["costliest"]
    assert [(file["path"], file["outlook"], file["estimated_token_impact"]) for file in costliest] == [
        ("shop.py", "suggested", source["estimated_token_impact"]),
        ("tests/test_shop.py", "can_be_cut", test["estimated_token_impact"]),
    ]


@pytest.mark.parametrize(
    ("path", "outlook"), [("src/shop.erl", "unparsed"), ("src/shop.unheardof", "unparsed"), ("shop.py", "no_cut")]
)
def test_a_costly_file_with_no_cut_is_named_and_there_is_no_all_clear(repo, path, outlook):
    text = "def total(x):\n" + "    x = x * 31 + 7\n" * 900
    land(repo, [{path: f"{text}    return {step}\n"} for step in range(25)])
    advice = ContextBudgetEngine().advise(repo.path)
    [file] = advice["costliest"]
    assert (file["path"], file["outlook"], file["cost"]) == (path, outlook, 100 * file["tokens"])
    assert f"{path} is costly" in advice["summary"]
    assert ("does not parse" in advice["summary"]) == (outlook == "unparsed")
    for report in (form(advice) for form in (advice_text, advice_markdown, advice_html)):
        assert (f"{file['cost']:,}" in report, "No file is worth" in report) == (True, False)


def test_without_history_large_files_get_no_all_clear(repo):
    repo.commit({f"part_{number}.py": orders() for number in range(110)})
    advice = ContextBudgetEngine().advise(repo.path)
    assert (advice["suggestions"], "Only history can show" in advice["summary"]) == ([], True)
