"""A Ray cluster of two nodes on loopback, which lasts until standard input closes.

The head, which a driver joins, has no cores, so all work is done on the other node. That has its own home,
working and temporary folders, and no encoder.
"""

import json
import os
import sys
from pathlib import Path

from tracker.integrations.ray_cluster import private_settings

home = Path(sys.argv[1])
settings = private_settings(home)
os.environ.update(settings, HF_HOME=str(home), HF_HUB_OFFLINE="1", DST_ENCODER=str(home / "none"))
os.chdir(home)

from ray.cluster_utils import Cluster  # noqa: E402  (reads the settings)

cluster = Cluster()
try:
    cluster.add_node(num_cpus=0, include_dashboard=False, no_monitor=True)
    os.environ["TMPDIR"] = str(home / "tmp")
    cluster.add_node(num_cpus=2, object_store_memory=400 << 20)
    del settings["HOME"]
    print(json.dumps([cluster.address, settings]), flush=True)
    sys.stdin.read()
finally:
    cluster.shutdown()
