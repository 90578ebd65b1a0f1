import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = ["harness", "methods", "tasks", "leaderboard", "configs"]


def test_the_wheel_holds_every_file_under_one_import_name(tmp_path):
    for name in FOLDERS:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    files = [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file()]
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, tmp_path)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    held = {
        name
        for name in zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))).namelist()
        if "dist-info" not in name
    }
    assert held == {name if name.startswith("harness/") else f"harness/{name}" for name in files}
