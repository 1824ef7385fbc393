"""Compiles z8emu/chip into the optional extension z8emu.chip._core. The rest is in setup.cfg.

Cython calls across modules through Python, and makes a C switch only from literal numbers. So
the chip's modules are first joined into one, with each integer constant replaced by its value.
"""

import ast
import copy
import graphlib
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = "z8emu.chip"
SOURCES = sorted(path for path in Path("z8emu/chip").glob("*.py") if path.stem != "__init__")
DIRECTIVES = {
    "language_level": 3,
    "infer_types": True,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
}


def is_internal(node):
    return isinstance(node, ast.ImportFrom) and node.module.startswith(PACKAGE)


def imported_modules(tree):
    for node in filter(is_internal, tree.body):
        if node.module == PACKAGE:
            yield from (alias.name for alias in node.names)
        else:
            yield node.module.rpartition(".")[2]


def at_run_time(statements):
    for node in statements:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            yield from node.orelse
        else:
            yield node


class Joiner(ast.NodeTransformer):
    """Takes modules, those that are imported first, and collects their statements in `body`."""

    def __init__(self):
        self.body = []
        self.constants = {}
        self.defined = set()
        self.module_names = set()

    def add(self, tree):
        self.module_names = {
            alias.asname or alias.name
            for node in filter(is_internal, tree.body)
            if node.module == PACKAGE
            for alias in node.names
        }
        for node in at_run_time(tree.body):
            if is_internal(node) or getattr(node, "module", None) == "__future__":
                continue
            self.define(node)
            node = self.visit(node)
            if not self.take_constants(node):
                self.body.append(node)

    def define(self, node):
        names = [node.name] if isinstance(node, ast.FunctionDef | ast.ClassDef) else []
        if isinstance(node, ast.Assign):
            names = [part.id for part in ast.walk(node.targets[0]) if isinstance(part, ast.Name)]
        if clashes := self.defined.intersection(names):
            raise SystemExit(f"two modules of {PACKAGE} define {', '.join(clashes)}")
        self.defined.update(names)

    def take_constants(self, node):
        if not isinstance(node, ast.Assign):
            return False
        values = {}
        try:
            exec(ast.unparse(node), {"__builtins__": {"range": range}}, values)
        except NameError:
            return False
        if not all(type(value) is int for value in values.values()):
            return False
        self.constants.update(values)
        return True

    def visit_FunctionDef(self, node):
        """A C function that returns None counts references to it. Have it return zero instead."""
        self.generic_visit(node)
        decorators = map(ast.unparse, node.decorator_list)
        if "cfunc" in decorators and ast.unparse(node.returns) == "None":
            node.returns = ast.Name("bint")
            node.decorator_list.append(ast.parse("exceptval(-1)", mode="eval").body)
            for part in ast.walk(node):
                if isinstance(part, ast.Return):
                    part.value = ast.Constant(0)
        return node

    def visit_Name(self, node):
        if isinstance(node.ctx, ast.Load) and node.id in self.constants:
            return ast.Constant(self.constants[node.id])
        return node

    def visit_Attribute(self, node):
        if isinstance(node.value, ast.Name) and node.value.id in self.module_names:
            return self.visit(ast.Name(node.attr, node.ctx))
        return self.generic_visit(node)


def joined_source():
    trees = {path.stem: ast.parse(path.read_text(encoding="utf-8")) for path in SOURCES}
    imports = {name: sorted(imported_modules(tree)) for name, tree in trees.items()}
    joiner = Joiner()
    for name in graphlib.TopologicalSorter(imports).static_order():
        joiner.add(trees[name])
    return ast.unparse(ast.Module(joiner.body, []))


class BuildCore(build_ext):
    def build_extension(self, extension):
        from Cython.Build import cythonize

        # Going by the text, not by dates, means that any change rebuilds and nothing else does.
        unit = Path(self.build_temp, "_core.py")
        source = f"# {sysconfig.get_config_var('SOABI')} {DIRECTIVES}\n{joined_source()}\n"
        if not unit.exists() or unit.read_text(encoding="utf-8") != source:
            unit.parent.mkdir(parents=True, exist_ok=True)
            unit.write_text(source, encoding="utf-8")
        joined = Extension(extension.name, [str(unit)])
        [in_c] = cythonize(joined, compiler_directives=DIRECTIVES, quiet=True)
        translated = copy.copy(extension)
        translated.sources = in_c.sources
        translated.extra_compile_args = ["-O3", "-g0"]  # a CFLAGS setting would drop -O3
        super().build_extension(translated)


setup(
    ext_modules=[Extension(f"{PACKAGE}._core", list(map(str, SOURCES)), optional=True)],
    cmdclass={"build_ext": BuildCore},
)
