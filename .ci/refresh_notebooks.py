"""Run every notebook and store its outputs, without what differs from run to run."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, record_timing=False, store_widget_state=False)
    client.execute(cwd=str(NOTEBOOKS))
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
    for notebook_path in sorted(NOTEBOOKS.glob("*.ipynb")):
        print(notebook_path.name)
        refresh(notebook_path)
