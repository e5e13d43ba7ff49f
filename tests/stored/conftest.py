import sys
from pathlib import Path

# The generator, which is a script, shares a module with these tests.
sys.path.append(str(Path(__file__).parent))
