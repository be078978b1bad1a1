import pytest

NAMES = {"rate_of", "rateOf", "RATE_OF"}
TABLE = "from tax import Table\n\nTable().rate_of(1)\n"


def missing(project, files):
    """The files that lack a name which the last one uses, with a question mark if they only may."""
    path = list(files)[-1]
    return [it.home + "?" * (not it.certain) for it in project(files).head.missing(path, [(1, 20)], NAMES)]


@pytest.mark.parametrize(
    "files",
    [
        {"tax.py": "class Table:\n    pass\n", "app.py": TABLE},
        {"tax.py": "", "app.py": "from tax import rate_of\n"},
        {"Tax.java": "class Tax {}", "App.java": "class App { int run(Tax tax) { return tax.rateOf(); } }"},
        {"tax.h": "struct tax { int a; };", "app.c": '#include "tax.h"\nint run(struct tax *t) { return t->rate_of; }'},
    ],
)
def test_a_class_or_a_module_lacks_what_is_looked_for_in_it(project, files):
    assert missing(project, files) == list(files)[:1]


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(
            {
                "Util.java": "class Util { static <T> T checked(T it) { return it; } }",
                "App.java": "class App { int run(Tax tax) { return Util.checked(tax).rateOf(); } }",
            },
            id="what a generic function returns",
        ),
        pytest.param(
            {"tax.py": "class Table:\n    def __getattr__(self, name): ...\n", "app.py": TABLE},
            id="a class that answers for any member",
        ),
        pytest.param(
            {"common.sh": "a=1\n", "run.sh": '. ./common.sh\necho "$RATE_OF"\n'},
            id="a variable of the environment",
        ),
        pytest.param(
            {"Tax.kt": "class Tax\n", "App.kt": "import lib.rateOf\n\nfun run(tax: Tax) {\n  tax.rateOf()\n}\n"},
            id="an imported extension",
        ),
        pytest.param(
            {
                "Tax.kt": "class Tax\n",
                "Ext.kt": "fun Levy.rateOf() = 1\n",
                "App.kt": "fun run(tax: Tax) {\n  tax.rateOf()\n}\n",
            },
            id="an extension of a type that cannot be followed",
        ),
        pytest.param(
            {
                "Cargo.toml": '[package]\nname = "app"\n',
                "src/main.rs": 'mod app;\nmod tax { include!("made.rs"); }\n',
                "src/app.rs": "use crate::tax;\nfn run() -> u8 { tax::RATE_OF }\n",
            },
            id="a module that a macro fills",
        ),
    ],
)
def test_nothing_lacks_a_name_that_has_another_way_to_be_there(project, files):
    assert missing(project, files) == []


@pytest.mark.parametrize(
    ("files", "homes"),
    [
        pytest.param(
            {
                "tax.ts": "export interface Tax {\n  [key: string]: any\n}\n",
                "app.ts": "import { Tax } from './tax'\nfunction run(tax: Tax) {\n  return tax.rateOf\n}\n",
            },
            ["tax.ts?"],
            id="an index signature",
        ),
        pytest.param(
            {"Tax.cs": "class Tax {}", "App.cs": "using Lib;\nclass App { int Run(Tax tax) { return tax.rateOf(); } }"},
            ["Tax.cs?"],
            id="a library's extension",
        ),
        pytest.param(
            {"index.js": "export * from './tax'\n", "tax.js": "", "app.js": "import { rateOf } from './index'\n"},
            ["index.js?", "tax.js?"],
            id="either of two files",
        ),
    ],
)
def test_a_file_only_possibly_lacks_a_name_that_may_belong_elsewhere(project, files, homes):
    assert missing(project, files) == homes
