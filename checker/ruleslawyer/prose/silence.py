"""The remark with which a writer silences one finding in place."""

import re

REMARK = re.compile(
    r"(?:<!--|\[) {0,3}ruleslawyer:?\s{1,3}accept\s{1,3}(?P<code>[a-z]+(?:[-‐‑–][a-z]+)?)"
    r"(?P<reason>[^\[\]<>]{0,500}?)(?:-->|\])",
    re.IGNORECASE,
)
