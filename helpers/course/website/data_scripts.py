"""Data as script files, because a page that was opened from a disk may not fetch anything else."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence

type Json = Mapping[str, Json] | Sequence[Json] | str | float | bool | None


def create_data_script(name: str, data: Json) -> dict[str, str]:
    """Return, by its path in the site, the file that gives `data` to `Shrinklab.loadData`."""
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    payload = base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
    return {f"data/{name}.js": f'Shrinklab.receiveData({json.dumps(name)}, "{payload}");\n'}
