"""Times scikit-learn's K-means on the points given as JSON, starting from the first k of them."""

import json
import sys
import time

import numpy as np
from sklearn.cluster import KMeans

job = json.load(sys.stdin)
points = np.array(job["points"], dtype=np.float32)
model = KMeans(job["k"], init=points[: job["k"]], n_init=1, tol=0, max_iter=1000)
model.fit(points)  # The first fit also loads libraries.
start = time.perf_counter()
model.fit(points)
print(json.dumps({"milliseconds": 1000 * (time.perf_counter() - start), "clusters": model.labels_.tolist()}))
