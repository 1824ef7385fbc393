"""`python -m bench [NAME ...]` runs every benchmark, or those named, each in its own process."""

import pkgutil
import subprocess
import sys
from pathlib import Path

SUPPORT = {"__main__", "support"}

known = [
    m.name for m in pkgutil.iter_modules([str(Path(__file__).parent)]) if m.name not in SUPPORT
]
names = sys.argv[1:] or known
if unknown := set(names) - set(known):
    sys.exit(f"no benchmark {', '.join(sorted(unknown))}: there are {', '.join(known)}")
failed = []
for name in names:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"bench.{name}"], check=False, timeout=900).returncode:
        failed.append(name)
sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
