import pytest

from contextbudget import context_of

RULES = ["bare", "dense", "empty", "long", "nested"]
LANGUAGES = {
    "python": ("rules/__init__.py", "from . import {}\n", "rules/{}.py", "def check():\n    return 1\n"),
    "rust": ("src/rules.rs", "pub mod {};\n", "src/rules/{}.rs", "pub fn check() {}\n"),
    "ruby": ("lint.rb", "require_relative 'rules/{}'\n", "rules/{}.rb", "def check\n  1\nend\n"),
    "typescript": ("rules/index.ts", "export * from './{}'\n", "rules/{}.ts", "export const check = 1\n"),
}


def project(language, listed=RULES):
    registry, line, rule, code = LANGUAGES[language]
    return {registry: "".join(map(line.format, listed))} | {rule.format(name): code for name in RULES}


def new_rule(language):
    _, _, rule, code = LANGUAGES[language]
    return {rule.format("magic"): code.replace("check", "forbid_numbers")}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_file_that_is_not_listed_brings_the_list_of_its_neighbours(judge, language):
    registry, line, rule, _ = LANGUAGES[language]
    run = judge(project(language), new_rule(language))
    [entry] = [entry for entry in run["compressed_context"] if entry["path"] == registry]
    assert entry["reasons"] == [f"imports files beside the new {rule.format('magic')}, but not that one"]
    assert line.format("long") + line.format("nested") in entry["text"]


@pytest.mark.parametrize(
    ("base", "change"),
    [
        (project("python"), project("python", [*RULES, "magic"])),
        (project("python", [*RULES, "magic"]), {}),
        (project("python", RULES[:2]), {}),
        (project("python", []) | {"old/__init__.py": project("python")["rules/__init__.py"]}, {}),
        (project("python", []) | {"rules/__init__.py": f"# {' '.join(RULES)}\n"}, {}),
    ],
    ids=["listed by the change", "listed already", "few are listed", "namesakes in another folder", "only a comment"],
)
def test_no_list_is_claimed_to_lack_it(judge, base, change):
    assert "files beside" not in context_of(judge(base, change | new_rule("python")))
