"""A run's folder tells which code gave its results, also where that code has no file."""

import importlib
import sys
import types

import pytest

import orrery

CELL = """
import numpy, orrery

def gain():
    return RULE

class Counter(orrery.Model):
    ticks = 10
    rate = orrery.parameter(1.0)
    total = orrery.variable(START)

    def step(self):
        self.total += gain() * self.rate
"""


def notebook(monkeypatch, rule="K", start=0.0, **names):
    module = types.ModuleType("notebook")
    monkeypatch.setitem(sys.modules, "notebook", module)
    vars(module).update({"K": 1, **names})
    exec(CELL.replace("RULE", rule).replace("START", repr(start)), vars(module))
    return module.Counter


@pytest.mark.parametrize("edit", [{"K": 100}, {"rule": "K + 1"}, {"start": 5.0}])
def test_a_sweep_does_not_mix_two_models(tmp_path, monkeypatch, edit):
    orrery.sweep(notebook(monkeypatch), tmp_path, vary={"rate": [1, 2]}, shard=(1, 2))
    with pytest.raises(orrery.InputError, match="differs in its code"):
        orrery.sweep(notebook(monkeypatch, **edit), tmp_path, vary={"rate": [1, 2]})
    same = notebook(monkeypatch, unused=7)
    assert list(orrery.sweep(same, tmp_path, vary={"rate": [1, 2]}).runs()["total"]) == [10, 20]


def test_only_the_attributes_that_are_read_count(tmp_path, monkeypatch):
    def sweep(k, shard):
        model = notebook(monkeypatch, "options.k", options=types.SimpleNamespace(k=k, shard=shard))
        return orrery.sweep(model, tmp_path, vary={"rate": [1, 2]}, shard=(shard, 2))

    sweep(3, 1)
    with pytest.raises(orrery.InputError, match="differs in its code"):
        sweep(4, 2)
    assert list(sweep(3, 2).runs()["total"]) == [30, 60]


@pytest.mark.filterwarnings("error")
def test_going_on_with_other_code_keeps_both(tmp_path, monkeypatch):
    def kept(run):
        return {name.split("/")[0]: (run.folder / name).read_text() for name in run.info["inputs"]}

    orrery.run(notebook(monkeypatch), tmp_path / "run")
    assert list(kept(orrery.resume(tmp_path / "run", notebook(monkeypatch), ticks=11))) == ["code"]
    fork = orrery.fork(tmp_path / "run", tmp_path / "fork", notebook(monkeypatch, K=100), ticks=12)
    with pytest.warns(UserWarning, match="changed: K$"):
        orrery.resume(tmp_path / "run", notebook(monkeypatch, K=100), ticks=12)
    resumed = orrery.resume(tmp_path / "run", notebook(monkeypatch, K=100), ticks=13)
    for run in (fork, resumed):
        assert list(kept(run)) == ["code", "code-from-11"]
        assert "K = 1\n" in kept(run)["code"] and "K = 100\n" in kept(run)["code-from-11"]


def test_the_users_own_modules_are_kept_and_no_library(tmp_path, monkeypatch):
    (tmp_path / "own_rules").mkdir()
    (tmp_path / "own_rules" / "__init__.py").write_text("def gain():\n    return 2\n")
    monkeypatch.syspath_prepend(tmp_path)
    model = notebook(monkeypatch, "numpy.abs(rules.gain())", rules=importlib.import_module("own_rules"))
    inputs = orrery.run(model, tmp_path / "run").info["inputs"]
    assert inputs == ["code/definitions.txt", "code/own_rules/__init__.py"]
