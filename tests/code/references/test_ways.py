"""What is particular to Kotlin, Swift, Scala, Elixir, Lua, Bash, Terraform and components."""

import pytest
from import_graph import import_graph


def test_swift_tells_overloads_by_their_labels_and_finds_extensions(project):
    code = project(
        {
            "A.swift": "class Store {\n  func load(path: String) {}\n  func load(from url: String) {}\n}",
            "B.swift": 'extension Store {\n  func again(from: Int) {\n    load(from: "a")\n  }\n}',
            "C.swift": "func run(store: Store) {\n  store.again(from: 1)\n  if let store = other() { store.x() }\n}",
        }
    )
    assert [each.symbol.line for each in code.head.meanings("B.swift", [(3, 3)])] == [3]
    assert code.meanings("C.swift", "again") == ["B.swift:Store.again"]


def test_scala_sees_java_and_a_pattern_hides_a_member(project):
    code = project(
        {
            "a/Disk.java": "package a;\npublic class Disk { public void load() {} }",
            "a/App.scala": "package a\nclass App(disk: Disk) {\n  val size = 1\n  def run() = disk.load()\n"
            "  def of(x: Any) = x match { case Some(size) => size }\n}",
        }
    )
    assert code.calls("a/Disk.java", "Disk.load") == ["a/App.scala:4"]
    assert code.meanings("a/App.scala", "size") == []


ELIXIR = {
    "a.ex": "defmodule A.B do\n  def f(x), do: 1\n  def f(x, y, z \\\\ 1), do: 2\n  def g(x), do: 3\nend",
    "b.ex": "defmodule C do\n  import A.B, only: [f: 2]\n  alias A.{B}\n  def run(x) do\n    x |> f(1)\n"
    "    B.f(x)\n    g(x)\n    Enum.map(x, &B.g/1)\n  end\nend",
}


def test_elixir_counts_arguments_and_imports_only_what_it_names(project):
    code = project(ELIXIR)
    found = [(each.line, each.symbol.line) for each in code.head.meanings("b.ex", [(5, 8)])]
    assert found == [(5, 3), (6, 2), (8, 4)]
    assert [(each.line, each.fits) for each in code.usages("a.ex", "A.B.g").found] == [(8, True)]


@pytest.mark.parametrize(("macro", "expected"), [("", {"A.B.g": ["b.ex:8"]}), ("use Server", {})])
def test_an_elixir_macro_may_define_what_was_removed(project, macro, expected):
    assert project(ELIXIR).change({"a.ex": ELIXIR["a.ex"].replace("def g(x), do: 3", macro)}).dangling() == expected


def test_a_lua_table_that_is_filled_later_may_have_what_was_removed(project):
    code = project({"a.lua": "local M = {}\nfunction M.f() end\nreturn M", "b.lua": "local a = require 'a'\na.f()"})
    assert code.change({"a.lua": "local M = {}\nsetmetatable(M, Base)\nreturn M"}).dangling() == {}


def test_bash_sees_only_the_scripts_that_are_sourced_with_it(project):
    code = project(
        {
            "lib/disk.sh": "ROOT=/\nload() { :; }",
            "lib/steps.sh": "step() { load b; }",
            "other/disk.sh": "load() { :; }",
            "bin/run.sh": '. "$(dirname "$0")/../lib/disk.sh"\nsource "$HERE/lib/steps.sh"\n'
            'echo load\nx=$(load "$ROOT")\nf() { local ROOT=1; echo "$ROOT"; }',
            "bin/alone.sh": "load c",
        }
    )
    assert code.calls("lib/disk.sh", "load") == ["bin/run.sh:4", "lib/steps.sh:1"]
    assert code.meanings("bin/run.sh", "ROOT") == ["lib/disk.sh:ROOT"]
    assert code.change({"lib/disk.sh": ":"}).dangling() == {}


TERRAFORM = {
    "variables.tf": 'variable "name" {}\nlocals {\n  name = 1\n}',
    "vpc.tf": 'resource "aws_vpc" "name" {}\ndata "aws_vpc" "name" {}',
    "main.tf": 'output "all" {\n  a = "${var.name}"\n  b = 1 + local.name\n  c = aws_vpc.name[0].name\n'
    "  d = data.aws_vpc.name.id\n  name = each.value.name\n}\nmoved {\n  from = aws_vpc.name\n}",
    "modules/x/main.tf": 'variable "name" {}\noutput "x" {\n  value = var.name\n}',
}


def test_terraform_tells_namesakes_by_their_kind_and_their_folder(project):
    code = project(TERRAFORM)
    found = [(it.line, it.symbol.path, it.symbol.line, it.certain) for it in code.head.meanings("main.tf", [(1, 7)])]
    assert found == [
        (2, "variables.tf", 1, True),
        (3, "variables.tf", 3, True),
        (4, "vpc.tf", 1, True),
        (5, "vpc.tf", 2, True),
    ]
    assert [(it.path, it.line) for it in code.usages("variables.tf", "variable.name").found] == [("main.tf", 2)]


def test_a_removed_terraform_local_is_still_used_but_a_moved_resource_is_not(project):
    files = {
        "a.tf": 'locals {\n  zone = 1\n}\nresource "x" "old" {}',
        "b.tf": "moved {\n  from = x.old\n  to = local.zone\n}",
    }
    assert project(files).change({"a.tf": 'resource "x" "new" {}'}).dangling() == {"locals.zone": ["b.tf:3"]}


MODULES = {
    "main.tf": 'module "net" {\n  source = "./modules/net"\n  count = 1\n  zone = 2\n  tags = { zone = 3 }\n}\n'
    'module "far" {\n  source = "acme/net/aws"\n  zone = 2\n}',
    "outputs.tf": 'output "subnet" {\n  a = module.net.subnet\n  b = module.far.subnet\n  c = module.net[0].subnet\n}',
    "modules/net/main.tf": 'variable "zone" {}\noutput "subnet" {}\nvariable "count" {}',
}


def test_a_call_of_a_terraform_module_sets_its_variables_and_reads_its_outputs(project):
    code, called = project(MODULES), "modules/net/main.tf"
    assert code.meanings("main.tf", "zone") == [f"{called}:variable.zone"]
    assert code.meanings("main.tf", "count") == []
    assert [(it.path, it.line) for it in code.usages(called, "variable.zone").found] == [("main.tf", 4)]
    assert [(it.path, it.line) for it in code.usages(called, "output.subnet").found] == [("outputs.tf", 2)]
    assert code.change({called: "locals {}"}).dangling() == {
        "variable.zone": ["main.tf:4"],
        "output.subnet": ["outputs.tf:2"],
    }


def test_nuxt_imports_what_composables_export(project):
    use = "useUser()\nhidden()"
    code = project(
        {
            "web/nuxt.config.ts": "export default {}",
            "web/app/composables/user.ts": "export function useUser() {}\nfunction hidden() {}",
            "web/app/pages/a.vue": f"<script setup>\n{use}\n</script>",
            "web/server/b.ts": use,
            "other/c.ts": use,
        }
    )
    assert code.calls("web/app/composables/user.ts", "useUser") == ["web/app/pages/a.vue:2"]
    assert code.meanings("web/app/pages/a.vue", "hidden") == []


@pytest.mark.parametrize(
    ("path", "markup"),
    [
        ("A.vue", '<b v-for="row in rows" @click="save(row)">save row</b>'),
        ("A.svelte", "{#each rows as row}<b onclick={() => save(row)}>save row</b>{/each}"),
    ],
)
def test_markup_uses_the_names_of_the_script_unless_it_binds_them(project, path, markup):
    code = project({path: f"{markup}\n<script>\nconst row = 1\nfunction save(x) {{}}\n</script>"})
    assert code.calls(path, "save") == [f"{path}:1"]
    assert code.usages(path, "row").found == ()


def test_a_name_that_became_a_vue_prop_is_not_missing(project):
    code = project({"A.vue": "{{ size }}\n<script setup>\nconst size = 1\n</script>"})
    assert code.change({"A.vue": "{{ size }}\n<script setup>\ndefineProps<Props>()\n</script>"}).dangling() == {}


def test_components_and_scripts_import_each_other():
    graph = import_graph(
        {
            "package.json": "{}",
            "tsconfig.json": "{}",
            "tsconfig.app.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
            "src/main.ts": "import App from '@/App.vue'\nimport {size} from '$lib/Row.svelte'\nApp, size",
            "src/App.vue": "<script>import {add} from './lib/money'</script>{{ add() }}",
            "src/lib/Row.svelte": "<script module>export const size = 1</script>",
            "src/lib/money.ts": "export function add() {}",
        }
    )
    assert graph["src/main.ts"] == {"src/App.vue": set(), "src/lib/Row.svelte": {"size"}}
    assert graph["src/App.vue"] == {"src/lib/money.ts": {"add"}}


@pytest.mark.parametrize("suffix", ["c", "cc"])
def test_a_macro_without_parameters_is_a_definition(project, suffix):
    app = '#include "log.h"\nint level(void) { return NOTICE; }'
    code = project({"log.h": "#define NOTICE 2 /* the usual */\n#define QUIET", f"app.{suffix}": app})
    assert code.meanings(f"app.{suffix}", "NOTICE") == ["log.h:NOTICE"]
    assert [usage.line for usage in code.usages("log.h", "NOTICE").found] == [2]


@pytest.mark.parametrize(("receiver", "means"), [("Buffer", ["Ext.kt:writeTwice"]), ("Clock", [])])
def test_a_kotlin_extension_of_a_type_parameter_serves_the_types_within_its_bound(project, receiver, means):
    code = project(
        {
            "Sink.kt": "interface Sink\n\nclass Buffer : Sink\n\nclass Clock\n",
            "Ext.kt": "fun <S : Sink> S.writeTwice(): S {\n  return this\n}\n",
            "App.kt": f"fun run(out: {receiver}) {{\n  out.writeTwice()\n}}\n",
        }
    )
    assert [it for it in code.meanings("App.kt", "writeTwice") if not it.endswith("?")] == means
