"""Outlives a run that is killed, to end its trials and delete its scratch folder.

The run holds this process's standard input, which closes however the run ends.
"""

import sys

if __name__ == "__main__":
    if not sys.stdin.buffer.read():  # A run that tidies up itself says so.
        import shutil

        from mxnet_issues.runner.processes import Family

        Family(sys.argv[1]).kill()
        shutil.rmtree(sys.argv[1], ignore_errors=True)
