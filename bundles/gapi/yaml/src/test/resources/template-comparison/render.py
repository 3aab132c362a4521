"""Renders templates with ansible-core, set up as for a template task.

Usage: render.py FOLDER
FOLDER/cases.txt names the templates, and FOLDER/variables/ holds their variables. Each template
gets a line in FOLDER/results.txt. FOLDER/names.txt lists all filters and tests.
"""

import base64
import pathlib
import sys
import warnings

import jinja2
from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import filter_loader, test_loader
from ansible.template import AnsibleEnvironment, Templar

warnings.simplefilter("ignore")
folder = pathlib.Path(sys.argv[1])
loader = DataLoader()
loader.set_basedir(str(folder))
variables = {"ansible_managed": "Ansible managed", "ansible_search_path": [str(folder)]}
for file in sorted(folder.glob("variables/*.yml")):
    variables.update(loader.load_from_file(str(file)))
templar = Templar(loader, variables=variables).copy_with_new_env(
    environment_class=AnsibleEnvironment,
    searchpath=[str(folder / "templates"), str(folder)],
    trim_blocks=True,
    lstrip_blocks=False,
    available_variables=variables,
)

with open(folder / "results.txt", "w", encoding="ascii") as results:
    for name in (folder / "cases.txt").read_text().split():
        source = (folder / "templates" / name).read_bytes().decode()
        own_variables = folder / "templates" / (name + ".yml")
        if own_variables.exists():
            variables.update(loader.load_from_file(str(own_variables)))
        try:
            text = templar.do_template(source, preserve_trailing_newlines=True, escape_backslashes=False)
            kind, data = "text", ("" if text is None else str(text)).encode()
        except Exception as failure:
            kind, data = "error", repr(failure).encode()
        print(kind, base64.b64encode(data).decode(), file=results)

with open(folder / "names.txt", "w", encoding="ascii") as names:
    for kind, builtin, plugins in [
        ("filter", jinja2.filters.FILTERS, filter_loader),
        ("test", jinja2.tests.TESTS, test_loader),
    ]:
        for name in sorted({*builtin, *(plugin._load_name for plugin in plugins.all())}):
            if "." not in name:
                print(kind, name, file=names)
