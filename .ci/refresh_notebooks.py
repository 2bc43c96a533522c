"""Run the notebooks named, or all, and store their outputs without what differs from run to run."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from battleforge.files.workspace import bundled_notebooks

LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, record_timing=False, store_widget_state=False)
    client.execute(cwd=str(path.parent))
    notebook.metadata.pop("widgets", None)
    notebook.metadata["language_info"] = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            # A finished progress line leaves an empty output behind.
            cell.outputs = [out for out in cell.outputs if out.get("data") != {"text/html": ""}]
            for output in cell.outputs:
                output.get("data", {}).pop(LIVE_WIDGET, None)  # its still picture remains
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for notebook_path in map(Path, sys.argv[1:] or bundled_notebooks()):
        print(notebook_path.name)
        refresh(notebook_path)
