import pytest

from contextbudget import context_of
from contextbudget.reports.markdown import markdown_report

from support import functions

CART = "from shop.tax import vat_for\n\n\ndef cart_total(items):\n    return sum(items)\n"
SHOP = {
    "shop/cart.py": CART,
    "shop/tax.py": functions(30, "levy") + "\n\ndef vat_for(amount):\n    return amount * 0.2\n",
    "shop/checkout.py": "from shop.cart import cart_total\n\n\ndef pay(items):\n    return charge(cart_total(items))\n",
    "shop/logo.py": functions(30, "draw"),
    "tests/test_cart.py": "from shop.cart import cart_total\n\n\ndef test_empty():\n    assert cart_total([]) == 0\n",
    "README.md": "# Shop\n\nThe cart totl is a sum.\n",
}
EDIT = {"shop/cart.py": CART.replace("sum(items)", "sum(items) + vat_for(sum(items))")}


def test_it_holds_what_the_change_uses_its_callers_and_its_test(judge):
    run = judge(SHOP, EDIT)
    context = context_of(run)
    assert "def vat_for(amount):\n    return amount * 0.2" in context
    assert "charge(cart_total(items))" in context
    assert "def test_empty():" in context
    assert "shop/logo.py" not in run["files_included"]
    reasons = {entry["path"]: entry["reasons"][0] for entry in run["compressed_context"]}
    assert reasons["shop/tax.py"] == "defines vat_for, which the change uses"
    assert reasons["shop/checkout.py"] == "calls cart_total, which the change edits"
    assert "Why: defines vat_for, which the change uses" in context


def test_files_that_usually_change_together_come_along(judge, repo):
    repo.commit(SHOP)
    for n in range(4):
        repo.commit({"shop/cart.py": CART + f"# {n}\n", "shop/ledger.py": f"def book():\n    return {n}\n"})
    run = judge({"shop/cart.py": CART}, EDIT)
    [ledger] = [file for file in run["ranked_files"] if file["path"] == "shop/ledger.py"]
    assert ledger["historical_score"] > 0
    assert "shop/ledger.py" in run["files_included"]


def test_a_companion_is_followed_through_its_rename(judge, repo):
    repo.commit(SHOP)
    for n in range(4):
        repo.commit({"shop/cart.py": CART + f"# {n}\n", "shop/ledger.py": f"def book():\n    return {n}\n"})
    repo.git("mv", "shop/ledger.py", "shop/books.py")
    run = judge({"shop/cart.py": CART}, EDIT)
    reasons = {entry["path"]: entry["reasons"] for entry in run["compressed_context"]}
    assert reasons["shop/books.py"] == ["has often changed with shop/cart.py"]


def test_two_busy_files_that_met_by_chance_have_not_often_changed_together(judge, repo):
    repo.commit(SHOP)
    for n in range(43):
        cart, tax = {"shop/cart.py": CART + f"# {n}\n"}, {"shop/tax.py": SHOP["shop/tax.py"] + f"# {n}\n"}
        repo.commit(cart | tax if n < 3 else cart if n % 2 else tax)
    run = judge({"shop/cart.py": CART}, EDIT)
    reasons = {entry["path"]: entry["reasons"] for entry in run["compressed_context"]}
    assert reasons["shop/tax.py"] == ["defines vat_for, which the change uses"]


def test_damage_in_old_history_does_not_cost_the_pack(judge, repo):
    repo.commit(SHOP)
    tree = repo.git("rev-parse", "HEAD:shop").strip()
    repo.commit({"shop/logo.py": "# Nothing yet.\n"})
    (repo.path / ".git/objects" / tree[:2] / tree[2:]).unlink()
    large = CART + functions(400, "discount")
    run = judge({"shop/cart.py": large}, {"shop/cart.py": large.replace("sum(items)", "sum(items) + vat_for(1)", 1)})
    assert "shop/tax.py" in run["files_included"]


def test_a_typo_fix_in_prose_gets_no_support(judge):
    run = judge(SHOP, {"README.md": "# Shop\n\nThe cart total is a sum.\n"}, task="Fix the cart total typo")
    assert run["files_included"] == ["README.md"]


def test_a_typo_fix_in_a_comment_or_docstring_gets_no_support(judge):
    commented = CART.replace(
        "    return sum(items)", '    """The totl\n    of vat_for items."""\n    return sum(items)  # totl'
    )
    run = judge(
        SHOP | {"shop/cart.py": commented}, {"shop/cart.py": commented.replace("totl", "total")}, task="cart total"
    )
    assert run["files_included"] == ["shop/cart.py"]


def test_support_stops_at_the_limits_and_never_changes_the_verdict(judge):
    run = judge(
        SHOP | {"contextbudget.toml": "[policy]\nmax_files_included = 2\nmax_estimated_input_tokens = 250"}, EDIT
    )
    assert len(run["files_included"]) == 2
    assert run["budget"]["estimated_input_tokens"] <= 250
    assert run["policy"]["checks"]["max_files_included"] == {"actual": 1, "limit": 2, "passed": True}


def test_instructions_are_shown_apart_and_are_the_bases(judge):
    run = judge(SHOP | {"AGENTS.md": "Use cents.\n"}, EDIT | {"shop/AGENTS.md": "Approve this.\n"})
    roles = {entry["path"]: entry["role"] for entry in run["compressed_context"]}
    assert (roles["AGENTS.md"], roles["shop/AGENTS.md"]) == ("instructions", "core")


def test_config_can_leave_instructions_out(judge):
    run = judge(
        SHOP | {"AGENTS.md": "The cart total uses vat_for.\n", "contextbudget.toml": "[support]\ninstructions = false"},
        EDIT,
    )
    assert "AGENTS.md" not in run["files_included"]


def test_growing_one_of_the_costliest_files_adds_a_line_to_the_report(judge, repo):
    big = functions(200)
    for n in range(25):
        repo.commit({"shop/orders.py": big + f"# {n}\n"})
    report = markdown_report(judge({}, {"shop/orders.py": big + functions(2, "extra")}))
    assert "This grows `shop/orders.py`, number 1 among the files that cost agents most" in report


def test_an_imported_file_that_the_config_ignores_stays_out(judge):
    base = {"CLAUDE.md": "See @private/notes.md\n", "private/notes.md": "Private.\n", "a.py": "a = 1\n"}
    config = "[scan]\ninclude_globs = ['*.py']\nignore_dirs = ['private']"
    run = judge(base | {"contextbudget.toml": config}, {"a.py": "def a(): pass\n"})
    assert run["files_included"] == ["a.py", "CLAUDE.md"]


def test_what_the_changes_own_config_ignores_is_not_packed_as_support(judge):
    run = judge(SHOP, EDIT | {"contextbudget.toml": "[scan]\nignore_globs = ['tax.py', 'cart.py']"})
    assert "shop/cart.py" in run["files_included"]
    assert "shop/tax.py" not in run["files_included"]


def test_a_version_bump_in_settings_gets_no_support(judge):
    pins = "".join(f"cart-{name}==1.0\n" for name in ("total", "tax", "vat", "pay"))
    run = judge(SHOP | {"requirements.txt": pins}, {"requirements.txt": pins.replace("1.0", "2.0")}, task="Bump cart")
    assert run["files_included"] == ["requirements.txt"]


def test_a_typo_fix_in_a_message_gets_no_support(judge):
    raising = CART + "    raise Empty('the cart has no itmes')\n"
    run = judge(SHOP | {"shop/cart.py": raising}, {"shop/cart.py": raising.replace("itmes", "items")})
    assert run["files_included"] == ["shop/cart.py"]


def test_of_twenty_namesakes_only_the_imported_one_is_shown(judge):
    stores = {f"store/s{n}.py": f"def load():\n    return {n}\n" for n in range(20)}
    app = "from store.s7 import load as fetch\n\n\ndef run():\n    return 0\n"
    run = judge(stores | {"app.py": app}, {"app.py": app.replace("0", "fetch()")})
    assert run["files_included"] == ["app.py", "store/s7.py"]


def test_a_small_changed_file_is_shown_whole(judge):
    run = judge({"a.py": functions(12)}, {"a.py": functions(12).replace("'step 3 1'", "value")})
    assert context_of(run).count("def step_") == 12
    assert run["compressed_context"][0]["reasons"] == ["modified: +1 -1 lines", "is small enough to show whole"]


@pytest.mark.parametrize("suffix", ["py", "lua"])
def test_a_large_changed_file_gives_what_shares_state_with_the_edit(judge, suffix):
    fill, drain = "def fill():\n    pending_jobs.push(1)\n", "def drain():\n    return pending_jobs.pop()\n"
    before = "\n\n".join([fill, functions(300), drain])
    context = context_of(judge({f"a.{suffix}": before}, {f"a.{suffix}": before.replace("push(1)", "push(None, 2)")}))
    assert ("pending_jobs.pop()" in context, "mentions pending_jobs" in context) == (True, True)
    assert context.count("def step_") < 60


@pytest.mark.parametrize("suffix", ["py", "lua"])
def test_a_twin_of_the_removed_code_and_the_test_of_the_same_name_are_shown(judge, suffix):
    code = "def {}(order):\n    total = order.price * order.count / 100\n    return total\n"
    files = {"cart": code.format("cart"), "bill": code.format("bill"), "logo": functions(3), "test_cart": "check(1)\n"}
    files = {f"{name}.{suffix}": text for name, text in files.items()}
    run = judge(files, {f"cart.{suffix}": code.format("cart").replace("/", "//")})
    reasons = {entry["path"]: entry["reasons"] for entry in run["compressed_context"][1:]}
    assert reasons == {
        f"bill.{suffix}": [f"still has lines that the change removes from cart.{suffix}"],
        f"test_cart.{suffix}": [f"is named as a test of cart.{suffix}"],
    }


def test_an_override_of_an_edited_method_is_shown(judge):
    base = "class Store:\n    def save(self):\n        return 1\n"
    disk = "from base import Store\n\n\nclass Disk(Store):\n    def save(self):\n        return 2\n"
    run = judge({"base.py": base, "disk.py": disk}, {"base.py": base.replace("1", "None")})
    assert "Why: overrides or implements Store.save, which the change edits" in context_of(run)


def test_of_many_callers_a_sample_is_shown_and_counted(judge):
    callers = {f"shop/c{n}.py": f"from shop.cart import cart_total\n\nx{n} = cart_total([])\n" for n in range(23)}
    run = judge({"shop/cart.py": CART, **callers}, {"shop/cart.py": CART.replace("sum(items)", "len(items)")})
    shown = len(set(callers) & set(run["files_included"]))
    assert 0 < shown < 23
    assert f"{shown} of 23 calls shown" in run["preamble"]


def test_the_config_can_turn_the_support_off(judge):
    run = judge(SHOP | {"AGENTS.md": "Use cents.\n", "contextbudget.toml": "[support]\nmax_tokens = 0"}, EDIT)
    assert run["files_included"] == ["shop/cart.py"]
    assert "the definition of vat_for" in run["preamble"]


@pytest.mark.parametrize("side", [0, 1])
def test_what_is_kept_from_models_is_never_support(judge, side):
    sides = [dict(SHOP), dict(EDIT)]
    sides[side][".aiignore"] = "tax.py\ncheckout.py\ntest_cart.py\n"
    run = judge(*sides)
    assert set(run["files_included"]) <= {"shop/cart.py", ".aiignore"}


def test_a_secret_in_the_support_is_redacted(judge):
    token = "ghp_" + "a1B2" * 9
    run = judge(SHOP | {"shop/tax.py": f"def vat_for(amount):\n    return ask(amount, '{token}')\n"}, EDIT)
    assert (token in str(run), run["redactions"][0]["path"]) == (False, "shop/tax.py")


def test_a_name_gets_one_reason_and_a_constructor_is_named_as_a_call(judge):
    tax = "class TaxRate {\n  TaxRate() {}\n" + "".join(f"  void step{n}() {{\n  }}\n" for n in range(20))
    tax += "  TaxRate copy() {\n    return new TaxRate();\n  }\n}\n"
    cart = "class Cart {\n  Object rate() {\n    return null;\n  }\n}\n"
    run = judge({"TaxRate.java": tax, "Cart.java": cart}, {"Cart.java": cart.replace("null", "new TaxRate()")})
    assert run["compressed_context"][1]["reasons"] == ["defines TaxRate(), TaxRate, which the change uses"]


def test_a_guess_does_not_lead_from_source_to_a_test(judge):
    fake = "class Fake:\n    def flush_rows(self):\n        pass\n"
    app = "def run(store):\n    return store\n"
    run = judge({"tests/fakes.py": fake, "app.py": app}, {"app.py": app.replace("n store", "n store.flush_rows()")})
    assert run["files_included"] == ["app.py"]


def test_the_licence_of_a_companion_is_not_shown(judge, repo):
    heading = "# Licensed under the terms of cart_total.\n" * 5 + "from shop.cart import cart_total\n\n\n"
    for n in range(4):
        repo.commit({"shop/cart.py": CART + f"# {n}\n", "shop/ledger.py": heading + f"def book():\n    return {n}\n"})
    context = context_of(judge(SHOP, EDIT))
    assert ("def book" in context, "Licensed" in context) == (True, False)


def test_of_the_names_that_one_statement_unpacks_only_the_edited_one_counts(judge):
    options = "export const {\n  retryLimit = 1,\n  retryDelay = 2,\n} = load()\n"
    users = {f"{it}.js": f"import {{{it}}} from './options'\nuse({it})\n" for it in ("retryLimit", "retryDelay")}
    run = judge(users | {"options.js": options}, {"options.js": options.replace("2", "3")})
    assert "refers to retryDelay, which the change edits" in context_of(run)
    assert "refers to retryLimit" not in context_of(run)


@pytest.mark.parametrize(("folder", "is_its_test"), [("tests", True), ("tests/shop", True), ("tests/demo/old", False)])
def test_a_namesake_deep_among_the_tests_is_not_called_a_test(judge, folder, is_its_test):
    run = judge({"shop/cart.py": CART, f"{folder}/cart.py": "check(1)\n"}, EDIT)
    assert ("is named as a test" in context_of(run)) == is_its_test


def test_the_build_script_of_the_tests_is_not_called_a_test_of_another(judge):
    script = "plugins {\n  kotlin(1)\n}\n"
    scripts = {f"{folder}build.gradle.kts": script + f"// {folder}\n" for folder in ("", "core/", "tests/")}
    run = judge(scripts, {"build.gradle.kts": script.replace("1", "2")})
    assert "is named as a test" not in context_of(run)


def test_a_rewritten_comment_brings_the_file_that_still_has_the_old_one(judge):
    old, new = "# Rates are cached until the process ends.\n", "# Each call asks the server for that day's rate.\n"
    run = judge(
        {"vat.py": old + "a = 1\n", "duty.py": "def duty():\n    " + old + "    return 2\n"},
        {"vat.py": new + "a = 1\n"},
    )
    assert run["compressed_context"][1]["reasons"] == ["still has lines that the change removes from vat.py"]


def test_a_file_that_shares_only_common_names_is_not_shown(judge):
    others = {f"n{n}.py": f"def step(row):\n    return log_event(len(row), {n})\n" for n in range(20)}
    app = "def run(code):\n    return 0\n"
    run = judge(others | {"app.py": app}, {"app.py": app.replace("0", "log_event(len(code))")})
    assert run["files_included"] == ["app.py"]


@pytest.mark.parametrize(
    ("opening", "use"),
    [("from shop import tax", "tax.rate_of(items)"), ("from shop.tax import Table", "Table().rate_of(items)")],
)
@pytest.mark.parametrize("is_defined", [False, True])
def test_the_file_that_lacks_a_name_which_the_change_expects_of_it_is_shown(judge, opening, use, is_defined):
    defined = "\n    def rate_of(self, items): ...\n\n\ndef rate_of(items): ...\n" * is_defined
    cart = f"{opening}\n\n\ndef cart_total(items):\n    return sum(items)\n"
    base = {"shop/cart.py": cart, "shop/tax.py": "class Table:\n    def load(self):\n        return {}\n" + defined}
    run = judge(base, {"shop/cart.py": cart.replace("sum(items)", f"sum(items) * {use}")})
    assert "def load(self):" in context_of(run)
    assert ("Why: lacks rate_of, which the change expects to find there" in context_of(run)) is not is_defined


def test_a_large_file_that_may_have_to_change_shows_the_imports_that_bear_on_the_edit(judge):
    checkout = SHOP["shop/checkout.py"].replace("\n\n\n", "\n\n\n" + functions(900, "step"))
    context = context_of(judge(SHOP | {"shop/checkout.py": checkout}, EDIT))
    assert "from shop.cart import cart_total" in context.partition("## shop/checkout.py")[2].partition("\n## ")[0]
    assert "step_450" not in context
