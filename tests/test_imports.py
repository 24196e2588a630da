from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


@pytest.mark.parametrize("package", ["lsa_port", "lsa_port_gui"])
def test_no_modules_import_each_other_in_a_circle(package):
    # The graph has the imports inside functions and under TYPE_CHECKING too.
    graph = grimp.build_graph(package, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    # `Study.themes` gives `Themes` and `Themes.study` a `Study`, so annotations alone may name it.
    at_run_time = grimp.build_graph(package, exclude_type_checking_imports=True, cache_dir=None)
    for module, imported in imports.items():
        imported -= {"lsa_port.study.study"} - at_run_time.find_modules_directly_imported_by(module)
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))
