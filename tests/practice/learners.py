"""The learner ids for which the bank is tested. SHRINKLAB_LEARNERS sets their number."""

import os

LEARNERS = [f"learner-{index}" for index in range(int(os.environ.get("SHRINKLAB_LEARNERS", 8)))]
IS_FULL_RUN = "SHRINKLAB_LEARNERS" in os.environ
