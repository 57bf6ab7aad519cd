"""No file imports another in a circle, even inside a function. Imports for types alone do not count."""

import grimp
import networkx as nx


def test_there_is_no_import_cycle():
    imports = grimp.build_graph(
        "exactgames", "proofs_check", exclude_type_checking_imports=True, cache_dir=None
    )
    graph = nx.DiGraph({file: imports.find_modules_directly_imported_by(file) for file in imports.modules})
    assert graph.has_edge("exactgames.exact.numbers", "exactgames.exact.expressions")  # inside a function
    assert [sorted(files) for files in nx.strongly_connected_components(graph) if len(files) > 1] == []
