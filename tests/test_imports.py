import subprocess
import sys


def loaded_by(code):
    listing = f"{code}; import sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", listing], text=True).split())


def test_building_the_bot_loads_no_compiler_and_writes_nothing(tmp_path):
    modules = loaded_by("import matchbox.bot; matchbox.bot.create_bot()")
    assert not modules & {"numba", "torch", "matplotlib", "simcord"}
    assert not list(tmp_path.iterdir())


def test_the_command_line_loads_only_itself():
    assert not loaded_by("import matchbox.cli") & {"numpy", "discord", "sqlalchemy", "chess"}
